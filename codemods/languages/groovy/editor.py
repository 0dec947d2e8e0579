"""Edits to a Groovy file. Each result is scanned again, and must break no rule that the file kept."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from os.path import commonprefix

from codemods.languages.groovy.nodes import Call, Node, String
from codemods.languages.groovy.parser import Script, read
from codemods.languages.groovy.string_edits import source_edits
from codemods.languages.lines import indent_at, opens_line
from codemods.languages.notices import is_notice
from codemods.model.change import Change
from codemods.model.edits import Edit, line_end, line_start, newline_at, next_line_start, splice
from codemods.model.errors import Decline
from codemods.model.file import File

_REST_OF_LINE = re.compile(r"[ \t]*;?[ \t]*(//[^\r\n]*)?(?=\r?\n|\Z)")
_SEPARATOR = re.compile(r"[ \t]*;?[ \t]*")


class Editor:
    """It adds edits of one file to a change. A method raises Decline if it cannot do what is asked."""

    def __init__(self, file: File, change: Change) -> None:
        self._file = file
        self._change = change
        self._script = read(file)

    def edit_source(self, *edits: Edit) -> None:
        """Make plain edits, with offsets in the file and text that is Groovy already."""
        self._file.edit(self._change, *edits, check=self._script.check)

    def edit_text(self, string: String, *edits: Edit) -> None:
        """Edit a string's value, with offsets in `string.text`. New text is escaped for the string's form.

        In it, one of the string's placeholders writes that interpolation.
        """
        self.edit_source(*source_edits(string, edits))

    def insert(
        self, block: Call, code: str, *, after: Node | None = None, before: Node | None = None
    ) -> None:
        """Add a statement to a block: last, or beside another. A tab at a line's start is one level."""
        text, body = self._file.text, block.body
        if body is None:
            raise Decline(f"{block.name} has no block")
        neighbour = after or before or (body.statements[-1] if body.statements else None)
        outer, newline, step = indent_at(text, block.start), newline_at(text, body.start), _step_of(block)
        indent = outer + step
        if neighbour and opens_line(text, neighbour.start):
            indent = indent_at(text, neighbour.start)
        lines = _indented(code, indent, step).replace("\n", newline)
        if neighbour is None:
            start = len(text[: body.end - 1].rstrip())
            edit = Edit(start, body.end - 1, f"{newline}{lines}{newline}{outer}")
        elif before and opens_line(text, before.start):
            edit = Edit(self._top(before), self._top(before), lines + newline)
        elif before:
            start = len(text[: before.start].rstrip())
            edit = Edit(start, before.start, f"{newline}{lines}{newline}{indent}")
        elif _REST_OF_LINE.match(text, neighbour.end):
            edit = Edit(line_end(text, neighbour.end), line_end(text, neighbour.end), newline + lines)
        elif "\n" in code or "//" in code:
            edit = Edit(neighbour.end, neighbour.end, f"{newline}{lines}{newline}{outer}")
        else:
            edit = Edit(neighbour.end, neighbour.end, f"; {code}")
        self.edit_source(edit)

    def remove(self, statement: Node) -> None:
        """Remove a statement, with its lines and the comments right above it."""
        text = self._file.text
        if _has_own_lines(statement):
            self.edit_source(Edit(self._top(statement), next_line_start(text, statement.end), ""))
        elif separator := _SEPARATOR.match(text, statement.end):
            self.edit_source(Edit(statement.start, separator.end(), ""))

    def comment_out(self, statement: Node) -> None:
        """Put `//` before each line of a statement."""
        if not _has_own_lines(statement):
            raise Decline("it shares a line with other code", "give it lines of its own")
        text = self._file.text
        start, indent = line_start(text, statement.start), indent_at(text, statement.start)
        lines = re.sub(rf"(?m)^({indent})?(?=[^\r\n])", r"\1// ", text[start : statement.end])
        self.edit_source(Edit(start, statement.end, lines))

    def _top(self, node: Node) -> int:
        """Return the start of the node's line, or of the `//` lines right above it at its indentation."""
        text, comments = self._file.text, self._script.comments
        top, indent = line_start(text, node.start), indent_at(text, node.start)
        for comment in reversed(comments[: bisect_left(comments, top, key=lambda each: each.start)]):
            above = comment.start - len(indent)
            is_right_above = above == line_start(text, top - 1) and text.startswith(indent + "//", above)
            # Commented-out code is its own thing, and is not about the statement below it.
            is_code = comment.source.rstrip().endswith(("}", "{", ")", ","))
            if not is_right_above or is_code or is_notice(comment.source):
                break
            top = above
        return top


@contextmanager
def change(file: File, description: str, place: Node | int) -> Iterator[Editor]:
    """Gather one change at a node or an offset. If the block raises Decline, the place is reported."""
    with file.change(description, read(file).line(place)) as pending:
        yield Editor(file, pending)


def _has_own_lines(node: Node) -> bool:
    return opens_line(node.document, node.start) and _REST_OF_LINE.match(node.document, node.end) is not None


def _step_of(block: Call) -> str:
    """Return one level of indentation, as this block or the nearest around it has it."""
    for call in (block, *block.ancestors()):
        outer = indent_at(call.document, call.start)
        for statement in call.statements:
            step = indent_at(call.document, statement.start).removeprefix(outer)
            if step and opens_line(call.document, statement.start):
                return step
    return "    "


def _indented(code: str, indent: str, step: str) -> str:
    """The lines inside a string are its text, and stay where they are."""
    code = code.replace("\r\n", "\n").rstrip().lstrip("\n")
    strings = Script(code).strings
    margins = [
        found
        for found in re.finditer(r"(?m)^[ \t]*(?=\S)", code)
        if not any(each.start < found.start() < each.end for each in strings)
    ]
    shared = commonprefix([found[0] for found in margins])
    edits = [Edit(*at.span(), indent + at[0].removeprefix(shared).replace("\t", step)) for at in margins]
    return splice(code, edits)
