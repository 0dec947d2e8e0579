"""GitHub's matrices as every service offers its own."""

from codemods.github.calls import legs_in
from codemods.github.matrix_edits import adding, removing
from codemods.github.matrix_edits.parts import axes_of
from codemods.github.matrix_edits.runs import idle_steps, overlapping
from codemods.github.structure import Job, Workflow
from codemods.languages import yaml
from codemods.model.file import File
from codemods.pipelines.matrices import Matrix
from codemods.pipelines.swap import Swap


class SharedMatrix(Matrix):
    """Jobs that share a matrix through an anchor change together."""

    def __init__(self, jobs: list[Job]) -> None:
        self.jobs = jobs
        self.node = jobs[0].get("strategy", "matrix") or jobs[0].node
        self.scalars = {node for job in jobs for node in job.scalars("strategy", "matrix")}
        self.axes = {axis for job in jobs for axis in axes_of(job).values()}

    def remove(self, file: File, edit: yaml.Editor, swap: Swap) -> None:
        twins = removing.remove(file, edit, swap, self.jobs, self._holding(swap))
        for step in idle_steps(legs_in(self.jobs), legs_in(twins)):
            condition = step.get("if") or step.node
            where = file.open(step.workflow.path)
            where.decline(condition.line, "this step now runs on no leg", "give it another, or delete it")
            where.dismiss(condition.start, condition.end)

    def add(self, file: File, edit: yaml.Editor, swap: Swap) -> None:
        adding.add(file, edit, swap, self.jobs, self._holding(swap))

    def _holding(self, swap: Swap) -> list[Job]:
        return [job for job in self.jobs if any(node in swap.members for node in job.scalars("strategy"))]


def matrices_in(workflow: Workflow) -> list[SharedMatrix]:
    jobs = [job for job in workflow.jobs if job.get("strategy")]
    return list(map(SharedMatrix, overlapping(jobs, lambda job: job.scalars("strategy", "matrix"))))
