"""Lines of a file, whatever ends them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codemods.model.edits import line_start, split_lines


class Line(NamedTuple):
    number: int
    start: int
    text: str
    ending: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def lines_of(text: str, pattern: str | re.Pattern[str] | None = None) -> Iterator[Line]:
    """Yield all lines, or those with a match of the pattern."""
    search, start = re.compile(pattern or "").search, 0
    for number, line in enumerate(split_lines(text), 1):
        content = line[:-2] if line.endswith("\r\n") else line.removesuffix("\n")
        if search(content):
            yield Line(number, start, content, line[len(content) :])
        start += len(line)


def is_continued(line: str) -> bool:
    """Say whether it ends with the mark that joins it to the next in a shell, Dockerfile or Makefile."""
    return line.endswith((" \\", "\t\\"))


def line_above(text: str, offset: int) -> str:
    """Return the line that ends just before the offset, which is the start of a line."""
    return text[line_start(text, max(offset - 1, 0)) : offset].rstrip("\r\n")
