"""Giving libcst only the statements that can matter, since it is slow."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, groupby

import libcst as cst
from libcst.metadata import ClassScope, Scope
from tree_sitter import Node

from codemods.languages.limits import refuse_long_code
from codemods.languages.python.source import PythonFile
from codemods.languages.python.syntax import outline, require_python
from codemods.model.edits import Edit, splice

Span = tuple[int, int]
# A star import may bind any name, and in f"{name=}" a name's spelling counts.
_ALSO_KEPT = (r"import[\s\\]*\*", r"=\s*[}!:]")


class Excerpt(PythonFile):
    """It has only the statements that hold one of the `offsets`, inside the blocks that hold them.

    Each run of other statements becomes a `0`. Those of the `uses` that lie in such a run are `hidden`: nodes
    outside the tree, which have a span and the scope of that `0`. That is right as long as whatever binds
    their names is kept.

    If tree-sitter reads the file, Python's own parser is asked only once there is an edit.
    """

    def __init__(self, text: str, path: str, offsets: Sequence[int], uses: Sequence[Span] = ()) -> None:
        self.text = text
        self.path = path
        refuse_long_code(text, path)
        if outline(text).has_error:
            require_python(text, path)
        self._blanks = [Edit(start, end, "0") for start, end in sorted(_blanks(outline(text), offsets))]
        # How much is left out up to each `0`, and where that `0` ends for libcst.
        self._shifts = [0, *accumulate(end - start - 1 for start, end, _ in self._blanks)]
        self._ends = [blank.end - shift for blank, shift in zip(self._blanks, self._shifts[1:], strict=True)]
        self.hidden: list[cst.Name] = []
        self._places: dict[cst.CSTNode, tuple[Span, int]] = {}  # each with the start of its blank
        for start, end, _ in self._blanks:
            for use in uses[bisect_left(uses, (start, 0)) : bisect_left(uses, (end, 0))]:
                self.hidden.append(cst.Name(text[slice(*use)]))
                self._places[self.hidden[-1]] = use, start

    def _code_with(self, edits: Sequence[Edit] = ()) -> str:
        return splice(self.text, [*self._blanks, *edits])

    def _in_file(self, offset: int) -> int:
        return offset + self._shifts[bisect_right(self._ends, offset)]

    def span(self, node: cst.CSTNode) -> Span:
        return self._places[node][0] if node in self._places else super().span(node)

    def scope(self, node: cst.CSTNode) -> Scope:
        return super().scope(self._numbers[self._places[node][1]] if node in self._places else node)

    @cached_property
    def _numbers(self) -> dict[int, cst.Integer]:
        return {self.span(each)[0]: each for each in self.find(cst.Integer)}


def with_mentions(text: str, path: str, name: str, bound: Sequence[str] = ()) -> Excerpt:
    """Keep the statements that may mean a dotted name, or bind its modules or one of the `bound`."""
    *modules, last = name.split(".")
    return Excerpt(text, path, mentions(text, [last], [*modules, *bound]))


def mentions(text: str, words: Sequence[str], bound: Sequence[str]) -> list[int]:
    """Return where code has one of the `words`, and where one of the `bound` may get its meaning."""
    refuse_long_code(text)
    root = outline(text)
    spans = _spellings(text, words)
    spans += (span for span in _spellings(text, bound, after_dot=False) if not _is_plain_use(root, *span))
    return sorted(start for start, end in spans if not _is_prose(root, start, end))


@lru_cache(maxsize=1)
def with_bindings(text: str, path: str, *names: str) -> Excerpt:
    """Keep all that binds or uses a part of the dotted names. Most uses are hidden, which is quicker."""
    refuse_long_code(text, path)
    words = [name.rpartition(".")[2] for name in names]
    modules = [part for name in names for part in name.split(".")[:-1]]
    offsets = [found.start() for pattern in _ALSO_KEPT for found in re.finditer(pattern, text)]
    uses = []
    for span in sorted({*_spellings(text, words), *_spellings(text, modules, after_dot=False)}):
        if _is_plain_use(outline(text), *span):
            uses.append(span)
        else:
            offsets.append(span[0])
    source = Excerpt(text, path, sorted(offsets), uses)
    scopes = ((source.scope(use), use.value) for use in source.hidden)
    # A method does not see the names of its class, so a use there cannot take the scope of a `0` beside it.
    if any(isinstance(scope, ClassScope) and name in scope.assignments for scope, name in scopes):
        return Excerpt(text, path, sorted([*offsets, *(start for start, _ in uses)]))
    return source


def _spellings(text: str, words: Sequence[str], *, after_dot: bool = True) -> list[Span]:
    """Find the words, and the aliases that the text gives them."""
    aliases = (re.findall(rf"{word}\b[\w.]*(?:[\s\\]|#.*+)++as[\s\\]+(\w+)", text) for word in set(words))
    before = r"\w" if after_dot else r"[\w.]"
    # A search skips ahead only by a pattern's first letters, so each word has its own.
    patterns = [rf"{word}\b(?<!{before}{word})" for word in set(words).union(*aliases)]
    return [found.span() for pattern in patterns for found in re.finditer(pattern, text)]


def _is_prose(root: Node, start: int, end: int) -> bool:
    node = root.descendant_for_byte_range(start, end)
    return node is not None and node.type in ("comment", "string_content")


def _is_plain_use(root: Node, start: int, end: int) -> bool:
    """Say whether it is a name that is called or has an attribute, and so cannot be a binding."""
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
