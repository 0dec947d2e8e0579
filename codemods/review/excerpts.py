"""The few lines around a change, found in time that does not grow with the file."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemods.model.edits import Edit, line_number, line_start, next_line_start, splice, split_lines

_MARGIN = 6  # lines on each side: a diff shows 3, and may slide a change along equal lines


class Excerpt(NamedTuple):
    """Whole lines before and after a change. The starts count lines from 0."""

    old_start: int
    new_start: int
    old: list[str]
    new: list[str]


def excerpts_of(text: str, edits: Sequence[Edit]) -> Iterator[Excerpt]:
    growth = 0
    for start, end, own in _clusters(text, edits):
        moved = [Edit(edit.start - start, edit.end - start, edit.text) for edit in own]
        old, new = split_lines(text[start:end]), split_lines(splice(text[start:end], moved))
        first = line_number(text, start) - 1
        yield Excerpt(first, first + growth, old, new)
        growth += len(new) - len(old)


def _clusters(text: str, edits: Sequence[Edit]) -> list[tuple[int, int, list[Edit]]]:
    """Return spans of the text that do not touch, each with its edits."""
    clusters: list[tuple[int, int, list[Edit]]] = []
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        start, end, own = line_start(text, edit.start), next_line_start(text, edit.end), list[Edit]()
        for _ in range(_MARGIN):
            start, end = line_start(text, max(start - 1, 0)), next_line_start(text, end)
        if clusters and start <= clusters[-1][1]:
            start, earlier_end, own = clusters.pop()
            end = max(end, earlier_end)
        own.append(edit)
        clusters.append((start, end, own))
    return clusters
