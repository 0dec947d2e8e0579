"""The expressions in a scalar, with what they read and where that stands in its text."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from codemods.azure.compiler.expressions import (
    BRACES,
    Expression,
    FunctionCall,
    Literal,
    Lookup,
    Name,
    parse_parts,
    parts_of,
)
from codemods.azure.compiler.values import to_string
from codemods.azure.structure import scalars
from codemods.languages.holes import masked
from codemods.languages.yaml import Node
from codemods.languages.yaml.conditionals import DIRECTIVE


class Read(NamedTuple):
    """A name and the lookups after it. `parameters.x` and `parameters['x']` have the same `path`.

    `path` is in lower case, and has "*" for a filter or a computed key. `trees` has a tree for each length of
    the path, so `trees[1].end` is where `parameters.x` ends. `call` has the whole read as an argument.
    """

    path: tuple[str, ...]
    trees: tuple[Name | Lookup, ...]
    call: FunctionCall | None

    @property
    def start(self) -> int:
        return self.trees[0].start

    @property
    def end(self) -> int:
        return self.trees[-1].end

    @property
    def member(self) -> str:
        """Give the first key as it is spelled. It is empty if there is none, or it is computed."""
        index = self.trees[1].index if len(self.trees) > 1 and isinstance(self.trees[1], Lookup) else None
        return index.value if isinstance(index, Literal) and isinstance(index.value, str) else ""

    @property
    def takes_all(self) -> bool:
        """Tell whether it reads all that the name holds, as `parameters` and `parameters.*` do."""
        return all(tree.index is None for tree in self.trees[1:2] if isinstance(tree, Lookup))


class Embedded(NamedTuple):
    """One expression of a scalar. `start` and `end` are offsets in the scalar's text, and take in the braces.

    A directive has a `keyword`, such as `if`, and an `each` has the name of its `loop` variable. `source` is
    the rest. `tree` is None where that is empty or malformed; `parts` then has what can still be read.
    """

    source: str
    start: int
    end: int
    reads: tuple[Read, ...]
    parts: tuple[Expression, ...]
    tree: Expression | None
    keyword: str = ""
    loop: str = ""

    @property
    def path(self) -> tuple[str, ...]:
        """Give the path that it reads, if it does nothing else."""
        return self.reads[0].path if self.reads and self.reads[0].trees[-1] is self.tree else ()

    def member(self, context: str) -> str:
        """Give the name in lower case, if all of it is `context.name` or `context['name']`."""
        return self.reads[0].member.lower() if len(self.path) == 2 and self.path[0] == context else ""


def expressions_in(node: Node | str) -> tuple[Embedded, ...]:
    """Give each `${{ }}` in a scalar, a key or a text. A malformed one raises no error."""
    text = node if isinstance(node, str) else node.text
    return _expressions(text) if "${{" in text else ()


def reads_in(node: Node | str) -> list[Read]:
    """List what all the `${{ }}` of a scalar, a key or a text read."""
    return [read for expression in expressions_in(node) for read in expression.reads]


def reads_below(root: Node, *path: str) -> Iterator[tuple[Node, Read]]:
    """List the reads that start with these names, in the keys and values at or below a node."""
    wanted = tuple(name.lower() for name in path)
    for scalar in scalars(root):
        if wanted[-1] in scalar.text.lower():
            yield from ((scalar, read) for read in reads_in(scalar) if read.path[: len(wanted)] == wanted)


def sole_expression(node: Node | str) -> Embedded | None:
    """Give the `${{ }}` that is all of the text, so that its value keeps its type."""
    text = node if isinstance(node, str) else node.text
    found = expressions_in(text)
    return found[0] if found and (found[0].start, found[0].end) == (0, len(text)) else None


def with_values(text: str, context: str, values: Mapping[str, str | None]) -> str:
    """Give the text with each `${{ context.NAME }}` filled in whose lower-case name is among the values."""
    for each in reversed(expressions_in(text)):
        if (name := each.member(context)) and (value := values.get(name)) is not None:
            text = text[: each.start] + value + text[each.end :]
    return text


@lru_cache(maxsize=1024)
def run_time_expression(text: str) -> Embedded:
    """Parse a condition or a `$[ ]` as the agent reads it. A `${{ }}` in it reads as a name."""
    text = masked(text)
    brackets = re.fullmatch(r"\s*\$\[(.*)\]\s*", text, re.DOTALL)
    start, end = brackets.span(1) if brackets else (0, len(text))
    return _parsed(text, start, end, (0, len(text)))


@lru_cache(maxsize=8192)
def _expressions(text: str) -> tuple[Embedded, ...]:
    found = []
    for braces in BRACES.finditer(text):
        start, end = braces.span(1)
        keyword = loop = ""
        if directive := DIRECTIVE.match(text, braces.start()):
            start, keyword, loop = directive.end(), directive[1], directive[2] or ""
        found.append(_parsed(text, start, end, braces.span())._replace(keyword=keyword, loop=loop))
    return tuple(found)


def _parsed(text: str, start: int, end: int, outer: tuple[int, int]) -> Embedded:
    source, parts = text[start:end].strip(), tuple(parse_parts(text, start, end))
    is_sound = len(parts) == 1 and text[parts[0].start : parts[0].end] == source
    reads = tuple(read for part in parts for read in _reads(part, None))
    return Embedded(source, *outer, reads, parts, parts[0] if is_sound else None)


def _reads(tree: Expression, call: FunctionCall | None) -> Iterator[Read]:
    lookups: list[Lookup] = []
    while isinstance(tree, Lookup):
        lookups.insert(0, tree)
        tree = tree.target
    if isinstance(tree, Name):
        keys = (to_string(each.index.value) if isinstance(each.index, Literal) else "*" for each in lookups)
        yield Read(tuple(name.lower() for name in (tree.name, *keys)), (tree, *lookups), call)
    for argument in parts_of(tree):
        yield from _reads(argument, tree if isinstance(tree, FunctionCall) else None)
    for lookup in lookups:
        if lookup.index:
            yield from _reads(lookup.index, None)
