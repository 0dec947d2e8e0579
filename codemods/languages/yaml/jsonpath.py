"""The JSONPath library, taught that YAML scalars are source text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from jsonpath_rfc9535 import JSONPathEnvironment, JSONPathError, JSONPathNodeList, Parser
from jsonpath_rfc9535.filter_expressions import (
    ComparisonExpression,
    Expression,
    FilterContext,
    FloatLiteral,
    FunctionExtension,
    IntegerLiteral,
    LogicalExpression,
    RelativeFilterQuery,
    StringLiteral,
    _compare,
)
from jsonpath_rfc9535.function_extensions import Search
from jsonpath_rfc9535.segments import JSONPathChildSegment, JSONPathRecursiveDescentSegment, JSONPathSegment
from jsonpath_rfc9535.selectors import FilterSelector, NameSelector
from jsonpath_rfc9535.tokens import TokenStream

from codemods.languages.yaml.limits import MAX_DEPTH
from codemods.languages.yaml.quoting import Unquoted, is_misread
from codemods.model.errors import CodemodsError

_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}


class _Comparison(ComparisonExpression):
    """`version: 3.10` equals '3.10' and 3.10 but not 3.1, and `on: true` equals 'true' and true."""

    def evaluate(self, context: FilterContext) -> bool:
        left, right = _single(self.left.evaluate(context)), _single(self.right.evaluate(context))
        is_equality = self.operator in ("==", "!=")
        if not isinstance(left, str) or not isinstance(right, str):
            spelled = _spelling(self.left, left), _spelling(self.right, right)
            as_written = is_equality and all(spelled) and any(map(is_misread, spelled))
            left, right = spelled if as_written else (_typed(left), _typed(right))
        elif not is_equality and Unquoted in (type(left), type(right)):
            with suppress(ValueError):
                left, right = float(left), float(right)
        return _compare(left, self.operator, right)


def _spelling(expression: Expression, value: object) -> str:
    """How a number is written, in the path or in the file."""
    if isinstance(expression, FloatLiteral | IntegerLiteral):
        return expression.token.value
    return value if isinstance(value, Unquoted) else ""


def _single(value: object) -> object:
    return value[0].value if isinstance(value, JSONPathNodeList) and len(value) == 1 else value


def _typed(value: object) -> object:
    if isinstance(value, Unquoted):
        with suppress(ValueError):
            return _CONSTANTS[value.lower()] if value.lower() in _CONSTANTS else float(value)
    return value


class _Parser(Parser):
    def parse_infix_expression(self, stream: TokenStream, left: Expression) -> Expression:
        parsed = super().parse_infix_expression(stream, left)
        if isinstance(parsed, ComparisonExpression):
            return _Comparison(parsed.token, parsed.left, parsed.operator, parsed.right)
        return parsed


class _Search(Search):
    """Most nodes lack the key that is searched, and the library translates the pattern before it looks."""

    def __call__(self, string: object, pattern: object) -> bool:
        return isinstance(string, str) and super().__call__(string, pattern)


class _Environment(JSONPathEnvironment):
    parser_class = _Parser
    max_recursion_depth = MAX_DEPTH + 2

    def setup_function_extensions(self) -> None:
        super().setup_function_extensions()
        self.function_extensions["search"] = _Search()


class Query:
    def __init__(self, text: str) -> None:
        try:
            self._query = _Environment().compile(text)
        except JSONPathError as error:
            hint = "" if text.startswith("$") else "; a path starts with $, as in $.jobs"
            if not hint and (key := re.search(r"\.(\w+(?:-\w+)+)", text)):
                hint = f"; write a key that has a hyphen as ['{key[1]}']"
            raise CodemodsError(f"{text!r} is not a JSONPath: {error}{hint}") from error
        segments = self._query.segments
        self.words = {word for segment in segments for word in _needed(segment)}  # no match without them
        reads_root_again = "$" in re.sub(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\"""", "", text)[1:]
        first = segments[0] if segments and not reads_root_again else None
        self.first_key = _single_key(first)
        # In `$.key[?...]`, each item that leads to a match holds these, wherever in the list it stands.
        self.item_words: frozenset[str] = frozenset()
        if len(segments) > 1 and all(isinstance(each, FilterSelector) for each in segments[1].selectors):
            self.item_words = frozenset(word for segment in segments[1:] for word in _needed(segment))
        # Of `$..key`, if the file can only spell it as it is.
        deep_key = _single_key(first, JSONPathRecursiveDescentSegment)
        self.deep_key = deep_key if deep_key and re.fullmatch(r"[A-Za-z0-9]+", deep_key) else None

    def locations(self, data: Any) -> Iterator[tuple[str | int, ...]]:
        return (node.location for node in self._query.finditer(data))

    def split(self) -> tuple[str, str] | None:
        *parents, last = self._query.segments or [None]
        key = _single_key(last)
        if key is None or last is None:
            return None
        head = last.token.query[: last.token.index]
        return (head.rstrip().removesuffix(".").rstrip() if parents else "$"), key


def _single_key(
    segment: JSONPathSegment | None, kind: type[JSONPathSegment] = JSONPathChildSegment
) -> str | None:
    if isinstance(segment, kind) and len(segment.selectors) == 1:
        selector = segment.selectors[0]
        return selector.name if isinstance(selector, NameSelector) else None
    return None


def _needed(segment: JSONPathSegment) -> Iterator[str]:
    if len(segment.selectors) == 1:
        selector = segment.selectors[0]
        if isinstance(selector, NameSelector):
            yield from re.findall(r"[A-Za-z0-9]+", selector.name)
        elif isinstance(selector, FilterSelector):
            yield from _needed_by(selector.expression.expression)


def _needed_by(expression: Expression) -> Iterator[str]:
    if isinstance(expression, LogicalExpression) and expression.operator == "&&":
        yield from _needed_by(expression.left)
        yield from _needed_by(expression.right)
    elif isinstance(expression, ComparisonExpression) and expression.operator == "==":
        for one, other in (expression.left, expression.right), (expression.right, expression.left):
            if isinstance(one, StringLiteral) and isinstance(other, RelativeFilterQuery):
                yield from re.findall(r"[A-Za-z0-9]+", one.value)
    elif isinstance(expression, FunctionExtension) and expression.name in ("match", "search"):
        subject = expression.args[0]
        if isinstance(subject, RelativeFilterQuery):
            yield from (word for segment in subject.query.segments for word in _needed(segment))
