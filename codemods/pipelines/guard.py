"""What a service accepted before a run, it must still accept after it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from codemods.model.change import Declined
from codemods.model.errors import CodemodsError, place
from codemods.model.guard import Spread
from codemods.model.workspace import Workspace


class Fault(NamedTuple):
    """A reason for the service to reject a pipeline, and the parameter values that it takes, if any."""

    error: CodemodsError
    when: str = ""

    @property
    def gist(self) -> str:
        """The same wherever an edit moves the fault to, and whatever names stand near it."""
        return self.error.reason.partition("\n")[0].partition(" Did you mean")[0]

    def __str__(self) -> str:
        return f"{place(self.error.path or '', self.error.line)}: {self.error.reason.splitlines()[0]}"


class Checked(NamedTuple):
    """`files` are those that the pipeline reads. There are none if a fault stopped all further checks."""

    faults: Sequence[Fault]
    files: Collection[str]


def new_faults(old: Sequence[Fault], new: Sequence[Fault]) -> list[Fault]:
    """A fault that took special values before is new if it now takes none."""
    always = {fault.gist for fault in old if not fault.when}
    ever = {fault.gist for fault in old}
    return [fault for fault in new if fault.gist not in (ever if fault.when else always)]


def breaking_changes(
    before: Workspace,
    after: Workspace,
    changed: Sequence[str],
    pipelines: Sequence[str],
    check: Callable[[Workspace, str], Checked],
    spread: Spread,
) -> Iterator[Declined]:
    """The changed files that give one of the pipelines a new fault. `check` may run in a worker."""
    for path, new in zip(pipelines, list(spread(check, after, pipelines)), strict=True):
        yield from changes_to_blame(before, changed, path, new, check)


def changes_to_blame(
    before: Workspace,
    changed: Sequence[str],
    path: str,
    new: Checked,
    check: Callable[[Workspace, str], Checked],
) -> Iterator[Declined]:
    """For one pipeline, whose new version has been checked."""
    if not new.faults or not before.exists(path):
        return
    old = check(before, path)
    if not old.files:
        return
    for fault in new_faults(old.faults, new.faults):
        when = f" when {fault.when}" if fault.when else ""
        where = place(fault.error.path or path, fault.error.line)
        reason = f"{path} would no longer compile{when}: {where}: {fault.gist}"
        suspects = _suspects(fault.error, changed, {path, *old.files, *new.files})
        yield from (Declined(each, 1, "", reason) for each in suspects)


def _suspects(error: CodemodsError, changed: Sequence[str], read: Collection[str]) -> Sequence[str]:
    """The changed files that the error names, else all that the pipeline reads."""
    if error.path and error.path in changed:
        return [error.path]
    named = [each for each in changed if each in error.reason]
    return named or [each for each in changed if each in read] or changed
