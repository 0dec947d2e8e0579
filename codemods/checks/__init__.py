"""`codemods check`: what is due in a repository, or what breaks the rules in its settings."""
