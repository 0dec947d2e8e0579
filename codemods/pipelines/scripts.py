"""A file's jobs as they are written: what each one runs, in which shell, on which system."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from codemods.languages.holes import HOLE
from codemods.languages.yaml import Node, Scalar
from codemods.languages.yaml.nodes import kept_with_file
from codemods.languages.yaml.resolving import entries_of, items_of, text_at, value_at
from codemods.model.workspace import Workspace
from codemods.scripts.code import Code
from codemods.scripts.folders import SOURCES, UNKNOWN, within
from codemods.scripts.shells import Shell, dialects_of
from codemods.scripts.trace import Trace

System = Literal["linux", "macos", "windows", "unknown"]

_VARIABLE_KEYS = ("env", "environment", "variables")
_OPERATOR = re.compile(rf"""({HOLE}|"[^"]*"|'[^']*'|\\.)|[;&|<>]""")  # the group takes what hides one
_SYSTEMS: dict[System, re.Pattern[str]] = {
    "windows": re.compile(r"(?<![a-z])(?:windows|win\d*(?![a-z])|vs20\d\d)", re.IGNORECASE),
    "macos": re.compile(r"(?<![a-z])(?:mac(?:os|(?![a-z]))|osx|darwin)", re.IGNORECASE),
    "linux": re.compile(r"ubuntu|linux|debian|centos|rhel|fedora|alpine|sles|mariner", re.IGNORECASE),
}


class Conventions(NamedTuple):
    """How a service treats the scripts in its files.

    `filled` matches what it fills in before a shell runs. `places` has the folder that each of its variables
    stands for, by a pattern. Values under its `environment_keys` reach a script as variables of the shell.
    `emptied_by` gives what must be deleted to remove a step.
    """

    filled: str = HOLE
    places: Mapping[str, str] = {}
    environment_keys: Sequence[str] = _VARIABLE_KEYS
    emptied_by: Callable[[Node], Node] = lambda step: step


class Script(NamedTuple):
    """`node` is the scalar with the text. It may stand in another file than its job, or behind an alias.

    There are several `shells` where the legs of a matrix differ. `folder` is the working folder as it is
    written, and empty for the checkout. With `continues`, it runs in the process of the script before it.
    """

    node: Node
    step: Node
    shells: frozenset[Shell]
    folder: str = ""
    continues: bool = False
    # Those that its step's condition leaves, if the service can tell.
    systems: frozenset[System] = frozenset()
    texts: Sequence[str] = ()  # what it comes to, once the service has filled in what is known
    program: str = ""  # for a task's input, the program whose arguments the text is
    called: Callable[[], Iterable["Script"]] | None = None  # for a template call, the scripts behind it

    @property
    def variables(self) -> Iterator[tuple[str, str]]:
        """Yield the variables around it."""
        for scope in self.node.ancestors():
            yield from _variables_of(scope)

    def code(self, filled: str = HOLE, places: Mapping[str, str] | None = None) -> Iterator[Code]:
        """Yield the script as the trace takes it."""
        if self.called:
            yield from (code for script in self.called() for code in script.code(filled, places))
            return
        is_block = isinstance(self.node, Scalar) and self.node.is_block
        path, line = self.node.file.path, self.node.line + is_block
        folder = UNKNOWN if self.continues else within(SOURCES, self.folder, places)
        for text in self.texts or [self.node.text]:
            if self.program:
                # No shell reads a task's arguments, so the `;` of a CMake list ends nothing.
                arguments = _OPERATOR.sub(lambda found: found[1] or f"\\{found[0]}", text)
                text = " ".join([self.program, *arguments.splitlines()])
            dialect = next(iter(dialects_of(text, self.shells)), None)
            yield Code(text, path, line, dialect, folder, tuple(self.variables), filled)


@kept_with_file
def _variables_of(scope: Node) -> list[tuple[str, str]]:
    """Every service writes a mapping, or a list of names and values."""
    found: list[tuple[str, str]] = []
    for section in filter(None, (value_at(scope, key) for key in _VARIABLE_KEYS)):
        found += ((name, text_at(value)) for name, value in entries_of(section).items())
        found += ((text_at(each, "name"), text_at(each, "value")) for each in items_of(section))
    return found


class JobScripts(NamedTuple):
    """Scripts in the order in which they run. Steps that stand in no job, as in a template, have no name."""

    name: str
    node: Node
    systems: frozenset[System]
    scripts: Sequence[Script]
    # What its callers or the service's default make of unknown.
    likely_systems: frozenset[System] = frozenset()

    def trace(self, workspace: Workspace) -> Trace:
        """Follow all that its scripts run."""
        return Trace(workspace, (code for script in self.scripts for code in script.code()))


def system_named(label: str) -> System:
    """Give the system that a runner's label, an image or a pool is named after."""
    found = [system for system, pattern in _SYSTEMS.items() if pattern.search(label)]
    return found[0] if len(found) == 1 else "unknown"
