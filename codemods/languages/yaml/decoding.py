"""Which source characters give which characters of a scalar's value."""

import re
from typing import NamedTuple

from codemods.model.edits import line_end, next_line_start

BLOCK_HEADER = re.compile(r"[|>][-+0-9]{0,2}")
_FOLD = r"[ \t]*(?:\r?\n[ \t]*)+"
_SPECIAL = {
    "": re.compile(_FOLD),
    "'": re.compile(f"''|{_FOLD}"),
    '"': re.compile(
        rf"\\(?:(?:\r?\n[ \t]*)+|x[0-9a-fA-F]{{2}}|u[0-9a-fA-F]{{4}}|U[0-9a-fA-F]{{8}}|.)|{_FOLD}"
    ),
}
_ESCAPES = dict(zip("0abtnvfreN_LP", "\0\a\b\t\n\v\f\r\x1b\x85\xa0\u2028\u2029", strict=True))
_MARKER = re.compile(r"(?:---|\.\.\.)(?:\s|\Z)")


class Piece(NamedTuple):
    """`text[start:end]` reads as `value`."""

    start: int
    end: int
    value: str


class Block(NamedTuple):
    """A `|` or `>` scalar. `lines` are whole source lines without breaks, and include blank ones after it."""

    header: str
    indent: int
    lines: list[tuple[int, int]]
    end: int
    pieces: list[Piece]


def flow_pieces(text: str, start: int, end: int, style: str) -> list[Piece]:
    """The pieces of a plain or quoted scalar."""
    position, end = start + len(style), end - len(style)
    pieces = []
    for match in _SPECIAL[style].finditer(text, position, end):
        pieces.append(Piece(position, match.start(), text[position : match.start()]))
        pieces.append(Piece(*match.span(), _special_value(match[0])))
        position = match.end()
    return [*pieces, Piece(position, end, text[position:end])]


def flow_text(source: str, style: str) -> str:
    """The value of a plain or quoted scalar."""
    if not style and "\n" not in source:
        return source
    return joined(flow_pieces(source, 0, len(source), style))


def _special_value(source: str) -> str:
    if "\n" in source:
        return "\n" * (source.count("\n") - 1) or ("" if source[0] == "\\" else " ")
    if source == "''":
        return "'"
    return chr(min(int(source[2:], 16), 0x10FFFF)) if len(source) > 2 else _ESCAPES.get(source[1], source[1])


def read_block(text: str, start: int, parent_column: int) -> Block:
    """The block scalar whose header is at `start`. `parent_column` is -1 for a whole document."""
    header = BLOCK_HEADER.findall(text[start : start + 3])[0]
    indent, lines = _block_lines(text, start, header, parent_column)
    pieces: list[Piece] = []
    end = line_end(text, start)
    breaks = 0
    for line, line_stop in lines:
        if line_stop - line > indent:
            content = text[line + indent : line_stop]
            folds = (
                header[0] == ">" and pieces and content[0] not in " \t" and pieces[-1].value[0] not in " \t"
            )
            pieces.append(Piece(end, line + indent, ("\n" * (breaks - 1) or " ") if folds else "\n" * breaks))
            pieces.append(Piece(line + indent, line_stop, content))
            end, breaks = line_stop, 0
        breaks += line_stop < len(text)
    kept = 0 if "-" in header else breaks if "+" in header else min(breaks, len(pieces), 1)
    pieces.append(Piece(end, end, "\n" * kept))
    if "+" in header and lines:
        end = max((stop for _, stop in lines if stop < len(text) or stop <= end), default=end)
    return Block(header, indent, lines, end, pieces)


def _block_lines(text: str, start: int, header: str, parent_column: int) -> tuple[int, list[tuple[int, int]]]:
    """The indentation of a block scalar, and the spans of its lines."""
    digits = header.strip("|>+-")
    indent = max(parent_column, 0) + int(digits) if digits else None
    lines = []
    position = next_line_start(text, start)
    while position < len(text) and not _MARKER.match(text, position):
        end = line_end(text, position)
        spaces = end - position - len(text[position:end].lstrip(" "))
        if position + spaces < end:
            if indent is None and spaces > parent_column:
                indent = spaces
            if indent is None or spaces < indent:
                break
        lines.append((position, end))
        position = next_line_start(text, position)
    if indent is None:
        indent = max([parent_column + 1, *(end - start for start, end in lines)])
    return indent, lines


def joined(pieces: list[Piece]) -> str:
    return "".join(piece.value for piece in pieces)
