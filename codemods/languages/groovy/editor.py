"""Edits to a Groovy file. Each result is scanned again, and must break no rule that the file kept."""

from collections.abc import Iterator
from contextlib import contextmanager

from codemods.languages.groovy import layout
from codemods.languages.groovy.nodes import Call, Node, String
from codemods.languages.groovy.parser import read
from codemods.languages.groovy.string_edits import source_edits
from codemods.model.change import Change
from codemods.model.edits import Edit
from codemods.model.file import File


class Editor:
    """Adds edits of one file to a change. A method raises Decline if it cannot do what is asked."""

    def __init__(self, file: File, change: Change) -> None:
        self._file = file
        self._change = change
        self._script = read(file)

    def edit_source(self, *edits: Edit) -> None:
        """Plain edits, with offsets in the file and text that is Groovy already."""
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
        self.edit_source(layout.insertion(self._script, block, code, after=after, before=before))

    def remove(self, statement: Node) -> None:
        """Remove a statement, with its lines and the comments right above it."""
        self.edit_source(layout.removal(self._script, statement))

    def comment_out(self, statement: Node) -> None:
        """Put `//` before each line of a statement."""
        self.edit_source(layout.as_comment(self._script, statement))


@contextmanager
def change(file: File, description: str, place: Node | int) -> Iterator[Editor]:
    """Gather one change at a node or an offset. If the block raises Decline, the place is reported."""
    with file.change(description, read(file).line(place)) as pending:
        yield Editor(file, pending)
