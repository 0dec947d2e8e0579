"""The scripts of a workflow's jobs or of a composite action, with their shell and system."""

from collections.abc import Iterator, Sequence

from codemods.github.legs import Leg, any_leg, legs_of, system_of
from codemods.github.structure import Job, Workflow
from codemods.languages.yaml import Scalar
from codemods.model.errors import CodemodsError
from codemods.pipelines import scripts
from codemods.pipelines.scripts import Script
from codemods.scripts.shells import shell_named


def jobs_in(workflow: Workflow) -> Iterator[scripts.Job]:
    for job in workflow.jobs:
        try:
            legs = legs_of(job)
        except CodemodsError:  # a faulty matrix does not hide the scripts
            legs = []
        legs = legs or [any_leg(job, {}, None)]
        yield scripts.Job(job.id, job.node, frozenset(map(system_of, legs)), list(_scripts(job, legs)))


def _scripts(job: Job, legs: Sequence[Leg]) -> Iterator[Script]:
    for step in job.steps:
        if isinstance(run := step.get("run"), Scalar):
            shells = frozenset(shell_named(leg.shell(step)) for leg in legs)
            folder = step.setting("working-directory")
            yield Script(run, step.node, shells, folder.text if folder else "")
