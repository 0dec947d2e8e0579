"""Where a command runs. A folder is text that may hold variables, so two can be hard to tell apart."""

import posixpath
import re
from collections.abc import Mapping
from itertools import zip_longest
from typing import Literal

Relation = Literal["same", "inside", "apart", "unknown"]
"""What one folder is to another."""
SOURCES = "/.work/s"
"""The folder of the checkout, as `Call.folder` and `within` spell it."""
UNKNOWN = "$?"
_VARIABLE = re.compile("[$`%~\U000f0000-\U000fffff]")


def within(folder: str, path: str, places: Mapping[str, str] | None = None) -> str:
    """Where `cd path` leads from a folder. `places` has folders by the pattern of their variable."""
    path = re.sub(r"\$\{(?:(\w+)|\{ *env\.(\w+) *\})\}", r"$\1\2", path.replace("\\", "/"))
    path = re.sub(r"^(?:\$PWD\b|\$\(pwd\))", ".", path)
    for pattern, place in (places or {}).items():
        path = re.sub(pattern, place, path, flags=re.IGNORECASE) if "$" in path else path
    # A path that starts with a variable is taken to be absolute.
    return (
        posixpath.normpath(path if _VARIABLE.match(path) else posixpath.join(folder, path))
        if path
        else folder
    )


def relation(folder: str, other: str) -> Relation:
    """What `folder` is to `other`."""
    if (
        UNKNOWN in (folder.partition("/")[0], other.partition("/")[0])
        or folder.startswith(".")
        or other.startswith(".")
    ):
        return "unknown"
    if folder == other:
        return "same"
    if folder.startswith(other + "/"):
        return "inside"
    names = zip_longest(folder.split("/"), other.split("/"), fillvalue="")
    one, two = next((pair for pair in names if pair[0] != pair[1]), ("", ""))
    return "unknown" if _may_become(one, two) or _may_become(two, one) else "apart"


def _may_become(name: str, other: str) -> bool:
    """Whether a variable may make one name the other. `build-$X` is never `examples`."""
    variable = _VARIABLE.search(name)
    if not variable:
        return False
    return not other or "*" in name + other or other.startswith(name[: variable.start()])


def in_tree(path: str) -> str | None:
    """The path from the root of the checkout, which is "." itself. None if it may lie elsewhere."""
    is_inside = relation(path, SOURCES) in ("same", "inside") and not _VARIABLE.search(path)
    return posixpath.relpath(path, SOURCES) if is_inside else None


def is_at_or_below(folder: str, top: str) -> bool:
    """Tell whether a folder surely is `top`, or lies inside it."""
    return relation(folder, top) in ("same", "inside")
