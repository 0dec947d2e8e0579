"""Lines of a file, whatever ends them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codemods import Edit
from codemods.model.edits import line_start


class Line(NamedTuple):
    number: int
    start: int
    text: str
    ending: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def lines_of(text: str, pattern: str | None = None) -> Iterator[Line]:
    """All lines, or those with a match of the pattern."""
    for number, found in enumerate(re.finditer(r"(?!\Z)(.*?)(\r?\n|\Z)", text), 1):
        if not pattern or re.search(pattern, found[1]):
            yield Line(number, found.start(), found[1], found[2])


def ending_of(text: str, line: Line | None) -> str:
    return (line and line.ending) or ("\r\n" if "\r\n" in text else "\n")


def insertion(text: str, line: Line, new: str, *, before: bool) -> Edit:
    ending = ending_of(text, line)
    new = ending.join(new.splitlines() or [""])
    return Edit(line.start, line.start, new + ending) if before else Edit(line.end, line.end, ending + new)


def is_continued(line: str) -> bool:
    """Whether it ends with the mark that joins it to the next in a shell, Dockerfile or Makefile."""
    return line.endswith((" \\", "\t\\"))


def line_above(text: str, offset: int) -> str:
    """The line that ends just before the offset, which is the start of a line."""
    return text[line_start(text, max(offset - 1, 0)) : offset].rstrip("\r\n")
