from collections.abc import Iterator

from codemods import File, Recipe, azure
from codemods.azure.ownership import owns
from codemods.languages import yaml
from codemods.model.due import Due
from codemods.pipelines.images.moving import LeaveImage, Move, due_at, ending_in

from ._image_moves import move_images, places_of


class UpgradeImages(Recipe):
    """Move each job whose hosted image has an announced end to a successor on which it still works.

    The successor has the same processor, and the Python, compiler and programs that the job asks for.
    The edits are those of `azure.replace-image`.
    """

    files = yaml.FILES

    def steps(self) -> list[Recipe]:
        return _LeaveImage.for_each_image()

    @classmethod
    def due(cls, file: File) -> Iterator[Due]:
        images = ending_in(file, "azure")
        if images and owns(file.workspace, file.path):
            for image in images:
                yield from (due_at(node, image) for node in places_of(file, image.label))


class _LeaveImage(LeaveImage, azure.AzureRecipe):
    service = "azure"

    def move(self, file: File, move: Move) -> None:
        move_images(file, move)
