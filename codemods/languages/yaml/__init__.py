"""Reading and editing YAML. Recipes say what to change; only this package knows how it is written."""

from codemods.languages.yaml.captures import RelativePath, Template, TextTemplate
from codemods.languages.yaml.comments import Comment, comments_in, line_comment
from codemods.languages.yaml.editor import Editor, change, read
from codemods.languages.yaml.fragment import Fragment
from codemods.languages.yaml.nodes import Alias, Mapping, Node, Scalar, Sequence, YamlFile
from codemods.languages.yaml.parser import parse
from codemods.languages.yaml.paths import Match, Path, has_key
from codemods.languages.yaml.resolving import followed
from codemods.languages.yaml.spacing import Spacing

FILES = ("*.yml", "*.yaml")
"""The patterns of YAML files, for a recipe's `files`."""

__all__ = [
    "FILES",
    "Alias",
    "Comment",
    "Editor",
    "Fragment",
    "Mapping",
    "Match",
    "Node",
    "Path",
    "RelativePath",
    "Scalar",
    "Sequence",
    "Spacing",
    "Template",
    "TextTemplate",
    "YamlFile",
    "change",
    "comments_in",
    "followed",
    "has_key",
    "line_comment",
    "parse",
    "read",
]
