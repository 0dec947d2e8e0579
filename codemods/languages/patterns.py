"""Which files a language has. It stands apart so that knowing this does not import a parser."""

GROOVY_FILES = (
    *("Jenkinsfile", "Jenkinsfile[._-]*", "*.[Jj]enkinsfile", "jenkinsfile", "*.jenkins", "*.groovy"),
    *("!*.md", "!*.orig", "!*.rej", "!*.bak", "!*.swp", "!*.yml", "!*.yaml", "!*.json"),
)
"""The globs of Jenkinsfiles and Groovy files."""

NO_SUFFIX = ("*", "!?*.*", "![A-Z][A-Z][A-Z]*", "![Cc]hange[Ll]og", "!copyright")
"""The globs of what may be a script without a suffix. Files named like LICENSE are none."""
