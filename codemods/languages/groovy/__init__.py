"""Reading and editing Jenkinsfiles and the Groovy of shared libraries."""

from codemods.languages.groovy.declarative import is_declarative
from codemods.languages.groovy.editor import Editor, change
from codemods.languages.groovy.forms import quote
from codemods.languages.groovy.nodes import (
    Argument,
    Assignment,
    Call,
    Code,
    Function,
    Group,
    Node,
    String,
    Token,
)
from codemods.languages.groovy.parser import Script, parse, read
from codemods.languages.patterns import GROOVY_FILES as FILES

__all__ = [
    "FILES",
    "Argument",
    "Assignment",
    "Call",
    "Code",
    "Editor",
    "Function",
    "Group",
    "Node",
    "Script",
    "String",
    "Token",
    "change",
    "is_declarative",
    "parse",
    "quote",
    "read",
]
