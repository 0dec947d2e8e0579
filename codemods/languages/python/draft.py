"""Turning recorded edits into text, and reading that text again."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import libcst as cst

from codemods.languages.python.commas import CommaList
from codemods.languages.python.source import PythonFile
from codemods.languages.python.syntax import check_result, is_same
from codemods.model.change import Draft
from codemods.model.edits import Edit, splice
from codemods.model.errors import CodemodsError, Decline

Container = cst.List | cst.Tuple | cst.Set | cst.Dict | cst.Call | cst.Import | cst.ImportFrom


@dataclass
class Entries:
    """What happens to one container. A new entry is its index, its text and the node that it must be."""

    added: list[tuple[int, str, cst.CSTNode]] = field(default_factory=list)
    removed: set[int] = field(default_factory=set)

    def added_at(self) -> dict[int, list[tuple[str, cst.CSTNode]]]:
        by_index: dict[int, list[tuple[str, cst.CSTNode]]] = {}
        for index, text, node in self.added:
            by_index.setdefault(index, []).append((text, node))
        return by_index


class PythonDraft(Draft):
    """Each edit is recorded twice: as text to splice, and as the nodes that it must amount to."""

    def __init__(self, file: PythonFile) -> None:
        self.file = file
        self.path = file.path
        self.base = file.text
        self.edits: list[Edit] = []
        self.replaced: dict[cst.CSTNode, cst.CSTNode] = {}
        self.entries: dict[Container, Entries] = {}

    @classmethod
    def _merged(cls, drafts: Sequence[Self]) -> Self:
        whole = cls(drafts[0].file)
        for draft in drafts:
            whole.edits += draft.edits
            whole.replaced |= draft.replaced
            for container, entries in draft.entries.items():
                merged = whole.entries.setdefault(container, Entries())
                merged.added += entries.added
                merged.removed |= entries.removed
        return whole

    @classmethod
    def sketch(cls, drafts: Sequence[Self]) -> Sequence[Edit]:
        whole = cls._merged(drafts)
        return [*whole.edits, *whole._comma_edits()]

    @classmethod
    def combine(cls, drafts: Sequence[Self]) -> str:
        whole = cls._merged(drafts)
        file, edits = whole.file, cls.sketch([whole])
        text = splice(file.text, edits)
        try:
            check_result(file.text, file.path, text)
            with file.within_limits():
                # The intent is printed with escapes for all that is not ASCII, whatever the coding line.
                is_intended = is_same(file._code_with(edits), file.module.visit(_Intent(whole)).code)
            if not is_intended:
                raise Decline("Python would read the result as something else", "edit it by hand")
        except CodemodsError as error:
            raise Decline(f"the result would be {error.reason}") from error
        except cst.CSTValidationError as error:
            raise Decline(f"the result would not be valid: {error}") from error
        return text

    def _comma_edits(self) -> Iterator[Edit]:
        for container, entries in self.entries.items():
            items = items_of(container)
            spans = [self.file.span(item) for item in items]
            commas = CommaList(self.file.text, inside(self.file, container), spans)
            added_at = entries.added_at()
            # Going backwards keeps the indexes true, and adding first lets the old items set the style.
            for index in reversed(range(len(items) + 1)):
                added = [text for text, _ in added_at.get(index, ())]
                for offset, text in enumerate(added):
                    commas.insert(index + offset, text)
                if index in entries.removed:
                    commas.delete(index + len(added))
            if (
                isinstance(container, cst.Tuple)
                and len(items) + len(entries.added) - len(entries.removed) == 1
            ):
                commas.end_with_comma()
            yield from (edit for edit in commas.edits() if self.file.text[edit.start : edit.end] != edit.text)


def _field(container: cst.CSTNode) -> str:
    return next(name for name in ("elements", "args", "names") if hasattr(container, name))


def items_of(container: Container) -> Sequence[cst.CSTNode]:
    items: Sequence[cst.CSTNode] = getattr(container, _field(container))
    return items


def inside(file: PythonFile, container: Container) -> tuple[int, int]:
    """The span between the brackets or, with none, that of the items."""
    start, end = file.span(container)
    match container:
        case cst.Call(whitespace_before_args=space):
            return file.span(space)[0], end - 1
        case cst.Tuple(lpar=[*_, left], rpar=[right, *_]):
            return file.span(left)[0] + 1, file.span(right)[1] - 1
        case cst.ImportFrom(lpar=cst.LeftParen() as left, rpar=cst.RightParen() as right):
            return file.span(left)[0] + 1, file.span(right)[1] - 1
        case cst.Tuple() | cst.Import() | cst.ImportFrom():
            return file.span(items_of(container)[0])[0], end
    return start + 1, end - 1


class _Intent(cst.CSTTransformer):
    """The tree that the edits should give, built with no regard for spans or layout."""

    def __init__(self, draft: PythonDraft) -> None:
        self._draft = draft
        self._starts = sorted(draft.file.span(node)[0] for node in (*draft.replaced, *draft.entries))

    def on_visit(self, node: cst.CSTNode) -> bool:
        """Statements that hold no edit need no walk."""
        if not isinstance(node, cst.SimpleStatementLine | cst.IndentedBlock):
            return True
        start, end = self._draft.file.span(node)
        return bisect_left(self._starts, start) < bisect_right(self._starts, end)

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        node: Any = self._draft.replaced.get(original_node, updated_node)
        if entries := self._draft.entries.get(original_node):
            items: list[cst.CSTNode] = []
            added_at = entries.added_at()
            for index, item in enumerate([*items_of(node), None]):
                items += (new for _, new in added_at.get(index, ()))
                if item and index not in entries.removed:
                    items.append(item.with_changes(comma=cst.MaybeSentinel.DEFAULT))
            node = node.with_changes(**{_field(node): items})
        return node
