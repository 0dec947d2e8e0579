"""A file's jobs as they are written: what each one runs, in which shell, on which system."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from codemods.languages.yaml import Node, Scalar
from codemods.languages.yaml.resolving import entries_of, items_of, text_at, value_at
from codemods.model.workspace import Workspace
from codemods.scripts.code import Code
from codemods.scripts.folders import SOURCES, UNKNOWN, within
from codemods.scripts.shells import Shell, dialects_of
from codemods.scripts.trace import Trace

System = Literal["linux", "macos", "windows", "unknown"]

HOLE = r"\$\{\{(?s:.*?)\}\}"
"""An expression in a script, which the shell never sees."""
_SYSTEMS: dict[System, re.Pattern[str]] = {
    "windows": re.compile(r"(?<![a-z])(?:windows|win\d*(?![a-z])|vs20\d\d)", re.IGNORECASE),
    "macos": re.compile(r"(?<![a-z])(?:mac(?:os|(?![a-z]))|osx|darwin)", re.IGNORECASE),
    "linux": re.compile(r"ubuntu|linux|debian|centos|rhel|fedora|alpine|sles|mariner", re.IGNORECASE),
}


class Script(NamedTuple):
    """`node` is the scalar with the text. It may stand in another file than its job, or behind an alias.

    There are several `shells` where the legs of a matrix differ. `folder` is the working folder as it is
    written, and empty for the checkout. With `continues`, it runs in the process of the script before it.

    `systems` are those that its step's condition leaves of its job's, if the service can tell. `texts` are
    what it comes to once the service has filled in what is known, if that differs from the node's text.
    """

    node: Node
    step: Node
    shells: frozenset[Shell]
    folder: str = ""
    continues: bool = False
    systems: frozenset[System] = frozenset()
    texts: Sequence[str] = ()

    def code(self, filled: str = HOLE) -> Iterator[Code]:
        """For the trace. `filled` matches what the service fills in."""
        is_block = isinstance(self.node, Scalar) and self.node.is_block
        path, line = self.node.file.path, self.node.line + is_block
        folder = UNKNOWN if self.continues else within(SOURCES, self.folder)
        variables = tuple(_variables_around(self.node))
        for text in self.texts or [self.node.text]:
            dialect = next(iter(dialects_of(text, self.shells)), None)
            yield Code(text, path, line, dialect, folder, variables, filled)


class Job(NamedTuple):
    """Scripts in the order in which they run. Steps that stand in no job, as in a template, have no name."""

    name: str
    node: Node
    systems: frozenset[System]
    scripts: Sequence[Script]

    def trace(self, workspace: Workspace) -> Trace:
        """All that its scripts run."""
        return Trace(workspace, (code for script in self.scripts for code in script.code()))


def _variables_around(node: Node) -> Iterator[tuple[str, str]]:
    """The services all write them as a mapping, or as a list of names and values."""
    for scope in node.ancestors():
        for section in (value_at(scope, key) for key in ("env", "variables", "environment")):
            yield from ((name, text_at(value)) for name, value in entries_of(section).items())
            yield from ((text_at(each, "name"), text_at(each, "value")) for each in items_of(section))


def system_named(label: str) -> System:
    """The system that a runner's label, an image or a pool is named after."""
    found = [system for system, pattern in _SYSTEMS.items() if pattern.search(label)]
    return found[0] if len(found) == 1 else "unknown"
