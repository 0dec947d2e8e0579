from codemods import Decline, File, github, param
from codemods.github.expressions.in_yaml import reads_in
from codemods.github.matrix_edits.adding import add
from codemods.languages import yaml
from codemods.pipelines.swap import Swap

from ._matrices import MatrixRecipe


class AddMatrixValue(MatrixRecipe):
    """Add a value to a matrix, with the exclusions of a sibling.

    Its `include` entries are copied if every leg has their keys, or if they stand in for what is excluded.
    Where `include` makes all the legs, those are copied that other values have too. In a copy, py312 becomes
    py313 if 3.12 becomes 3.13.
    """

    like: str = param("The sibling. Without one, each axis of that key gets the value.", default="")

    def looks_for(self) -> str:
        return f"the matrix value {self.key}: {self.like}" if self.like else f"a matrix with {self.key}"

    def visit_jobs(self, file: File, jobs: list[github.Job], chosen: list[github.Job]) -> None:
        wanting = [job for job in chosen if self._wants_value(file, job)]
        if not wanting:
            return
        description = f"Add {self.key} {self.value} to the matrix of {jobs[0].id}"
        at = self.axis_of(wanting[0]) or wanting[0].node
        with yaml.change(file, description, at, spacing="neighbours") as edit:
            members = {node: self.value for job in wanting for node in self._siblings(job)}
            add(file, edit, Swap(self.like, self.value, members), jobs, wanting)

    def _siblings(self, job: github.Job) -> list[yaml.Node]:
        axis = self.axis_of(job)
        if self.like or axis is None:
            return [*self.on_axis(job, self.like), *self.in_entries(job, self.like)]
        last = yaml.followed(axis.children[-1])
        if not isinstance(last, yaml.Scalar):
            raise Decline("the axis holds mappings or lists", "set like to the one to copy")
        return [last]

    def _wants_value(self, file: File, job: github.Job) -> bool:
        axis = self.axis_of(job)
        if self.on_axis(job, self.value) if axis else self.in_entries(job, self.value, ["include"]):
            file.mark_matched()
            return False
        computed = axis or job.get("strategy", "matrix")
        if computed and "${{" in computed.text:
            if axis or self._reads_key(job):
                advice = "add it where they come from"
                file.decline(computed.line, "an expression gives the matrix's values", advice)
            return False
        return self._has_sibling_on(axis, file, job) if axis else self._has_included_sibling(file, job)

    def _has_sibling_on(self, axis: yaml.Node, file: File, job: github.Job) -> bool:
        if not self.like or self.on_axis(job, self.like):
            return bool(axis.children)
        swap = Swap(self.like, self.value, {})
        for item in axis.children:
            if swap.respelled(item) != item.text:
                advice = "run again with this spelling"
                file.decline(item.line, "the sibling is spelled another way here", advice)
        return False

    def _has_included_sibling(self, file: File, job: github.Job) -> bool:
        if self.like:
            return bool(self.in_entries(job, self.like, ["include"]))
        if any(self.key.lower() in leg.values for leg in github.legs_of(job)):
            file.decline(job.node.line, "only include entries have this key", "set like to the one to copy")
        return False

    def _reads_key(self, job: github.Job) -> bool:
        path = ("matrix", *self.key.lower().split("."))
        return any(read.path == path for node in job.scalars() for read in reads_in(node))
