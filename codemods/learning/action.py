"""What a step does, apart from where it does it."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from codemods.languages.yaml import Fragment, Match, Node
from codemods.learning.comparing.traits import Trait
from codemods.learning.trying import CATALOGUE, scratch_file
from codemods.model.change import Findings
from codemods.model.errors import CodemodsError, Decline

Effect = Literal["changes", "declines", "none"]


@dataclass(frozen=True)
class Value:
    """YAML text. Two are equal if they hold the same data, however it is laid out."""

    text: str = field(compare=False)
    data: str

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(text, repr(Fragment(text).node.meaning()))

    @classmethod
    def with_comments(cls, text: str) -> Self:
        """Make one that is equal only with the same remarks too. A version beside a hash is none."""
        return cls(text, cls.of(text).data + repr(re.findall(r"(?<!\S)# *((?!v?\d)\S.*)", text)))

    def __str__(self) -> str:
        return self.text


Argument = str | bool | Value


@dataclass(frozen=True)
class Action:
    """A `yaml.*` recipe with its arguments, but for the path."""

    recipe: str
    arguments: dict[str, Argument]
    summary: str = field(compare=False)
    aim: Hashable = field(default=None, compare=False)  # the same for all the ways to make one edit
    looks_for: str = field(default="", compare=False)  # text that it finds for itself, whatever the path

    def __hash__(self) -> int:
        return hash((self.recipe, *self.arguments.values()))

    @property
    def purpose(self) -> Hashable:
        return self if self.aim is None else self.aim

    @property
    def new_text(self) -> str:
        texts = (self.arguments[key] for key in ("value", "new", "lines") if key in self.arguments)
        return str(next(texts, ""))

    @property
    def adds_entries(self) -> bool:
        return self.recipe in ("yaml.insert", "yaml.append", "yaml.merge")

    @property
    def adds_beside(self) -> bool:
        """Tell whether the path names a neighbour of the new entries, and not their collection."""
        return inserts_beside(self.recipe, self.arguments)

    @property
    def gives_settings(self) -> bool:
        """Tell whether it adds entries to a mapping, or may do so."""
        is_writing = self.adds_entries or self.recipe == "yaml.rewrite"
        return is_writing and any(entry.key for entry in Fragment(self.new_text).node.children)

    def collection_at(self, match: Node) -> Node:
        """Return the list or mapping that gains the entries."""
        return (match.parent if self.adds_beside else None) or match

    def effect_on(self, node: Node) -> Effect:
        """The recipe itself is asked. Its edits are not carried out, which is much quicker than a run."""
        if self.looks_for not in node.text or not self._recipe or not self._recipe.is_wanted(node, node.name):
            return "none"
        findings = Findings()
        try:
            self._recipe.edit_all(scratch_file(node.file.path, findings), [Match(node, 0)])
        except (CodemodsError, Decline):
            return "declines"
        if findings.declined:
            return "declines"
        return "changes" if findings.changes else "none"

    @cached_property
    def _recipe(self) -> Any:
        arguments = {
            name: str(each) if isinstance(each, Value) else each for name, each in self.arguments.items()
        }
        try:
            return CATALOGUE.load(self.recipe)(path="$", **arguments)
        except CodemodsError:  # the example's own text reads as a capture
            return None


class Offer(NamedTuple):
    """Doing `action` at `node` would make `share` differences, and costs so many bits to say."""

    action: Action
    node: Node
    cost: float = 0
    share: int = 1
    marks: tuple[Trait, ...] = ()  # what the edit itself takes from the node, so that a path may name it so


def inserts_beside(recipe: str, arguments: Mapping[str, Argument]) -> bool:
    return recipe == "yaml.insert" and arguments.get("where") not in ("first", "last")
