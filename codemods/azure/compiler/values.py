"""What expressions work on: null, booleans, numbers, strings, versions, lists and mappings."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, cast

from codemods.languages.yaml import Node
from codemods.languages.yaml.quoting import Unquoted

Value = Any
Under = tuple[str, ...]  # the tests that must all hold for something to be in the pipeline
CALL_KEY = "'template':"  # how a template call shows in the spelling of a value
_DEPENDENCE = re.compile(rf"parameters\.[\w.-]+|{CALL_KEY}")
_OLD_FORM = re.compile(r"legacyObject\((.*)\)", re.DOTALL)
_LONGEST_SPELLING = 200


class Version(tuple[int, ...]):
    def __str__(self) -> str:
        return ".".join(map(str, self))


class Unknown(str):
    """What only a run knows. It reads as `${{ expression }}`, or as text with that inside.

    `likely` is the value of a caller's variable, which a template may or may not be given.
    `kind` is its type as a parameter would declare it, and `choices` are its possible values, if known.
    """

    expression: str
    likely: str | None
    kind: str
    choices: tuple[str, ...]

    def __new__(
        cls,
        expression: str,
        text: str = "",
        likely: str | None = None,
        *,
        kind: str = "",
        choices: tuple[str, ...] = (),
    ) -> "Unknown":
        self = super().__new__(cls, text or f"${{{{ {expression} }}}}")
        self.expression, self.likely, self.kind, self.choices = expression, likely, kind, choices
        return self

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.expression, str(self)  # or its text would change on the way from a worker process

    @property
    def may_be_list(self) -> bool:
        return self.kind == "object" or self.kind.endswith("List")


class Pending(Unknown):
    """The key of a branch or loop that cannot be decided. Its body is kept under it.

    The `tests` of an `elseif` or `else` include that the branches before it are not taken.
    """

    tests: Under

    def __new__(cls, source: str, tests: Under) -> "Pending":
        self = cast(Pending, super().__new__(cls, source))
        self.tests = tests
        return self

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.expression, self.tests

    @classmethod
    def when(cls, tests: Under) -> "Pending":
        return cls(f"if {all_of(tests)}", tests)


class Pair(NamedTuple):
    key: str
    value: Value
    node: Node  # where it is written


class Map:
    """Ordered pairs, looked up without regard to case. Only Unknown keys repeat. It is never changed."""

    def __init__(self, pairs: Iterable[Pair], node: Node) -> None:
        self.pairs = list(pairs)
        self.node = node
        self.index: dict[str, Pair] = {}  # by the key in lower case
        self.undecided = False  # whether a key is Unknown
        for pair in self.pairs:
            self.index[pair.key.lower()] = pair
            if isinstance(pair.key, Unknown):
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
        """Unknown if the key stands under an undecided branch."""
        value = self.get(key)
        if value is None and self.undecided:
            value = decided([(pair.value, under) for pair, under in self.options(key)], lambda: None)
        return "" if isinstance(value, Map | list) else to_string(value)

    def branches(self, under: Under = ()) -> Iterator[tuple[Pair, Under]]:
        """Every pair, with the tests of the undecided branches that it stands under."""
        for pair in self.pairs:
            if not isinstance(pair.key, Pending):
                yield pair, under
            elif isinstance(pair.value, Map):
                yield from pair.value.branches(under + pair.key.tests)
            else:
                yield pair, under + pair.key.tests

    def options(self, key: str) -> list[tuple[Pair, Under]]:
        """List each place that may set the key."""
        if not self.undecided:
            return [(pair, ())] if (pair := self.pair(key)) else []
        return [(pair, under) for pair, under in self.branches() if pair.key.lower() == key.lower()]

    def with_value(self, key: str, change: Callable[[Value], Value]) -> "Map":
        """Copy the mapping with the key's value changed, in every branch."""
        pairs = []
        for pair in self.pairs:
            if pair.key == key:
                pair = pair._replace(value=change(pair.value))
            elif isinstance(pair.key, Pending) and isinstance(pair.value, Map):
                pair = pair._replace(value=pair.value.with_value(key, change))
            pairs.append(pair)
        return Map(pairs, self.node)

    @cached_property
    def spelling(self) -> str:
        pairs = (
            f"{all_of(key.tests) if isinstance(key, Pending) else literal(key)}: {spelling_of(value)}"
            for key, value, _ in self.pairs
        )
        return f"{{{', '.join(pairs)}}}"

    @cached_property
    def variable(self) -> tuple[str, str] | None:
        """Return the lower-case name and the value, if this is a plain item of `variables`."""
        if self.undecided or "name" not in self:
            return None
        return self.text("name").lower(), as_text(self.get("value"))


def all_of(tests: Under) -> str:
    """Join the tests into one. It is empty if there are none."""
    return f"and({', '.join(tests)})" if len(tests) > 1 else "".join(tests)


def qualified(text: str, under: Under) -> str:
    return f"{text} when {all_of(under)}" if under else text


def negated(test: str) -> str:
    return test[4:-1] if test.startswith("not(") and test.endswith(")") else f"not({test})"


def either(under: Under, value: Value, other: Value) -> Value:
    """`value` under these tests, else `other`. Mappings keep their shape, and so do lists of them."""
    test = all_of(under)
    bodies = [(Pending.when(under), value), (Pending.when((negated(test),)), other)]
    if isinstance(value, Map) and isinstance(other, Map):
        return Map([Pair(key, body, body.node) for key, body in bodies], value.node)
    if isinstance(value, list) and isinstance(other, list):
        node = next((item.node for item in (*value, *other) if isinstance(item, Map)), None)
        if node:
            return [Map([Pair(key, body, node)], node) for key, body in bodies if body]
    kind = kind_of(value) if kind_of(value) == kind_of(other) else ""
    return Unknown(f"iif({test}, {literal(value)}, {literal(other)})", kind=kind)


def decided(options: Sequence[tuple[Value, Under]], otherwise: Callable[[], Value]) -> Value:
    """Give the first of the values whose tests hold."""
    if not options:
        return otherwise()
    (value, under), *rest = options
    if not under:
        return value
    known = negated(all_of(under))
    rest = [(each, tuple(test for test in tests if test != known)) for each, tests in rest]
    return either(under, value, decided(rest, otherwise))


def kind_of(value: Value) -> str:
    if isinstance(value, Unknown):
        return value.kind
    if isinstance(value, bool | float):
        return "boolean" if isinstance(value, bool) else "number"
    return "string" if type(value) is str else "object" if isinstance(value, Map | list) else ""


def marked(value: Value) -> Hashable:
    """Make a key for caches, equal only for values that behave the same. A mapping stands for itself."""
    if type(value) is str:
        return value
    if isinstance(value, list):
        return type(value), tuple(map(marked, value))
    if isinstance(value, Pending):
        return value, value.tests
    if isinstance(value, Unknown):
        return value, value.expression, value.likely, value.kind, value.choices
    return type(value).__name__, value


def is_null(value: Value) -> bool:
    return value is None or (isinstance(value, Unquoted) and value in ("", "null", "Null", "NULL"))


def as_list(value: Value) -> list[Value]:
    """Null is no item, and any other value that is no list is one."""
    if isinstance(value, list):
        return value
    return [] if is_null(value) else [value]


def to_string(value: Value) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return f"{value + 0.0:.7f}".rstrip("0").removesuffix(".")
    if isinstance(value, Map | list):
        return "Object" if isinstance(value, Map) else "Array"
    return "" if value is None else str(value)


def as_text(value: Value) -> str:
    """Give the value as a variable or a `string` parameter holds it."""
    if not isinstance(value, Unknown):
        return str(to_string(value))
    if value.kind == "string":
        return value
    # A parameter of the old form has made the value text already.
    old_form = _OLD_FORM.fullmatch(value.expression) if value.kind == "legacyObject" else None
    expression = old_form[1] if old_form else value.expression
    return Unknown(f"format('{{0}}', {expression})", value, value.likely, kind="string")


def literal(value: Value) -> str:
    """Spell it as an expression would. A long table is shown by its digest and by what it depends on."""
    text = spelling_of(value)
    if len(text) <= _LONGEST_SPELLING or not isinstance(value, Map | list):
        return text
    return _shortened(text)


@lru_cache(maxsize=64)
def _shortened(text: str) -> str:
    from hashlib import sha256

    digest = sha256(text.encode(errors="replace")).hexdigest()[:16]
    return f"<{' '.join(['object', digest, *dict.fromkeys(_DEPENDENCE.findall(text))])}>"


def spelling_of(value: Value) -> str:
    if isinstance(value, Unknown):
        return value.expression
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, Map):
        return value.spelling
    if isinstance(value, list):
        return f"[{', '.join(map(spelling_of, value))}]"
    return "null" if value is None else to_string(value)
