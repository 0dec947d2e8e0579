"""Where a hunk belongs in a file: where git would put it, if that is beyond doubt."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby

from codemods.model.edits import Edit, newline_at, split_lines
from codemods.model.errors import CodemodsError
from codemods.model.grouping import grouped
from codemods.patches.model import FilePatch, Hunk


class Misfit(CodemodsError):
    """The file does not have the hunk's old lines."""


class Applied(Misfit):
    """The file has the hunk's result already."""


def edits_of(patch: FilePatch, text: str, *, skip_applied: bool = False) -> dict[Hunk, list[Edit]]:
    try:
        return _File(patch.path, text, exact=True).edits(patch.hunks, skip_applied)
    except Applied:
        raise
    except Misfit:
        # A checkout may have other line endings than the patch.
        return _File(patch.path, text, exact=False).edits(patch.hunks, skip_applied)


class _File:
    def __init__(self, path: str, text: str, *, exact: bool) -> None:
        self._path, self._text, self._exact = path, text, exact
        lines = split_lines(text)
        self._starts = [0, *accumulate(map(len, lines))]
        self._lines = self._compared(lines)

    def edits(self, hunks: Sequence[Hunk], skip_applied: bool) -> dict[Hunk, list[Edit]]:
        edits, shift, end = {}, 0, 0
        for hunk in hunks:
            try:
                at = self._place(hunk, shift)
            except Applied:
                if not skip_applied:
                    raise
                shift += len(hunk.new) - len(hunk.old)
                continue
            if at < end:
                raise CodemodsError(
                    "the hunk for this line overlaps the one before", self._path, hunk.start + 1
                )
            shift, end = at - hunk.start, at + len(hunk.old)
            edits[hunk] = list(self._edits_at(hunk, at))
        return edits

    def _place(self, hunk: Hunk, shift: int) -> int:
        """`shift` is how far the hunk before it had moved."""
        old, new, expected = self._compared(hunk.old), self._compared(hunk.new), hunk.start + shift
        where = self._path, hunk.start + 1
        is_made = bool(new) and new != old and self._fits(hunk, new, expected)
        # git takes the nearest place. That is beyond doubt if it is the expected one, or the only one.
        near = self._places(hunk, old, hunk.start - abs(shift), hunk.start + abs(shift)) if old else []
        if near == [expected] or (not old and not is_made and self._fits(hunk, old, expected)):
            return expected
        if not is_made and not hunk.is_bare:
            places = self._places(hunk, old, 0, len(self._lines)) if old else []
            made = self._places(hunk, new, 0, len(self._lines)) if new and not places else []
            if len(places) == 1:
                return places[0]
            if places:
                raise CodemodsError(
                    f"the hunk for this line has moved, and fits in {len(places)} places", *where
                )
            is_made = bool(made)
        if is_made:
            raise Applied("the hunk for this line is applied already", *where)
        raise Misfit("the hunk for this line does not fit the file", *where)

    def _places(self, hunk: Hunk, wanted: list[str], first: int, last: int) -> list[int]:
        if first == last:
            return [first] if self._fits(hunk, wanted, first) else []
        offset = min(range(len(wanted)), key=lambda index: len(self._index.get(wanted[index], ())))
        rarest = self._index.get(wanted[offset], [])
        within = rarest[bisect_left(rarest, first + offset) : bisect_right(rarest, last + offset)]
        return [at - offset for at in within if self._fits(hunk, wanted, at - offset)]

    def _fits(self, hunk: Hunk, wanted: list[str], at: int) -> bool:
        end = at + len(wanted)
        if at < 0 or end > len(self._lines) or self._lines[at:end] != wanted:
            return False
        # A hunk that began or ended the file must still do so.
        return hunk.is_bare or ((hunk.start > 0 or at == 0) and (_has_tail(hunk) or end == len(self._lines)))

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        return grouped(range(len(self._lines)), self._lines.__getitem__)

    def _compared(self, lines: list[str]) -> list[str]:
        return lines if self._exact else [line.replace("\r\n", "\n") for line in lines]

    def _edits_at(self, hunk: Hunk, at: int) -> Iterator[Edit]:
        for is_context, group in groupby(hunk.lines, lambda line: line[0] == " "):
            run = Hunk(at, list(group))
            start, at = self._starts[at], at + len(run.old)
            if not is_context:
                new = "".join(self._compared(run.new))
                ending = "\n" if self._exact else newline_at(self._text, start)
                yield Edit(start, self._starts[at], new.replace("\n", ending))


def _has_tail(hunk: Hunk) -> bool:
    return bool(hunk.lines) and hunk.lines[-1][0] == " "
