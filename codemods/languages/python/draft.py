"""Turning recorded edits into text, and reading that text again."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import libcst as cst

from codemods.languages.brackets import CommaList
from codemods.languages.python.source import PythonFile
from codemods.languages.python.syntax import check_result, is_same
from codemods.model.change import Draft
from codemods.model.edits import Edit, splice
from codemods.model.errors import CodemodsError, Decline
from codemods.model.grouping import grouped

Container = cst.List | cst.Tuple | cst.Set | cst.Dict | cst.Call | cst.Import | cst.ImportFrom


class Addition(NamedTuple):
    """A new item goes before the one at this position. It has its text, and the node that it must be."""

    position: int
    text: str
    node: cst.CSTNode


class PythonDraft(Draft):
    """Each edit is recorded twice: as text to splice, and as the nodes that it must amount to."""

    def __init__(self, file: PythonFile) -> None:
        self.file = file
        self.path = file.path
        self.base = file.text
        self.edits: list[Edit] = []
        self.replaced: dict[cst.CSTNode, cst.CSTNode] = {}
        self.added: dict[Container, list[Addition]] = {}
        self.removed: dict[Container, set[int]] = {}

    @classmethod
    def _merged(cls, drafts: Sequence[Self]) -> Self:
        whole = cls(drafts[0].file)
        for draft in drafts:
            whole.edits += draft.edits
            whole.replaced |= draft.replaced
            for container, additions in draft.added.items():
                whole.added.setdefault(container, []).extend(additions)
            for container, indexes in draft.removed.items():
                whole.removed.setdefault(container, set()).update(indexes)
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
        for container in dict.fromkeys([*self.added, *self.removed]):
            added = [(each.position, each.text) for each in self.added.get(container, ())]
            commas, is_tuple = commas_of(self.file, container), isinstance(container, cst.Tuple)
            yield from commas.edits(self.removed.get(container, ()), added, is_tuple=is_tuple)


def _field(container: cst.CSTNode) -> str:
    return next(name for name in ("elements", "args", "names") if hasattr(container, name))


def items_of(container: Container) -> Sequence[cst.CSTNode]:
    items: Sequence[cst.CSTNode] = getattr(container, _field(container))
    return items


def commas_of(file: PythonFile, container: Container) -> CommaList:
    return CommaList(file.text, _inside(file, container), [file.span(item) for item in items_of(container)])


def _inside(file: PythonFile, container: Container) -> tuple[int, int]:
    """Return the span between the brackets or, with none, that of the items."""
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
    """This is the tree that the edits should give, built with no regard for spans or layout."""

    def __init__(self, draft: PythonDraft) -> None:
        self._draft = draft

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        node: Any = self._draft.replaced.get(original_node, updated_node)
        added = grouped(self._draft.added.get(original_node, ()), lambda each: each.position)
        removed = self._draft.removed.get(original_node, ())
        if not added and not removed:
            return node
        items: list[cst.CSTNode] = []
        for index, item in enumerate([*items_of(node), None]):
            items += (each.node for each in added.get(index, ()))
            if item and index not in removed:
                items.append(item.with_changes(comma=cst.MaybeSentinel.DEFAULT))
        return node.with_changes(**{_field(node): items})
