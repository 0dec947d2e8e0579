import re
from typing import Literal

from codemods import CodemodsError, File, Retired, github, param
from codemods.github.calls import legs_in
from codemods.github.matrix_edits.removing import remove
from codemods.github.matrix_edits.runs import refuse_idle_steps
from codemods.languages import yaml
from codemods.pipelines.swap import Swap

from ._matrices import MatrixRecipe


class RemoveMatrixValue(MatrixRecipe):
    """Remove a value from a matrix, with its `include` and `exclude` entries.

    An `include` entry that is a leg of its own moves to the `successor`, if there is one. The change is
    declined if any other leg would change, or if a step or a download would be left with no leg to serve it.
    """

    successor: str = param("The value that takes over the legs that `include` adds.", default="")
    idle_steps: Literal["decline", "keep"] = param("If a step would run on no leg.", default="decline")

    def validate(self) -> None:
        super().validate()
        if self.successor.lower() == self.value.lower():
            raise CodemodsError("the successor must be another value")

    def looks_for(self) -> str:
        return f"the matrix value {self.key}: {self.value}"

    def retires(self) -> list[Retired]:
        word = rf"(?<![\w.-]){re.escape(self.value)}(?![\w-]|\.\w)"
        if version := re.fullmatch(r"(\d+)\.(\d+)", self.value):
            pattern = rf"{word}|(?<![a-z])(?:cp|pp|py|pypy|python)-?{version[1]}\.?{version[2]}(?!\d)"
        else:
            # A common word, such as debug, counts only beside the key or in quotes.
            name = re.escape(self.key.rpartition(".")[2])
            pattern = rf"(?<![\w-]){name}(?![\w-]).*?{word}|{word}(?=.*\.{name}(?![\w-]))"
            pattern += rf"""|(?<=['"]){word}(?=['"])"""
        return [Retired(pattern, f"the value {self.value}", regex=True, ignore_case=True)]

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        super().visit_workflow(file, workflow)
        if self.job:
            job = next((job for job in workflow.jobs if job.id == self.job), None)
            file.dismiss(0, job.node.start if job else len(file.text))
            file.dismiss(job.node.end if job else 0, len(file.text))

    def visit_jobs(self, file: File, jobs: list[github.Job], chosen: list[github.Job]) -> None:
        held = {job: [*self.on_axis(job, self.value), *self.in_entries(job, self.value)] for job in chosen}
        members = {node: self.successor for nodes in held.values() for node in nodes}
        if not members:
            return
        description = f"Remove {self.key} {self.value} from the matrix of {jobs[0].id}"
        with yaml.change(file, description, next(iter(members)), spacing="neighbours") as edit:
            swap = Swap(self.value, self.successor, members)
            twins = remove(file, edit, swap, jobs, [job for job in chosen if held[job]])
            if self.idle_steps == "decline":
                advice = "move or delete the step, or set idle-steps=keep"
                refuse_idle_steps(legs_in(jobs), legs_in(twins), advice)
