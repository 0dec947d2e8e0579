"""Changing part of a scalar's text, in whatever style it is written."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from os.path import commonprefix

from codemods.languages.lines import opens_line
from codemods.languages.yaml.decoding import Block, Piece, flow_pieces, flow_text, joined, read_block
from codemods.languages.yaml.fragment import Fragment
from codemods.languages.yaml.layout import column, indent_of, parent_column, style_at
from codemods.languages.yaml.nodes import Scalar
from codemods.languages.yaml.quoting import escape, fits_plain, is_misread, is_typed, needs_escapes, quote
from codemods.languages.yaml.value_edits import replace_value
from codemods.model.edits import Edit, line_end, newline_at, splice

SOFT_BREAK = "\udfff"
"""In new text: a space that is written as a line break where the scalar's style folds breaks into spaces."""


def edited_content(node: Scalar, edits: Sequence[Edit]) -> object:
    """What the scalar must read as afterwards. A string stays a string, and a number a number if it can."""
    value = splice(node.text, edits).replace(SOFT_BREAK, " ")
    stays_typed = not node.is_string and value and is_typed(value) and not is_misread(value)
    return ("=", value) if stays_typed else value


def edit_scalar(node: Scalar, edits: Sequence[Edit]) -> list[Edit]:
    """Source edits for edits whose offsets refer to `node.text`."""
    content, space = edited_content(node, edits), " " if node.is_empty else ""
    if not isinstance(content, str):
        return [Edit(node.start, node.end, space + splice(node.text, edits))]
    if node.is_block:
        return _edit_block(node, edits, content)
    plain = node.style == ""
    unfolded = content.replace("\n", "x") if "\n" in node.text else content
    needs_quotes = plain and (node.is_empty or is_typed(content) or not fits_plain(unfolded, node.in_flow))
    if not needs_quotes and (placed := _edit_in_place(node, edits, content)) is not None:
        return placed
    if plain and "\n" in content and not (node.in_flow or node.is_key or node.tag):
        return replace_value(node, Fragment.of(content))
    return [Edit(node.start, node.end, space + quote(content, node.style, node.in_flow))]


def _edit_in_place(node: Scalar, edits: Sequence[Edit], content: str) -> list[Edit] | None:
    """Edits that keep the style of a plain or quoted scalar, or None if it would not read as `content`."""
    pieces = flow_pieces(node.file.text, node.start, node.end, node.style)
    placed = [_place(node, pieces, edit, _continuation(node)) for edit in _merged(pieces, edits, node.text)]
    source = splice(node.source, [Edit(a - node.start, b - node.start, new) for a, b, new in placed])
    one_line = "\n" not in source or not node.is_key
    printable = node.style == '"' or not needs_escapes(content)
    return placed if one_line and printable and flow_text(source, node.style) == content else None


def _continuation(node: Scalar) -> int:
    """The column at which a further line of a plain or quoted scalar would start."""
    text = node.file.text
    if "\n" in node.source:
        return max(indent_of(node.source.split("\n")[1]), parent_column(node) + 1)
    if opens_line(text, node.start):
        return column(text, node.start)
    return max(parent_column(node), 0) + (style_at(node.file, node.start).step or 2)


def _merged(pieces: list[Piece], edits: Sequence[Edit], value: str) -> list[Edit]:
    """Widen each edit so that it cuts no fold of several breaks in two, and join those that then meet."""
    ends = list(accumulate(len(piece.value) for piece in pieces))
    merged: list[tuple[int, int, list[Edit]]] = []
    for edit in sorted(
        set(edits), key=lambda edit: (edit.start, edit.end, edits.index(edit) * (edit.start == edit.end))
    ):
        bounds = []
        for offset, side in (edit.start, 0), (edit.end, 1):
            index = min(bisect_left(ends, offset), len(pieces) - 1)
            span = ends[index] - len(pieces[index].value), ends[index]
            inside_fold = span[0] < offset < span[1] and pieces[index].value[0] == "\n"
            bounds.append(span[side] if inside_fold else offset)
        if merged and bounds[0] < merged[-1][1]:
            start, _, group = merged.pop()
            merged.append((start, bounds[1], [*group, edit]))
        else:
            merged.append((bounds[0], bounds[1], [edit]))
    return [
        Edit(start, end, splice(value[start:end], [Edit(a - start, b - start, new) for a, b, new in group]))
        for start, end, group in merged
    ]


def _place(node: Scalar, pieces: list[Piece], edit: Edit, indent: int) -> Edit:
    starts = [0, *accumulate(len(piece.value) for piece in pieces)]
    last = len(pieces) - 1

    def source_offset(offset: int, index: int) -> int:
        piece, within = pieces[index], offset - starts[index]
        return piece.end if within == len(piece.value) else piece.start + within

    end = source_offset(edit.end, min(max(bisect_left(starts, edit.end) - 1, 0), last))
    start = (
        end
        if edit.start == edit.end
        else source_offset(edit.start, min(bisect_right(starts, edit.start) - 1, last))
    )
    newline = newline_at(node.file.text, start)
    new = escape(edit.text, node.style)
    if node.style != '"':
        lines = new.split("\n")
        new = lines[0]
        for index, line in enumerate(lines[1:], 1):
            opens_run = index == 1 or lines[index - 1]
            new += newline * (1 + bool(opens_run)) + (
                " " * indent + line if line or index == len(lines) - 1 else ""
            )
    multiline = node.is_block or "\n" in node.source
    return Edit(start, end, new.replace(SOFT_BREAK, newline + " " * indent if multiline else " "))


def _edit_block(node: Scalar, edits: Sequence[Edit], content: str) -> list[Edit]:
    text, indent = node.file.text, parent_column(node)
    block = read_block(text, node.start, indent)
    old, new = node.text.rstrip("\n"), content.rstrip("\n")
    if old and new and len(node.text) - len(old) == len(content) - len(new) and not needs_escapes(content):
        attempts = [_edit_lines(node, block, new)]
        if node.style == ">":
            if any(edit.end > len(old) for edit in edits):
                edited = splice(node.text, edits).rstrip("\n")
                same = len(commonprefix([old, edited]))
                edits = [Edit(same, len(old), edited[same:])]
            pieces = block.pieces[:-1]
            placed = [_place(node, pieces, edit, block.indent) for edit in _merged(pieces, edits, node.text)]
            # Lines beside a more indented one are not folded, so there a break is written as it is.
            newline = newline_at(text, node.start)
            attempts = [
                placed,
                [edit._replace(text=edit.text.replace(newline * 2, newline)) for edit in placed],
            ]
        stop = block.lines[-1][1]
        for attempt in attempts:
            local = [Edit(a - node.start, b - node.start, source) for a, b, source in attempt]
            if joined(read_block(splice(text[node.start : stop + 2], local), 0, indent).pieces) == content:
                return attempt
    tag = f"{node.tag} " if node.tag else ""
    return replace_value(node, Fragment(tag + Fragment.of(content).text))


def _edit_lines(node: Scalar, block: Block, new: str) -> list[Edit]:
    """A literal block line by line, so that the lines that stay keep their bytes."""
    text = node.file.text
    old_lines, new_lines = node.text.rstrip("\n").split("\n"), new.split("\n")
    # Each line is taken with the break before it, which also holds at the end of the file.
    ends = [line_end(text, node.start), *(end for _, end in block.lines)]
    edits = []
    for tag, i1, i2, j1, j2 in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        if tag != "equal":
            newline = newline_at(text, ends[i1])
            lines = (newline + (line and " " * block.indent + line) for line in new_lines[j1:j2])
            edits.append(Edit(ends[i1], ends[i2], "".join(lines)))
    return edits
