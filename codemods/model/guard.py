"""Checks of a whole run's result."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from codemods.model.change import Declined
from codemods.model.workspace import Workspace

# Given the tree before and after a run and the changed paths, names the files whose changes must go.
Guard = Callable[[Workspace, Workspace, Sequence[str]], Iterable[Declined]]
# Gives `compute(workspace, path)` for each path, in order. It may use other processes.
Spread = Callable[[Callable[[Workspace, str], Any], Workspace, Sequence[str]], Iterable[Any]]


def in_turn(
    compute: Callable[[Workspace, str], Any], workspace: Workspace, paths: Sequence[str]
) -> list[Any]:
    return [compute(workspace, path) for path in paths]


@dataclass(frozen=True)
class SpreadingGuard:
    """A guard with so much to work out that it takes the help of the run's workers."""

    check: Callable[[Workspace, Workspace, Sequence[str], Spread], Iterable[Declined]]

    def __call__(self, before: Workspace, after: Workspace, changed: Sequence[str]) -> Iterable[Declined]:
        return self.check(before, after, changed, in_turn)
