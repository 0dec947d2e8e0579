"""The files a run sees: a folder or a commit, with pending results laid over it."""

import codecs
import posixpath
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import wraps
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from codemods.model.change import Rewrite
from codemods.model.errors import CodemodsError, Decline
from codemods.model.facts import Facts

MAX_FILE_BYTES = 16 * 1024 * 1024
T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


class Source(Protocol):
    """Where files come from. Paths are relative to the root, with forward slashes."""

    def paths(self) -> Sequence[str]:
        """Every regular file, sorted."""

    def read(self, path: str) -> bytes | None:
        """The file's content, or None if there is no such file."""

    def mode(self, path: str) -> int:
        """The permission bits of a file that exists."""

    def resolve(self, path: str) -> str | None:
        """The path with links followed, or None if it leaves the root."""

    def check_writable(self, path: str) -> None:
        """Raise CodemodsError if a result for this path could not be stored, or Decline if it should not."""


class BinaryFile(CodemodsError):
    pass


class FileUpdate(NamedTuple):
    """A file's bytes before and after. None stands for no file.

    The modes are None where a file keeps its own, or is new and has the usual one.
    """

    path: str
    before: bytes | None
    after: bytes | None
    old_mode: int | None = None
    new_mode: int | None = None
    moved_from: str | None = None
    copied_from: str | None = None


def _is_binary(data: bytes) -> bool:
    # git's test for a binary file. UTF-16 fails it too, but that is text whose owner should be told.
    return b"\0" in data[:8000] and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def decode(data: bytes, path: str) -> str:
    """A file's text, without its BOM."""
    if _is_binary(data):
        raise BinaryFile("not UTF-8 text: it holds NUL bytes", path)
    if len(data) > MAX_FILE_BYTES:
        raise CodemodsError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB", path)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CodemodsError(f"not UTF-8 ({error.reason}); save it as UTF-8", path, line) from error


def rough_text(data: bytes) -> str:
    """The ASCII words of a file that is not UTF-8, good only for a search."""
    return data.replace(b"\0", b"").decode("utf-8-sig", "replace")


class Workspace:
    """Recipes read other files through `paths`, `text`, `original_text`, `exists` and `cached`."""

    def __init__(self, source: Source, updates: Iterable[FileUpdate] = ()) -> None:
        self.source = source
        self.facts = Facts()
        self._updates = {update.path: update for update in updates}
        self._cache: dict[object, Any] = {}
        self._selected: Callable[[str], bool] | None = None

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_cache": {}}  # a worker process gathers its own facts

    def paths(self) -> Sequence[str]:
        """Every file under the root, sorted."""
        created = [path for path, update in self._updates.items() if update.before is None]
        gone = {path for path, update in self._updates.items() if update.after is None}
        return sorted({*self.source.paths(), *created} - gone) if created or gone else self.source.paths()

    def text(self, path: str) -> str | None:
        """The file's text as the earlier steps left it, or None if there is no such file."""
        data = self.read(path)
        return None if data is None else decode(data, path)

    def searchable_text(self, path: str) -> str:
        """Return as much of the file as a search can use, in any encoding. A binary one has none."""
        try:
            data = self.read(path) or b""
        except CodemodsError:
            return ""
        return "" if _is_binary(data) else rough_text(data)

    def original_text(self, path: str) -> str | None:
        """The file's text before the first step."""
        return Workspace(self.source).text(path)

    def exists(self, path: str) -> bool:
        return self.read(path) is not None

    def is_selected(self, path: str) -> bool:
        """Whether the run's paths and exclusions take in the file. For work on the whole tree at once."""
        return self._selected is None or self._selected(path)

    def select(self, selected: Callable[[str], bool]) -> None:
        """Say which files `is_selected` holds for. A run does this when it starts."""
        self._selected = selected
        self._cache.clear()

    def cached(self, compute: Callable[["Workspace"], T]) -> T:
        """`compute(self)`, worked out once until a file changes. For facts gathered from many files."""
        if compute not in self._cache:
            self._cache[compute] = compute(self)
        return cast(T, self._cache[compute])

    def remember(self, compute: Callable[["Workspace", K], T], key: K) -> T:
        """`compute(self, key)`, worked out once for each key until a file changes."""
        if (compute, key) not in self._cache:
            self._cache[compute, key] = compute(self, key)
        known: T = self._cache[compute, key]
        return known

    def resolve(self, path: str) -> str | None:
        """The one name of a file, or None if the path leaves the root or enters .git."""
        path = posixpath.normpath(path)
        if path.startswith("/") or {"..", ".git"} & set(path.lower().replace("\\", "/").split("/")):
            return None
        return self.source.resolve(path)

    def check_plain(self, path: str) -> None:
        """Raise Decline if a file that is created at this path would end up elsewhere."""
        if self.resolve(path) != posixpath.normpath(path) and not self.exists(path):
            raise Decline(f"{path} is a link, or is reached through one", "name the real path")

    def read(self, path: str) -> bytes | None:
        real = path if path in self._updates else self.resolve(path)
        if real is None:
            return None
        return self._updates[real].after if real in self._updates else self.source.read(real)

    def _mode(self, path: str) -> int | None:
        """The permission bits of a file that exists, or None for a new one that has the usual bits."""
        update = self._updates.get(path)
        if update and (update.before is None or update.new_mode is not None):
            return update.new_mode
        return self.source.mode(path)

    def put(
        self,
        path: str,
        before: str | None,
        after: str | None,
        moved_from: str | None = None,
        copied_from: str | None = None,
        mode: int | None = None,
    ) -> None:
        """Lay a result over the file, which must still hold `before`. A move or copy keeps the mode."""
        self.lay(self.update_for(Rewrite(path, before, after, moved_from, copied_from, mode)))

    def lay(self, update: FileUpdate) -> None:
        # This and `update_for` are the halves of `put`. Having no docstring keeps them out of the reference.
        self._updates[update.path] = update
        self._cache.clear()

    def update_for(self, rewrite: Rewrite) -> FileUpdate:
        path, before, after, moved_from, copied_from, mode = rewrite
        current = self.read(path)
        if before != (None if current is None else decode(current, path)):
            raise CodemodsError("changed while it was being worked on; run again", path)
        bom = codecs.BOM_UTF8 if current and current.startswith(codecs.BOM_UTF8) else b""
        try:
            data = None if after is None else bom + after.encode()
        except UnicodeEncodeError as error:
            raise CodemodsError("the new text is not valid Unicode", path) from error
        update = self._updates.get(path, FileUpdate(path, current, current))._replace(after=data)
        if source := moved_from or copied_from:
            update = update._replace(new_mode=self._mode(source), copied_from=copied_from)
        elif mode:
            update = update._replace(new_mode=mode)
        if moved_from:
            origin = self._updates.get(moved_from)
            if origin and (origin.before is None or origin.moved_from):
                moved_from = origin.moved_from  # it was made or moved by an earlier step
            update = update._replace(moved_from=moved_from)
        if data is None and update.before is not None:
            update = update._replace(old_mode=self.source.mode(path))
        return update

    def updates(self) -> list[FileUpdate]:
        """The pending results, by path."""
        return [update for _, update in sorted(self._updates.items()) if update.before != update.after]

    def copy(self) -> "Workspace":
        twin = Workspace(self.source)
        twin._updates = dict(self._updates)
        twin._selected = self._selected
        twin.facts = self.facts
        return twin


def remembered(compute: Callable[[Workspace, K], T]) -> Callable[[Workspace, K], T]:
    """Make each call of the function go through `Workspace.remember`."""
    return wraps(compute)(lambda workspace, key: workspace.remember(compute, key))
