"""A file's jobs as they are written: what each one runs, in which shell, on which system."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from codemods.languages.yaml import Node
from codemods.scripts.shells import Shell

System = Literal["linux", "macos", "windows", "unknown"]

_SYSTEMS: dict[System, re.Pattern[str]] = {
    "windows": re.compile(r"(?<![a-z])(?:windows|win\d*(?![a-z])|vs20\d\d)", re.IGNORECASE),
    "macos": re.compile(r"(?<![a-z])(?:mac(?:os|(?![a-z]))|osx|darwin)", re.IGNORECASE),
    "linux": re.compile(r"ubuntu|linux|debian|centos|rhel|fedora|alpine|sles|mariner", re.IGNORECASE),
}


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


class Job(NamedTuple):
    """Scripts in the order in which they run. Steps that stand in no job, as in a template, have no name."""

    name: str
    node: Node
    systems: frozenset[System]
    scripts: Sequence[Script]


def system_named(label: str) -> System:
    """The system that a runner's label, an image or a pool is named after."""
    found = [system for system, pattern in _SYSTEMS.items() if pattern.search(label)]
    return found[0] if len(found) == 1 else "unknown"
