from codemods import Decline, File, Recipe, param
from codemods.languages.line_replacing import digest_of

from ._paths import Departure, Mentions, check_no_folder, check_plain


class DeleteFile(Recipe):
    """Delete a text file. Each place that still names it is reported."""

    file: str = param("The file, from the root.")
    digest: str = param(
        "Decline the file unless its text has this digest. The decline gives its own.", default=""
    )

    def steps(self) -> list[Recipe]:
        return [Departure(self.file, "git rm", self._delete), Mentions(self.file)]

    def _delete(self, file: File) -> None:
        if not file.exists:
            check_no_folder(file)
            file.note(0, "there is no such file")
            return
        with file.change("Delete the file") as change:
            check_plain(file, self.file)
            if self.digest not in ("", own := digest_of(file.text)):
                raise Decline(f"it has other text than expected, with the digest {own}", "delete it by hand")
            file.delete(change)
