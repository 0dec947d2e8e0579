"""The files that git tracks and a sparse checkout leaves out. They exist, and are read from the index."""

import weakref
from pathlib import Path
from typing import NamedTuple

from codemods.storage.blobs import BlobCache, BlobReader
from codemods.storage.git import Repository


class _Entry(NamedTuple):
    mode: str
    blob: str


class LeftOut:
    """Paths are relative to `root`."""

    def __init__(self, root: Path) -> None:
        repository = Repository(root)
        self._entries: dict[str, _Entry] = {}
        for line in repository.text("ls-files", "-z", "-t", "--stage").split("\0"):
            details, _, path = line.partition("\t")
            if details.startswith("S ") and not (root / path).exists():
                self._entries[path] = _Entry(*details.split()[1:3])
        self.files = {path for path, entry in self._entries.items() if entry.mode.startswith("100")}
        self._blobs = BlobReader(repository, BlobCache())
        weakref.finalize(self, self._blobs.close)

    def read(self, path: str) -> bytes | None:
        return self._blobs.read(self._entries[path].blob, path) if path in self.files else None

    def mode(self, path: str) -> int:
        return int(self._entries[path].mode[-3:], 8)

    def in_the_way_of(self, path: str) -> str | None:
        """What is left out at this path, above it or below it, so that no file can be put there."""
        for other in self._entries:
            if f"{path}/".startswith(f"{other}/") or other.startswith(f"{path}/"):
                return other
        return None
