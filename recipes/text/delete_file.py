from codemods import Decline, File, Recipe, Workspace, param
from codemods.languages.line_replacing import digest_of

from ._paths import Mentions, check_no_folder, check_plain, check_text


class DeleteFile(Recipe):
    """Delete a text file. Each place that still names it is reported."""

    file: str = param("The file, from the root.")
    digest: str = param(
        "Decline the file unless its text has this digest. The decline gives its own.", default=""
    )

    def steps(self) -> list[Recipe]:
        return [_Deletion(self.file, self.digest), Mentions(self.file)]


class _Deletion(Recipe):
    def __init__(self, path: str, digest: str) -> None:
        self._path, self._digest = path, digest

    def require(self, workspace: Workspace) -> None:
        check_text(workspace, self._path, "git rm")

    def creates(self) -> list[str]:
        return [self._path]

    def visit(self, file: File) -> None:
        if not file.exists:
            check_no_folder(file)
            file.note(0, "there is no such file")
            return
        with file.change("Delete the file") as change:
            check_plain(file, self._path)
            if self._digest not in ("", own := digest_of(file.text)):
                raise Decline(f"it has other text than expected, with the digest {own}", "delete it by hand")
            file.delete(change)
