import re

from codemods import CodemodsError, File, Retired, github, param
from codemods.pipelines.images.facts import images_of
from codemods.pipelines.images.moving import Move, retired_label

from ._labels.moves import FILES, move_runners


class ReplaceRunner(github.GitHubRecipe):
    """Replace a runner label in `runs-on`, in the matrix values and inputs behind it, and in their readers.

    Where a matrix has the new label already, the old leg goes. The change is declined if any expression would
    then give another answer, or if the job needs something that the new image lacks.
    """

    files = FILES
    old: str = param("The label.")
    new: str = param("The new label.")

    def validate(self) -> None:
        if not self.old.strip() or not self.new.strip():
            raise CodemodsError("a label cannot be empty")

    def looks_for(self) -> str:
        return f"the runner {self.old}"

    def retires(self) -> list[Retired]:
        return [retired_label(self.old, "runner", unless=re.escape(self.new))]

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        if self.old != self.new:
            move_runners(file, workflow, Move.named(images_of(file.workspace, "github"), self.old, self.new))
