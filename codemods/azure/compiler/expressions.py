"""The grammar of expressions: literals, names, calls and lookups. There are no operators."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from codemods.azure.compiler.conversions import parse_number
from codemods.azure.compiler.values import Value, Version, literal
from codemods.languages.holes import INSIDE, holes_in
from codemods.model.errors import CodemodsError

MAX_DEPTH = 50
MAX_LENGTH = 21_000
_TOKEN = re.compile(
    r"\s*(?:(?P<string>'(?:[^']|'')*+')|(?P<mark>[()\[\],*]|\.(?!\d))"
    r"|(?P<number>[-+.\d][^\s()\[\],]*)|(?P<word>[^\s()\[\],.]+)|\Z)"
)
_NAME = re.compile(r"[^\W\d]\w*")
_VERSION = re.compile(r"\d{1,10}(?:\.\d{1,10}){2,3}", re.ASCII)
_KEYWORDS = {"true": True, "false": False, "null": None}
# It is for text in another language, where an expression is only a hole.
BRACES = re.compile(r"\$\{\{(" + INSIDE + r")\}\}")


@dataclass(frozen=True, slots=True, kw_only=True)
class _Placed:
    """`start` and `end` are offsets in the parsed text. Trees that differ only in them are equal."""

    start: int = field(default=0, compare=False, repr=False)
    end: int = field(default=0, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Literal(_Placed):
    value: Value


@dataclass(frozen=True, slots=True)
class Name(_Placed):
    name: str


@dataclass(frozen=True, slots=True)
class Lookup(_Placed):
    """`target.name` or `target[index]`. With no index it is `target.*`."""

    target: "Expression"
    index: "Expression | None"
    key: str = field(init=False, compare=False)  # in lower case, if the index is written out

    def __post_init__(self) -> None:
        name = self.index.value if isinstance(self.index, Literal) else None
        object.__setattr__(self, "key", name.lower() if isinstance(name, str) else "")


@dataclass(frozen=True, slots=True)
class FunctionCall(_Placed):
    name: str
    arguments: tuple["Expression", ...]


Expression = Literal | Name | Lookup | FunctionCall


@lru_cache(maxsize=4096)
def parse(text: str) -> Expression:
    if len(text) > MAX_LENGTH:
        raise CodemodsError(f"an expression is longer than the limit of {MAX_LENGTH:,} characters")
    parser = _Parser(text, 0, len(text))
    expression = parser.expression(0)
    parser.expect("")
    return expression


def parse_parts(text: str, start: int, end: int) -> Iterator[Expression]:
    """Yield the tree of `text[start:end]` or, where that is malformed, of each part that can be read."""
    while (parser := _Parser(text, start, end)).token.lastgroup:
        first = parser.token
        try:
            tree = parser.expression(0)
        except CodemodsError:
            start = first.end()
            if _NAME.fullmatch(first["word"] or "") and not text.startswith("(", start):
                yield Name(first["word"], start=first.start("word"), end=start)
        else:
            start = tree.end
            yield tree


def split(text: str) -> list[str]:
    """List text and the source of its `${{ }}` expressions in turn. The list starts and ends with text."""
    parts, position = list[str](), 0
    for found in holes_in(text):
        parts += text[position : found.start()], found[1].strip()
        position = found.end()
    return [*parts, text[position:]]


def walk(expression: Expression) -> Iterator[Expression]:
    yield expression
    for part in parts_of(expression):
        yield from walk(part)


def parts_of(expression: Expression) -> tuple[Expression, ...]:
    if isinstance(expression, Lookup):
        return (expression.target, expression.index) if expression.index else (expression.target,)
    return expression.arguments if isinstance(expression, FunctionCall) else ()


def member(expression: Expression, context: str) -> str | None:
    """Give the name, if the expression is `context.name` or `context['name']`."""
    match expression:
        case Lookup(Name(name), Literal(str(key))) if name.lower() == context:
            return key
    return None


def render(expression: Expression) -> str:
    """Give one spelling for all the ways to lay an expression out."""
    match expression:
        case Literal(value):
            return literal(value)
        case Name(name):
            return name
        case Lookup(target, index):
            return f"{render(target)}[{render(index) if index else '*'}]"
        case FunctionCall(name, arguments):
            return f"{name}({', '.join(map(render, arguments))})"


class _Parser:
    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._limit = text, end
        self._read_token(start)

    def expression(self, depth: int) -> Expression:
        result = self._operand(depth)
        while self._word in (".", "["):
            depth += 1
            self._check(depth)
            index: Expression | None = None
            if self._advance() == "[":
                index = None if self._accept("*") else self.expression(depth)
                self.expect("]")
            elif not self._accept("*"):
                start = self._start
                index = Literal(self._name(), start=start, end=self._end)
            result = Lookup(result, index, start=result.start, end=self._end)
        return result

    def expect(self, word: str) -> None:
        if not self._accept(word):
            raise self._unexpected()

    def _operand(self, depth: int) -> Expression:
        self._check(depth)
        start = self._start
        if self.token.lastgroup == "string":
            return Literal(self._advance()[1:-1].replace("''", "'"), start=start, end=self._end)
        if self.token.lastgroup == "number":
            return Literal(self._number(), start=start, end=self._end)
        name = self._name()
        if not self._accept("("):
            if name.lower() in _KEYWORDS:
                return Literal(_KEYWORDS[name.lower()], start=start, end=self._end)
            return Name(name, start=start, end=self._end)
        arguments: list[Expression] = []
        while not self._accept(")"):
            if arguments:
                self.expect(",")
            arguments.append(self.expression(depth + 1))
        return FunctionCall(name, tuple(arguments), start=start, end=self._end)

    def _number(self) -> Value:
        if _VERSION.fullmatch(self._word):
            return Version(map(int, self._advance().split(".")))
        if parse_number(self._word) is None:
            raise self._unexpected()
        return parse_number(self._advance())

    def _name(self) -> str:
        if not _NAME.fullmatch(self._word):
            raise self._unexpected()
        return self._advance()

    def _accept(self, word: str) -> bool:
        if found := self._word == word:
            self._advance()
        return found

    def _advance(self) -> str:
        word = self._word
        self._read_token(self.token.end())
        return word

    def _read_token(self, position: int) -> None:
        token = _TOKEN.match(self._text, position, self._limit)
        assert token
        self.token, self._word = token, token[0].strip()
        self._end = position  # of what is read so far
        self._start = token.end() - len(self._word)  # of the next token

    def _check(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise CodemodsError(f"an expression is nested deeper than the limit of {MAX_DEPTH}")

    def _unexpected(self) -> CodemodsError:
        what = f"unexpected {self._word!r}" if self._word else "something is missing"
        return CodemodsError(f"{what} in the expression {self._text!r}")
