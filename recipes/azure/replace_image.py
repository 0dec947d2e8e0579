import re

from codemods import CodemodsError, File, Retired, azure, param
from codemods.pipelines.images.facts import images_of
from codemods.pipelines.images.moving import Move, retired_label

from ._image_moves import move_images


class ReplaceImage(azure.AzureRecipe):
    """Replace a hosted image in each `vmImage`, and in the values that end up in one.

    These are the values of legs and variables, parameters' defaults and choices, and templates' arguments.
    Conditions that compare them with the image follow. A leg or choice goes if the new one is there already.
    A value is declined if a condition's answer would change, or if it has a use that is not known.
    So is one whose job needs something that the new image lacks.
    """

    old: str = param("The image, such as ubuntu-20.04.")
    new: str = param("The image that takes its place.")

    def validate(self) -> None:
        for name in self.old, self.new:
            if not re.fullmatch(r"\w[\w. -]*", name):
                raise CodemodsError(f"{name!r} cannot name an image")
        if self.old.lower() == self.new.lower():
            raise CodemodsError("old and new are the same image")

    def looks_for(self) -> str:
        return f"the image {self.old}"

    def retires(self) -> list[Retired]:
        reason = "it is not a whole value that is seen to reach a vmImage"
        return [retired_label(self.old, "image", unless=re.escape(self.new), reason=reason)]

    def visit(self, file: File) -> None:
        move_images(file, Move.named(images_of(file.workspace, "azure"), self.old, self.new))
