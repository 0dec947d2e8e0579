"""What expressions work on: null, booleans, numbers, strings, versions, lists and mappings."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from codemods.languages.yaml import Node
from codemods.languages.yaml.quoting import Unquoted

Value = Any
_DECIMAL = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_RADIX = re.compile(r"0x[0-9a-fA-F]{1,16}|0o[0-7]{1,22}")
_LONGEST_SPELLING = 200
_CONSTANTS = {"": None, "null": None, "true": True, "false": False}


class Version(tuple[int, ...]):
    def __str__(self) -> str:
        return ".".join(map(str, self))


class Unknown(str):
    """What only the service knows. It reads as `${{ expression }}`, or as text with that inside.

    `likely` is the value of a caller's variable, which a template may or may not be given.
    """

    expression: str
    likely: str | None

    def __new__(cls, expression: str, text: str = "", likely: str | None = None) -> "Unknown":
        self = super().__new__(cls, text or f"${{{{ {expression} }}}}")
        self.expression, self.likely = expression, likely
        return self


class Pending(Unknown):
    """The key of a branch or loop that cannot be decided. Its body is kept under it."""


class Pair(NamedTuple):
    key: str
    value: Value
    node: Node  # where it is written


class Map:
    """Ordered pairs, looked up without regard to case. Only Pending keys repeat."""

    __slots__ = ("index", "node", "pairs", "spelling", "undecided", "variable")

    def __init__(self, pairs: Iterable[Pair], node: Node) -> None:
        self.pairs = list(pairs)
        self.node = node
        self.spelling = ""
        self.variable: tuple[str, str] | None = None  # as an item of `variables`, once it has been read
        self.index: dict[str, Pair] = {}  # by the key in lower case
        self.undecided = False
        for pair in self.pairs:
            self.index[pair.key.lower()] = pair
            if isinstance(pair.key, Pending):
                self.undecided = True

    def __contains__(self, key: str) -> bool:
        return key.lower() in self.index

    def __iter__(self) -> Iterator[Pair]:
        return iter(self.pairs)

    @property
    def repeats(self) -> bool:
        return len(self.index) < len(self.pairs)

    def pair(self, key: str) -> Pair | None:
        return self.index.get(key.lower())

    def get(self, key: str) -> Value:
        pair = self.index.get(key.lower())
        return pair.value if pair else None

    def text(self, key: str) -> str:
        value = self.get(key)
        return "" if isinstance(value, Map | list) else to_string(value)

    def settled(self) -> "Map":
        """The mapping with what stands under Pending keys turned into Unknown values."""
        if not self.undecided:
            return self
        found = {pair.key.lower(): pair for pair in self.pairs if not isinstance(pair.key, Pending)}
        for key, body, _ in reversed(self.pairs):
            for pair in body.settled() if isinstance(key, Pending) and isinstance(body, Map) else ():
                other = found.get(pair.key.lower())
                condition = condition_of(key)
                if condition == "else":
                    found[pair.key.lower()] = pair
                else:
                    found[pair.key.lower()] = pair._replace(value=either(condition, pair.value, other))
        return Map(found.values(), self.node)


def condition_of(key: str) -> str:
    return re.sub(r"^(?:else)?if ", "", key.expression) if isinstance(key, Pending) else key


def either(condition: str, value: Value, other: Pair | None) -> Unknown:
    return Unknown(f"iif({condition}, {literal(value)}, {literal(other.value) if other else 'default'})")


def pending_body(item: Value) -> Pair | None:
    """The key and body, if this list item is an undecided branch or loop."""
    if isinstance(item, Map) and item.undecided and len(item.pairs) == 1:
        return item.pairs[0] if isinstance(item.pairs[0].value, list) else None
    return None


def flattened(items: Value, under: tuple[str, ...] = ()) -> Iterator[tuple[Value, tuple[str, ...]]]:
    """A list's items, each with the undecided branches that it stands under."""
    for item in items if isinstance(items, list) else [] if is_null(items) else [items]:
        if pending := pending_body(item):
            yield from flattened(pending.value, (*under, pending.key))
        else:
            yield item, under


def marked(value: Value) -> object:
    """A key for caches, equal only for values that behave the same. A mapping stands for itself."""
    if type(value) is str:
        return value
    if isinstance(value, list):
        return type(value), tuple(map(marked, value))
    return type(value), value, value.likely if isinstance(value, Unknown) else None


def is_null(value: Value) -> bool:
    return value is None or (isinstance(value, Unquoted) and value in ("", "null", "Null", "NULL"))


def typed(value: Value) -> Value:
    """The value as an `object` parameter holds it: `3.10` is a number there."""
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
    return (
        float(text) if _DECIMAL.fullmatch(text) else float(int(text, 0)) if _RADIX.fullmatch(text) else None
    )


def to_string(value: Value) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return f"{value + 0.0:.7f}".rstrip("0").removesuffix(".")
    if isinstance(value, Map | list):
        return "Object" if isinstance(value, Map) else "Array"
    return "" if value is None else str(value)


def to_boolean(value: Value) -> bool:
    return value not in (None, "", 0)


def plain(value: Value) -> Any:
    """As the data of Python's json module."""
    if isinstance(value, Map):
        return {key: plain(each) for key, each, _ in value}
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return str(value) if isinstance(value, Version) else value


def literal(value: Value) -> str:
    """As an expression would spell it."""
    if isinstance(value, Unknown):
        return value.expression
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, Map):
        value.spelling = value.spelling or _spelled(value)
        return value.spelling
    if isinstance(value, list):
        return _spelled(value)
    return "null" if value is None else to_string(value)


def _spelled(value: Map | list[Value]) -> str:
    """A long table is shown by its checksum, which still tells when it changes."""
    text = json.dumps(plain(value), ensure_ascii=False)
    return text if len(text) <= _LONGEST_SPELLING else f"<object {zlib.crc32(ascii(text).encode()):08x}>"
