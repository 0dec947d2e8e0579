"""GitHub's matrices as every service offers its own."""

from contextlib import suppress
from functools import cached_property

from codemods.github.artifacts.transfers import DOWNLOAD, UPLOAD, transfers
from codemods.github.legs import axes_of
from codemods.github.matrix_edits import adding, removing
from codemods.github.matrix_edits.steps import hand_on_steps
from codemods.github.structure import Job, Workflow
from codemods.languages import yaml
from codemods.model.errors import CodemodsError, Decline
from codemods.model.file import File
from codemods.model.grouping import overlapping
from codemods.pipelines.matrices import Matrix
from codemods.pipelines.swap import Swap


class _Preview:
    """A file with the announced edits to all its matrices. Reading it again for each would be quadratic."""

    def __init__(self, workflow: Workflow) -> None:
        self.edit = yaml.Editor(spacing="neighbours")
        self._workflow = workflow

    @cached_property
    def jobs(self) -> dict[str, Job]:
        """Return the jobs by id. There are none if the edits do not fit together."""
        with suppress(Decline, CodemodsError):
            return {job.id: job for job in self._workflow.after(self.edit).jobs}
        return {}


class SharedMatrix(Matrix):
    """Jobs change together if they share a matrix through an anchor, or pass artifacts from leg to leg."""

    def __init__(self, jobs: list[Job], preview: _Preview) -> None:
        self.jobs = jobs
        self.node = self.nodes[0]
        self.scalars = {node for job in jobs for node in job.scalars("strategy", "matrix")}
        self.axes = {axis for job in jobs for axis in axes_of(job).values()}
        self._preview = preview
        self._announced: Swap | None = None

    @property
    def nodes(self) -> list[yaml.Node]:
        return [job.get("strategy", "matrix") or job.node for job in self.jobs]

    def announce(self, swap: Swap, *, adds: bool) -> None:
        with suppress(Decline):  # The edit itself will meet it again.
            if adds:
                adding.write_copies(self._preview.edit, swap, self._holding(swap))
            else:
                removing.Removal(swap, self._holding(swap)).write(self._preview.edit)
            self._announced = swap

    def remove(self, file: File, edit: yaml.Editor, swap: Swap) -> None:
        twins = removing.remove(file, edit, swap, self.jobs, self._holding(swap), self._foreseen(swap))
        for job, twin in zip(self.jobs, twins, strict=True):
            for step in hand_on_steps(edit, swap, job, twin):
                condition = step.get("if") or step.node
                where = file.open(step.workflow.path)
                where.decline(condition.line, "this step now runs on no leg", "give it another, or delete it")
                where.dismiss(condition.start, condition.end)

    def add(self, file: File, edit: yaml.Editor, swap: Swap) -> None:
        adding.add(file, edit, swap, self.jobs, self._holding(swap), self._foreseen(swap))

    def _foreseen(self, swap: Swap) -> list[Job]:
        if swap is self._announced and self._preview.jobs:
            return [self._preview.jobs[job.id] for job in self.jobs]
        return []

    def _holding(self, swap: Swap) -> list[Job]:
        return [job for job in self.jobs if any(node in swap.members for node in job.scalars("strategy"))]


def matrices_in(workflow: Workflow) -> list[SharedMatrix]:
    jobs = [job for job in workflow.jobs if job.get("strategy")]
    passed, preview = _passed_artifacts(jobs), _Preview(workflow)
    groups = overlapping(jobs, lambda job: [*job.scalars("strategy", "matrix"), *passed.get(job, ())])
    return [SharedMatrix(group, preview) for group in groups]


def _passed_artifacts(jobs: list[Job]) -> dict[Job, set[str]]:
    """Find the artifacts that each job uploads for single legs of another, or that its legs download."""
    downloads = [
        each
        for each in transfers(jobs, DOWNLOAD)
        if "${{" in each.step.text("with", "name") + each.step.text("with", "pattern")
    ]
    passed: dict[Job, set[str]] = {}
    if not downloads:
        return passed
    for upload in transfers(jobs, UPLOAD):
        for download in downloads:
            if download.takes(upload):
                for each in (upload, download):
                    passed.setdefault(each.leg.chain[-1].job, set()).add(upload.name)
    return passed
