"""The table of a language: where its versions stand, and what each place holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from codemods.model.edits import line_number
from codemods.model.file import File
from codemods.model.globs import Globs
from codemods.model.retired import Retired
from codemods.versions.finders import Finder, Spot
from codemods.versions.kinds import Kind
from codemods.versions.language import Language, Release
from codemods.versions.moves import Move, unchanged

globs = cache(Globs)


class Place(NamedTuple):
    """A row of the table. A place that only `follows` the versions, as a marker does, declares none."""

    files: tuple[str, ...]
    finder: Finder
    kind: Kind
    follows: bool = False


class PipelinePlaces(NamedTuple):
    """Where a version stands in a CI file of any service. All are regular expressions.

    A value is one under a key that `keys` matches in full, as an input that `inputs` pairs with its action
    or task, and as an `image`. In a matrix, so is one that `names` its language. A reference that follows
    a match of `lead` takes in a version. `phrases` is the kind of any other text, such as a script.
    """

    keys: Sequence[tuple[str, Kind]]
    inputs: Sequence[tuple[str, str]]
    image: str
    names: str
    lead: str
    phrases: Kind


class Remark(NamedTuple):
    """Files that are not edited. One that has a match of `pattern` gets a note, with {version} filled in."""

    files: tuple[str, ...]
    pattern: Callable[[Release], str]
    message: str


@dataclass(frozen=True, eq=False)
class Table:
    """`retired` finds what is left of a version in the files of the places, and in those `also_searched`."""

    name: str  # in the facts on languages
    language: type[Language]
    places: Sequence[Place]
    pipelines: PipelinePlaces
    retired: Callable[[Release], Retired]
    also_searched: tuple[str, ...]
    remarks: Sequence[Remark]


def edit_spot(
    file: File, move: Move, spot: Spot, kind: Kind, also: Callable[..., None] | None = None
) -> None:
    """Make one change of a spot's outcome, and of what `also` adds to that change."""
    line = line_number(file.text, spot.start)
    move.notes.clear()
    is_settled = False
    with file.change(move.description, line) as change:
        outcome = kind(move, spot.texts)
        if outcome != unchanged(spot.texts):
            spot.write(change, outcome)
            if also:
                also(change)
        for message in dict.fromkeys(move.notes):
            file.note(line, message)
        is_settled = True
    if not is_settled:
        file.dismiss(spot.start, spot.end)  # It is declined once, with its own reason.
