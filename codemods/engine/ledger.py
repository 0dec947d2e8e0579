"""What a run has to report besides its changes, with lines that follow the text as it changes."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from codemods.model.change import Declined, Failed, Findings, Leftover, Note
from codemods.model.grouping import grouped
from codemods.model.workspace import Workspace

Placed = TypeVar("Placed", Declined, Note)


class Ledger:
    """Each place is kept with the text that its line refers to, or None if the line is not to move."""

    def __init__(self, failed: Iterable[Failed]) -> None:
        self.failed = {failure.path: failure for failure in failed}
        self._declined: dict[Declined, str | None] = {}
        self._notes: dict[Note, str | None] = {}
        self._left: dict[Leftover, str | None] = {}

    def copy(self) -> "Ledger":
        twin = copy.copy(self)
        twin.failed, twin._left = self.failed.copy(), self._left.copy()
        twin._declined, twin._notes = self._declined.copy(), self._notes.copy()
        return twin

    def add(self, item: Declined | Note, text: str | None = None) -> None:
        if isinstance(item, Declined):
            self._declined.setdefault(item, text)
        else:
            self._notes.setdefault(item, text)

    def record(self, findings: Findings, workspace: Workspace) -> None:
        """Call it before the findings' changes are made."""
        for failure in findings.failed:
            self.failed.setdefault(failure.path, failure)
        items: list[Declined | Note] = [*findings.declined, *findings.notes]
        if not (items or findings.left):
            return
        paths = {item.path for item in items} | {each.declined.path for each in findings.left}
        texts = {path: workspace.searchable_text(path) for path in paths}
        for item in items:
            self.add(item, texts[item.path])
        for leftover in findings.left:
            self._left.setdefault(leftover, texts[leftover.declined.path])

    def notes(self, shown: Workspace) -> list[Note]:
        """Return the notes with the lines that they have in `shown`."""
        return sorted(set(_moved(self._notes, shown).values()))

    def declined(self, final: Workspace, shown: Workspace) -> list[Declined]:
        """Return them with their lines in `shown`. A mention counts if nothing else explains its line."""
        explained = set(_moved(self._declined, shown).values())
        lines = {(each.path, each.line) for each in explained}
        left = _moved(dict(self._standing(final)), shown).values()
        return sorted(explained | {each for each in left if (each.path, each.line) not in lines})

    def _standing(self, final: Workspace) -> Iterator[tuple[Declined, str | None]]:
        if not self._left:
            return
        from codemods.engine.mentions import still_stands

        moved = _moved({each.declined: text for each, text in self._left.items()}, final)
        lines = {
            path: [line.strip() for line in final.searchable_text(path).split("\n")]
            for path in {each.path for each in moved}
        }
        distinct = {path: set(each) for path, each in lines.items()}
        for leftover, text in self._left.items():
            path, line = moved[leftover.declined][:2]
            if still_stands(leftover, "".join(lines[path][line - 1 : line]), distinct[path]):
                yield leftover.declined, text


def _moved(items: Mapping[Placed, str | None], shown: Workspace) -> dict[Placed, Placed]:
    moved: dict[Placed, Placed] = {}
    for (path, text), group in grouped(items, lambda item: (item.path, items[item])).items():
        lines: Sequence[int] = [item.line for item in group]
        target = text and shown.searchable_text(path)
        if text and target and text != target:
            from codemods.languages.diff import relocate

            lines = relocate(lines, text, target)
        moved |= {item: item._replace(line=line) for item, line in zip(group, lines, strict=True)}
    return moved
