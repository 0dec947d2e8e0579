"""The places that a learned recipe leaves as they are, though its examples suggest an edit there."""

import re
from collections.abc import Iterator, Sequence

from codemods.languages import yaml
from codemods.learning.action import inserts_beside
from codemods.learning.comparing.differences import Changed, Removed, Renamed
from codemods.learning.comparing.identity import label
from codemods.learning.comparing.outcome import Outcome
from codemods.learning.comparing.words import brief
from codemods.learning.step import LearnedStep

_WORD = re.compile(r"\w(?:[\w.-]*\w)?")
_COMMON = re.compile(r"true|false|\d+|..?", re.IGNORECASE)
_PROSE = ("name", "displayName", "description")


class Leftovers:
    def __init__(self, steps: Sequence[LearnedStep], examples: Sequence[Outcome]) -> None:
        self._steps = steps
        found = [each for example in examples for each in example.differences]
        kept = [node for example in examples for node in example.new.walk()]
        going = [
            each.node
            for each in found
            if isinstance(each, Changed) or (isinstance(each, Removed) and not each.node.key)
        ]
        self._words = _lost_words(going, kept)
        # Azure reads a task's inputs in any case, so files spell one key in several ways.
        renamed = {each.node.name for each in found if isinstance(each, Renamed)}
        self._keys = {name.lower() for name in renamed} - {node.name.lower() for node in kept}
        # A key is a value elsewhere, as a job is in `needs`.
        self._names = {name for name in renamed if name.lower() in self._keys} - {node.text for node in kept}
        # An item of a matrix stands under its list's key in `exclude`.
        self._items = {(node.parent.name, node.text) for node in going if node.parent and not node.key}
        self._items -= {(node.name, node.text) for node in kept}

    def __call__(self, outcome: Outcome) -> Iterator[tuple[yaml.Node, str]]:
        """Yield each place with what to say of it, the more exact reasons first."""
        for step in self._steps:
            if "path" in step.arguments and step.takes(outcome.path) and "<%" not in step.text:
                yield from other_values(step, outcome.new)
        yield from _still_read(outcome)
        for node in outcome.new.walk():
            if node.name.lower() in self._keys:
                yield node, f"`{node.name}` would stay, though the examples rename it"
            elif node.text in self._names:
                yield node, f"`{node.text}` would stay, though the examples rename it"
            elif node.key and node.text and (node.name, node.text) in self._items:
                yield node, f"`{brief(node.text)}` would stay, though the examples no longer have it"
            elif words := [word for word in _words(node) if word in self._words]:
                yield node, f"`{words[0]}` would stay, though the examples no longer have it"


def _lost_words(going: list[yaml.Node], kept: list[yaml.Node]) -> set[str]:
    words = {word for node in going for word in _words(node)}
    words -= {word for node in kept for word in _WORD.findall(node.text)}
    # A script reads Azure's `buildType` as BUILDTYPE.
    return words | {word.upper() for word in words if re.search("[a-z][A-Z]", word)}


def _still_read(outcome: Outcome) -> Iterator[tuple[yaml.Node, str]]:
    if outcome.before != outcome.after:
        ids = {node.text for node in outcome.new.walk() if node.name == "id"}
        for node in outcome.old.walk():
            if node.name == "id" and node.text not in ids and f"steps.{node.text}." in outcome.after:
                yield node, f"`id: {node.text}` would go, though `steps.{node.text}` is still read"


def _words(node: yaml.Node) -> list[str]:
    """A title may say anything. The `name` of an image or a repository is none."""
    if node.name in _PROSE and not re.fullmatch(r"\S+[:/]\S+", node.text):
        return []
    return [word for word in _WORD.findall(node.text) if not _COMMON.fullmatch(word)]


def other_values(step: LearnedStep, file: yaml.YamlFile) -> Iterator[tuple[yaml.Node, str]]:
    """Yield where the step finds its place, but a value that no example had."""
    is_set = step.recipe == "yaml.set" and "equals" in step.arguments
    if not (is_set or step.recipe in ("yaml.insert", "yaml.merge")):
        return
    value = step.value
    for node in (match.node for match in yaml.Path(str(step.arguments["path"])).find_in(file)):
        if is_set:
            old = str(step.arguments["equals"])
            if node.text not in (old, value.text) and _is_variant(node, old):
                yield node, f"`{brief(node.text)}` would stay: the step is only for `{brief(old)}`"
            continue
        if holder := node.parent if inserts_beside(step.recipe, step.arguments) else node:
            for own in _in_the_way(value, holder, merges=step.recipe == "yaml.merge"):
                yield own, f"`{brief(label(own))}` would stay as it is, and not as the examples add it"


def _is_variant(node: yaml.Node, old: str) -> bool:
    """A variant is the same command with more to it."""
    return len(old.split()) > 1 and set(old.split()) <= set(node.text.split())


def _in_the_way(wanted: yaml.Node, holder: yaml.Node, *, merges: bool) -> Iterator[yaml.Node]:
    """Yield the entries that have a wanted key, without all that is wanted under it."""
    for entry in wanted.children:
        if entry.key and (own := holder.get(entry.name)) and not own.same_as(entry):
            is_mapping = isinstance(entry, yaml.Mapping)
            if is_mapping and (merges or all(own.get(each.name) for each in entry.children)):
                yield from _in_the_way(entry, own, merges=merges)
            else:
                yield own
