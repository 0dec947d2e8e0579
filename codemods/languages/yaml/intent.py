"""The data that a file must hold after its edits, worked out without looking at the new text."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from codemods.languages.yaml.conditionals import Entry, check_branches
from codemods.languages.yaml.nodes import (
    Mapping,
    Node,
    YamlFile,
    entry_holding,
    entry_meaning,
    parts_in,
    with_properties,
)
from codemods.model.errors import Decline


def _anchored(node: Node) -> list[Node]:
    return [part for part in parts_in(node) if part.anchor]


class Intent:
    def __init__(self, file: YamlFile) -> None:
        self._file = file
        self._meanings: dict[Node, object] = {}
        self._removed: set[Node] = set()
        self._added: dict[Node, dict[int, list[Any]]] = {}
        self._touched: set[Node] = set()
        self._discarded: set[Node] = set()  # nodes whose text goes, with all below them
        self._new_anchors: Counter[tuple[Node, str]] = Counter()  # by document and name
        self._is_reshaped = False  # more changes than the text of values

    def replace(self, node: Node, value: Node) -> None:
        self._set(node, with_properties(node.anchor or value.anchor, value.tag, value.content()))
        self._discarded.update(node.children)
        if node in self._file.aliases:
            self._discarded.add(node)
        self._define(node, (each for each in _anchored(value) if each.anchor != node.anchor))
        self._is_reshaped |= bool(node.children or value.children)

    def retext(self, node: Node, content: object) -> None:
        self._set(node, with_properties(node.anchor, node.tag, content))
        self._is_reshaped |= node.is_key

    def remove(self, entries: Iterable[Node]) -> None:
        entries = list(entries)
        self.respell(entries, ())
        self._discarded.update(entries)

    def insert(self, collection: Node, position: int, entries: Iterable[Node]) -> None:
        for entry in entries:
            self.respell((), [(collection, position, entry_meaning(entry))])
            self._define(collection, _anchored(entry))

    def respell(self, removed: Iterable[Node], added: Iterable[tuple[Any, ...]]) -> None:
        self._is_reshaped = True
        for node in removed:
            self._removed.add(node)
            self._touched.update(node.ancestors())
        for collection, position, meaning in added:
            self._added.setdefault(collection, {}).setdefault(position, []).append(meaning)
            self._touched.update((collection, *collection.ancestors()))

    def documents(self) -> list[object]:
        """Raises Decline if the edits would repeat a key or anchor, or part what belongs together."""
        self._check_anchors()
        self._check_aliases()
        return [self._meaning(document) for document in self._file.documents]

    def values_alone(self) -> dict[Node, object]:
        """What each changed scalar must mean, if nothing else changes. Otherwise it is empty."""
        return {} if self._is_reshaped or self._new_anchors else self._meanings

    def _set(self, node: Node, meaning: object) -> None:
        self._meanings[node] = meaning
        self._touched.update(node.ancestors())

    def _define(self, place: Node, anchored: Iterable[Node]) -> None:
        self._new_anchors.update((_document_of(place), each.anchor) for each in anchored)

    def _meaning(self, node: Node) -> object:
        if node in self._meanings:
            return self._meanings[node]
        if node not in self._touched:
            return node.meaning()
        added = self._added.get(node, {})
        placed: list[Entry] = []
        for child in node.children:
            if child.index in added:
                placed += ((None, meaning) for meaning in added[child.index])
            if child not in self._removed:
                meaning = self._meaning(child)
                placed.append((child, (self._meaning(child.key), meaning) if child.key else meaning))
        placed += ((None, meaning) for meaning in added.get(len(node.children), ()))
        if self._is_reshaped:
            check_branches(node, placed)
        entries = [meaning for _, meaning in placed]
        if isinstance(node, Mapping):
            if added or any(child.key in self._meanings for child in node.children):
                _refuse_new_repeats(node, [key for key, _ in entries])
            return with_properties(node.anchor, node.tag, ("{", entries))
        return with_properties(node.anchor, node.tag, entries)

    def _is_discarded(self, node: Node) -> bool:
        entry = entry_holding(node)
        return not self._discarded.isdisjoint((entry, *entry.ancestors()))

    def _check_anchors(self) -> None:
        """Some readers refuse a repeated anchor, and the others give its aliases to the last."""
        for (document, name), count in self._new_anchors.items():
            staying = (each for each in _anchored(document) if not self._is_discarded(each))
            if count > 1 or any(each.anchor == name for each in staying):
                raise Decline(f"the new value defines &{name}, which the file uses already")

    def _check_aliases(self) -> None:
        for alias in self._file.aliases:
            if alias.target is None or self._is_discarded(alias) or not self._is_discarded(alias.target):
                continue
            if (_document_of(alias), alias.label) not in self._new_anchors:
                reason = f"the alias *{alias.label} on line {alias.line} needs an anchor that would go"
                raise Decline(reason, "move the anchor or replace the alias first")


def _document_of(node: Node) -> Node:
    return [node, *node.ancestors()][-1]


def _refuse_new_repeats(mapping: Mapping, keys: list[Any]) -> None:
    """Azure repeats `${{ if }}` and `${{ else }}` keys; any other key may stand once."""
    before = Counter(child.name for child in mapping.children)
    names = Counter(
        key[1] if isinstance(key, tuple) and key[0] == "=" else key for key in keys if _is_scalar(key)
    )
    for name, count in names.items():
        if count > max(before[name], 1) and not name.startswith("${{"):
            raise Decline(f"the mapping has the key {name} already")


def _is_scalar(meaning: Any) -> bool:
    return isinstance(meaning, str) or (isinstance(meaning, tuple) and meaning[0] == "=")
