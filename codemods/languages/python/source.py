"""A Python file: its libcst tree, and where each node is in the text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cached_property, lru_cache
from os.path import commonprefix
from typing import TYPE_CHECKING, TypeVar, cast

from codemods.languages.python import syntax
from codemods.model.edits import line_number
from codemods.model.errors import CodemodsError, Decline
from codemods.model.file import File
from codemods.model.grouping import grouped

if TYPE_CHECKING:
    from libcst import CSTNode, MetadataWrapper, Module
    from libcst.metadata import CodeRange, Scope

MAX_TREE = 512 << 10  # libcst is about fifty times slower than Python's own parser
Node = TypeVar("Node", bound="CSTNode")


class PythonFile:
    """Making one checks the syntax, which is quick. libcst is imported and run when a node is needed."""

    def __init__(self, text: str, path: str) -> None:
        self.text = text
        self.path = path
        self._code = text  # what libcst is given
        syntax.is_newer(text, path)

    @cached_property
    def module(self) -> Module:
        """libcst's tree. A file with over 512 KiB of code, spaces aside, is refused."""
        if len(self._code) - self._code.count(" ") > MAX_TREE:
            raise CodemodsError(f"has more code to edit than the limit of {MAX_TREE >> 10} KiB", self.path)
        module = syntax.libcst_tree(self._code, self.path)
        with self.within_limits():
            printed = module.code
        # Spans come from printing the tree, so they hold only if that gives the text back.
        if printed != self._code:
            line = line_number(self.text, len(commonprefix([printed, self._code])))
            advice = "remove the stray space, form feed or backslash there"
            raise Decline("libcst does not keep this line as it is", advice, path=self.path, line=line)
        return module

    @cached_property
    def metadata(self) -> MetadataWrapper:
        """This serves libcst's providers: `metadata.resolve(ScopeProvider)`. Its nodes are `module`'s."""
        from libcst import MetadataWrapper

        return MetadataWrapper(self.module, unsafe_skip_copy=True)

    def find(self, kind: type[Node]) -> list[Node]:
        """Every node of a libcst class, in the order of the text."""
        kinds = (nodes for each, nodes in self._by_kind.items() if issubclass(each, kind))
        return sorted((cast(Node, node) for nodes in kinds for node in nodes), key=self.span)

    def span(self, node: CSTNode) -> tuple[int, int]:
        """The node's offsets in `text`, without the parentheses and the space around it."""
        start, end = self._positions[node].start, self._positions[node].end
        return self._line_starts[start.line - 1] + start.column, self._line_starts[end.line - 1] + end.column

    def source(self, node: CSTNode) -> str:
        """The node's text."""
        return self.text[slice(*self.span(node))]

    def line(self, node: CSTNode) -> int:
        """The line on which the node starts."""
        return line_number(self.text, self.span(node)[0])

    def names(self, node: CSTNode) -> set[str]:
        """The imported or built-in names that an expression may stand for: `subprocess.run`."""
        from libcst.metadata import QualifiedNameSource

        found = self.scope(node).get_qualified_names_for(node)
        return {each.name for each in found if each.source is not QualifiedNameSource.LOCAL}

    def scope(self, node: CSTNode) -> Scope:
        """libcst's scope of a node: `scope[name]` is what binds a name there."""
        from libcst.metadata import ScopeProvider

        with self.within_limits():
            scopes = self.metadata.resolve(ScopeProvider)
        return cast("Scope", scopes.get(node) or scopes[self.module])

    def within_limits(self) -> AbstractContextManager[None]:
        """Give libcst room to recurse. It does so for each of a run of adjacent strings too."""
        return syntax.room_to_recurse(self.path)

    @cached_property
    def _positions(self) -> Mapping[CSTNode, CodeRange]:
        from libcst.metadata import PositionProvider

        with self.within_limits():
            return self.metadata.resolve(PositionProvider)

    @cached_property
    def _by_kind(self) -> dict[type, list[CSTNode]]:
        return grouped(self._positions, type)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(r"\r\n?|\n", self._code)), len(self._code)]


@lru_cache(maxsize=4)
def parse(text: str, path: str = "") -> PythonFile:
    """Raises CodemodsError, with the line, if the text is not valid Python."""
    return PythonFile(text, path)


def read(file: File) -> PythonFile:
    """The file, parsed. Asking again gives the same nodes."""
    return parse(file.text, file.path)
