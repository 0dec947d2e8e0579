"""The nodes of some files by their traits. It answers the many questions of a search faster than paths."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from codemods.languages.yaml import Node, YamlFile
from codemods.learning.comparing.traits import Trait, traits_of


class Index:
    def __init__(self, files: Iterable[YamlFile]) -> None:
        self.files = list(files)
        self.nodes = [node for file in self.files for node in file.walk()]
        self._with: dict[Trait, list[Node]] = defaultdict(list)
        for node in self.nodes:
            for trait in traits_of(node):
                self._with[trait].append(node)
        self.below = cache(self._below)
        self.above = cache(self._above)

    def _below(self, trait: Trait, levels: int) -> frozenset[Node]:
        """Return the nodes that stand so many levels below one with the trait."""
        if levels:
            return frozenset(node for parent in self.below(trait, levels - 1) for node in parent.children)
        if trait.kind == "essence":
            having_key = self._with[Trait("has", trait.key)]
            return frozenset(node for node in having_key if trait.text in node.text_at(trait.key))
        return frozenset(self._with[trait])

    def _above(self, trait: Trait) -> frozenset[Node]:
        """Return the nodes that hold one with the trait, at any depth."""
        return frozenset(holder for node in self.below(trait, 0) for holder in node.ancestors())
