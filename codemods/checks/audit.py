"""What a check of one repository comes to."""

import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple

from codemods.loading.spelling import run_command
from codemods.model.change import Failed


class FlaggedPlace(NamedTuple):
    """`thing` is what is out of date there, or what a rule would do. Line 0 means the whole file."""

    path: str
    line: int
    thing: str
    why: str = ""
    deadline: date | None = None


@dataclass
class RuleResult:
    """The places of one rule, and the command that mends them. A ban has none. Advice fails no check.

    With `needs_releases`, some places are only mended by `with_releases(command)`.
    """

    rule: str
    description: str
    command: str
    places: list[FlaggedPlace] = field(default_factory=list)
    is_advice: bool = False
    needs_releases: bool = False


@dataclass
class Audit:
    """`is_gate` says that the rules are those of the settings. `declined` counts places that fail none.

    `unknown` are the places of actions of which the facts cannot tell whether they are out of date.
    """

    root: Path
    is_gate: bool
    rules: list[RuleResult] = field(default_factory=list)
    failed: list[Failed] = field(default_factory=list)
    declined: int = 0
    facts_date: date | None = None
    unknown: list[FlaggedPlace] = field(default_factory=list)

    def command_of(self, rule: RuleResult) -> str:
        """Return the line for a shell that mends all of the rule's places."""
        return with_releases(rule.command, self.root) if rule.needs_releases else rule.command

    @property
    def due(self) -> list[RuleResult]:
        return [each for each in self.rules if not each.is_advice]

    @property
    def advice(self) -> list[RuleResult]:
        return [each for each in self.rules if each.is_advice]


def command_for(recipe: str, arguments: Mapping[str, object], root: Path, *options: str) -> str:
    """The command works from the current folder, and on the whole repository."""
    # Without a path, a run from inside the root takes only the current folder.
    paths = [shown(root)] if root in Path.cwd().parents else []
    return run_command(recipe, arguments, *paths, *_root_option(root), *options)


def pins_command(root: Path) -> str:
    """The command asks git for newer releases."""
    return shlex.join(["codemods", "pins", "--upgrade", *_root_option(root)])


def _root_option(root: Path) -> list[str]:
    return [] if root == Path.cwd() else ["--root", shown(root)]


def with_releases(command: str, root: Path) -> str:
    return f'{command} -p releases="$({pins_command(root)})"'


def shown(root: Path) -> str:
    return os.path.relpath(root)
