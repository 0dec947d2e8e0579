"""A script that a program puts together from strings and other values, as in `"cmake " + flags`."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from codemods.commands.text_host import TextHost, Write
from codemods.languages.shell import Dialect
from codemods.model.change import Change
from codemods.model.edits import Edit
from codemods.model.errors import Decline
from codemods.model.file import File


class StringPart(NamedTuple):
    """Offsets are those of `text`. A piece that is not written in the file has no `write`."""

    text: str
    locate: Callable[[int], int]
    write: Write | None = None


def unknown_piece(offset: int) -> StringPart:
    """A value that is computed at this offset of the file."""
    return StringPart("\U000fffff", lambda _: offset)


def joined(pieces: Sequence[StringPart], dialect: Dialect) -> TextHost:
    """An edit must lie within one string."""
    starts = [0, *accumulate(len(piece.text) for piece in pieces)]

    def index_of(start: int, end: int) -> int | None:
        holding = (i for i in range(len(pieces)) if starts[i] <= start and end <= starts[i + 1])
        return next((index for index in holding if pieces[index].write), None)

    def write(file: File, change: Change, edits: list[Edit]) -> None:
        by_piece: dict[int, list[Edit]] = {}
        for start, end, text in edits:
            if (index := index_of(start, end)) is None:
                raise Decline("the string is joined to more text there", "edit it by hand")
            by_piece.setdefault(index, []).append(Edit(start - starts[index], end - starts[index], text))
        for index, own in by_piece.items():
            if write_piece := pieces[index].write:
                write_piece(file, change, own)

    def locate(offset: int) -> int:
        index = next((i for i in range(len(pieces)) if offset < starts[i + 1]), len(pieces) - 1)
        return pieces[index].locate(offset - starts[index])

    def remove(file: File, change: Change) -> None:
        raise Decline("it is all that the string runs", "remove the call by hand")

    return TextHost("".join(piece.text for piece in pieces), (dialect,), write, locate, remove=remove)
