"""How GitHub types, converts and compares values."""

import math
import re
from collections.abc import Mapping

from codemods.github.expressions.terms import Value

_DECIMAL = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_WITH_BASE = re.compile(r"0x[\da-fA-F]+|0o[0-7]+", re.ASCII)
_YAML_WORDS: dict[str, Value] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys((".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF"), math.inf),
    **dict.fromkeys(("-.inf", "-.Inf", "-.INF"), -math.inf),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), math.nan),
}
_NOT_FINITE = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}


def from_plain(text: str) -> Value:
    """Give what YAML 1.2 makes of text without quotes: 3.10 is the number 3.1, and `on` is a string."""
    if text in _YAML_WORDS:
        return _YAML_WORDS[text]
    return to_number(text) if _DECIMAL.fullmatch(text) or _WITH_BASE.fullmatch(text) else text


def to_number(value: Value) -> float:
    if isinstance(value, bool | float) or value is None:
        return float(value or 0)
    if not isinstance(value, str):
        return math.nan
    text = value.strip() or "0"
    if _WITH_BASE.fullmatch(text):
        return float(str(int(text, 0)))
    return float(text) if _DECIMAL.fullmatch(text) or text in ("Infinity", "-Infinity") else math.nan


def to_text(value: Value) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return _NOT_FINITE.get(str(value)) or f"{value + 0:.15G}"
    if isinstance(value, list | dict):
        return "Array" if isinstance(value, list) else "Object"
    return "" if value is None else str(value)


def is_truthy(value: Value) -> bool:
    if isinstance(value, float) and math.isnan(value):
        return False
    return isinstance(value, list | dict) or bool(value)


def is_primitive(value: Value) -> bool:
    return value is None or isinstance(value, bool | float | str)


def equals(left: Value, right: Value) -> bool:
    """Strings ignore case, and values of different types are compared as numbers."""
    if isinstance(left, str) and isinstance(right, str):
        return left.upper() == right.upper()
    if not is_primitive(left) or not is_primitive(right):
        return left is right
    return to_number(left) == to_number(right)


def is_less(left: Value, right: Value) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        return left.upper() < right.upper()
    return to_number(left) < to_number(right)


def key_in(mapping: Mapping[str, object], key: str) -> str | None:
    """Give the mapping's own spelling of a key, whose case does not count."""
    return key if key in mapping else next((each for each in mapping if each.lower() == key.lower()), None)
