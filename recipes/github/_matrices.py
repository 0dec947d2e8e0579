"""What the recipes that edit a matrix share: finding the scalars that hold a key's value."""

from collections.abc import Iterable

from codemods import CodemodsError, File, github, param
from codemods.github.legs import axes_of
from codemods.github.matrix_edits.shared import matrices_in
from codemods.languages import yaml
from codemods.pipelines.swap import scalars_of


class MatrixRecipe(github.GitHubRecipe):
    key: str = param("The matrix key, such as python-version. For a key inside an axis: config.python.")
    value: str = param("The value.")
    job: str = param("Only the job with this id.", default="")

    def validate(self) -> None:
        if not self.value.strip() or self.key in ("", "include", "exclude"):
            raise CodemodsError("key must name a matrix value, and value cannot be empty")

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        for matrix in matrices_in(workflow):
            if chosen := [job for job in matrix.jobs if self.job in ("", job.id)]:
                self.visit_jobs(file, matrix.jobs, chosen)

    def visit_jobs(self, file: File, jobs: list[github.Job], chosen: list[github.Job]) -> None:
        """The `jobs` share a matrix."""
        raise NotImplementedError

    def axis_of(self, job: github.Job) -> yaml.Node | None:
        return axes_of(job).get(self.key.lower().partition(".")[0])

    def on_axis(self, job: github.Job, text: str) -> list[yaml.Node]:
        """Give the scalars of the axis that have this value."""
        axis = self.axis_of(job)
        return _having(axis.children if axis else [], self.key.lower().split(".")[1:], text)

    def in_entries(
        self, job: github.Job, text: str, kinds: Iterable[str] = ("include", "exclude")
    ) -> list[yaml.Node]:
        """Give the scalars of the entries that have this value."""
        entries = [entry for kind in kinds for entry in job.items("strategy", "matrix", kind)]
        return _having(entries, self.key.lower().split("."), text)


def _having(items: Iterable[yaml.Node], keys: list[str], text: str) -> list[yaml.Node]:
    found = (scalars_of(item).get(tuple(keys)) for item in items)
    return [node for node in found if node and node.text.lower() == text.lower()]
