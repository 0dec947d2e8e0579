"""Keys such as `${{ if }}` and `${{ else }}`, whose meaning depends on the entries beside them.

They are Azure's, but stand here since every YAML edit must keep them together, whichever recipe makes it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from codemods.languages.yaml.nodes import Mapping, Node, Sequence, entry_meaning
from codemods.model.errors import Decline

DIRECTIVE = re.compile(r"\$\{\{\s*(if|elseif|else|insert|each)\b(?:(?<=each)\s+(\w+)\s+in\b)?")
_LATER = ("elseif", "else")
_BRANCHES = ("if", *_LATER)
_PARTED = "it would part an ${{ else }} or ${{ elseif }} from its ${{ if }}", "edit all the branches together"

Entry = tuple[Node | None, Any]  # the node, unless the entry is new, and what the entry means


def keyword_of(key: object) -> str:
    """The `if`, `elseif`, `else`, `each` or `insert` that a key opens with. It is empty for other keys."""
    found = isinstance(key, str) and DIRECTIVE.match(key)
    return found[1] if found else ""


def is_later_branch(node: Node) -> bool:
    """Whether the entry, or the list item's first one, is an `elseif` or an `else`."""
    first = node if node.key else next(iter(node.children), node)
    return keyword_of(first.name) in _LATER


def chain_of(node: Node) -> list[Node]:
    """The entry or item with its neighbours in the same `if` and `else`, between which nothing may stand."""
    siblings = node.parent.children if node.parent else [node]
    first = last = node.index
    while first and is_later_branch(siblings[first]):
        first -= 1
    while last + 1 < len(siblings) and is_later_branch(siblings[last + 1]):
        last += 1
    return siblings[first : last + 1]


def refuse_later_branch(node: Node) -> None:
    """Raise Decline if the entry cannot be the first under a new key."""
    if is_later_branch(node):
        raise Decline(*_PARTED)


def check_branches(collection: Node, entries: list[Entry]) -> None:
    """Raise Decline unless each later branch of the new `entries` follows the `if` that it followed."""
    old: list[Entry] = [(child, entry_meaning(child)) for child in collection.children]
    before = dict(_openers(collection, old))
    # The first key of a list item may go on from the item before it, which the list's own check sees.
    may_go_on = isinstance(collection, Mapping) and isinstance(collection.parent, Sequence)
    for node, opener in _openers(collection, entries):
        if node is None or node not in before:
            if opener is None and not may_go_on:
                raise Decline(*_PARTED)
        elif (was := before[node]) and not (opener and (opener[0] is was[0] or opener[1] == was[1])):
            raise Decline(*_PARTED)
    if isinstance(collection, Mapping):
        if _has_key_beside_items(entries) and not _has_key_beside_items(old):
            raise Decline("a ${{ }} block of list items takes no key beside it", "name its items in the path")
        if twice := _set_twice(entries) - _set_twice(old):
            reason = f"{min(twice)} would be set both under a condition and beside it"
            raise Decline(reason, "edit it in each branch")


def _openers(collection: Node, entries: Iterable[Entry]) -> Iterator[tuple[Node | None, Entry | None]]:
    """Each later branch, with the node and key of the `if` that opens its chain."""
    opener: Entry | None = None
    for node, meaning in entries:
        for key in _keys(collection, meaning):
            keyword = keyword_of(key)
            if keyword in _LATER:
                yield node, opener
            if keyword != "elseif":
                opener = (node, key) if keyword == "if" else None


def _has_key_beside_items(entries: list[Entry]) -> bool:
    pairs = [meaning for _, meaning in entries]
    lists = [key for key, body in pairs if isinstance(body, list)]
    has_block = any(keyword_of(key) in (*_BRANCHES, "each") for key in lists)
    return has_block and any(not str(key).startswith("${{") for key, _ in pairs)


def _set_twice(entries: list[Entry]) -> set[str]:
    pairs = [meaning for _, meaning in entries]
    conditional = [
        key for branch, body in pairs if keyword_of(branch) in _BRANCHES for key, _ in _pairs(body)
    ]
    return {
        key for key, _ in pairs if key in conditional and isinstance(key, str) and not key.startswith("${{")
    }


def _keys(collection: Node | None, meaning: Any) -> list[object]:
    """An entry's key, or the keys of a list item."""
    return [meaning[0]] if isinstance(collection, Mapping) else [key for key, _ in _pairs(meaning)] or [None]


def _pairs(meaning: Any) -> Any:
    return meaning[1] if isinstance(meaning, tuple) and meaning[0] == "{" else []
