"""What the recipes that delete and move a file share."""

import posixpath
import re
from collections.abc import Callable

from codemods import CodemodsError, Decline, File, Recipe, Retired, Workspace


class Departure(Recipe):
    """This step has `act` take a text file away. Git's `command` can do so for any other file."""

    def __init__(self, path: str, command: str, act: Callable[[File], None]) -> None:
        self._path, self._command, self._act = path, command, act

    def require(self, workspace: Workspace) -> None:
        try:
            workspace.text(self._path)
        except CodemodsError as error:
            cause = error.reason.partition(";")[0]  # Its advice is for a file that is to be edited.
            reason = f"{cause}; this recipe takes text files only, so use `{self._command}`"
            raise CodemodsError(reason, self._path) from error

    def creates(self) -> list[str]:
        return [self._path]

    def visit(self, file: File) -> None:
        self._act(file)


def check_plain(file: File, path: str) -> None:
    """Raise Decline if `path` led to the file through a link."""
    if file.path != posixpath.normpath(path):
        raise Decline(f"{path} is a link, or is reached through one", "use git rm or git mv")


def check_no_folder(file: File) -> None:
    """Raise Decline if a folder stands at the file's path."""
    if any(path.startswith(f"{file.path}/") for path in file.workspace.paths()):
        raise Decline(f"{file.path} is a folder", "name each of its files")


class Mentions(Recipe):
    """It reports the places that still name a file that is gone."""

    def __init__(self, path: str) -> None:
        self._path = posixpath.normpath(path)
        self._name = re.escape(posixpath.basename(self._path))

    def retires(self) -> list[Retired]:
        pattern = rf"{self._name}(?<![\w.-]{self._name})(?![\w-]|\.\w)"
        return [
            Retired(pattern, f"the file {self._path}", regex=True, reason="this recipe edits no other file")
        ]

    def visit(self, file: File) -> None:
        if file.workspace.exists(self._path):
            file.dismiss(0, len(file.text))
        elif posixpath.basename(self._path) in file.text:
            for found in re.finditer(rf"(?<![\w./-])[\w./-]*{self._name}", file.text):
                if self._names_another(file, found[0]):
                    file.dismiss(*found.span())

    def _names_another(self, file: File, mention: str) -> bool:
        """Say whether it leads to a file that exists, from the file's folder or from the root."""
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(file.path), mention))
        readings = beside, posixpath.normpath(mention.lstrip("/"))
        return self._path not in readings and any(map(file.workspace.exists, readings))
