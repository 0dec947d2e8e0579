"""`# codemods: ignore[RECIPE]`, the comment that keeps a recipe from one place."""

import re
from collections.abc import Collection

_WAIVER = re.compile(r"(?:^|\s)(?:#|//|<!--)(?:.*\s)?codemods: ?ignore(?:\[([^\]\n]*)\]|(?![\w\[-]))")
_COMMENT_MARKS = ("#", "//", "<!--")
_DASH = re.compile(r" *- +")


def waived_lines(text: str, recipes: Collection[str]) -> set[int]:
    """The lines, counted from 1, that a comment waives for one of these recipes.

    A comment covers its line, or the next if it stands alone, and what is indented below. On one of a list
    item's own keys it covers the item, so that it need not stand on a particular line of a step.
    """
    if "codemods:" not in text:
        return set()
    lines = text.split("\n")
    waived: set[int] = set()
    for index, line in enumerate(lines):
        names = names_in_waiver(line)
        if names is not None and (not names or any(name in recipes for name in names)):
            place = next((at for at in range(index, len(lines)) if _is_code(lines[at])), index)
            first = _start_of_item(lines, place)
            waived.update(range(min(first, index) + 1, _end_of_block(lines, first) + 1))
    return waived


def names_in_waiver(line: str) -> list[str] | None:
    """Return None if the line has no waiver. One that names no recipe is for all."""
    waiver = _WAIVER.search(line)
    return None if waiver is None else (waiver[1] or "").replace(",", " ").split()


def _is_code(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(_COMMENT_MARKS)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _start_of_item(lines: list[str], place: int) -> int:
    """The line with the dash of the list item that has this line as one of its keys, or else this line."""
    column = _indent(lines[place])
    if _DASH.match(lines[place]):
        return place
    for index in range(place - 1, -1, -1):
        if _is_code(lines[index]) and _indent(lines[index]) < column:
            dash = _DASH.match(lines[index])
            return index if dash and dash.end() == column else place
    return place


def _end_of_block(lines: list[str], first: int) -> int:
    """One past the last line that is indented below the first. A key's list may stand at the key's indent."""
    column, is_item = _indent(lines[first]), bool(_DASH.match(lines[first]))
    end = first + 1
    for index in range(first + 1, len(lines)):
        line = lines[index]
        if not _is_code(line):
            continue
        is_its_list = not is_item and _indent(line) == column and _DASH.match(line)
        if _indent(line) <= column and not is_its_list:
            break
        end = index + 1
    return end
