"""Reading expressions, by the grammar of GitHub's own parser."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from codemods.github.expressions.terms import Term, Value
from codemods.github.expressions.values import to_number
from codemods.languages.holes import holes_in
from codemods.model.errors import CodemodsError

_STRING = r"'(?:[^']|'')*+'"
_TOKEN = re.compile(rf"{_STRING}|[<>=!]=|&&|\|\||(?:[-+\d]|\.(?=\d))[\w.+-]*|[A-Za-z_][\w-]*|\S", re.ASCII)
_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_WORDS: dict[str, Value] = {"true": True, "false": False, "null": None, "NaN": math.nan, "Infinity": math.inf}
_DEEPEST = 50
_LONGEST = 21_000

# Loosest first.
BINARY_OPERATORS = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="))


class Placed(NamedTuple):
    """An expression, and the span that it takes with its braces."""

    term: Term
    start: int
    end: int


@lru_cache(maxsize=4096)
def parse_text(text: str, is_condition: bool = False) -> tuple[Placed, ...]:
    """Give the expressions in a string. A condition without braces is one expression."""
    if "${{" not in text:
        is_bare = is_condition and text.strip()
        return (Placed(_Parser(text, 0, len(text)).whole(), 0, len(text)),) if is_bare else ()
    return tuple(Placed(_Parser(text, *hole.span(1)).whole(), *hole.span()) for hole in holes_in(text))


def term_of(text: str, is_condition: bool = False) -> Term:
    """Read a string as one term. An expression that is all of the string keeps its type."""
    parts, position = [], 0
    for term, start, end in parse_text(text, is_condition):
        if (start, end) == (0, len(text)):
            return term
        parts += [Term("literal", value=text[position:start]), term]
        position = end
    return Term("text", operands=(*parts, Term("literal", value=text[position:])))


class _Parser:
    def __init__(self, text: str, start: int, end: int) -> None:
        self._source = " ".join(text[start:end].split())
        self._tokens = list(_TOKEN.finditer(text, start, end))[::-1]
        self._start = self._end = start  # of the token that was taken last
        self._depth = 0

    def whole(self) -> Term:
        if len(self._source) > _LONGEST:
            raise CodemodsError(f"an expression has more than {_LONGEST:,} characters")
        term = self._binary()
        if self._tokens:
            raise self._unexpected(self._take())
        # Chains, as in a.b.c or a == b == c, nest without brackets.
        level = [term]
        for _ in range(2 * _DEEPEST):
            level = [operand for each in level for operand in each.operands]
        if level:
            raise _too_deep()
        return term

    def _binary(self, level: int = 0) -> Term:
        if level == len(BINARY_OPERATORS):
            return self._unary()
        term = self._binary(level + 1)
        while self._next() in BINARY_OPERATORS[level]:
            name = self._take()
            left = term.parts_as("operator", name) if name in ("&&", "||") else (term,)
            operands = (*left, self._binary(level + 1))
            term = Term("operator", name, operands, start=term.start, end=self._end)
        return term

    def _unary(self) -> Term:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise _too_deep()
        if self._skip("!"):
            start = self._start
            term = Term("operator", "!", (self._unary(),), start=start, end=self._end)
        else:
            term = self._primary()
            while self._next() in (".", "["):
                term = self._index(term)
        self._depth -= 1
        return term

    def _index(self, container: Term) -> Term:
        in_brackets = self._take() == "["
        if self._skip("*"):
            key = None
        elif in_brackets:
            key = self._binary()
        elif _NAME.fullmatch(name := self._take()):
            key = Term("literal", value=name, start=self._start, end=self._end)
        else:
            raise self._unexpected(name)
        if in_brackets:
            self._expect("]")
        operands = (container, key) if key else (container,)
        return Term("index" if key else "star", "", operands, start=container.start, end=self._end)

    def _primary(self) -> Term:
        token = self._take()
        start = self._start
        if token == "(":
            term = self._binary()
            self._expect(")")
            return term
        if token in _WORDS or not _NAME.fullmatch(token):
            return Term("literal", value=self._literal(token), start=start, end=self._end)
        if not self._skip("("):
            return Term("context", token.lower(), start=start, end=self._end)
        arguments = []
        while not self._skip(")"):
            arguments.append(self._binary())
            if self._next() != ")":
                self._expect(",")
        return Term("call", token.lower(), tuple(arguments), start=start, end=self._end)

    def _literal(self, token: str) -> Value:
        if token in _WORDS:
            return _WORDS[token]
        if len(token) > 1 and token[0] == "'":
            return token[1:-1].replace("''", "'")
        if not token or math.isnan(number := to_number(token)):
            raise self._unexpected(token)
        return number

    def _next(self) -> str:
        return self._tokens[-1][0] if self._tokens else ""

    def _take(self) -> str:
        token = self._next()
        if token:
            self._start, self._end = self._tokens.pop().span()
        return token

    def _skip(self, token: str) -> bool:
        return self._next() == token and bool(self._take())

    def _expect(self, token: str) -> None:
        if not self._skip(token):
            raise self._unexpected(self._take())

    def _unexpected(self, token: str) -> CodemodsError:
        what = f"has an unexpected {token}" if token else "ends too early"
        return CodemodsError(f"the expression `{self._source}` {what}")


def _too_deep() -> CodemodsError:
    return CodemodsError(f"an expression is nested more than {_DEEPEST} deep")
