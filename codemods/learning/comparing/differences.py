"""How the data of a file differs from what it should become."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from codemods.languages.yaml import Node, Scalar, YamlFile
from codemods.learning.comparing.pairing import pair
from codemods.learning.comparing.traits import naming_traits
from codemods.learning.comparing.words import word_distance


@dataclass(frozen=True)
class Added:
    """Neighbouring `entries` that the collection `node` gains in `new`, and the old ones on each side."""

    node: Node
    new: Node
    entries: tuple[Node, ...]
    after: Node | None
    before: Node | None

    @property
    def replaced(self) -> list[Node]:
        """Return the old entries that stand in their place."""
        start = self.after.index + 1 if self.after else 0
        return self.node.children[start : self.before.index if self.before else None]


@dataclass(frozen=True)
class Changed:
    node: Node
    new: Node


@dataclass(frozen=True)
class Renamed:
    node: Node
    new: Node


@dataclass(frozen=True)
class Moved:
    node: Node
    after: Node | None
    before: Node | None


@dataclass(frozen=True)
class Removed:
    """`new` is what the node's collection became."""

    node: Node
    new: Node


Difference = Added | Changed | Renamed | Moved | Removed


def differences(old: YamlFile, new: YamlFile) -> list[Difference]:
    documents = zip(old.documents, new.documents, strict=False)
    return [difference for one, other in documents for difference in _between(one, other)]


def size(difference: Difference) -> int:
    """The size shrinks as a part of the difference is made."""
    match difference:
        case Added(_, _, entries):
            return sum(map(_weight, entries))
        case Removed(node):
            return _weight(node)
        case Changed(node, new) if node.children and new.children:
            return _weight(node) + _weight(new)
        case Changed(node, new):
            return 1 + word_distance(node.text, new.text)
    return 1


def _weight(node: Node) -> int:
    return sum(2 + word_distance(each.text, "") for each in node.walk())


def _between(old: Node, new: Node) -> Iterator[Difference]:
    if old.meaning() == new.meaning():
        return
    if isinstance(old, Scalar) or type(old) is not type(new) or not (old.children and new.children):
        yield Changed(old, new)
        return
    kept, moved = pair(old, new)
    if not (kept or moved) and old.key and not all(map(naming_traits, old.children)):
        yield Changed(old, new)  # no path could name the items that go
        return
    was = {twin: node for node, twin in kept.items()}
    for node, twin in moved.items():
        yield Moved(node, *_neighbours(new, twin.index, twin.index + 1, was))
    paired = kept | moved
    twins = set(paired.values())
    for is_old, group in groupby(new.children, twins.__contains__):
        if not is_old:
            entries = tuple(group)
            yield Added(old, new, entries, *_neighbours(new, entries[0].index, entries[-1].index + 1, was))
    for node in old.children:
        if node not in paired:
            yield Removed(node, new)
            continue
        if node.name != paired[node].name:
            yield Renamed(node, paired[node])
        yield from _between(node, paired[node])


def _neighbours(new: Node, start: int, end: int, was: dict[Node, Node]) -> tuple[Node | None, Node | None]:
    """Return the nearest entries above and below a run of new ones that stay where they are."""
    above, below = reversed(new.children[:start]), new.children[end:]
    return next((was[n] for n in above if n in was), None), next((was[n] for n in below if n in was), None)
