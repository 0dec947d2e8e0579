"""Reading a value as another type."""

import re
from typing import Any

from codemods.azure.compiler.values import Map, Pair, Value, Version
from codemods.languages.yaml.quoting import Unquoted

_DECIMAL = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_RADIX = re.compile(r"0x[0-9a-fA-F]{1,16}|0o[0-7]{1,22}")
_CONSTANTS = {"": None, "null": None, "true": True, "false": False}


def typed(value: Value) -> Value:
    """Give the value as an `object` parameter holds it: `3.10` is a number there."""
    if isinstance(value, Unquoted):
        if value.lower() in _CONSTANTS:
            return _CONSTANTS[value.lower()]
        number = parse_number(value)
        return str(value) if number is None else number
    if isinstance(value, list):
        return [typed(item) for item in value]
    if isinstance(value, Map):
        return Map([Pair(key, typed(each), node) for key, each, node in value], value.node)
    return value


def parse_number(text: str) -> float | None:
    if _DECIMAL.fullmatch(text):
        return float(text)
    return float(int(text, 0)) if _RADIX.fullmatch(text) else None


def to_boolean(value: Value) -> bool:
    return value not in (None, "", 0)


def plain(value: Value) -> Any:
    """Convert the value to the data of Python's json module."""
    if isinstance(value, Map):
        return {key: plain(each) for key, each, _ in value}
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return str(value) if isinstance(value, Version) else value
