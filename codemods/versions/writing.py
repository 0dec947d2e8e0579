"""Turning the outcome of a move into a change, or into a decline."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from codemods.model.change import Change
from codemods.model.edits import line_number
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.versions.finders import Spot
from codemods.versions.kinds import Kind
from codemods.versions.moves import Move, unchanged

_LIST = re.compile(r"\[[^\[\]]*\]")


@contextmanager
def reporting(file: File, move: Move, start: int, end: int) -> Iterator[None]:
    """Pass on the move's notes on this span. If it is declined, its mentions are not reported again."""
    move.notes.clear()
    try:
        yield
    except Decline:
        file.dismiss(start, end)
        move.answered.append((start, end))
        raise
    for message in dict.fromkeys(move.notes):
        file.note(line_number(file.text, start), message)


def edit_spot(
    file: File, move: Move, spot: Spot, kind: Kind, also: Callable[[Change], None] | None = None
) -> None:
    """Make one change of a spot's outcome, and of what `also` adds to that change."""
    line = line_number(file.text, spot.start)
    try:
        with reporting(file, move, spot.start, spot.end):
            outcome = kind(move, spot.texts)
            for old, texts in zip(spot.texts, outcome, strict=True):
                for new in texts:
                    _refuse_broken_list(old, new)
    except Decline as why:
        file.decline(line, why.reason, why.advice)
        return
    if outcome != unchanged(spot.texts):
        move.answered.append((spot.start, spot.end))
        with file.change(move.description, line) as change, reporting(file, move, spot.start, spot.end):
            spot.write(change, outcome)
            if also:
                also(change)


def _refuse_broken_list(old: str, new: str) -> None:
    """To the file's own format a JSON list in a text is only text, so its second reading sees no harm."""
    if new != old and _count_lists(new) < _count_lists(old):
        advice = "change it by hand, with each version in quotes"
        raise Decline("the JSON list here would no longer be read as it is meant", advice)


def _count_lists(text: str) -> int:
    """Count the JSON lists that parse, and in which no number loses a digit, as 3.10 does."""
    count = 0
    for source in _LIST.findall(text):
        with suppress(ValueError):
            numbers: list[str] = []
            json.loads(source, parse_float=numbers.append)
            count += all(str(float(number)) == number for number in numbers)
    return count
