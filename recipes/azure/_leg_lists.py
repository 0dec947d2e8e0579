"""What the recipes share that reshape a parameter which holds legs."""

import re

from codemods import Decline, File
from codemods.azure.callers import calls_of
from codemods.languages import yaml

from ._mentions import scalars
from ._packages import default_of

_EXPRESSION = re.compile(r"\$\{\{.*?\}\}", re.DOTALL)


def reads_of(root: yaml.Node, name: str) -> list[tuple[yaml.Node, re.Match[str]]]:
    """Each place where an expression reads the parameter. The group `key` is what it then looks up."""
    word = re.escape(name)
    read = re.compile(
        rf"(?<![\w.'])(?P<parameter>parameters(?:\.{word}\b|\[\s*'{word}'\s*\]))(?:\.(?P<key>\w+))?",
        re.IGNORECASE,
    )
    whole = re.compile(r"(?<![\w.'])parameters\b(?!\.\w|\[\s*'[^']*'\s*\])", re.IGNORECASE)
    found = []
    for scalar in scalars(root):
        for expression in _EXPRESSION.finditer(scalar.text):
            if whole.search(expression[0]):
                raise Decline(
                    "the file uses all of `parameters` at once, or computes a name", line=scalar.line
                )
            found += [(scalar, each) for each in read.finditer(scalar.text, *expression.span())]
    return found


def own_value(file: File, declaration: yaml.Node, name: str) -> yaml.Node:
    """The parameter's default. Raises Decline if a caller may give another value."""
    for call in calls_of(file.workspace, file.path):
        given = call.get("parameters")
        keys = [each.name.lower() for each in (given.walk() if given else ()) if each is not given]
        if (given and given.text) or any(
            key == name.lower() or re.match(r"\$\{\{\s*(?:insert|each)", key) for key in keys
        ):
            raise Decline(f"{call.file.path}:{call.line} may pass {name}", "change that call first")
    default = default_of(declaration)
    if default is None:
        raise Decline(f"{name} has no default")
    return default
