"""A git commit as the source of a workspace."""

import os
import posixpath
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from codemods.model.errors import CodemodsError
from codemods.model.workspace import FileUpdate
from codemods.storage.blobs import BlobCache, BlobReader
from codemods.storage.git import Repository
from codemods.storage.scratch_index import ScratchIndex

_FOLDER, _LINK, _SUBMODULE = "040000", "120000", "160000"
_MAX_LINKS = 40


class _Entry(NamedTuple):
    mode: str
    id: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")


class Commit:
    """The files of a revision as a checkout would hold them.

    Use it as `with Commit(Repository(root), "HEAD") as source`.
    The root is the folder that the repository was opened at, and need not exist in the revision.
    Commits that are given one `cache` read the files that they share once.
    """

    def __init__(self, repository: Repository, revision: str, cache: BlobCache | None = None) -> None:
        self.id = repository.commit_id(revision)
        self._prefix = repository.prefix
        self._entries: dict[str, _Entry] = {}
        for line in repository.text("ls-tree", "-r", "-t", "-z", "--full-tree", self.id).split("\0")[:-1]:
            details, _, path = line.partition("\t")
            self._entries[path] = _Entry(details[:6], details.rpartition(" ")[2])
        self._blobs = BlobReader(repository, {} if cache is None else cache)
        with ExitStack() as stack:
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="codemods-"))
            stack.callback(self._blobs.close)
            self._index = ScratchIndex(repository, self.id, Path(scratch).resolve())
            self._converted = self._index.converted([self._prefix + path for path in self.paths()])
            self._cleanup = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_cleanup": ExitStack()}  # a worker's copy owns nothing

    def paths(self) -> Sequence[str]:
        return self._paths

    @cached_property
    def _paths(self) -> list[str]:
        files = (path for path, entry in self._entries.items() if entry.is_file)
        return sorted(path.removeprefix(self._prefix) for path in files if path.startswith(self._prefix))

    def read(self, path: str) -> bytes | None:
        full = self._prefix + path
        if full not in self._entries or not self._entries[full].is_file:
            return None
        if full not in self._converted:
            return self._blobs.read(self._entries[full].id, path)
        if (data := self._index.read(full)) is not None:
            return data
        # A recipe that reads one file of a kind mostly reads them all, and each call of git is slow.
        suffix = posixpath.splitext(full)[1]
        self._index.check_out(each for each in self._converted if posixpath.splitext(each)[1] == suffix)
        return self._index.read(full)

    def mode(self, path: str) -> int:
        return int(self._entries[self._prefix + path].mode[-3:], 8)

    def resolve(self, path: str) -> str | None:
        real: list[str] = []
        ahead = (self._prefix + path).split("/")
        links = 0
        while ahead:
            name = ahead.pop(0)
            entry = self._entries.get("/".join([*real, name]))
            if entry and entry.mode == _LINK:
                target = os.fsdecode(self._blobs.read(entry.id, path))
                links += 1
                if target.startswith("/") or links > _MAX_LINKS:
                    return None
                ahead[:0] = target.split("/")
            elif name == ".." and real:
                real.pop()
            elif name.lower() in ("..", ".git"):
                return None
            elif name not in ("", "."):
                real.append(name)
        full = "/".join(real)
        return full.removeprefix(self._prefix) if full and full.startswith(self._prefix) else None

    def check_writable(self, path: str) -> None:
        folder = full = self._prefix + path
        if full in self._entries and not self._entries[full].is_file:
            raise CodemodsError("is a folder", path)
        while folder := posixpath.dirname(folder):
            mode = self._entries[folder].mode if folder in self._entries else _FOLDER
            if mode != _FOLDER:
                raise CodemodsError(f"{folder} is a {'submodule' if mode == _SUBMODULE else 'file'}", path)

    def is_altered_by(self, updates: Sequence[FileUpdate]) -> bool:
        """Whether there would be anything to commit. Nothing is stored in the repository."""
        return bool(updates) and self._index.alters(self._from_top(updates))

    def write_tree(self, updates: Sequence[FileUpdate]) -> str:
        """Store the tree that `git add` would make of these updates, and return its id."""
        return self._index.write_tree(self._from_top(updates))

    def _from_top(self, updates: Sequence[FileUpdate]) -> list[FileUpdate]:
        return [update._replace(path=self._prefix + update.path) for update in updates]
