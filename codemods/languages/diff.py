"""Unified diffs in git's dialect."""

import os
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher
from itertools import accumulate

from codemods.model.edits import Edit, split_lines
from codemods.model.workspace import FileUpdate

_SPLIT_ABOVE_LINES = 1000
_MOST_PAIRS = 50_000  # of equal lines, which difflib goes through again for each edit
_ESCAPES = {ord("\t"): "\\t", ord("\n"): "\\n", ord('"'): '\\"', ord("\\"): "\\\\"}


class LineMatcher(SequenceMatcher[str]):
    """difflib is quadratic on a long file with many edits, so that is first cut at its unique lines."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__(None, old, new, autojunk=False)
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        old, new = self._old, self._new
        if _suits_difflib(old, new):
            return super().get_matching_blocks()
        blocks: list[Match] = []
        for block in _matches_around_unique_lines(old, new):
            last = blocks[-1] if blocks else None
            if last and (last.a + last.size, last.b + last.size) == block[:2]:
                blocks[-1] = last._replace(size=last.size + block.size)
            elif block.size:
                blocks.append(block)
        return [*blocks, Match(len(old), len(new), 0)]


def changed_spans(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int, int]]:
    """List each stretch that differs, by its start and end in `old` and then in `new`."""
    return [opcode[1:] for opcode in LineMatcher(old, new).get_opcodes() if opcode[0] != "equal"]


def _matches_around_unique_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[Match]:
    """The lines from one gap that differs to the next are one match. Matches may touch, or be empty."""
    i = j = equal_i = equal_j = 0
    for next_i, next_j in [*_unique_lines_in_order(old, new), (len(old), len(new))]:
        old_gap, new_gap = old[i:next_i], new[j:next_j]
        if old_gap != new_gap:
            yield Match(equal_i, equal_j, i - equal_i)
            yield from (Match(i + a, j + b, size) for a, b, size in _match_gap(old_gap, new_gap))
            equal_i, equal_j = next_i, next_j
        i, j = next_i + 1, next_j + 1
    yield Match(equal_i, equal_j, len(old) - equal_i)


def _match_gap(old: Sequence[str], new: Sequence[str]) -> list[Match]:
    if _suits_difflib(old, new):
        return SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    return list(_nearest_matches(old, new))


def _suits_difflib(old: Sequence[str], new: Sequence[str]) -> bool:
    if len(old) * len(new) <= _MOST_PAIRS:
        return True
    return len(old) <= _SPLIT_ABOVE_LINES and sum(map(Counter(new).__getitem__, old)) <= _MOST_PAIRS


def _nearest_matches(old: Sequence[str], new: Sequence[str]) -> Iterator[Match]:
    """In one pass: after each difference, go on from the nearest line that both sides have."""
    i = j = ahead = 0
    passed_old: dict[str, int] = {}
    passed_new: dict[str, int] = {}
    while i + ahead < len(old) or j + ahead < len(new):
        reached = [*old[i + ahead : i + ahead + 1], *new[j + ahead : j + ahead + 1]]
        if i + ahead < len(old):
            passed_old.setdefault(reached[0], i + ahead)
        if j + ahead < len(new):
            passed_new.setdefault(reached[-1], j + ahead)
        ahead += 1
        shared = [
            (passed_old[line], passed_new[line])
            for line in reached
            if line in passed_old and line in passed_new
        ]
        if shared:
            i, j = min(shared, key=sum)
            yield Match(i, j, 1)
            i, j, ahead, passed_old, passed_new = i + 1, j + 1, 0, {}, {}


def _unique_lines_in_order(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The longest run of lines that stand once in each text, in the same order."""
    old_counts, new_counts = Counter(old), Counter(new)
    where = {line: j for j, line in enumerate(new) if new_counts[line] == old_counts[line] == 1}
    pairs = [(i, where[line]) for i, line in enumerate(old) if line in where]
    tails: list[int] = []
    previous: list[int] = []
    for index, (_, j) in enumerate(pairs):
        length = bisect_left(tails, j, key=lambda tail: pairs[tail][1])
        previous.append(tails[length - 1] if length else -1)
        tails[length : length + 1] = [index]
    run = []
    index = tails[-1] if tails else -1
    while index >= 0:
        run.append(pairs[index])
        index = previous[index]
    return run[::-1]


def line_edits(before: str, after: str) -> list[Edit]:
    """The edits of whole lines that turn one text into the other."""
    old, new = split_lines(before), split_lines(after)
    starts = [0, *accumulate(map(len, old))]
    return [Edit(starts[i1], starts[i2], "".join(new[j1:j2])) for i1, i2, j1, j2 in changed_spans(old, new)]


def patch_of(updates: Sequence[FileUpdate]) -> bytes:
    """The diffs of all the files, in which one that was moved is a rename."""
    deleted = {update.path: update for update in updates if update.after is None}
    origins = {
        update.path: deleted.pop(update.moved_from)
        for update in updates
        if update.before is None and update.moved_from in deleted
    }
    shown = (update for update in updates if update.after is not None or update.path in deleted)
    return b"".join(unified_diff(update, renamed=origins.get(update.path)) for update in shown)


def unified_diff(update: FileUpdate, context: int = 3, renamed: FileUpdate | None = None) -> bytes:
    """`renamed` is the deletion of the file that this one was moved from."""
    source = renamed or update
    old, new = (split_lines((data or b"").decode("latin-1")) for data in (source.before, update.after))
    old_name, new_name = _quote("a/" + source.path), _quote("b/" + update.path)
    old_mode, new_mode = _git_mode(source.old_mode), _git_mode(update.new_mode)
    lines = [f"diff --git {old_name} {new_name}\n"]
    if source.before is None:
        lines.append(f"new file mode {new_mode}\n")
        old_name = "/dev/null"
    elif update.after is None:
        lines.append(f"deleted file mode {old_mode}\n")
        new_name = "/dev/null"
    elif update.new_mode and old_mode != new_mode:
        lines += f"old mode {old_mode}\n", f"new mode {new_mode}\n"
    if renamed:
        lines += f"rename from {_quote(source.path)}\n", f"rename to {_quote(update.path)}\n"
    if old != new:
        for mark, name in ("---", old_name), ("+++", new_name):
            # A tab tells patch where a name with spaces ends.
            lines.append(f"{mark} {name}\t\n" if " " in name else f"{mark} {name}\n")
    for group in LineMatcher(old, new).get_grouped_opcodes(context):
        lines.append(f"@@ -{_range(group[0][1], group[-1][2])} +{_range(group[0][3], group[-1][4])} @@\n")
        for tag, i1, i2, j1, j2 in group:
            sides = [(" ", old[i1:i2])] if tag == "equal" else [("-", old[i1:i2]), ("+", new[j1:j2])]
            lines += [
                sign + line if line.endswith("\n") else f"{sign}{line}\n\\ No newline at end of file\n"
                for sign, side in sides
                for line in side
            ]
    return "".join(lines).encode("latin-1")


def _git_mode(mode: int | None) -> str:
    return "100755" if mode and mode & 0o100 else "100644"


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


def _quote(name: str) -> str:
    """The name's bytes, quoted as git does with core.quotePath off."""
    raw = os.fsencode(name)
    quoted = "".join(
        _ESCAPES.get(byte) or (f"\\{byte:03o}" if byte < 32 or byte == 127 else chr(byte)) for byte in raw
    )
    return quoted if len(quoted) == len(raw) else f'"{quoted}"'


def relocate(lines: Sequence[int], source: str, target: str) -> list[int]:
    """Where these line numbers of `source` stand in `target`, ignoring indentation."""
    old, new = ([line.strip() for line in text.split("\n")] for text in (source, target))
    opcodes = LineMatcher(old, new).get_opcodes()
    moved = []
    for line in lines:
        index = min(bisect_left(opcodes, line, key=lambda opcode: opcode[2]), len(opcodes) - 1)
        _, i1, _, j1, j2 = opcodes[index]
        moved.append(min(max(min(j1 + line - i1, j2), j1 + 1), len(new)) if line else 0)
    return moved
