"""Comparing the runs of a workflow before and after an edit."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from codemods.github.calls import closure
from codemods.github.legs import Leg
from codemods.github.structure import Job, Step, Workflow, decline_at

T = TypeVar("T")


def twins_in(workflow: Workflow, jobs: Iterable[Job]) -> list[Job]:
    """Find the same jobs in another version of their file."""
    by_id = {job.id: job for job in workflow.jobs}
    return [by_id[job.id] for job in jobs]


def overlapping(things: Iterable[T], parts: Callable[[T], Iterable[object]]) -> list[list[T]]:
    """The things in groups, such that no two groups share a part."""
    listed = list(things)
    own = [set(parts(thing)) for thing in listed]
    holders: dict[object, list[int]] = {}
    for index, each in enumerate(own):
        for part in each:
            holders.setdefault(part, []).append(index)

    def neighbours(index: int) -> list[int]:
        return [other for part in own[index] for other in holders.pop(part, ())]

    groups, seen = [], set[int]()
    for index in range(len(listed)):
        if index not in seen:
            members = sorted(closure(index, neighbours))
            seen.update(members)
            groups.append([listed[member] for member in members])
    return groups


def refuse_idle_steps(before: Sequence[Leg], after: Sequence[Leg], advice: str) -> None:
    """Decline if a step that ran on some leg would run on none."""
    if idle := idle_steps(before, after):
        raise decline_at(idle[0].node, "this step would no longer run on any leg", advice)


def idle_steps(before: Sequence[Leg], after: Sequence[Leg]) -> list[Step]:
    running = _running(after)
    return [step for place, step in _running(before).items() if place not in running]


def _running(legs: Sequence[Leg]) -> dict[tuple[str, str, int], Step]:
    found = {}
    for leg in legs:
        for position, step in enumerate(leg.job.steps):
            place = step.workflow.path, step.job.id, position
            if place not in found and leg.at(step).runs(step):
                found[place] = step
    return found
