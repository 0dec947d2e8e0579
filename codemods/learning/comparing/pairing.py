"""Which entries of a collection became which."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher

from codemods.languages.yaml import Mapping, Node, Scalar
from codemods.learning.comparing.identity import TITLES, essence, identity

_ALIKE = 0.5
_COMMON = re.compile(r"true|false|\d*", re.IGNORECASE)  # two keys may have such a value by chance


def pair(old: Node, new: Node) -> tuple[dict[Node, Node], dict[Node, Node]]:
    """Return the children that kept their order, and those that moved, each from old to new."""
    old_marks, new_marks = _marks(old), _marks(new)
    kept: dict[Node, Node] = {}
    gaps: list[tuple[list[Node], list[Node]]] = []
    for tag, i, j, k, m in SequenceMatcher(None, old_marks, new_marks, autojunk=False).get_opcodes():
        if tag == "equal":
            kept.update(zip(old.children[i:j], new.children[k:m], strict=True))
        else:
            gaps.append((old.children[i:j], new.children[k:m]))
    arrived = {new_marks[node.index]: node for _, added in gaps for node in added}
    moved = {
        node: arrived.pop(old_marks[node.index])
        for removed, _ in gaps
        for node in removed
        if old_marks[node.index] in arrived
    }
    for removed, added in gaps:
        kept |= _alike([n for n in removed if n not in moved], [n for n in added if n not in moved.values()])
    return kept, moved


def _marks(collection: Node) -> list[Hashable]:
    if isinstance(collection, Mapping):
        return [child.name for child in collection.children]
    return [child.text or repr(child.meaning()) for child in collection.children]


def _alike(removed: Sequence[Node], added: Sequence[Node]) -> dict[Node, Node]:
    """The most alike are paired first, and no pair crosses another."""
    alone = len(removed) == len(added) == 1
    facing = set(zip(removed, added, strict=True)) if len(removed) == len(added) else set()
    scored = [
        (_likeness(old, new, alone, (old, new) in facing), old, new) for old in removed for new in added
    ]
    pairs: dict[Node, Node] = {}
    for likeness, old, new in sorted(scored, key=lambda each: -each[0]):
        in_order = all((old.index - a.index) * (new.index - b.index) > 0 for a, b in pairs.items())
        if likeness >= _ALIKE and in_order:
            pairs[old] = new
    return pairs


def _likeness(old: Node, new: Node, alone: bool, in_place: bool) -> float:
    if old.key:  # the keys differ, so this would be a renaming
        if old.children and type(old) is type(new):
            return _shared(old, new)
        return float(old.same_as(new) and (alone or not _COMMON.fullmatch(old.text)))
    if isinstance(old, Scalar) and isinstance(new, Scalar):
        return 1.0 if alone else SequenceMatcher(None, old.text, new.text).ratio() - 0.2
    return _likeness_of_items(old, new, alone, in_place)


def _likeness_of_items(old: Node, new: Node, alone: bool, in_place: bool) -> float:
    if _is_rewritten(old, new, in_place):
        return 1
    if {child.name for child in old.children}.isdisjoint(child.name for child in new.children):
        return 0
    one, other = identity(old), identity(new)
    if not (one and other and one.name == other.name):
        return _shared(old, new)
    if (essence(one) or one.text) == (essence(other) or other.text):
        return 1 + _shared(old, new)
    if in_place and any(not _COMMON.fullmatch(text) for _, text in _scalars(old) & _scalars(new)):
        return 1  # another action in the same place, which keeps a setting
    return max(_shared(old, new), SequenceMatcher(None, one.text, other.text).ratio() * alone * 0.9)


def _is_rewritten(old: Node, new: Node, in_place: bool) -> bool:
    """Tell whether an action or a script takes the other's place, and keeps the title or a setting."""
    if not ((old.get("uses") and new.get("run")) or (old.get("run") and new.get("uses"))):
        return False
    one, other = ("".join(map(step.text_at, TITLES)).lower() for step in (old, new))
    if one and (one == other or (in_place and SequenceMatcher(None, one, other).ratio() > _ALIKE)):
        return True
    settings = old.get("with")
    words = new.text_at("run").split()
    return in_place and settings is not None and any(each.text in words for each in settings.children)


def _shared(old: Node, new: Node) -> float:
    """Return the share of their scalars that two values have in common."""
    one, other = _scalars(old), _scalars(new)
    return 2 * (one & other).total() / (one.total() + other.total())


def _scalars(node: Node) -> Counter[tuple[str, str]]:
    return Counter((each.name, each.text) for each in node.walk() if not each.children)
