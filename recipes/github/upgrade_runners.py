from collections.abc import Iterator

from codemods import File, Recipe, github
from codemods.model.due import Due
from codemods.pipelines.images.moving import LeaveImage, Move, due_at, ending_in

from ._label_moves import FILES, move_runners, places_of


class UpgradeRunners(Recipe):
    """Move each job whose hosted image has an announced end to a successor on which it still works.

    The successor has the same processor, and the Python, compiler and programs that the job asks for.
    Self-hosted runners stay. The edits are those of `github.replace-runner`.
    """

    files = FILES

    def steps(self) -> list[Recipe]:
        return _LeaveRunner.for_each_image()

    @classmethod
    def due(cls, file: File) -> Iterator[Due]:
        images = ending_in(file, "github")
        if images and (workflow := github.workflow_in(file)):
            for image in images:
                yield from (due_at(node, image) for node in places_of(workflow, image.label))


class _LeaveRunner(LeaveImage, github.GitHubRecipe):
    files = FILES
    service = "github"

    def move(self, file: File, move: Move) -> None:
        if workflow := github.workflow_in(file):
            move_runners(file, workflow, move)
