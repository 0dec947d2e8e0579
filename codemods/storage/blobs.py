"""Reading the contents of files from git's objects."""

import os
from subprocess import DEVNULL, Popen

from codemods.model.errors import CodemodsError
from codemods.model.workspace import MAX_FILE_BYTES
from codemods.storage.git import Repository, start

BlobCache = dict[str, bytes]  # Small blobs by id. Release branches share most of theirs.
_MOST_KEPT, _LARGEST_KEPT = 2000, 50_000


class BlobReader:
    """Reads through one long-lived git process. A worker process starts its own."""

    def __init__(self, repository: Repository, cache: BlobCache) -> None:
        self._repository, self._cache = repository, cache
        self._processes: dict[int, Popen[bytes]] = {}  # by the id of the process that started each

    def __reduce__(self) -> tuple[object, ...]:
        return BlobReader, (self._repository, BlobCache())

    def read(self, blob: str, path: str) -> bytes:
        if blob in self._cache:
            return self._cache[blob]
        if len(self._cache) >= _MOST_KEPT:
            self._cache.clear()
        data = self._fetch(blob, path)
        if len(data) <= _LARGEST_KEPT:
            self._cache[blob] = data
        return data

    def close(self) -> None:
        if process := self._processes.pop(os.getpid(), None):
            with process:
                process.kill()

    def _fetch(self, blob: str, path: str) -> bytes:
        if os.getpid() not in self._processes:
            command = *self._repository.options, "cat-file", "--batch"
            self._processes[os.getpid()] = start(self._repository.folder, *command, stderr=DEVNULL)
        process = self._processes[os.getpid()]
        assert process.stdin and process.stdout
        process.stdin.write(f"{blob}\n".encode())
        process.stdin.flush()
        header = process.stdout.readline().split()
        size = int(header[2]) if len(header) == 3 else -1
        data = process.stdout.read(min(size, MAX_FILE_BYTES) + 1)
        if size > MAX_FILE_BYTES:
            self.close()  # rather than read the rest
            return data
        if not data or len(data) != size + 1:
            self.close()
            raise CodemodsError(f"cannot be read: the repository lacks the object {blob}", path)
        return data[:-1]
