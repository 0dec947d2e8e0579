"""Which files name which others, as a pipeline names its template. Undo must not part them."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Sequence

from codemods.model.grouping import grouped
from codemods.storage.folder import Folder

_PATH = re.compile(r"[\w./-]+")


class Names:
    """Finds mentions of some `paths`. `others` are files that a mention may mean instead."""

    def __init__(self, paths: Iterable[str], others: Collection[str] = ()) -> None:
        self._others = others
        self._by_name = grouped(paths, posixpath.basename)

    def in_file(self, path: str, data: bytes) -> set[str]:
        """The paths that the file at `path` names, if it holds `data`."""
        named: set[str] = set()
        for mention in set(_PATH.findall(data.decode(errors="replace"))):
            if candidates := self._by_name.get(posixpath.basename(mention)):
                named.update(self._meant(path, mention, candidates))
        return named

    def _meant(self, path: str, mention: str, candidates: list[str]) -> list[str]:
        from_top = posixpath.normpath(mention.lstrip("/"))
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), mention))
        exact = [each for each in (beside, from_top) if each in candidates or each in self._others]
        if exact:
            return [each for each in exact if each in candidates]
        # A variable may stand for the start of the path.
        return [each for each in candidates if each.endswith(f"/{from_top}")]


def later_callers(folder: Folder, created: Sequence[str], written: Collection[str]) -> dict[str, str]:
    """The `created` files that a file names which was saved after them, and is not one of the `written`."""
    if not created:
        return {}
    names = Names(created, set(folder.paths()))
    since = min(os.stat(folder.root / path).st_mtime_ns for path in created)
    suffixes = {posixpath.splitext(path)[1] for path in created}

    def may_be_later(path: str) -> bool:
        file = folder.root / path
        if not file.exists():  # Outside a sparse checkout there is no time, and too much to read it all.
            return posixpath.splitext(path)[1] in suffixes
        return file.stat().st_ctime_ns > since  # A copy can keep its source's mtime.

    callers: dict[str, str] = {}
    for path in folder.paths():
        if path not in written and may_be_later(path):
            callers |= dict.fromkeys(names.in_file(path, folder.read(path) or b""), path)
    return callers
