"""Reading and editing Python with libcst. Nodes are libcst's own.

Importing libcst takes longer than most runs, so the names that need it load on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from codemods.languages.python.source import PythonFile, parse, read
from codemods.languages.python.syntax import check
from codemods.languages.python.values import Code, quote

if TYPE_CHECKING:
    from codemods.languages.python.editor import Editor, change, text_of
    from codemods.languages.python.renaming import rename_import
    from codemods.languages.python.transformers import TransformerRecipe
else:
    _LATE = {
        "Editor": "editor",
        "change": "editor",
        "text_of": "editor",
        "TransformerRecipe": "transformers",
        "rename_import": "renaming",
    }

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LATE[name]}"), name)


FILES = ("*.py", "*.pyi")
"""The globs of Python files."""

__all__ = [
    "FILES",
    "Code",
    "Editor",
    "PythonFile",
    "TransformerRecipe",
    "change",
    "check",
    "parse",
    "quote",
    "read",
    "rename_import",
    "text_of",
]
