"""All that one run of a workflow does, through the local workflows and actions that it calls."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from codemods.github.legs import Leg, legs_of
from codemods.github.structure import Job, Step, Workflow
from codemods.model.grouping import closure


def jobs_called(job: Job) -> list[Job]:
    """Give the jobs of the local workflow or actions that the job uses directly."""
    called = [job.called, *(step.called for step in job.steps)]
    return [inner for workflow in called if workflow for inner in workflow.jobs]


def called_by(workflow: Workflow) -> list[Workflow]:
    """Give the local workflows and actions that it uses directly."""
    return [inner.workflow for job in workflow.jobs for inner in jobs_called(job)]


def steps_within(step: Step) -> list[Step]:
    """Give the step, and those of the local actions that it uses, directly or not."""
    return closure(step, lambda each: each.called.steps if each.called else [])


def family_of(workflow: Workflow, matters: Callable[[Workflow], bool] = lambda _: True) -> list[Workflow]:
    """Give the files that calls connect it with, in either direction. Each of them has the same family."""

    def neighbours(each: Workflow) -> Iterator[Workflow]:
        return filter(matters, [*called_by(each), *(user.workflow for user in each.callers)])

    return sorted(closure(workflow, neighbours), key=lambda each: each.path)


def legs_in(jobs: Iterable[Job], inputs: Mapping[str, str] | None = None) -> list[Leg]:
    """Give the legs of these jobs, each followed by those of the workflows and actions that it calls."""
    return [each for job in jobs for leg in legs_of(job, inputs) for each in _with_called(leg)]


def _with_called(leg: Leg) -> Iterator[Leg]:
    yield leg
    users: list[Job | Step] = [leg.job, *(step for step in leg.job.steps if step.called and leg.runs(step))]
    for user in users:
        for inner in leg.calls(user):
            yield from _with_called(inner)


def steps_before(step: Step) -> list[Step]:
    return step.job.steps[: step.job.steps.index(step)]


def steps_after(step: Step) -> list[Step]:
    return step.job.steps[step.job.steps.index(step) + 1 :]
