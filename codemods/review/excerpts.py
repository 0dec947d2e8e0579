"""The few lines around a change, found in time that does not grow with the file."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemods.model.change import Rewrite
from codemods.model.edits import Edit, line_number, line_start, next_line_start, splice, split_lines

_MARGIN = 6  # lines on each side: a diff shows 3, and may slide a change along equal lines


class Excerpt(NamedTuple):
    """Whole lines before and after a change. The starts count lines from 0."""

    old_start: int
    new_start: int
    old: list[str]
    new: list[str]


class Sketch(NamedTuple):
    """What a proposal does to one file. `before` is None for a new file."""

    path: str
    before: str | None
    edits: Sequence[Edit]
    is_deletion: bool = False
    moved_from: str | None = None
    copied_from: str | None = None
    mode: int | None = None

    def rewrite(self) -> Rewrite:
        after = None if self.is_deletion else splice(self.before or "", self.edits)
        return Rewrite(self.path, self.before, after, self.moved_from, self.copied_from, self.mode)

    def excerpts(self) -> Iterator[Excerpt]:
        text, growth = self.before or "", 0
        for start, end, edits in self._clusters():
            moved = [Edit(edit.start - start, edit.end - start, edit.text) for edit in edits]
            old, new = split_lines(text[start:end]), split_lines(splice(text[start:end], moved))
            first = line_number(text, start) - 1
            yield Excerpt(first, first + growth, old, new)
            growth += len(new) - len(old)

    def _clusters(self) -> list[tuple[int, int, list[Edit]]]:
        """Return spans of the text that do not touch, each with its edits."""
        text = self.before or ""
        clusters: list[tuple[int, int, list[Edit]]] = []
        for edit in sorted(self.edits, key=lambda edit: edit[:2]):
            start, end, edits = line_start(text, edit.start), next_line_start(text, edit.end), list[Edit]()
            for _ in range(_MARGIN):
                start, end = line_start(text, max(start - 1, 0)), next_line_start(text, end)
            if clusters and start <= clusters[-1][1]:
                start, earlier_end, edits = clusters.pop()
                end = max(end, earlier_end)
            edits.append(edit)
            clusters.append((start, end, edits))
        return clusters
