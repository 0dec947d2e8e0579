"""Expressions as trees, and the values that they come to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Kind = Literal["literal", "context", "index", "star", "call", "operator", "text"]


@dataclass(frozen=True)
class Term:
    """An expression, or a part of one. As a value, it is one that only a run knows.

    An "index" has the container and the key as its `operands`, and a "star" only the container. A "text"
    joins its operands into a string. Contexts, calls and operators have a `name`, in lower case.
    """

    kind: Kind
    name: str = ""
    operands: tuple["Term", ...] = ()
    value: "Value" = None  # of a literal
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)

    def parts_as(self, kind: Kind, name: str = "") -> tuple["Term", ...]:
        """Give its operands if it is such a term, and else itself, so that a chain stays flat."""
        return self.operands if (self.kind, self.name) == (kind, name) else (self,)

    def walk(self) -> Iterator["Term"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()


Value: TypeAlias = "bool | float | str | list[Value] | dict[str, Value] | Term | None"


class Partial(dict[str, Value]):
    """A context of which only some entries are known."""

    def __init__(self, name: str, known: dict[str, Value]) -> None:
        super().__init__(known)
        self.whole = Term("context", name)


def as_term(value: Value) -> Term:
    if isinstance(value, Partial):
        return value.whole
    return value if isinstance(value, Term) else Term("literal", value=value)


def unknown(context: str, *keys: str) -> Term:
    """Give the value that a run will have at this place of a context."""
    term = Term("context", context)
    for key in keys:
        term = Term("index", operands=(term, as_term(key)))
    return term


def is_known(value: Value) -> bool:
    """Say whether nothing in it is left to a run."""
    if isinstance(value, Term | Partial):
        return False
    if isinstance(value, dict):
        return all(map(is_known, value.values()))
    return not isinstance(value, list) or all(map(is_known, value))
