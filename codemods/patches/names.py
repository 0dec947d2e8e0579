"""Which files the headers of a patch mean."""

import os
import posixpath
import re
from contextlib import suppress
from datetime import datetime

from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace

NO_FILE = "/dev/null"
_STAMP = re.compile(r"\s+(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)(\.\d+)? ([+-]\d\d:?\d\d)$")


def unquoted(name: str) -> str:
    if len(name) < 2 or not (name.startswith('"') and name.endswith('"')):
        return name
    escaped = os.fsencode(name[1:-1]).decode("unicode_escape", errors="replace")
    return os.fsdecode(escaped.encode("latin-1", errors="replace"))


def in_git_header(names: str) -> str:
    """Return the one path that `diff --git a/PATH b/PATH` gives twice, with any prefixes or none."""
    for space in re.finditer(" ", names):
        old, new = unquoted(names[: space.start()]), unquoted(names[space.end() :])
        if old == new:
            return old
        if "/" in old and _without_top(old) == _without_top(new):
            return _without_top(old)
    raise CodemodsError("the header names two files, and is no rename or copy; compare them with `diff -u`")


def in_plain_header(
    old_line: str, new_line: str, workspace: Workspace, folder: str
) -> tuple[str | None, str | None]:
    """Return the source and target, from what follows `---` and `+++` where there is no header of git's.

    As in git, such names start from the current `folder`.
    """
    names = [name for name in (_name(new_line), _name(old_line)) if name != NO_FILE]
    if not names:
        raise CodemodsError("the header names no file")
    paths = sorted(_paths(names, workspace, folder), key=len)  # `diff -u f.orig f` means f
    path = next((each for each in paths if workspace.exists(each)), paths[0])
    return None if _is_absent(old_line) else path, None if _is_absent(new_line) else path


def _paths(names: list[str], workspace: Workspace, folder: str) -> list[str]:
    """git takes a folder off each name, which suits `diff -ru old new` but not `diff -u ci/f.orig ci/f`."""
    whole = [posixpath.join(folder, name) for name in names]
    if not all(name.find("/") > 0 for name in names):
        return whole
    stripped = [posixpath.join(folder, _without_top(name)) for name in names]
    tops = {name.partition("/")[0] for name in names}
    if len(tops) == 2 or (len(names) == 1 and tops <= {"a", "b"}):
        return stripped
    top = posixpath.join(folder, tops.pop(), "")
    if not any(path.startswith(top) for path in workspace.paths()):
        return stripped
    if any(map(workspace.exists, whole)) and not any(map(workspace.exists, stripped)):
        return whole
    raise CodemodsError(f"this may mean {whole[0]} or {stripped[0]}; put a/ and b/ before the names")


def _without_top(name: str) -> str:
    return name.partition("/")[2]


def _name(line: str) -> str:
    return unquoted(_STAMP.sub("", line).partition("\t")[0])


def _is_absent(line: str) -> bool:
    """`diff -N` gives a missing file the first moment of 1970."""
    stamp = _STAMP.search(line)
    if stamp and stamp[1].startswith(("1970-01-01", "1969-12-31")) and not float(stamp[2] or 0):
        with suppress(ValueError):
            return datetime.fromisoformat(stamp[1] + stamp[3]).timestamp() == 0
    return _name(line) == NO_FILE


def checked(path: str, workspace: Workspace) -> str:
    real = workspace.resolve(path) if "\0" not in path else None
    if real is None or ".." in path.split("/"):
        raise CodemodsError(f"the path {path} leaves the root or enters .git")
    if real != posixpath.normpath(path):
        raise CodemodsError(f"{path} is a link, or is reached through one")
    return real
