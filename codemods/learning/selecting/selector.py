"""Where a step applies: a path, and conditions on its matches."""

from collections.abc import Collection
from typing import NamedTuple

from codemods.languages.yaml import Node
from codemods.learning.comparing.traits import Trait
from codemods.learning.selecting.index import Index

DOCUMENT = -1  # as a level
CONDITIONS = ("having", "lacking", "follows", "precedes")


class PathPart(NamedTuple):
    """The node that stands `level` levels above the match has this trait."""

    level: int
    trait: Trait

    def narrow(self, nodes: frozenset[Node], index: Index) -> frozenset[Node]:
        return nodes & index.below(self.trait, self.level)


class Condition(NamedTuple):
    """A node with this trait is beside the match, or is or is not inside its ancestor at `level`."""

    kind: str  # one of CONDITIONS
    level: int
    trait: Trait

    def narrow(self, nodes: frozenset[Node], index: Index) -> frozenset[Node]:
        if self.kind in ("follows", "precedes"):
            found = index.below(self.trait, 0)
            return frozenset(node for node in nodes if neighbour(node, self.kind) in found)
        holders, wanted = index.above(self.trait), self.kind == "having"
        return frozenset(node for node in nodes if (ancestor(node, self.level) in holders) == wanted)

    @property
    def path(self) -> str:
        if self.kind in ("follows", "precedes"):
            return "^" + self.trait.segment
        start = "$" if self.level == DOCUMENT else "^" * self.level or "@"
        return f"{start}..{self.trait.segment.removeprefix('.')}"


def ancestor(node: Node, level: int) -> Node | None:
    while level and node.parent:
        node, level = node.parent, level - 1
    return node if level <= 0 else None


def neighbour(node: Node, kind: str) -> Node | None:
    """Return the sibling that the node `follows` or `precedes`."""
    siblings = node.parent.children if node.parent else []
    at = node.index + (-1 if kind == "follows" else 1)
    return siblings[at] if 0 <= at < len(siblings) else None


def as_arguments(clues: Collection[PathPart | Condition], at: Node) -> dict[str, str]:
    """Return the arguments of a `yaml.*` step. `at` is one of its matches."""
    parts = [each for each in clues if isinstance(each, PathPart)]
    conditions = sorted(each for each in clues if isinstance(each, Condition))
    return {"path": _path(parts, at)} | {condition.kind: condition.path for condition in conditions}


def _path(parts: Collection[PathPart], at: Node) -> str:
    if not parts:
        return "$"
    top = max(part.level for part in parts)
    segments = []
    for level in range(top, -1, -1):
        traits = sorted(part.trait for part in parts if part.level == level)
        if len(traits) > 1:
            segments.append(f"[?{' && '.join(trait.test for trait in traits)}]")
        elif traits:
            segments.append("$" if traits[0].kind == "root" else traits[0].segment)
        else:
            node = ancestor(at, level)
            segments.append(".*" if node and node.key else "[*]")
    path = "".join(segments)
    return path if path.startswith("$") else "$.." + path.removeprefix(".")
