"""Adding and removing the items of a list between brackets, as TOML and Python write it."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from codemods.languages.lines import comments_start, indent_at, lines_above, lines_below, opens_line
from codemods.model.edits import Edit, line_end, line_start, next_line_start

_UP_TO_COMMA = re.compile(r"(?:\s|#.*+)*+,")
_REST_OF_LINE = re.compile(r"[ \t]*,?[ \t]*(?:#.*)?\r?")


class Brackets(NamedTuple):
    """`start` and `end` enclose the brackets, and `items` are the spans between them."""

    text: str
    start: int
    end: int
    items: Sequence[tuple[int, int]]

    def edits(self, removed: Collection[int], added: Sequence[tuple[int, str]]) -> list[Edit]:
        """`removed` holds indexes. `added` pairs the index that a new item goes before with its source."""
        kept = [index for index in range(len(self.items)) if index not in removed]
        if not self.items:
            return self._first_items([source for _, source in added])
        is_by_lines = all(map(self._has_own_lines, range(len(self.items))))
        if not kept and not added and not (is_by_lines and "#" in self.text[self.start : self.end]):
            return [Edit(self.start + 1, self.end - 1, "")]
        return self._by_lines(kept, added) if is_by_lines else self._within_lines(kept, added)

    def _has_own_lines(self, index: int) -> bool:
        start, end = self.items[index]
        rest = self.text[end : line_end(self.text, end)]
        return opens_line(self.text, start) and _REST_OF_LINE.fullmatch(rest) is not None

    def _comma_end(self, index: int) -> int | None:
        comma = _UP_TO_COMMA.match(self.text, self.items[index][1], self.end)
        return comma.end() if comma else None

    def _top(self, index: int) -> int:
        floor = self.items[index - 1][1] if index else self.start
        return comments_start(self.text, self.items[index][0], floor)

    def _first_items(self, sources: list[str]) -> list[Edit]:
        text, closing = self.text, self.end - 1
        if opens_line(text, closing):
            indent = indent_at(text, closing) + "    "
            return [lines_above(text, closing, *(f"{indent}{source}," for source in sources))]
        padding = " " if text[closing] == "}" else ""
        return [Edit(self.start + 1, closing, padding + ", ".join(sources) + padding)]

    def _by_lines(self, kept: list[int], added: Sequence[tuple[int, str]]) -> list[Edit]:
        text, items = self.text, self.items
        gone = sorted(set(range(len(items))) - set(kept))
        edits = [Edit(self._top(index), next_line_start(text, items[index][1]), "") for index in gone]
        ends_in_comma = self._comma_end(len(items) - 1) is not None
        # A new item sorts before the old one whose index it has.
        order = [(position, False, source) for position, source in added]
        order = sorted(order + [(index, True, "") for index in kept], key=lambda each: each[:2])
        for place, (index, is_old, source) in enumerate(order):
            wants_comma = ends_in_comma or place < len(order) - 1
            if is_old:
                edits += self._with_comma(index, wants_comma)
                continue
            model = items[max(index - 1, 0)]
            line = indent_at(text, model[0]) + source + "," * wants_comma
            edits.append(lines_below(text, model[1] if index else self.start, line))
        return edits

    def _with_comma(self, index: int, is_wanted: bool) -> list[Edit]:
        end, comma_end = self.items[index][1], self._comma_end(index)
        if comma_end is None:
            return [Edit(end, end, ",")] if is_wanted else []
        return [] if is_wanted else [Edit(comma_end - 1, comma_end, "")]

    def _within_lines(self, kept: list[int], added: Sequence[tuple[int, str]]) -> list[Edit]:
        text, items = self.text, self.items
        separator = text[items[0][1] : items[1][0]] if len(items) > 1 else ", "
        separator = ", " if "#" in separator else separator
        if not kept:
            return [Edit(items[0][0], items[-1][1], separator.join(source for _, source in added))]
        edits = []
        for before, after in zip([-1, *kept], [*kept, len(items)], strict=True):
            new = [source for position, source in added if before < position <= after]
            if before < 0:
                edits.append(Edit(items[0][0], items[0][0], "".join(each + separator for each in new)))
            else:
                end = items[before][1]
                edits.append(Edit(end, end, "".join(separator + each for each in new)))
            if after - before > 1:
                edits.append(self._without_run(before + 1, after - 1))
        is_tuple_of_one = text[self.start] == "(" and len(kept) + len(added) == 1
        if is_tuple_of_one and self._comma_end(len(items) - 1) is None:
            edits.append(Edit(items[kept[0]][1], items[kept[0]][1], ","))
        return [edit for edit in edits if edit.text or edit.start < edit.end]

    def _without_run(self, first: int, last: int) -> Edit:
        """A run takes one of the gaps beside it along: one with no line break or comment, if it can."""
        text, items = self.text, self.items
        start, end = items[first][0], items[last][1]
        before = text[items[first - 1][1] : start] if first else None
        after = text[end : items[last + 1][0]] if last + 1 < len(items) else None
        if after is not None and "\n" not in after:
            return Edit(start, end + len(after), "")
        if before is not None and "#" not in before:
            return Edit(start - len(before), end, "")
        if after is not None:
            return Edit(start, end + len(after), "")
        end = self._comma_end(last) or end
        return Edit(line_start(text, start) if text[end] in "\r\n" else start, end, "")
