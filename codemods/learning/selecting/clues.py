"""What a selector could say of a place, with the cost of saying it."""

import posixpath
import re
from collections.abc import Iterator, Set
from functools import lru_cache

from codemods.languages.yaml import Node, Scalar
from codemods.learning import costs
from codemods.learning.action import Action, Offer
from codemods.learning.comparing.identity import is_job, step_around
from codemods.learning.comparing.traits import Trait, naming_traits, traits_of
from codemods.learning.comparing.words import whole
from codemods.learning.selecting.selector import DOCUMENT, Condition, PathPart, neighbour
from codemods.model.globs import literal

_REFERENCE = re.compile(r"(?:\$\(|\b(?:parameters|variables|matrix|inputs|env|steps|needs)\.)([\w-]+)")
_JOB = re.compile(r"^ *(?:needs|dependsOn):[\s\[\"'-]+(\w[\w-]*)", re.MULTILINE)
_NAME_START = re.compile(r"(\w+?[-_.])[\w.-]*\.ya?ml")
_NAME_END = re.compile(r"[\w.-]*([-_]\w+\.ya?ml)")
_DEEPEST = 6  # levels below a holder at which a condition still looks


def parts_for(offer: Offer) -> dict[PathPart, float]:
    """Return what a path can say of the node and its ancestors."""
    seed, found = offer.node, {}
    for level, node in enumerate([seed, *seed.ancestors()]):
        names = naming_traits(node)
        traits = traits_of(node) if level else [*traits_of(node), *offer.marks]
        for trait in traits:
            if trait in names:
                cost = costs.PART + costs.SECOND_NAME * names.index(trait)
            elif trait.kind == "root" or (not level and trait in offer.marks):
                cost = costs.PART + costs.SECOND_NAME * (trait.kind != "root")
            else:
                cost = costs.TRAIT[trait.kind]
            found[PathPart(level, trait)] = cost + _of_length(trait)
    return found


def expected_names(offer: Offer, *, in_one_kind_of_step: bool) -> dict[PathPart, float]:
    """Return the parts that a person would put in the path, with the cost of having none of their level."""
    seed, action = offer.node, offer.action
    chain = [seed, *seed.ancestors()]
    if action.looks_for:  # it finds its own text, so the path need say little
        is_short = len(action.looks_for) < 8 and not re.search(r"[a-z]\d", action.looks_for)
        by_level = {
            int(not seed.key): costs.KEY_OF_SHORT_TEXT if is_short else costs.PART + costs.SECOND_CHOICE
        }
    else:
        by_level = {0: costs.OWN_NAME}
        is_item = bool(seed.children) and not seed.key
        if seed.parent and not is_item and not is_job(seed.parent):
            by_level[1] = costs.PARENT_KEY if seed.key else costs.LIST_NAME
        if step := step_around(seed if is_item else seed.parent):
            is_bound = in_one_kind_of_step and (action.adds_entries or _has_other_keys(action))
            level = chain.index(step)
            by_level[level] = costs.ONLY_STEP if is_bound else max(costs.STEP_NAME, by_level.get(level, 0))
    expected: dict[PathPart, float] = {}
    for level, cost in by_level.items():
        names = naming_traits(chain[level]) if chain[level:] and chain[level].parent else [Trait("root")]
        marks = offer.marks if not level and cost < costs.ONLY_STEP else ()
        expected |= {PathPart(level, trait): cost for trait in (*names, *marks)}
    return expected


def _has_other_keys(action: Action) -> bool:
    """Tell whether it does more than change values."""
    if action.recipe != "yaml.rewrite":
        return False
    old, new = (re.findall(r"(?m)^[ -]*([^\s:]+):", str(action.arguments[side])) for side in ("old", "new"))
    return old != new


def _of_length(trait: Trait) -> float:
    return costs.LETTER * len(trait.text)


def definition_for(action: Action, seed: Node, original: str) -> tuple[Condition | None, bool]:
    """Require that the new text's names (`matrix.os`) are defined, and say if every file needs them.

    That is so for a job that is waited for, and for a name that the edit itself brings.
    """
    names = set(_REFERENCE.findall(action.new_text)) - set(_REFERENCE.findall(seed.source))
    needed = {name for name in names if not whole(name).search(original)} | set(_JOB.findall(action.new_text))
    for wanted in filter(None, (needed, names)):
        for _, level, holder in _holders(seed):
            for trait in _traits_below(holder, deepest=99):
                if (trait.text or trait.key) in wanted:
                    return Condition("having", level, trait), wanted is needed
    return None, False


def conditions_for(right: Node, wrong: Node, edited: Set[Trait]) -> dict[Condition, float]:
    """Find what may tell two places apart. The nearer to the edit, the likelier it is the reason."""
    found: dict[Condition, float] = {}
    for side in "follows", "precedes":
        if (beside := neighbour(right, side)) and (names := naming_traits(beside)):
            found[Condition(side, 1, names[0])] = costs.CONDITION + costs.FARTHER
    for kind, node, base in (
        ("having", right, costs.CONDITION),
        ("lacking", wrong, costs.CONDITION + costs.PART),
    ):
        for distance, level, holder in _holders(node):
            for trait, depth in _traits_below(holder).items():
                found[Condition(kind, level, trait)] = (
                    base + costs.FARTHER * (distance + depth - 1) + _of_length(trait)
                )
    for distance, level, _ in _holders(right):
        for trait in sorted(edited):
            found[Condition("having", level, trait)] = costs.EDITED_TOO + costs.SECOND_CHOICE * distance
    return found


def _holders(node: Node) -> Iterator[tuple[int, int, Node]]:
    """Yield the node and its ancestors, each with its distance and with its level in a condition."""
    for distance, holder in enumerate([node, *node.ancestors()]):
        if not isinstance(holder, Scalar):
            yield distance, distance if holder.parent else DOCUMENT, holder


@lru_cache(maxsize=64)
def _traits_below(holder: Node, deepest: int = _DEEPEST) -> dict[Trait, int]:
    """Return the names of what it holds, each with how many levels down it first stands."""
    found: dict[Trait, int] = {}
    nodes, depth = holder.children, 1
    while nodes and depth <= deepest:
        for trait in (trait for node in nodes for trait in naming_traits(node)[:1]):
            found.setdefault(trait, depth)
        nodes, depth = [child for node in nodes for child in node.children], depth + 1
    return found


def patterns_for(path: str) -> Iterator[tuple[str, float]]:
    """Yield the file's folder, and the files whose names start or end as its name does."""
    folder, name = posixpath.split(path)
    if folder:
        yield literal(folder) + "/", costs.FOLDER
    if parts := _NAME_START.fullmatch(name):
        yield f"{parts[1]}*", costs.NAME_PATTERN
    if parts := _NAME_END.fullmatch(name):
        yield f"*{parts[1]}", costs.NAME_PATTERN
