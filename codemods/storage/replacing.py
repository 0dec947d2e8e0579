"""Replacing one file atomically: its new content is written to a temporary file, which is renamed over it."""

import os
import signal
import stat
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from types import FrameType
from typing import NamedTuple

from codemods.model.errors import CodemodsError

CHANGED = "changed since it was read"
_BINARY = getattr(os, "O_BINARY", 0)
_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGHUP", "SIGTERM")]


class Found(NamedTuple):
    """What is at a path. Both are None if no file is."""

    data: bytes | None
    status: os.stat_result | None


class Disk:
    """The files under `top`. Temporary files carry `token` in their names, so a later run can find them."""

    def __init__(self, top: os.PathLike[str], token: str) -> None:
        self._prefix = os.path.join(top, "")
        self._token = token
        self._plain_folders: set[str] = set()

    def look(self, path: str) -> Found:
        """Raises CodemodsError if a link has taken the place of the file or of a parent."""
        self._check_folder(path)
        status = self._status(path)
        if status is None:
            return Found(None, None)
        if not stat.S_ISREG(status.st_mode):
            raise CodemodsError("is not a regular file", path)
        with open(self._prefix + path, "rb", buffering=0) as stream:
            return Found(stream.readall(), status)

    def prepare(self, path: str, data: bytes, like: os.stat_result | None, mode: int | None) -> str:
        """Give the name of a new temporary file, with the owner of `like` and by default its mode.

        It stands in the nearest folder that exists: a file may still be where its own folder will be.
        """
        if like and mode is None:
            mode = stat.S_IMODE(like.st_mode)
        temporary = next(
            name for name in self._temporary_names(path) if like or os.path.isdir(os.path.dirname(name))
        )
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY
        descriptor = os.open(temporary, flags, 0o666 if mode is None else mode & 0o777)
        try:
            rest = memoryview(data)
            while rest:
                rest = rest[os.write(descriptor, rest) :]
            made = os.fstat(descriptor)
        finally:
            os.close(descriptor)
        if like and (made.st_uid, made.st_gid) != (like.st_uid, like.st_gid):
            with suppress(PermissionError):  # only root can give a file away
                os.chown(temporary, -1, like.st_gid)
                os.chown(temporary, like.st_uid, -1)
        if mode is not None and mode != stat.S_IMODE(made.st_mode):
            os.chmod(temporary, mode)
        return temporary

    def replace(self, path: str, seen: os.stat_result | None, temporary: str | None) -> None:
        """Put a prepared file in place or, with None, remove the file, if it is still as it was `seen`."""
        if _identity(self._status(path)) != _identity(seen):
            raise CodemodsError(CHANGED, path)
        if temporary is None:
            os.unlink(self._prefix + path)
            return
        if seen is None:
            os.makedirs(os.path.dirname(self._prefix + path), exist_ok=True)
        os.replace(temporary, self._prefix + path)

    def discard_temporary(self, paths: Iterable[str]) -> None:
        for name in (name for path in paths for name in self._temporary_names(path)):
            with suppress(OSError):
                os.unlink(name)

    def missing_folders(self, paths: Iterable[str]) -> list[str]:
        """The outermost folders come first."""
        return [folder for folder in parents(paths) if not os.path.isdir(self._prefix + folder)]

    def remove_empty(self, folders: Iterable[str]) -> None:
        for folder in sorted(folders, reverse=True):
            with suppress(OSError, CodemodsError):
                self._check_folder(folder)
                if not os.path.samefile(self._prefix + folder, os.curdir):
                    os.rmdir(self._prefix + folder)

    def _check_folder(self, path: str) -> None:
        folder = path.rpartition("/")[0]
        if folder not in self._plain_folders:
            real = os.path.join(os.path.realpath(self._prefix + folder), "")
            expected = os.path.join(self._prefix + folder.replace("/", os.sep), "")
            if os.path.normcase(real) != os.path.normcase(expected):
                raise CodemodsError("is reached through a link", path)
            self._plain_folders.add(folder)

    def _status(self, path: str) -> os.stat_result | None:
        """Return None if there is no file. A folder may be there, which must go before a file replaces it."""
        try:
            status = os.lstat(self._prefix + path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        return None if stat.S_ISDIR(status.st_mode) else status

    def _temporary_names(self, path: str) -> Iterator[str]:
        """One in each folder that leads to the file, the nearest first."""
        end = len(path)
        while end >= 0:
            end = path.rfind("/", 0, end)
            # The name's length is fixed: the file's own name may already be as long as the system allows.
            key = sha256(os.fsencode(self._token + path[end + 1 :])).hexdigest()[:16]
            yield f"{self._prefix}{path[: end + 1]}.codemods-{key}.tmp"


def parents(paths: Iterable[str]) -> list[str]:
    """Every folder that leads to these paths, outermost first."""
    nearest = {path[: path.rfind("/") + 1] for path in paths}
    return sorted({path[:end] for path in nearest for end, letter in enumerate(path) if letter == "/"})


def _identity(status: os.stat_result | None) -> tuple[int, ...] | None:
    return status and (status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ignore Ctrl-C and its like during short work that is worse half done."""
    with on_stop_signals(signal.SIG_IGN):
        yield


@contextmanager
def on_stop_signals(handler: Callable[[int, FrameType | None], object] | int) -> Iterator[None]:
    """Handle Ctrl-C, a closed terminal and a request to end in this way. Only the main thread can."""
    is_main = threading.current_thread() is threading.main_thread()
    earlier = {number: signal.signal(number, handler) for number in _STOP_SIGNALS if is_main}
    try:
        yield
    finally:
        for number, each in earlier.items():
            signal.signal(number, each)


def why_not(error: OSError | CodemodsError) -> str:
    return error.reason if isinstance(error, CodemodsError) else f"cannot be written ({error.strerror})"
