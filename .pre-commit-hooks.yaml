- id: codemods
  name: codemods
  description: Apply a recipe to the staged files. Give its name and parameters in args.
  entry: codemods run --write
  language: python
  types: [text]
  # A change can reach a file that another batch holds.
  require_serial: true
- id: codemods-check
  name: codemods check
  description: Fail if a pipeline is out of date, or breaks a rule in the settings.
  entry: codemods check
  language: python
  # A rule can tie a staged file to one that is not staged.
  pass_filenames: false
