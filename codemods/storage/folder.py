"""A folder on disk as the source of a workspace."""

import os
import stat
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from codemods.model.errors import CodemodsError, Decline
from codemods.model.workspace import MAX_FILE_BYTES
from codemods.storage.locating import git_dir_of, work_tree

if TYPE_CHECKING:
    from codemods.storage.sparse import LeftOut


def default_root() -> Path:
    return work_tree(Path.cwd()) or Path.cwd()


class Folder:
    """With `writing`, a change to a read-only file fails early, so that no change builds on it."""

    def __init__(self, root: Path, *, writing: bool = False, use_git: bool = True) -> None:
        if not root.is_dir():
            raise CodemodsError("no such folder", str(root))
        self.root = root.resolve()
        self._prefix = os.path.join(self.root, "")
        self._writing = writing
        self._use_git = use_git
        self._paths: list[str] | None = None
        self._regular: frozenset[str] = frozenset()
        self._real_folders: dict[str, str] = {}

    def paths(self) -> Sequence[str]:
        # A link is left out: its target is either listed under its own name, or outside the root.
        if self._paths is None:
            listed = self._listed_by_git() if self._use_git and work_tree(self.root) else []
            # git lists nothing in a folder that it ignores, and then the user chose that folder on purpose.
            self._paths = sorted(listed or self._walk(""))
            self._regular = frozenset(self._paths)
        return self._paths

    @cached_property
    def _left_out(self) -> "LeftOut | None":
        """This is None unless the checkout is sparse, which is told without starting git."""
        top = work_tree(self.root) if self._use_git else None
        git_dir = top and git_dir_of(top)
        if not git_dir or not (git_dir / "info/sparse-checkout").exists():
            return None
        from codemods.storage.sparse import LeftOut

        return LeftOut(self.root)

    def read(self, path: str) -> bytes | None:
        try:
            status = os.stat(self._prefix + path)
            if not stat.S_ISREG(status.st_mode):
                return None
            with open(self._prefix + path, "rb", buffering=0) as stream:
                return stream.read(MAX_FILE_BYTES + 1 if status.st_size > MAX_FILE_BYTES else -1)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return self._left_out.read(path) if self._left_out else None
        except OSError as error:
            raise CodemodsError(f"cannot be read: {error.strerror}", path) from error

    def mode(self, path: str) -> int:
        if self._left_out and path in self._left_out.files:
            return self._left_out.mode(path)
        return stat.S_IMODE(os.stat(self._prefix + path).st_mode)

    def resolve(self, path: str) -> str | None:
        if path in self._regular:
            return path
        folder, _, name = path.rpartition("/")
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(self._prefix + folder)
        real = os.path.join(self._real_folders[folder], name)
        if os.path.islink(real):
            real = os.path.realpath(real)
        if not real.startswith(self._prefix):
            return None
        relative = real[len(self._prefix) :].replace(os.sep, "/")
        return None if ".git" in relative.lower().split("/") else relative

    def check_writable(self, path: str) -> None:
        full = self._prefix + path
        try:
            mode = os.stat(full).st_mode
        except (OSError, ValueError):
            self._check_creatable(path)
            return
        # The mode is read as well, because os.access lets root write anything.
        if self._writing and not (mode & 0o222 and os.access(full, os.W_OK)):
            raise CodemodsError("read-only; make it writable and run again", path)

    def _check_creatable(self, path: str) -> None:
        if self._left_out and (tracked := self._left_out.in_the_way_of(path)):
            what = "it" if tracked == path else tracked
            raise Decline(
                f"{what} is outside the sparse checkout", "add its folder with git sparse-checkout add"
            )
        if not self._use_git or not work_tree(self.root):
            return
        from codemods.storage.git import is_ignored

        # Where git ignores the root itself, the user chose that folder on purpose.
        if is_ignored(self.root, path) and not is_ignored(self.root.parent, self.root.name):
            raise Decline("git would ignore a file there", "choose another path, or change .gitignore")

    def _listed_by_git(self) -> list[str]:
        from codemods.storage.git import git

        output = git(self.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        present = {path for path in os.fsdecode(output).split("\0") if path and self._is_regular(path)}
        return list(present | self._left_out.files if self._left_out else present)

    def _is_regular(self, path: str) -> bool:
        return os.path.isfile(self._prefix + path) and self.resolve(path) == path

    def _walk(self, folder: str) -> Iterator[str]:
        try:
            entries = list(os.scandir(self._prefix + folder))
        except OSError as error:
            raise CodemodsError(f"cannot be listed: {error.strerror}", folder or ".") from error
        if folder and any(entry.name == ".git" for entry in entries):
            yield from (folder + path for path in Folder(self.root / folder).paths())
            return
        for entry in entries:
            if entry.name == ".git":
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from self._walk(f"{folder}{entry.name}/")
            elif entry.is_file(follow_symlinks=False):
                yield folder + entry.name


class Buffered(Folder):
    """A folder in which one file holds what an editor has not saved. Only that file can change."""

    def __init__(self, root: Path, path: str, data: bytes) -> None:
        super().__init__(root)
        self._path, self._data = path, data

    def read(self, path: str) -> bytes | None:
        return self._data if path == self._path else super().read(path)

    def check_writable(self, path: str) -> None:
        if path != self._path:
            raise CodemodsError("would change too, so run the recipe on the saved files", path)
