"""Giving libcst only the statements that can matter, since it is slow."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby

import libcst as cst
from libcst.metadata import ClassScope, Scope
from tree_sitter import Node

from codemods.languages.python.source import PythonFile
from codemods.languages.python.syntax import outline
from codemods.model.edits import Edit, splice

Span = tuple[int, int]
# A star import may bind any name, and in f"{name=}" a name's spelling counts.
_ALSO_KEPT = r"import[\s\\]*\*|=\s*[}!:]"


class Excerpt(PythonFile):
    """A file with only the statements that hold one of the `offsets`, inside the blocks that hold them.

    Each run of other statements becomes `0` and spaces, so spans stay true. Those of the `uses` that lie
    in such a run are `hidden`: nodes outside the tree, which have a span and the scope of that `0`. That is
    right as long as whatever binds their names is kept.
    """

    def __init__(self, text: str, path: str, offsets: Sequence[int], uses: Sequence[Span] = ()) -> None:
        super().__init__(text, path)
        blanks = sorted(_blanks(outline(text), offsets))
        self._code = splice(text, [Edit(start, end, "0".ljust(end - start)) for start, end in blanks])
        self.hidden: list[cst.Name] = []
        self._places: dict[cst.CSTNode, tuple[Span, int]] = {}  # each with the start of its blank
        for start, end in blanks:
            for use in uses[bisect_left(uses, (start, 0)) : bisect_left(uses, (end, 0))]:
                self.hidden.append(cst.Name(text[slice(*use)]))
                self._places[self.hidden[-1]] = use, start

    def span(self, node: cst.CSTNode) -> Span:
        return self._places[node][0] if node in self._places else super().span(node)

    def scope(self, node: cst.CSTNode) -> Scope:
        return super().scope(self._numbers[self._places[node][1]] if node in self._places else node)

    @cached_property
    def _numbers(self) -> dict[int, cst.Integer]:
        return {self.span(each)[0]: each for each in self.find(cst.Integer)}


def with_matches(text: str, path: str, pattern: str) -> Excerpt:
    return Excerpt(text, path, [found.start() for found in re.finditer(pattern, text)])


def with_mentions(text: str, path: str, name: str, bound: Sequence[str] = ()) -> Excerpt:
    """The statements that may mean a dotted name, and those that bind its modules or one of the `bound`."""
    *modules, last = name.split(".")
    return Excerpt(text, path, mentions(text, [last], [*modules, *bound]))


def mentions(text: str, words: Sequence[str], bound: Sequence[str]) -> list[int]:
    """Where one of the `words` stands, and where one of the `bound` may get its meaning."""
    pattern = rf"\b(?:({_spellings(text, words)})|(?<!\.)(?:{_spellings(text, bound)}))\b"
    every = re.finditer(pattern, text)
    return [found.start() for found in every if found[1] or not _is_plain_use(outline(text), *found.span())]


@lru_cache(maxsize=1)
def with_bindings(text: str, path: str, *names: str) -> Excerpt:
    """All that binds or uses a part of the dotted names. Most uses are hidden, which is quicker."""
    words = _spellings(text, [name.rpartition(".")[2] for name in names])
    modules = _spellings(text, [part for name in names for part in name.split(".")[:-1]])
    offsets, uses = [], []
    for found in re.finditer(rf"\b(?:{words}|(?<!\.)(?:{modules}))\b|{_ALSO_KEPT}", text):
        if _is_plain_use(outline(text), *found.span()):
            uses.append(found.span())
        else:
            offsets.append(found.start())
    source = Excerpt(text, path, offsets, uses)
    scopes = ((source.scope(use), use.value) for use in source.hidden)
    # A method does not see the names of its class, so a use there cannot take the scope of a `0` beside it.
    if any(isinstance(scope, ClassScope) and name in scope.assignments for scope, name in scopes):
        return Excerpt(text, path, sorted([*offsets, *(start for start, _ in uses)]))
    return source


def _spellings(text: str, words: Sequence[str]) -> str:
    """A pattern for the words, and for the aliases that the text gives them."""
    aliases = (re.findall(rf"{word}\b[\w.]*(?:[\s\\]|#.*+)++as[\s\\]+(\w+)", text) for word in set(words))
    return "|".join(set(words).union(*aliases)) or "(?!)"


def _is_plain_use(root: Node, start: int, end: int) -> bool:
    """Whether it is a name that is called or has an attribute, and so cannot be a binding."""
    node = root.descendant_for_byte_range(start, end + 1)
    return node is not None and node.type in ("attribute", "call") and node.start_byte == start


def _blanks(root: Node, offsets: Sequence[int]) -> Iterator[Span]:
    # Where tree-sitter is in doubt about the structure, all is kept.
    pending = [] if root.has_error else [root]
    while pending:
        node = pending.pop()
        if node.type not in ("module", "block"):
            pending += node.named_children
            continue
        # A comment goes only along with the statements around it.
        parts = [each for each in node.named_children if not each.is_extra or _is_kept(each, offsets)]
        for is_kept, group in groupby(parts, lambda each: _is_kept(each, offsets)):
            run = list(group)
            if is_kept:
                pending += run
            else:
                yield run[0].start_byte, run[-1].end_byte


def _is_kept(node: Node, offsets: Sequence[int]) -> bool:
    """A `case` always is, as no `0` can stand in for it."""
    holds_one = bisect_left(offsets, node.start_byte) < bisect_left(offsets, node.end_byte)
    return holds_one or node.type == "case_clause"
