"""Finding the strings and lists of strings that Python code gives a name, as in setup.py and noxfile.py."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate

from codemods.languages import python
from codemods.languages.brackets import CommaList
from codemods.model.change import Change
from codemods.model.edits import Edit
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.versions.finders import Finder, ItemEdits, Spot
from codemods.versions.moves import Outcome

_parse = lru_cache(maxsize=2)(python.check)


@dataclass(frozen=True)
class Literals(Finder):
    """It finds the literals given to a keyword, variable or key whose name the pattern matches in full.

    A variable that is passed under such a name counts too.
    """

    name: str

    def spots(self, file: File) -> Iterator[Spot]:
        named = [pair for node in ast.walk(_parse(file.text, file.path)) for pair in _named_values(node)]
        values = [value for name, value in named if re.fullmatch(self.name, name)]
        passed = {value.id for value in values if isinstance(value, ast.Name)}
        source = _Source(file)
        for value in dict.fromkeys([*values, *(value for name, value in named if name in passed)]):
            items = value.elts if isinstance(value, ast.List | ast.Tuple) else [value]
            if any(texts := list(map(_text, items))):
                yield Spot(*source.span(value), texts, partial(source.write, value, items))


def _text(node: ast.AST | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _named_values(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.keyword(arg=str(name), value=value) | ast.AnnAssign(
            ast.Name(name), value=ast.expr() as value
        ):
            yield name, value
        case ast.Assign([ast.Name(name) | ast.Attribute(attr=name)], value):
            yield name, value
        case ast.Dict(keys, values):
            yield from zip(map(_text, keys), values, strict=True)
        case ast.Call(ast.Attribute(attr="parametrize"), [first, value]):
            yield _text(first), value


class _Source:
    def __init__(self, file: File) -> None:
        self._file = file
        self._lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|$)", file.text)
        self._starts = [0, *accumulate(map(len, self._lines))]

    def span(self, node: ast.expr) -> tuple[int, int]:
        end = self._offset(node.end_lineno or 0, node.end_col_offset or 0)
        return self._offset(node.lineno, node.col_offset), end

    def _offset(self, line: int, byte: int) -> int:
        return self._starts[line - 1] + len(self._lines[line - 1].encode()[:byte].decode())

    def write(self, value: ast.expr, items: list[ast.expr], change: Change, outcome: Outcome) -> None:
        text, spans = self._file.text, list(map(self.span, items))
        wanted = ItemEdits.of(list(map(_text, items)), outcome)

        def like(index: int, new: str) -> str:
            source = text[slice(*spans[index])]
            if source.strip("'\"") != _text(items[index]) and source[1:-1] != _text(items[index]):
                raise Decline("the string is written in parts or with escapes", "edit it by hand")
            return source.replace(_text(items[index]), new)

        edits = [Edit(*spans[index], like(index, new)) for index, new in wanted.changed.items()]
        if wanted.removed or wanted.added:
            start, end = self.span(value)
            if text[start] not in "[(":
                raise Decline("it is not a plain list between brackets", "edit it by hand")
            added = [(position, like(index, new)) for position, index, new in wanted.added]
            commas = CommaList(text, (start + 1, end - 1), spans)
            edits += commas.edits(wanted.removed, added, is_tuple=isinstance(value, ast.Tuple))
        self._confirm(value, outcome, edits)
        self._file.edit(change, *edits, check=python.check)

    def _confirm(self, value: ast.expr, outcome: Outcome, edits: list[Edit]) -> None:
        """Read the edited value again. A lost comma would join two strings and still be Python."""
        start, end = self.span(value)
        result = self._file.edited(*edits)
        source = result[start : end + len(result) - len(self._file.text)]
        try:
            new = ast.parse(f"({source})", mode="eval").body
        except SyntaxError:
            new = ast.Constant(None)
        texts = list(map(_text, new.elts if isinstance(new, ast.List | ast.Tuple) else [new]))
        if type(new) is not type(value) or texts != [text for each in outcome for text in each]:
            raise Decline("the result would not hold the intended strings", "edit it by hand")
