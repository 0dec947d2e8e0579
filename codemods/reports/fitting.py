"""Cutting a report down to a number of rows of a terminal. Each cut says how much it left out."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

from codemods.languages.diff import LineMatcher
from codemods.pipelines.kinds import Rank
from codemods.reports.entries import Entry, Item
from codemods.reports.terminal import count

_WORD = re.compile(r"\W*\w+|\W+")  # with the punctuation before it
# What a cut leaves whole: a file, a line, a count of jobs, and the marks between the parts of a sentence.
_KEPT = re.compile(
    r"((?<![^\s(])[^\s(]+\.ya?ml(?::\d+)?|\bline \d+|, when | \(['\"]|['\"], (?=\S* ?line )| \[\d+ \w+)"
)
_COLUMNS = 100
_INDENT = 6  # of an item's lines; its sentence has less
_WIDEST_LINE = _COLUMNS - _INDENT
_SHORTEST_PART = 12
_CONTEXT = 20  # characters kept on each side of a change in a long line
# The lines of an item, and the rows of its sentence. The first is taken at which all else fits.
_SIZES_OF_AN_ITEM = ((40, 4), (12, 4), (12, 2), (6, 2), (4, 2))
_SHARE_OF_LATER_SECTIONS = 4  # lines that each is sure of
_MOST_ITEMS = 8  # of one entry, where not all fits
_URGENT_ITEMS = 3  # shown for each entry up to Rank.ACCESS before a later entry gets any


class Section(NamedTuple):
    title: str
    entries: Sequence[Entry]


def fitted(sections: Sequence[Section], room: int) -> list[Section]:
    """Each section takes what the later ones leave, so the first gets the most."""
    result = []
    needs = [1 + min(_height(each.entries), _SHARE_OF_LATER_SECTIONS) for each in sections]
    for index, (title, entries) in enumerate(sections):
        kept = _fitted_entries(entries, room - 1 - sum(needs[index + 1 :]))
        result.append(Section(title, kept))
        room -= 1 + _height(kept)
    return result


def _height(entries: Sequence[Entry]) -> int:
    items = (item for entry in entries for item in (entry.head, *entry.items))
    return sum(rows(line) for item in items for line in (item.text, *item.lines))


def rows(line: str) -> int:
    """Count the rows that it takes once it is indented and the terminal has wrapped it."""
    wide = 0 if line.isascii() else sum(east_asian_width(each) in "WF" for each in line)
    return (_INDENT + len(line.expandtabs()) + wide - 1) // _COLUMNS + 1


def _fitted_entries(entries: Sequence[Entry], room: int) -> list[Entry]:
    for size in _SIZES_OF_AN_ITEM:
        # No more items than `room` can be shown, so the others need no cutting.
        cut = [
            Entry(_cut(head, *size), [*(_cut(item, *size) for item in items[:room]), *items[room:]], rank)
            for head, items, rank in entries
        ]
        if _height(cut) <= room:
            return cut
    shown = _items_to_show(cut, room - 1)
    kept = [_with_first(entry, number) for entry, number in zip(cut, shown, strict=False)]
    if rest := cut[len(kept) :]:
        heads = "; ".join(entry.head.text.partition(" [")[0] for entry in rest)
        kept.append(Entry(Item(_clipped(f"and {len(rest)} more: {heads}", _WIDEST_LINE - 4)), []))
    return kept


def _items_to_show(entries: Sequence[Entry], room: int) -> list[int]:
    """Say how many items each entry shows, for as many as fit. What is left goes round in turn."""
    shown: list[int] = []
    for entry in entries:
        wanted = min(_URGENT_ITEMS if entry.rank <= Rank.ACCESS else 1, len(entry.items))
        while wanted and _height([_with_first(entry, wanted)]) > room:
            wanted -= 1
        height = _height([_with_first(entry, wanted)])
        if height > room:
            break
        shown.append(wanted)
        room -= height
    has_grown = True
    while has_grown:
        has_grown = False
        for index, entry in enumerate(entries[: len(shown)]):
            if shown[index] < min(len(entry.items), _MOST_ITEMS):
                now, grown = (_with_first(entry, shown[index] + more) for more in (0, 1))
                cost = _height([grown]) - _height([now])
                if cost <= room:
                    shown[index] += 1
                    room -= cost
                    has_grown = True
    return shown


def _with_first(entry: Entry, number: int) -> Entry:
    """The count of the others stands in the head, where it takes no line."""
    head, items, rank = entry
    if number < len(items):
        note = f"{number} of {len(items)} shown" if number else f"{len(items)} not shown"
        head = head._replace(text=f"{head.text} ({note})")
    return Entry(head, items[:number], rank)


def _cut(item: Item, most: int, height: int) -> Item:
    width = height * _WIDEST_LINE
    lines = list(item.lines)
    if len(lines) > most:
        lines = [line for line in lines if line[1:].strip()]
    if len(lines) > most:
        # Some of what comes must show, however much goes before it.
        going = [at for at, line in enumerate(lines) if line.startswith("-")]
        coming = [at for at, line in enumerate(lines) if not line.startswith("-")]
        going = going[: max((most - 1) // 2, most - 1 - len(coming))]
        kept = sorted(going + coming[: most - 1 - len(going)])
        lines = [*(lines[at] for at in kept), f"  and {count(len(lines) - len(kept), 'more line')}"]
    return Item(_shortened(item.text, width), tuple(_narrowed(line, lines, width) for line in lines))


def _narrowed(line: str, lines: Sequence[str], width: int) -> str:
    """A long line loses the long stretches that it shares with its other version."""
    others = [_WORD.findall(each[2:]) for each in lines if each[0] not in (line[0], " ")]
    if len(line) <= width // 2 or not others:
        return _clipped(line, width)
    words = _WORD.findall(line[2:])
    twin = max(others, key=lambda each: len(set(each).intersection(words)))
    stretches = []
    for tag, first, last, _, _ in LineMatcher(words, twin).get_opcodes():
        stretch = "".join(words[first:last])
        if tag == "equal" and len(stretch) > 3 * _CONTEXT:
            stretch = f"{stretch[:_CONTEXT]} ... {stretch[-_CONTEXT:]}"
        stretches.append(stretch)
    return _clipped(line[:2] + "".join(stretches), width)


def _clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def _shortened(sentence: str, width: int) -> str:
    """Its longest parts are cut first. It stays too long rather than lose a file or a line."""
    parts = _KEPT.split(sentence)
    for longest in range(width, _SHORTEST_PART, -4):
        if len(sentence) <= width:
            break
        sentence = "".join(part if at % 2 else _clipped(part, longest) for at, part in enumerate(parts))
    return sentence
