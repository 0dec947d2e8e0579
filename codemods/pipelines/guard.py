"""What a service accepted before a run, it must still accept after it."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from codemods.model.change import Declined
from codemods.model.errors import CodemodsError, place
from codemods.model.workspace import Workspace
from codemods.pipelines.violations import SchemaOf, new_violations


class Fault(NamedTuple):
    """A reason for the service to reject a pipeline, and the parameter values that it takes, if any."""

    error: CodemodsError
    when: str = ""

    @property
    def gist(self) -> str:
        """The gist stays the same wherever an edit moves the fault, and whatever names stand near it."""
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
    checked: Mapping[str, Checked],
    check: Callable[[Workspace, str], Checked],
    schema_of: SchemaOf,
) -> list[Declined]:
    """List the changed files that give a pipeline a new fault, or else those that newly break the schema.

    `checked` has the new version of each pipeline. Its old one is checked only if the new one has a fault.
    """
    broken: list[Declined] = []
    for path, new in checked.items():
        if new.faults and before.exists(path):
            broken += _changes_to_blame(changed, path, check(before, path), new)
    if broken:
        return broken
    violating = new_violations(before, after, changed, schema_of)
    return [Declined(path, 1, "", f"the schema would reject {found[0]}") for path, found in violating.items()]


def _changes_to_blame(changed: Sequence[str], path: str, old: Checked, new: Checked) -> Iterator[Declined]:
    if not old.files:
        return
    for fault in new_faults(old.faults, new.faults):
        when = f" when {fault.when}" if fault.when else ""
        where = place(fault.error.path or path, fault.error.line)
        reason = f"{path} would no longer compile{when}: {where}: {fault.gist}"
        suspects = _suspects(fault.error, changed, {path, *old.files, *new.files})
        yield from (Declined(each, 1, "", reason) for each in suspects)


def _suspects(error: CodemodsError, changed: Sequence[str], read: Collection[str]) -> Sequence[str]:
    """List the changed files that the error names, else all that the pipeline reads."""
    if error.path and error.path in changed:
        return [error.path]
    named = [each for each in changed if each in error.reason]
    return named or [each for each in changed if each in read] or changed
