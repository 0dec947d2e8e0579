"""Accounting for every mention of what a recipe retires, so that a form it failed to read is loud."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby

from codemods.engine.whereabouts import whereabouts
from codemods.languages.comments import comment_spans
from codemods.model.change import Declined, Findings, Leftover
from codemods.model.edits import line_end, line_number, line_start, split_lines
from codemods.model.errors import Decline
from codemods.model.retired import Retired

_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)


def account(
    path: str, before: str, after: str, retired: Sequence[Retired], recipe: str, findings: Findings
) -> None:
    """Decline each mention in `after` that is not dismissed, and the changes that need them all to go."""
    left = list(_left(path, before, after, retired, recipe, findings))
    blocking = next((each for each in left if each.retired.together), None)
    if blocking and findings.changes:
        name = blocking.retired.called or blocking.retired.text
        why = Decline(f"{name} would stay at line {blocking.declined.line}", blocking.retired.advice)
        for change in findings.changes:
            findings.decline(change, why)
        findings.changes, findings.combined = [], None
    findings.left += left
    findings.matched |= bool(left)


def _left(
    path: str, before: str, after: str, retired: Sequence[Retired], recipe: str, findings: Findings
) -> Iterator[Leftover]:
    mentions = [(each, start) for each in retired for start, _ in each.spans_in(after)]
    if not mentions:
        return
    comments = _Spans(comment_spans(path, after))
    dismissed = _Spans((start, end) for where, start, end in findings.dismissed if where == path)
    origins = _Origins(before, after)

    def is_excused(each: Retired, start: int) -> bool:
        return (start in comments and not each.in_comments) or origins.was_in(dismissed, start)

    for (each, begin), group in groupby(mentions, lambda pair: (pair[0], line_start(after, pair[1]))):
        starts = [start for _, start in group]
        line = after[begin : line_end(after, begin)]
        first = begin + len(line) - len(line.lstrip())
        excused = frozenset(start - first for start in starts if is_excused(each, start))
        for start in (start for start in starts if start - first not in excused):
            where = whereabouts(path, after, start)
            reason = f"{each.called or each.text} is still mentioned{where}, as {each.reason}"
            declined = Declined(path, line_number(before, origins.of(start)[0]), recipe, reason, each.advice)
            yield Leftover(declined, each, line.strip(), excused)


def still_stands(leftover: Leftover, line: str, lines: set[str]) -> bool:
    """Whether it outlived the later steps. `line` is where it would be now, among the stripped `lines`."""
    origins = _Origins(leftover.text, line)
    excused = _Spans((start, start + 1) for start in leftover.excused)
    return leftover.text in lines or any(
        not origins.was_in(excused, start) for start, _ in leftover.retired.spans_in(line)
    )


class _Spans:
    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        ordered = sorted(spans)
        self._starts = [start for start, _ in ordered]
        self._ends = list(accumulate((end for _, end in ordered), max))

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._starts, offset)
        return index > 0 and offset < self._ends[index - 1]


class _Origins:
    """Where a place of the new text stood in the old one: first by lines, then by words."""

    def __init__(self, before: str, after: str) -> None:
        self._before, self._after = before, after

    def of(self, offset: int) -> tuple[int, bool]:
        """The old offset, and whether the same text stands there. If not, it is near."""
        if self._before == self._after:
            return offset, True
        start, old_start, is_equal = self._pieces[bisect_right(self._pieces, offset, key=lambda p: p[0]) - 1]
        return (old_start + offset - start, True) if is_equal else (old_start, False)

    def was_in(self, spans: _Spans, offset: int) -> bool:
        """Whether the text at this new offset stood in those spans of the old text."""
        origin, is_exact = self.of(offset)
        return is_exact and origin in spans

    @cached_property
    def _pieces(self) -> list[tuple[int, int, bool]]:
        pieces = []
        for start, end, old_start, old_end, is_equal in _runs(*map(split_lines, (self._before, self._after))):
            if is_equal:
                pieces.append((start, old_start, True))
            else:
                words = map(_TOKEN.findall, (self._before[old_start:old_end], self._after[start:end]))
                pieces += ((start + new, old_start + old, same) for new, _, old, _, same in _runs(*words))
        return pieces


def _runs(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int, int, bool]]:
    """Offsets in the new text, offsets in the old, and whether the text between them is the same."""
    from codemods.languages.diff import LineMatcher

    old_at, new_at = ([0, *accumulate(map(len, parts))] for parts in (old, new))
    for tag, i1, i2, j1, j2 in LineMatcher(old, new).get_opcodes():
        if j2 > j1:
            yield new_at[j1], new_at[j2], old_at[i1], old_at[i2], tag == "equal"
