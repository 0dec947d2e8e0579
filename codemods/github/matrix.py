"""The combinations of a matrix, by the rules of GitHub's own MatrixBuilder."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from codemods.github.expressions.evaluation import Contexts, index
from codemods.github.expressions.in_yaml import spliced, value_of
from codemods.github.expressions.terms import Term, Value, is_known, unknown
from codemods.github.expressions.values import equals, key_in
from codemods.languages.yaml import Mapping, Node, Sequence
from codemods.languages.yaml.faults import fault
from codemods.languages.yaml.resolving import entries_of, items_of, value_at

_LARGEST_PRODUCT = 20_000  # before `exclude`; GitHub runs at most 256 legs


@dataclass
class Combination:
    """`values` is None where only a run knows them. `named` are those that the check's name shows."""

    values: dict[str, Value] | None
    named: list[Value] = field(default_factory=list)
    sources: dict[str, Node] = field(default_factory=dict)
    entry: Node | None = None  # the `include` entry that makes it, if it is not of the product


class Matrix:
    """Unless it `is_exact`, a run decides on some combinations, and these are the ones that it may have."""

    def __init__(self, node: Node, contexts: Contexts) -> None:
        self.is_exact = True
        self._node = node
        self._contexts = contexts
        self._data = value_of(node, contexts)
        if isinstance(self._data, Term):
            self.is_exact = False
            self.combinations = [Combination(None)]
            return
        if not isinstance(self._data, dict):
            raise fault(node, "a matrix must be a mapping")
        self._axes = {key: self._items(key) for key in self._data if key not in ("include", "exclude")}
        self.combinations = self._with_included(self._without_excluded(self._product()))

    def _items(self, key: str) -> list[tuple[Value, Node]]:
        """Give the values of an axis, or the entries of `include` or `exclude`, each with its node."""
        node, items = value_at(self._node, key) or self._node, index(self._data, key)
        if isinstance(items, Term):
            self.is_exact = False
            return [(unknown("matrix", key.lower()), node)]
        if key in ("include", "exclude") and not items:
            return []
        if not isinstance(items, list) or not items:
            raise fault(node, f"the matrix's {key} must be a list of at least one value")
        if isinstance(node, Sequence):
            return [(value, item) for item in items_of(node) for value in spliced(item, self._contexts)]
        return [(value, node) for value in items]

    def _product(self) -> list[Combination]:
        if math.prod(map(len, self._axes.values())) > _LARGEST_PRODUCT:
            raise fault(self._node, f"the matrix has more than {_LARGEST_PRODUCT:,} combinations")
        if not self._axes:
            return []
        found = []
        for row in itertools.product(*self._axes.values()):
            values = {key: value for key, (value, _) in zip(self._axes, row, strict=True)}
            sources = {key: node for key, (_, node) in zip(self._axes, row, strict=True)}
            found.append(Combination(values, list(values.values()), sources))
        return found

    def _without_excluded(self, product: list[Combination]) -> list[Combination]:
        for entry, node in self._items("exclude"):
            if isinstance(entry, Term):
                self.is_exact = False
                continue
            if not isinstance(entry, dict) or not entry:
                raise fault(node, "an entry of exclude must be a mapping with at least one key")
            if strays := [key for key in entry if key_in(self._axes, key) is None]:
                raise fault(node, f"exclude names {strays[0]}, which is no axis of the matrix")
            product = [each for each in product if not self._matches(entry, each)]
        return product

    def _with_included(self, product: list[Combination]) -> list[Combination]:
        own = []
        for entry, node in self._items("include"):
            if isinstance(entry, Term):
                self.is_exact = False
                own.append(Combination(None, entry=node))
                continue
            if not isinstance(entry, dict) or not entry:
                raise fault(node, "an entry of include must be a mapping with at least one key")
            sources = entries_of(node) if isinstance(node, Mapping) else dict.fromkeys(entry, node)
            wanted = {key: value for key, value in entry.items() if key_in(self._axes, key) is not None}
            extra = {key: value for key, value in entry.items() if key not in wanted}
            joined = [each for each in product if self._matches(wanted, each)]
            for each, key in itertools.product(joined, extra):
                assert each.values is not None
                name = key_in(each.values, key) or key
                each.values[name], each.sources[name] = extra[key], sources[key]
            if not joined:
                own.append(Combination(wanted | extra, list((wanted | extra).values()), sources, node))
        return product + own

    def _matches(self, entry: dict[str, Value], combination: Combination) -> bool:
        pairs = list(_leaves(entry, combination.values))
        if any(is_known(a) and is_known(b) and not equals(a, b) for a, b in pairs):
            return False
        is_certain = all(is_known(a) and is_known(b) for a, b in pairs)
        self.is_exact &= is_certain
        return is_certain


def _leaves(wanted: Value, found: Value) -> Iterator[tuple[Value, Value]]:
    """Yield each plain value of an entry, with what the combination has in its place."""
    if isinstance(wanted, dict):
        for key, inner in wanted.items():
            yield from _leaves(inner, index(found, key))
    elif isinstance(wanted, list):
        for position, inner in enumerate(wanted):
            yield from _leaves(inner, index(found, float(position)))
    else:
        yield wanted, found
