"""Turning the outcome of a move into a change, or into a decline."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from codemods.model.change import Change
from codemods.model.edits import line_number
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.versions.finders import Spot
from codemods.versions.kinds import Kind
from codemods.versions.moves import Move, unchanged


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
    except Decline as why:
        file.decline(line, why.reason, why.advice)
        return
    if outcome != unchanged(spot.texts):
        move.answered.append((spot.start, spot.end))
        with file.change(move.description, line) as change, reporting(file, move, spot.start, spot.end):
            spot.write(change, outcome)
            if also:
                also(change)
