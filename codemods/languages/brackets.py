"""Adding and removing the items of a list with commas, as TOML and Python write it."""

import re
from collections.abc import Collection, Iterator, Sequence

from codemods.languages.lines import comments_start, indent_at
from codemods.model.edits import Edit, newline_at
from codemods.model.grouping import grouped

Span = tuple[int, int]
_BEFORE_COMMA = re.compile(r"((?:[^#,]|#[^\n]*+)*+),")


def indented(source: str, newline: str, indent: str) -> str:
    """Lay a value's source out for a place at this indent. If a string may span its lines, they stay put."""
    has_long_string = "'''" in source or '"""' in source or "\\\n" in source
    return source.replace("\n", newline if has_long_string else newline + indent)


class CommaList:
    """The items, and the gap before each one and after the last. Gaps hold commas, space and comments.

    `inside` is the span between the brackets, and `padding` goes around the first item of an empty list. Only
    gaps are rewritten, so edits inside the items that stay never overlap these.
    """

    def __init__(self, text: str, inside: Span, items: Sequence[Span], padding: str = "") -> None:
        self._text, self._inside, self._padding = text, inside, padding
        self._bounds = [inside[0], *(offset for span in items for offset in span), inside[1]]
        self._items: list[Span | str] = list(items)  # A new one is its text.
        self._gaps = [text[slice(*gap)] for gap in zip(self._bounds[::2], self._bounds[1::2], strict=True)]
        self._newline = newline_at(text, inside[0])
        self._comma = self._gaps[1] if len(items) > 1 and re.fullmatch(r"\s*, ?", self._gaps[1]) else ", "

    def edits(
        self, removed: Collection[int], added: Sequence[tuple[int, str]] = (), *, is_tuple: bool = False
    ) -> list[Edit]:
        """`removed` holds indexes. `added` pairs the index that a new item goes before with its source."""
        added_at = grouped(added, lambda each: each[0])
        # Going backwards keeps the indexes true, and adding first lets the old items set the style.
        for index in sorted({*removed, *added_at}, reverse=True):
            new = added_at.get(index, [])
            for offset, (_, source) in enumerate(new):
                self._insert(index + offset, source)
            if index in removed:
                self._delete(index + len(new), self._comments_above(index))
        if is_tuple and len(self._items) == 1 and not _has_comma(self._gaps[-1]):
            self._gaps[-1] = "," + self._gaps[-1]
        if not self._items and "#" not in self._gaps[0]:
            self._gaps[0] = ""
        return [edit for edit in self._rewritten() if self._text[edit.start : edit.end] != edit.text]

    def _rewritten(self) -> Iterator[Edit]:
        start, text = self._inside[0], ""
        for gap, item in zip(self._gaps, [*self._items, (self._inside[1],) * 2], strict=True):
            text += gap
            if isinstance(item, str):
                text += item
            else:
                yield Edit(start, item[0], text)
                start, text = item[1], ""

    def _comments_above(self, index: int) -> str:
        """Return what stands before an old item, from the first of the comment lines that are its own."""
        floor, start = self._bounds[2 * index : 2 * index + 2]
        return self._text[comments_start(self._text, start, floor) : start]

    def _delete(self, index: int, comments: str) -> None:
        before, after = self._gaps[index : index + 2]
        last = index == len(self._items) - 1
        if last and not _has_comma(after):
            before = _without_comma(before)
        if _indent(before) is not None and _indent(after) is not None:
            gap = before.removesuffix(comments).rstrip(" \t") + _without_comma(after).partition("\n")[2]
        elif "#" in after or ("\n" in after.rpartition(",")[2] and index and not last):
            gap = before.rstrip(" \t") + _without_comma(after)
        elif last and "#" not in before:
            gap = after if index else _without_comma(after).lstrip(" ")
        else:
            gap = before
        self._gaps[index : index + 2] = [gap]
        del self._items[index]

    def _insert(self, index: int, source: str) -> None:
        if not self._items:
            gaps = self._around_only_item()
        elif index < len(self._items):
            gaps = self._before_item(index)
        else:
            gaps = self._after_last_item()
        indent = _indent(gaps[0])
        indent = indent_at(self._text, self._inside[0]) if indent is None else indent
        self._gaps[index : index + 1] = gaps
        self._items.insert(index, indented(source, self._newline, indent))

    def _around_only_item(self) -> list[str]:
        above, newline, closing = self._gaps[0].rpartition("\n")
        if not newline:
            return [self._padding, self._padding]
        step = "\t" if "\t" in closing else "    "
        return [above + newline + closing + step, "," + self._newline + closing]

    def _before_item(self, index: int) -> list[str]:
        gap = self._gaps[index]
        indent = _indent(gap)
        alone = "\n" in self._gaps[index + 1] or index == len(self._items) - 1
        first_line, _, rest = gap.partition("\n")
        if indent is None and index == 0 and len(self._items) > 1 and "#" not in self._gaps[1]:
            return [gap, self._gaps[1]]
        if indent is None or not alone or _has_comma(rest):
            return [gap, self._comma]
        return [f"{first_line}\n{indent}", "," + self._newline + rest]

    def _after_last_item(self) -> list[str]:
        gap, indent = self._gaps[-1], _indent(self._gaps[-2])
        first_line, newline, rest = gap.partition("\n")
        if indent is None:
            return [self._comma, gap]
        if not newline or _has_comma(rest):
            return ["," + self._newline + indent, gap]
        if _has_comma(first_line):
            return [f"{first_line}\n{indent}", "," + self._newline + rest]
        return [f",{first_line}\n{indent}", self._newline + rest]


def _indent(gap: str) -> str | None:
    """The indentation of what follows the gap, if that starts a line."""
    above, newline, last = gap.rpartition("\n")
    return last if newline and not last.strip(" \t") and not above.rstrip("\r").endswith("\\") else None


def _has_comma(gap: str) -> bool:
    return bool(_BEFORE_COMMA.match(gap))


def _without_comma(gap: str) -> str:
    found = _BEFORE_COMMA.match(gap)
    return found[1] + gap[found.end() :] if found else gap
