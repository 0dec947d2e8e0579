"""The numbers in a tag, and the version that a step uses."""

import re
import sys
from collections.abc import Iterable, Sequence

COMMIT = re.compile(r"[\da-f]{40}(?:[\da-f]{24})?", re.IGNORECASE)
_SHORT_COMMIT = re.compile(r"[\da-f]{7,}")
_RELEASE = re.compile(r"[vV]?\d{1,6}(?:\.\d+){0,2}")
_NUMBERED = re.compile(r"(?:refs/tags/|releases?/)?[vV]?(\d{1,6}(?:\.\d+){0,2})(?:-[\w.-]+)?")

Numbers = tuple[int, ...]


def is_commit(ref: str) -> bool:
    """Tell whether it is the id of a commit, whole or shortened."""
    return bool(COMMIT.fullmatch(ref) or _SHORT_COMMIT.fullmatch(ref))


def numbers_of(ref: str) -> Numbers:
    """(4, 2) for v4.2, and (2,) for v2-beta or releases/v2. A ref such as main has none."""
    found = _NUMBERED.fullmatch(ref)
    return tuple(map(int, found[1].split("."))) if found else ()


def lowest(numbers: Numbers) -> Numbers:
    """Give the first release that these numbers cover: 4.0.0 for v4."""
    return (*numbers, 0, 0)[:3] if numbers else ()


def highest(numbers: Numbers) -> Numbers:
    """Give numbers that no release of these exceeds."""
    return (*numbers, sys.maxsize, sys.maxsize)[:3] if numbers else ()


def releases_among(refs: Iterable[str]) -> list[str]:
    """Give the refs that are only a version's number, the oldest first."""
    return sorted(filter(_RELEASE.fullmatch, refs), key=lambda ref: (numbers_of(ref), ref))


def names_of_newest(major: int, tags: Iterable[str], branches: Iterable[str]) -> list[str]:
    """List the refs of a major's newest release, the shortest first: v4, v4.2 and v4.2.2, if they exist."""
    releases = [tag for tag in releases_among(tags) if numbers_of(tag)[0] == major]
    moving = [branch for branch in branches if branch == f"v{major}"]
    newest = numbers_of(releases[-1]) if releases else (major,)
    by_numbers = {numbers_of(ref): ref for ref in [*moving, *releases]}
    return [
        by_numbers[newest[:length]] for length in range(1, len(newest) + 1) if newest[:length] in by_numbers
    ]


def as_precise_as(ref: str, names: Sequence[str]) -> str:
    """Give the shortest of a release's names that has as many numbers as the ref, or else its longest."""
    return next((name for name in names if len(numbers_of(name)) >= len(numbers_of(ref))), names[-1])
