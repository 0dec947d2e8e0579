"""Scripts of bash, PowerShell and cmd as commands and words. It knows nothing of where a script stands."""

from codemods.languages.shell.reading import parse
from codemods.languages.shell.syntax import Script, Statement, Unreadable
from codemods.languages.shell.words import Dialect, Word

__all__ = [
    "Dialect",
    "Script",
    "Statement",
    "Unreadable",
    "Word",
    "parse",
]
