import posixpath

from codemods import CodemodsError, File, Recipe, param

from ._paths import Departure, Mentions, check_no_folder, check_plain


class MoveFile(Recipe):
    """Move or rename a text file, with its mode. Each place that still has the old name is reported.

    The file's text stays as it is, so look at its relative paths if it changes folder.
    """

    file: str = param("The file, from the root.")
    to: str = param("Its new path, from the root.")

    def validate(self) -> None:
        if self.to.endswith("/") or posixpath.normpath(self.to) in (".", posixpath.normpath(self.file)):
            raise CodemodsError("parameter to: expected the file's new path, with its name")

    def steps(self) -> list[Recipe]:
        return [Departure(self.file, "git mv", self._move), Mentions(self.file)]

    def _move(self, file: File) -> None:
        if not file.exists and file.workspace.exists(self.to):
            return
        with file.change(f"Move {file.path} to {self.to}") as change:
            check_no_folder(file)
            check_plain(file, self.file)
            file.move(change, self.to)
