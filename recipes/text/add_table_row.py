import re
from itertools import pairwise, takewhile
from typing import Literal

from codemods import Decline, File, param
from codemods.languages.lines import lines_below
from codemods.model.seeking import SeekingRecipe, words_of

from ._lines import Line, lines_of

_RULE = re.compile(r"\s*\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)+\|?\s*|\s*\|\s*:?-+:?\s*\|\s*")
_CODE = re.compile(r"(?ms)^[ \t]*(?:(`{3,}(?![^\n]*`)|~{3,}).*?(?:\n[ \t]*\1[`~]*[ \t\r]*$|\Z)|<!--.*?-->)")
_MARGIN = re.compile(r"[ \t>]*")
# A heading, fence, comment or list ends a table, even if its line has a bar.
_OTHER_BLOCK = re.compile(r"#{1,6}\s|```|~~~|<!--|(?:[-*+]|\d+[.)])\s+[^\s|]")
_LINK = re.compile(r"\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])")


class AddTableRow(SeekingRecipe):
    """Add a row to a Markdown table, unless a row has the same first cell."""

    files = ("*.md",)
    header: str = param("The text of a cell in the table's header.")
    cells: list[str] = param("The new row's cells, as Markdown. Double quotes protect a comma.")
    where: Literal["first", "last"] = param("Where the row goes.", default="last")

    def looks_for(self) -> str:
        return f"a table with the column {self.header}"

    def sought(self) -> list[str]:
        return words_of(self.header)

    def visit(self, file: File) -> None:
        lines = list(lines_of(file.text))
        code = [found.span() for found in _CODE.finditer(file.text)]
        for index, (header, rule) in enumerate(pairwise(lines)):
            is_wanted = _RULE.fullmatch(_body(rule)) and self._has_column(header)
            if is_wanted and not any(start <= header.start < end for start, end in code):
                self._add(file, header, [rule, *_rows(rule, lines[index + 2 :])])

    def _has_column(self, header: Line) -> bool:
        return any(self.header in (cell, _plain(cell)) for cell in _cells(header))

    def _add(self, file: File, header: Line, rows: list[Line]) -> None:
        cells = [re.sub(r"(?<!\\)\|", r"\\|", " ".join(cell.strip().splitlines())) for cell in self.cells]
        with file.change("Add a table row", header.number) as change:
            if len(cells) != len(_cells(header)):
                raise Decline(
                    f"the table has {len(_cells(header))} columns, and the row has {len(cells)} cells"
                )
            if not any(_is_same(_cells(row)[0], cells[0]) for row in rows):
                indent = _margin(header)
                row = f"| {' | '.join(cells)} |" if _body(header).startswith("|") else " | ".join(cells)
                above = rows[0 if self.where == "first" else -1]
                file.edit(change, lines_below(file.text, above.start, indent + row))


def _margin(line: Line) -> str:
    """Return the indentation, with the marks of a quotation."""
    found = _MARGIN.match(line.text)
    return found[0] if found else ""


def _body(line: Line) -> str:
    return line.text.removeprefix(_margin(line)).strip()


def _rows(rule: Line, below: list[Line]) -> list[Line]:
    def is_row(line: Line) -> bool:
        is_as_deep = _margin(line).count(">") == _margin(rule).count(">")
        return is_as_deep and "|" in line.text and not _OTHER_BLOCK.match(_body(line))

    return list(takewhile(is_row, below))


def _plain(cell: str) -> str:
    """Strip links, and marks that stand on both sides: `_a` is a name."""
    return re.sub(r"^([*_`]+)(.+?)[*_`]+$", r"\2", _LINK.sub(r"\1", cell))


def _is_same(one: str, other: str) -> bool:
    """Two links with one text may lead to different things, so only one side may lose its markup."""
    return one in (other, _plain(other)) or other == _plain(one)


def _cells(line: Line) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", _body(line)))]
