"""Comparing texts by their words, and by their lines."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

_WORD = re.compile(r"\w+(?:\.\w+)*|\s+|.")


class Hunk(NamedTuple):
    """`old[start:end]` became `new[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def words_of(text: str) -> list[str]:
    """Return names and versions, the space between them, and each other character."""
    return _WORD.findall(text)


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    # Most of a file is the same at both ends, and SequenceMatcher is slow.
    head = _in_common(old, new)
    tail = _in_common(old[head:][::-1], new[head:][::-1])
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail], autojunk=False)
    return [Hunk(*(head + at for at in span)) for tag, *span in matcher.get_opcodes() if tag != "equal"]


def _in_common(old: Sequence[str], new: Sequence[str]) -> int:
    unequal = (at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(unequal, min(len(old), len(new)))


def differing(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """Return the parts that go, and those that come."""
    return [part for i, j, k, m in hunks(old, new) for part in (*old[i:j], *new[k:m])]


@lru_cache(maxsize=1024)
def word_distance(old: str, new: str) -> int:
    return len(differing(old.split(), new.split()))


@lru_cache(maxsize=256)
def line_set(text: str) -> frozenset[str]:
    """Return the lines that are not blank, without their indentation."""
    return frozenset(map(str.strip, text.splitlines())) - {""}


def whole(text: str) -> re.Pattern[str]:
    """The pattern finds the text where it is no part of a longer name or version."""
    start = r"(?<!\w)(?<!\w\.)" if re.match(r"\w", text) else ""
    end = r"(?!\.?\w)" if re.search(r"\w\Z", text) else ""
    return re.compile(start + re.escape(text) + end)


def brief(text: str) -> str:
    """Return the start of a text, for a summary."""
    line = " ".join(text.split())
    return line if len(line) <= 48 else line[:45].rstrip() + "..."


def is_telling(text: str) -> bool:
    """Tell whether a text is unlikely to stand elsewhere by chance."""
    return len(re.findall(r"[\w.]", text)) >= 3
