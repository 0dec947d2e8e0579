"""A file as a recipe meets it, and the ways to answer: change, decline, note."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from codemods.model.change import Change, Declined, Findings, Note, TextDraft, WholeDraft
from codemods.model.edits import Edit, splice
from codemods.model.errors import Decline
from codemods.model.workspace import Workspace


class File:
    """`path` is relative to the root. `text` has no BOM, and keeps its line endings."""

    def __init__(self, path: str, workspace: Workspace, recipe: str, findings: Findings) -> None:
        text = workspace.text(path)
        self.path = path
        self.text = text or ""
        self.exists = text is not None
        self.workspace = workspace
        self.is_named = False  # whether the user named this very file
        self._opened_as = path
        self._recipe = recipe
        self._findings = findings

    @property
    def bom(self) -> str:
        """The byte order mark that the file starts with, for a copy of it."""
        return "\ufeff" if (self.workspace.read(self.path) or b"").startswith(codecs.BOM_UTF8) else ""

    def edited(self, *edits: Edit) -> str:
        """The text as these edits would leave it."""
        return splice(self.text, edits)

    def open(self, path: str) -> "File":
        """Another file, to read, change or create. Check `exists`."""
        real = self.workspace.resolve(path)
        if real is None:
            raise Decline(f"{path} is outside the root")
        other = File(real, self.workspace, self._recipe, self._findings)
        other._opened_as = path
        return other

    @contextmanager
    def change(self, description: str, line: int = 1) -> Iterator[Change]:
        """Gather one change. If the block raises Decline, the place is reported and nothing is changed."""
        self.mark_matched()
        change = Change(self._recipe, description, self.path, line)
        try:
            yield change
        except Decline as why:
            self._findings.decline(change, why)
        else:
            if change.drafts:
                self._findings.changes.append(change)

    def edit(self, change: Change, *edits: Edit, check: Callable[[str], object] | None = None) -> None:
        """Make plain text edits to this file part of a change.

        `check` is given the whole result, which may hold other changes too. It raises Decline or
        CodemodsError to refuse it. Changes that pass the same function share one call.
        """
        real = [edit for edit in edits if self.text[edit.start : edit.end] != edit.text or not self.exists]
        if not self.exists:
            self.workspace.check_plain(self._opened_as)
        if real:
            change.drafts.append(TextDraft(self.path, self.text if self.exists else None, real, check))

    def delete(self, change: Change) -> None:
        """Make the deletion of this file part of a change."""
        if self.exists:
            change.drafts.append(WholeDraft(self.path, self.text, None))

    def move(self, change: Change, to: str) -> None:
        """Make the renaming of this file part of a change. Raises Decline if a file is there already."""
        self._duplicate(change, to, is_move=True)
        self.delete(change)

    def copy(self, change: Change, to: str) -> None:
        """Make a copy of this file, with its mode, part of a change. Raises Decline as `move` does."""
        self._duplicate(change, to, is_move=False)

    def _duplicate(self, change: Change, to: str, *, is_move: bool) -> None:
        target = self.open(to)
        if not self.exists:
            raise Decline(f"{self.path} does not exist")
        if target.exists:
            raise Decline(f"{target.path} exists already", "delete one of the two")
        if any(path.startswith(f"{target.path}/") for path in self.workspace.paths()):
            raise Decline(f"{target.path} is a folder", "add the file's name")
        self.workspace.check_plain(to)
        moved_from, copied_from = (self.path, None) if is_move else (None, self.path)
        change.drafts.append(WholeDraft(target.path, None, self.bom + self.text, moved_from, copied_from))

    def decline(self, line: int, reason: str, advice: str = "") -> None:
        """Report a place that was recognised and is left alone."""
        self.mark_matched()
        self._findings.declined.append(Declined(self.path, line, self._recipe, reason, advice))

    def note(self, line: int, message: str) -> None:
        """Tell the user something that needs no edit. Notes never fail a run."""
        self.mark_matched()
        self._findings.notes.append(Note(self.path, line, self._recipe, message))

    def dismiss(self, start: int, end: int) -> None:
        """Record that `text[start:end]` only looks like a mention of what the recipe retires."""
        self._findings.dismissed.append((self.path, start, end))

    def dismiss_all_but(self, suspects: Iterable[tuple[int, int]]) -> None:
        """Record that only these spans may hold a mention. It is for a recipe that retires a common word."""
        position = 0
        for start, end in sorted(suspects):
            self.dismiss(position, max(position, start))
            position = max(position, end)
        self.dismiss(position, len(self.text))

    def mark_matched(self) -> None:
        """Record that the recipe found what it looks for, though there may be nothing to do."""
        self._findings.matched = True
