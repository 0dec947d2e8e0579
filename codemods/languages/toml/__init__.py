"""Reading and editing TOML. tree-sitter gives the spans, and tomllib reads each result again."""

from codemods.languages.toml.document import Keys, TomlFile, Value, check, parse, read
from codemods.languages.toml.editor import Editor, change
from codemods.languages.toml.fragment import Fragment

FILES = ("*.toml",)

__all__ = ["FILES", "Editor", "Fragment", "Keys", "TomlFile", "Value", "change", "check", "parse", "read"]
