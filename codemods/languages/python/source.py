"""A Python file: its libcst tree, and where each node is in the text."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, lru_cache
from os.path import commonprefix
from typing import TYPE_CHECKING, TypeVar, cast

from codemods.languages.python import syntax
from codemods.model.edits import Edit, line_number, splice
from codemods.model.errors import CodemodsError, Decline
from codemods.model.file import File
from codemods.model.grouping import grouped

if TYPE_CHECKING:
    from libcst import CSTNode, MetadataWrapper, Module
    from libcst.metadata import CodePosition, CodeRange, Scope

MAX_TREE = 512 << 10  # libcst is about fifty times slower than Python's own parser
Node = TypeVar("Node", bound="CSTNode")


class PythonFile:
    """Making one checks the syntax, which is quick. libcst is imported and run when a node is needed."""

    def __init__(self, text: str, path: str) -> None:
        self.text = text
        self.path = path
        syntax.require_python(text, path)

    def _code_with(self, edits: Sequence[Edit] = ()) -> str:
        """Return the text that libcst is given, or what these edits of the file make of that."""
        return splice(self.text, edits)

    def _in_file(self, offset: int) -> int:
        """Return the place in the file of an offset in the text that libcst is given."""
        return offset

    @cached_property
    def module(self) -> Module:
        """Return libcst's tree. A file with over 512 KiB of code, spaces aside, is refused."""
        code = self._code_with()
        if len(code) - code.count(" ") > MAX_TREE:
            raise CodemodsError(f"has more code to edit than the limit of {MAX_TREE >> 10} KiB", self.path)
        try:
            module = syntax.libcst_tree(code, self.path)
        except CodemodsError:
            syntax.require_python(self.text, self.path)  # Python's own message is the better one.
            raise
        with self.within_limits():
            printed = module.code
        # Spans come from printing the tree, so they hold only if that gives the text back.
        if printed != code:
            line = line_number(self.text, self._in_file(len(commonprefix([printed, code]))))
            advice = "remove the stray space, form feed or backslash there"
            raise Decline("libcst does not keep this line as it is", advice, path=self.path, line=line)
        return module

    @cached_property
    def metadata(self) -> MetadataWrapper:
        """This serves libcst's providers: `metadata.resolve(ScopeProvider)`. Its nodes are `module`'s."""
        from libcst import MetadataWrapper

        return MetadataWrapper(self.module, unsafe_skip_copy=True)

    def find(self, kind: type[Node]) -> list[Node]:
        """Return every node of a libcst class, in the order of the text."""
        kinds = (nodes for each, nodes in self._by_kind.items() if issubclass(each, kind))
        return sorted((cast(Node, node) for nodes in kinds for node in nodes), key=self.span)

    def span(self, node: CSTNode) -> tuple[int, int]:
        """Return the node's offsets in `text`, without the parentheses and the space around it."""
        place = self._positions[node]
        return self._offset(place.start), self._offset(place.end)

    def source(self, node: CSTNode) -> str:
        """Return the node's text."""
        return self.text[slice(*self.span(node))]

    def line(self, node: CSTNode) -> int:
        """Return the line on which the node starts."""
        return line_number(self.text, self.span(node)[0])

    def names(self, node: CSTNode) -> set[str]:
        """Return the imported or built-in names that an expression may stand for: `subprocess.run`."""
        from libcst.metadata import QualifiedNameSource

        found = self.scope(node).get_qualified_names_for(node)
        return {each.name for each in found if each.source is not QualifiedNameSource.LOCAL}

    def scope(self, node: CSTNode) -> Scope:
        """Return libcst's scope of a node: `scope[name]` is what binds a name there."""
        return self._scopes.get(node) or self._scopes[self.module]

    def within_limits(self) -> AbstractContextManager[None]:
        """Give libcst room to recurse. It does so for each of a run of adjacent strings too."""
        return syntax.room_to_recurse(self.path)

    @cached_property
    def _scopes(self) -> Mapping[CSTNode, Scope]:
        """`metadata.resolve` gives the same, but takes three times as long to set up and walk."""
        from libcst.metadata import ExpressionContextProvider, ScopeProvider

        module, contexts, scopes = self.module, ExpressionContextProvider(), ScopeProvider()
        scopes.metadata = {ExpressionContextProvider: contexts._computed}
        with self.within_limits():
            contexts.visit_Module(module)
            scopes.visit_Module(module)
        return cast("Mapping[CSTNode, Scope]", scopes._computed)

    @cached_property
    def _positions(self) -> Mapping[CSTNode, CodeRange]:
        from libcst.metadata import PositionProvider

        with self.within_limits():
            return self.metadata.resolve(PositionProvider)

    @cached_property
    def _by_kind(self) -> dict[type, list[CSTNode]]:
        return grouped(self._positions, type)

    def _offset(self, position: CodePosition) -> int:
        return self._in_file(self._line_starts[position.line - 1] + position.column)

    @cached_property
    def _line_starts(self) -> list[int]:
        code = self._code_with()
        return [0, *(found.end() for found in re.finditer(r"\r\n?|\n", code)), len(code)]


@lru_cache(maxsize=4)
def parse(text: str, path: str = "") -> PythonFile:
    """Raises CodemodsError, with the line, if the text is not valid Python."""
    return PythonFile(text, path)


def read(file: File) -> PythonFile:
    """Return the file, parsed. Asking again gives the same nodes."""
    return parse(file.text, file.path)
