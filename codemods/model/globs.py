"""File patterns, written as in .gitignore."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TypeVar

from codemods.model.errors import CodemodsError

T = TypeVar("T")
_BY_SUFFIX = re.compile(r"\*[\w.-]*")


class Globs:
    """`path in Globs(["*.yml", "!vendor/"])`. A pattern without a slash matches at any depth."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns = tuple(pattern.removeprefix("./") for pattern in patterns)
        self._suffixes = tuple(pattern[1:] for pattern in self.patterns)
        self._spec = None
        self._verdicts: dict[str, bool] = {}  # each step of a recipe asks about every file
        # Most runs select by suffix alone, and importing pathspec is a fifth of a short run.
        if not all(_BY_SUFFIX.fullmatch(pattern) for pattern in self.patterns):
            from pathspec import PathSpec

            try:
                self._spec = PathSpec.from_lines("gitignore", self.patterns)
            except (ValueError, re.error) as error:
                raise CodemodsError(f"bad file pattern in {', '.join(self.patterns)}: {error}") from error

    def __reduce__(self) -> tuple[object, ...]:
        # Workers are sent a run's exclusions, and what pathspec compiles with re2 cannot be pickled.
        return Globs, (self.patterns,)

    def __contains__(self, path: str) -> bool:
        if self._spec is None:
            return path.endswith(self._suffixes)
        if path not in self._verdicts:
            self._verdicts[path] = self._spec.match_file(path)
        return self._verdicts[path]


kept_globs = cache(Globs)
"""Constant patterns are compiled once, and only when they are first used."""


def row_for(path: str, table: Mapping[tuple[str, ...], T]) -> T | None:
    """Look a file up in a table whose keys are patterns. The first row that takes it counts."""
    return next((value for patterns, value in table.items() if path in kept_globs(patterns)), None)


def literal(path: str) -> str:
    """The pattern for exactly this path from the root."""
    return "/" + re.sub(r"[*?\[\]\\]", r"\\\g<0>", path)
