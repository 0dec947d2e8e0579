"""The expressions of `rules:if` and `only:variables`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from codemods.gitlab.conditions.patterns import Pattern
from codemods.model.errors import CodemodsError

_TOKEN = re.compile(
    r"""\s*(\$\[\[.*?\]\]|\$\w+|"[^"\n]*"|'[^'\n]*'|/(?:\\.|[^/\\])+/[ismU]*"""
    r"""|null|true|false|[=!][=~]|&&|\|\||[()!])""",
    re.ASCII,
)
_LEVELS = (("||",), ("&&",), ("==", "!=", "=~", "!~"))  # from the loosest
_MOST_TOKENS = 99


class Variable(NamedTuple):
    name: str


class Constant(NamedTuple):
    value: str | bool | Pattern | None


class Operation(NamedTuple):
    operator: str
    operands: tuple["Expression", ...]


Expression = Variable | Constant | Operation


def tokens_in(text: str) -> Iterator[str]:
    """Raises CodemodsError at the first text that is no token."""
    position = 0
    while text[position:].strip():
        found = _TOKEN.match(text, position)
        if found is None:
            raise _invalid(text)
        yield found[1]
        position = found.end()


@lru_cache(maxsize=4096)
def parse(text: str) -> Expression:
    """Raises CodemodsError if GitLab would reject it."""
    tokens = list(tokens_in(text))[::-1]
    if len(tokens) > _MOST_TOKENS:
        raise CodemodsError(f"an expression cannot have more than {_MOST_TOKENS} tokens")
    expression = _binary(tokens, 0, text)
    if tokens:
        raise _invalid(text)
    return expression


def _binary(tokens: list[str], level: int, text: str) -> Expression:
    if level == len(_LEVELS):
        return _operand(tokens, text)
    left = _binary(tokens, level + 1, text)
    while tokens and tokens[-1] in _LEVELS[level]:
        operator = tokens.pop()
        left = Operation(operator, (left, _binary(tokens, level + 1, text)))
    return left


def _operand(tokens: list[str], text: str) -> Expression:
    token = tokens.pop() if tokens else ""
    if token == "!":
        return Operation("!", (_operand(tokens, text),))
    if token == "(":
        inner = _binary(tokens, 0, text)
        if not tokens or tokens.pop() != ")":
            raise _invalid(text)
        return inner
    if token.startswith("$"):
        return Variable(token[1:])
    if token.startswith(("'", '"')):
        return Constant(token[1:-1])
    if token in ("null", "true", "false"):
        return Constant(None if token == "null" else token == "true")
    pattern = Pattern.written_as(token)
    if pattern is None:
        raise _invalid(text)
    pattern.matches("")  # which checks it
    return Constant(pattern)


def _invalid(text: str) -> CodemodsError:
    return CodemodsError(f"{' '.join(text.split())!r} is no valid expression")
