"""Selecting nodes with JSONPath (RFC 9535)."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from codemods.languages.yaml.excerpts import parse_around, parse_through
from codemods.languages.yaml.nodes import Alias, Mapping, Node, Scalar, YamlFile, kept_with_file
from codemods.languages.yaml.parser import check, parse
from codemods.languages.yaml.quoting import Unquoted
from codemods.languages.yaml.resolving import followed
from codemods.model.file import File

# Escapes in double quotes are the only way to spell a word without its letters standing together.
_HIDES_WORDS = re.compile(r"\\(?:[xuU][0-9a-fA-F]{2}|(?<=\w\\)\r?\n)")
_AT_DEFINITION = "name the anchor's definition in the path"


class Match(NamedTuple):
    """A node that a path reaches. With an `obstacle` (reason, advice) it may be read but not edited."""

    node: Node
    line: int
    obstacle: tuple[str, str] | None = None


class Path:
    """A JSONPath, applied to each document of a file. It reads through aliases and merge keys."""

    type_name = "JSONPath"

    def __init__(self, text: str) -> None:
        from codemods.languages.yaml.jsonpath import Query

        self.text = text
        self._query = Query(text)

    def __str__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[object, ...]:
        return Path, (self.text,)

    def split(self) -> "tuple[Path, str] | None":
        """The path of the parent and the last key, if the path ends in one plain key."""
        parts = self._query.split()
        return parts and (Path(parts[0]), parts[1])

    def locations(self, data: object) -> Iterator[tuple[str | int, ...]]:
        """The keys and indexes that lead to each match in Python lists and dicts."""
        return self._query.locations(data)

    def may_match(self, text: str) -> bool:
        """Return False only if the text lacks a word that every match needs."""
        return all(word in text for word in self._query.words) or bool(_HIDES_WORDS.search(text))

    def find(self, file: File, *, alone: bool = False) -> list[Match]:
        """The matches in a file, each node once.

        `alone` promises that all edits to the file stay inside these matches, so less of it is read.
        """
        if not self.may_match(file.text):
            if file.is_named:  # The user should hear that it is not YAML. Other files are no concern.
                check(file.text, file.path)
            return []
        matches = self.find_in(self._parts_of(file) if alone else parse(file.text, file.path))
        if matches:
            file.mark_matched()
        return matches

    def find_in(self, start: YamlFile | Node) -> list[Match]:
        """The matches in a parsed file, or below a node that stands for `$`."""
        found: list[Match] = []
        for root in start.documents if isinstance(start, YamlFile) else [start]:
            found += (_follow(root, location) for location in self._query.locations(self._view_of(root)))
        return _each_once(found)

    def _parts_of(self, file: File) -> YamlFile:
        query = self._query
        if _HIDES_WORDS.search(file.text):
            return parse(file.text, file.path)
        if query.first_key:
            return parse_through(file.text, file.path, query.first_key, query.item_words)
        if query.deep_key:
            return parse_around(file.text, file.path, query.deep_key)
        return parse(file.text, file.path)

    def _view_of(self, root: Node) -> Any:
        """Return as much of the data as the path can reach."""
        deep_key, first_key, file = self._query.deep_key, self._query.first_key, root.file
        if deep_key and not file.aliases and not file.is_excerpt and not _HIDES_WORDS.search(file.text):
            return _view_towards(root, deep_key)
        if first_key and has_key(root, first_key):
            return {first_key: _kept_view(_by_name(followed(root))[first_key][0])}
        return None if first_key else _kept_view(root)


def matches_under(parents: Iterable[Match], key: str) -> list[Match]:
    """Return what the path of these matches would find with one more key, without searching again."""
    found = []
    for parent in parents:
        if has_key(parent.node, key):
            own = _follow(parent.node, (key,))
            found.append(parent._replace(node=own.node) if parent.obstacle else own)
    return _each_once(found)


def _each_once(matches: Iterable[Match]) -> list[Match]:
    """A node may be edited if any way to it has no obstacle."""
    found: dict[Node, Match] = {}
    for match in matches:
        if match.node not in found or not match.obstacle:
            found[match.node] = match
    return list(found.values())


class _Occurrence(str):
    """A repeated key as a wildcard yields it, which says which of the entries is meant."""

    node: Node


class _Repeating(dict[str, Any]):
    """A mapping with repeated keys. A name gives the first; wildcards and filters see them all."""

    pairs: list[tuple[str, Any]]

    def items(self) -> Any:
        return self.pairs


def _entries(mapping: Node) -> Iterator[tuple[str, Node]]:
    """Yield the mapping's own entries, then those that merge keys bring."""
    merged: list[Mapping] = []
    names = set()
    for child in mapping.children:
        name = followed(child.key).text if child.key else ""
        if name == "<<" and isinstance(child.key, Scalar) and not child.key.style:
            source = followed(child)
            sources = [source] if isinstance(source, Mapping) else map(followed, source.children)
            merged += [each for each in sources if isinstance(each, Mapping)]
        names.add(name)
        yield name, child
    for source in merged:
        for name, child in _entries(source):
            if name not in names:
                names.add(name)
                yield name, child


def _view(node: Node) -> Any:
    """The node as JSON-like data."""
    node = followed(node)
    if isinstance(node, Scalar):
        return node.text if node.is_string else Unquoted(node.text)
    if not isinstance(node, Mapping):
        return [_view(child) for child in node.children]
    return _mapping([(name, child, _view(child)) for name, child in _entries(node)])


_kept_view = kept_with_file(_view)


def _view_towards(node: Node, key: str) -> Any:
    """Return the `_view`, with None for all that neither stands under this key nor leads to it."""
    if node.file.text.find(key, node.start, node.end) < 0:
        return None
    if not isinstance(node, Mapping):
        return [_view_towards(child, key) for child in node.children]
    return _mapping(
        [
            (name, child, _view(child) if name == key else _view_towards(child, key))
            for name, child in _entries(node)
        ]
    )


def _mapping(entries: list[tuple[str, Node, Any]]) -> dict[str, Any]:
    view = {name: value for name, _, value in entries}
    if len(view) == len(entries):
        return view
    repeating = _Repeating({name: value for name, _, value in reversed(entries)})
    repeating.pairs = []
    for name, child, value in entries:
        occurrence = _Occurrence(name)
        occurrence.node = child
        repeating.pairs.append((occurrence, value))
    return repeating


@kept_with_file
def _by_name(mapping: Node) -> dict[str, list[Node]]:
    names: dict[str, list[Node]] = {}
    for name, child in _entries(mapping):
        names.setdefault(name, []).append(child)
    return names


def has_key(node: Node, key: str) -> bool:
    """Whether a path would find the key there, through an alias or a merge key too."""
    return isinstance(followed(node), Mapping) and key in _by_name(followed(node))


def _follow(node: Node, location: tuple[str | int, ...]) -> Match:
    blocked: tuple[Node, str, str] | None = None
    for part in location:
        if isinstance(node, Alias):
            blocked = blocked or (node, f"it is reached through the alias *{node.label}", _AT_DEFINITION)
            node = followed(node)
        if isinstance(part, int):
            node = node.children[part]
            continue
        named = _by_name(node)[part]
        child = part.node if isinstance(part, _Occurrence) else named[0]
        if child.parent is not node:
            blocked = blocked or (node.get("<<") or node, f"{part} comes from a merge key", _AT_DEFINITION)
        elif len(named) > 1 and not (isinstance(part, _Occurrence) and part.startswith("${{")):
            lines = " and ".join(str(each.line) for each in named[:2])
            blocked = blocked or (
                child,
                f"the key {part} is repeated, on lines {lines}",
                "remove one of them",
            )
        node = child
    return Match(node, blocked[0].line, blocked[1:]) if blocked else Match(node, node.line)
