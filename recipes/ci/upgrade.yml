description: |
  Do all that is due, on any service: retired images, old and archived actions, deprecated tasks and commands.

  `codemods check` says what that is. Each step is a recipe that can be run alone.
parameters:
  releases: {description: 'What `codemods pins --upgrade` prints, for pinned commits and unknown actions.', default: ''}
steps:
- github.upgrade-runners
- github.use-environment-files
- github.replace-archived-actions: {releases: <% releases %>}
- github.upgrade-actions: {releases: <% releases %>}
- azure.upgrade-tasks
- azure.upgrade-images
- gitlab.only-to-rules
- gitlab.use-default
- gitlab.use-pages-keyword
