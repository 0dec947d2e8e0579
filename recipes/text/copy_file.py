import posixpath

from codemods import CodemodsError, File, Recipe, param


class CopyFile(Recipe):
    """Copy a text file to a new path, with its mode. A file that is there already is left alone."""

    source: str = param("The file to copy, from the root.")
    to: str = param("The new file, from the root.")

    def validate(self) -> None:
        if posixpath.basename(self.to) in ("", "."):
            raise CodemodsError("parameter to: expected the new file's path, with its name")

    def creates(self) -> list[str]:
        return [self.to]

    def visit(self, file: File) -> None:
        if not file.exists:
            with file.change(f"Copy {self.source}") as change:
                file.open(self.source).copy(change, self.to)
        elif file.text != file.open(self.source).text:
            file.note(1, "the file is there already, with other text that stays")
