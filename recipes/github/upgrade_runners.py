import re
from collections.abc import Iterator

from codemods import File, Recipe, github
from codemods.github.calls import called_by
from codemods.model.due import Due
from codemods.model.grouping import closure
from codemods.pipelines.images.facts import Image
from codemods.pipelines.images.moving import LeaveImage, Move, due_at, ending_in, retired_label

from ._labels.moves import FILES, move_runners, places_of
from ._lacking_pythons import lacking_pythons


class UpgradeRunners(Recipe):
    """Move each job whose hosted image has an announced end to a successor on which it still works.

    The successor has the same processor, and the Python, compiler and programs that the job asks for.
    Self-hosted runners stay. The edits are those of `github.replace-runner`.
    """

    files = FILES

    def steps(self) -> list[Recipe]:
        return [*_LeaveRunner.for_each_image(), _DeclineLackingPythons()]

    @classmethod
    def due(cls, file: File) -> Iterator[Due]:
        images = ending_in(file, "github")
        if images and (workflow := github.workflow_in(file)):
            for image in (each for each in images if _may_choose(workflow, each.label)):
                yield from (due_at(node, image) for node in places_of(workflow, image.label))
        elif not file.path.endswith((".yml", ".yaml")):
            yield from (due for image in images for due in _mentions(file, image))
        for node, version, label in lacking_pythons(file):
            yield Due(f"Python {version} on {label}", node.start, "the image has none")


def _mentions(file: File, image: Image) -> Iterator[Due]:
    """In a script or a matrix's file beside the workflows, where the upgrade declines them."""
    for start, _ in retired_label(image.label, "image").spans_in(file.text):
        if not re.search(r"(?:^|\s)(?:#|//)", file.text[file.text.rfind("\n", 0, start) + 1 : start]):
            yield Due(image.label, start, "a retiring image", image.ends)


class _DeclineLackingPythons(github.GitHubRecipe):
    def visit(self, file: File) -> None:
        for node, version, label in lacking_pythons(file):
            file.decline(node.line, f"{label} has no Python {version}", "drop it, or run it in a container")


class _LeaveRunner(LeaveImage, github.GitHubRecipe):
    files = FILES
    service = "github"

    def move(self, file: File, move: Move) -> None:
        workflow = github.workflow_in(file)
        if workflow and _may_choose(workflow, move.old.label):
            move_runners(file, workflow, move)


def _may_choose(workflow: github.Workflow, label: str) -> bool:
    """A number such as 12 is an image's version only if the file, or one that it calls, builds on it."""
    start = label.partition("-")[0] + "-$"
    texts = [each.node.file.text.lower() for each in closure(workflow, called_by)]
    return label in texts[0] or any(start in text for text in texts)
