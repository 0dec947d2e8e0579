"""Cutting a report down to a number of lines. Each cut says how much it left out."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from codemods.languages.diff import LineMatcher
from codemods.pipelines.kinds import Rank
from codemods.reports.entries import Entry, Item
from codemods.reports.terminal import count

_WORD = re.compile(r"\W*\w+|\W+")  # with the punctuation before it
_WIDEST_TEXT = 200
_WIDEST_LINE = 130
_CONTEXT = 20  # characters kept on each side of a change in a long line
_LINES_OF_AN_ITEM = (40, 12, 6, 4)  # the first is taken at which all else fits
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
    return sum(1 + len(item.lines) for entry in entries for item in (entry.head, *entry.items))


def _fitted_entries(entries: Sequence[Entry], room: int) -> list[Entry]:
    for most in _LINES_OF_AN_ITEM:
        # No more items than `room` can be shown, so the others need no cutting.
        cut = [
            Entry(_cut(head, most), [*(_cut(item, most) for item in items[:room]), *items[room:]], rank)
            for head, items, rank in entries
        ]
        if _height(cut) <= room:
            return cut
    shown = _items_to_show(cut, room - 1)
    kept = [_with_first(entry, number) for entry, number in zip(cut, shown, strict=False)]
    if rest := cut[len(kept) :]:
        heads = "; ".join(entry.head.text.partition(" [")[0] for entry in rest)
        kept.append(Entry(Item(_clipped(f"and {len(rest)} more: {heads}", _WIDEST_TEXT)), []))
    return kept


def _items_to_show(entries: Sequence[Entry], room: int) -> list[int]:
    """For as many entries as fit, how many of its items each shows. What is left goes round in turn."""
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
                cost = 1 + len(entry.items[shown[index]].lines)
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


def _cut(item: Item, most: int) -> Item:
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
    return Item(_clipped(item.text, _WIDEST_TEXT), tuple(_narrowed(line, lines) for line in lines))


def _narrowed(line: str, lines: Sequence[str]) -> str:
    """A long line loses the long stretches that it shares with its other version."""
    others = [_WORD.findall(each[2:]) for each in lines if each[0] not in (line[0], " ")]
    if len(line) <= _WIDEST_LINE or not others:
        return _clipped(line, _WIDEST_LINE)
    words = _WORD.findall(line[2:])
    twin = max(others, key=lambda each: len(set(each).intersection(words)))
    stretches = []
    for tag, first, last, _, _ in LineMatcher(words, twin).get_opcodes():
        stretch = "".join(words[first:last])
        if tag == "equal" and len(stretch) > 3 * _CONTEXT:
            stretch = f"{stretch[:_CONTEXT]} ... {stretch[-_CONTEXT:]}"
        stretches.append(stretch)
    return _clipped(line[:2] + "".join(stretches), _WIDEST_TEXT)


def _clipped(text: str, width: int) -> str:
    """A sentence keeps its end, which says where and when it holds."""
    if len(text) <= width:
        return text
    tail = text[text.rfind(" [") :] if text.endswith("]") and " [" in text[-width // 2 :] else ""
    return text[: width - len(tail) - 3] + "..." + tail
