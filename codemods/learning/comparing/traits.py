"""What a path can say of one node."""

import json
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from codemods.languages.yaml import Node, Scalar
from codemods.languages.yaml.nodes import kept_with_file
from codemods.learning.comparing.identity import NAMED_BY_FILE, essence, names

_LAST_WORD = re.compile(r"[_-][A-Za-z]{3,}\Z")


class Trait(NamedTuple):
    """A trait says that a node is the `root`, that its `key` or its `text` is this, or that it has an
    entry with this key (`has`), which `holds` this text or a text with this `essence`."""

    kind: Literal["root", "key", "text", "has", "holds", "essence"]
    key: str = ""
    text: str = ""

    @property
    def test(self) -> str:
        """Write the trait as the expression of a filter."""
        entry = "@" + _member(self.key)
        if self.kind == "has":
            return entry
        if self.kind == "essence":
            pattern = re.sub(r"[.()*+?{}|$]", r"[\g<0>]", re.sub(r"[\[\]\\^]", r"\\\g<0>", self.text))
            return f"search({entry}, {_string(pattern)})"
        return f"{entry if self.kind == 'holds' else '@'} == {_string(self.text)}"

    @property
    def segment(self) -> str:
        """Write the trait as the part of a path that picks the node among its siblings."""
        return _member(self.key) if self.kind == "key" else f"[?{self.test}]"


@kept_with_file
def traits_of(node: Node) -> list[Trait]:
    return list(_traits(node))


def _traits(node: Node) -> Iterator[Trait]:
    if node.parent is None:
        yield Trait("root")
        return
    if node.key:
        yield Trait("key", node.name)
    elif isinstance(node, Scalar):
        yield Trait("text", "", node.text)
    for child in node.children:
        if child.key:
            yield Trait("has", child.name)
            if child.text:
                yield Trait("holds", child.name, child.text)
                if part := essence(child):
                    yield Trait("essence", child.name, part)
                if child.name in NAMED_BY_FILE and (last := _LAST_WORD.search(child.text)):
                    yield Trait("essence", child.name, last[0])


def naming_traits(node: Node) -> list[Trait]:
    """Return the traits by which a person would pick the node among its siblings, the likeliest first."""
    if node.key:
        return [Trait("key", node.name)]
    if isinstance(node, Scalar):
        return [Trait("text", "", node.text)]
    traits = [
        Trait("essence", entry.name, essence(entry))
        if essence(entry)
        else Trait("holds", entry.name, entry.text)
        for entry in names(node)
    ]
    return traits or [Trait("has", child.name) for child in node.children[:1] if child.key]


def path_to(node: Node) -> str:
    """Return the path from the root, by keys. It takes every item of a list."""
    if not node.parent:
        return "$"
    return path_to(node.parent) + (_member(node.name) if node.key else "[*]")


def path_between(start: Node, end: Node) -> str:
    """Return the path for a capture. It names items as a person would, or else by their place."""
    segments: list[str] = []
    while not end.holds(start) and end.parent:
        names = naming_traits(end) if end.key or end.children else []
        segments.insert(0, names[0].segment if names else f"[{end.index}]")
        end = end.parent
    levels = [start, *start.ancestors()].index(end)
    return ("$" if levels and not end.parent else "^" * levels or "@") + "".join(segments)


def _member(key: str) -> str:
    return f".{key}" if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else f"[{_string(key)}]"


def _string(text: str) -> str:
    double = json.dumps(text, ensure_ascii=False)
    return double if "'" in text else "'" + double[1:-1].replace('\\"', '"') + "'"
