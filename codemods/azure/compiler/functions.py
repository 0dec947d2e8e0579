"""The functions of template expressions, on values that are all known."""

import json
import operator
import re
from collections.abc import Callable
from math import isinf
from typing import Any, NamedTuple

from codemods.azure.compiler.conversions import parse_number, plain, to_boolean
from codemods.azure.compiler.journal import PastLimit
from codemods.azure.compiler.values import Map, Value, Version, literal, to_string
from codemods.model.errors import CodemodsError

MAX_TEXT = 10_000_000
_MANY = 255
_FAILED = object()
_SLOT = re.compile(r"\{\{|\}\}|\{(\d{1,3})(?::[^{}]*)?\}|[{}]")


def _cast(value: Value, like: Value) -> Any:
    """Convert the right operand to the left one's type."""
    if isinstance(like, bool):
        return to_boolean(value)
    if isinstance(like, Map | list) or isinstance(value, Map | list):
        return value if value is like else _FAILED
    if isinstance(like, str):
        return to_string(value)
    if like is None:
        return None if value in (None, "") else _FAILED
    if isinstance(like, Version):
        text = to_string(value).strip()
        return Version(map(int, text.split("."))) if re.fullmatch(r"\d+(\.\d+){1,3}", text) else _FAILED
    if isinstance(value, str):
        number = parse_number(value.strip().replace(",", "") or "0")
        return _FAILED if number is None else number
    return _FAILED if isinstance(value, Version) else float(value or 0)


def _folded(value: Value) -> Any:
    return value.upper() if isinstance(value, str) else value


def equal(left: Value, right: Value) -> bool:
    return bool(_folded(left) == _folded(_cast(right, left)))


def _ordering(test: Callable[[Any, Any], bool]) -> Callable[[Value, Value], bool]:
    def compare(left: Value, right: Value) -> bool:
        cast = _cast(right, left)
        if cast is _FAILED or isinstance(left, Map | list):
            raise CodemodsError(f"{literal(left)} cannot be put in order with {literal(right)}")
        return test(0, 0) if left is None else test(_folded(left), _folded(cast))

    return compare


def text_of(value: Value) -> str:
    if isinstance(value, Map | list):
        raise CodemodsError(f"a {'mapping' if isinstance(value, Map) else 'list'} cannot be used as text")
    return to_string(value)


def check_size(size: int) -> None:
    if size > MAX_TEXT:
        raise PastLimit(f"a text grows past the limit of {MAX_TEXT:,} characters")


def _format(template: Value, *arguments: Value) -> str:
    def fill(slot: re.Match[str]) -> str:
        if slot[0] in ("{{", "}}"):
            return slot[0][0]
        if slot[1] is None or int(slot[1]) >= len(arguments):
            raise CodemodsError(f"the format {literal(template)} does not fit its arguments")
        return to_string(arguments[int(slot[1])])

    check_size(text_of(template).count("{") * max((len(to_string(each)) for each in arguments), default=0))
    return _SLOT.sub(fill, text_of(template))


def _replace(text: Value, old: Value, new: Value) -> str:
    text, old, new = map(text_of, (text, old, new))
    check_size(text.count(old) * len(new) if old else 0)
    return str(text.replace(old, new) if old else text)


def _join(separator: Value, items: Value) -> str:
    if not isinstance(items, list):
        return "" if isinstance(items, Map) else to_string(items)
    return text_of(separator).join("" if isinstance(item, Map | list) else to_string(item) for item in items)


def members(collection: Value) -> list[Value]:
    if isinstance(collection, Map):
        return [pair.value for pair in collection]
    return collection if isinstance(collection, list) else []


def _length(value: Value) -> float:
    return float(len(members(value) if isinstance(value, Map | list) else to_string(value)))


def _split(text: Value, separator: Value) -> list[str]:
    return text_of(text).split(text_of(separator)) if text_of(separator) else [text_of(text)]


def _substring(text: Value, start: Value, length: Value = None) -> str:
    if not isinstance(start, float) or not isinstance(length, float | None):
        raise CodemodsError("substring takes numbers")
    if isinf(start) or isinf(length or 0):
        raise CodemodsError("a number is too large for substring")
    return text_of(text)[int(start) :][: None if length is None else int(length)]


def _on_text(test: Callable[[str, str], bool]) -> Callable[[Value, Value], bool]:
    return lambda left, right: test(to_string(left).upper(), to_string(right).upper())


class Function(NamedTuple):
    least: int
    most: int
    apply: Callable[..., Value]
    kind: str = "boolean"  # of the result; empty if it depends on the arguments


FUNCTIONS = {
    "and": Function(2, _MANY, lambda *values: all(map(to_boolean, values))),
    "or": Function(2, _MANY, lambda *values: any(map(to_boolean, values))),
    "not": Function(1, 1, lambda value: not to_boolean(value)),
    "xor": Function(2, 2, lambda left, right: to_boolean(left) != to_boolean(right)),
    "eq": Function(2, 2, equal),
    "ne": Function(2, 2, lambda left, right: not equal(left, right)),
    **{name: Function(2, 2, _ordering(getattr(operator, name))) for name in ("gt", "ge", "lt", "le")},
    "in": Function(1, _MANY, lambda left, *others: any(equal(left, each) for each in others)),
    "notin": Function(1, _MANY, lambda left, *others: not any(equal(left, each) for each in others)),
    "contains": Function(2, 2, _on_text(operator.contains)),
    "startswith": Function(2, 2, _on_text(str.startswith)),
    "endswith": Function(2, 2, _on_text(str.endswith)),
    "containsvalue": Function(2, 2, lambda items, value: any(equal(value, each) for each in members(items))),
    "coalesce": Function(
        1, _MANY, lambda *values: next((v for v in values if v not in (None, "")), None), ""
    ),
    "iif": Function(1, 3, lambda test, yes=None, no=None: yes if to_boolean(test) else no, ""),
    "format": Function(1, _MANY, _format, "string"),
    "join": Function(2, 2, _join, "string"),
    "length": Function(1, 1, _length, "number"),
    "lower": Function(1, 1, lambda text: text_of(text).lower(), "string"),
    "upper": Function(1, 1, lambda text: text_of(text).upper(), "string"),
    "trim": Function(1, 1, lambda text: text_of(text).strip(), "string"),
    "replace": Function(3, 3, _replace, "string"),
    "split": Function(2, 2, _split, "object"),
    "substring": Function(2, 3, _substring, "string"),
    "converttojson": Function(
        1, 1, lambda value: json.dumps(plain(value), indent=2, ensure_ascii=False), "string"
    ),
}
