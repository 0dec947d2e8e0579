"""Comparing the runs of a workflow before and after an edit."""

from collections.abc import Iterable, Sequence

from codemods.github.legs import Leg
from codemods.github.structure import Job, Step, Workflow, decline_at


def twins_in(workflow: Workflow, jobs: Iterable[Job]) -> list[Job]:
    """Find the same jobs in another version of their file."""
    by_id = {job.id: job for job in workflow.jobs}
    return [by_id[job.id] for job in jobs]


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
