"""The ways to move, rename, wrap or comment out entries, none of which loses anything."""

from collections.abc import Iterator, Sequence

from codemods.languages.yaml import Node
from codemods.learning import costs
from codemods.learning.action import Action, Offer
from codemods.learning.comparing.differences import Added, Moved
from codemods.learning.comparing.identity import label
from codemods.learning.comparing.traits import naming_traits, traits_of
from codemods.learning.comparing.words import brief
from codemods.learning.offering.places import first_line


def to_comment_out(entry: Node) -> Offer:
    action = Action("yaml.comment-out", {}, f"Comment out {_name(entry)}", ("comment out", label(entry)))
    return Offer(action, entry, costs.PLAINER)


def to_uncomment(added: Added) -> Offer:
    entry = added.entries[0]
    action = Action("yaml.uncomment", {"containing": first_line(entry)}, f"Uncomment {_name(entry)}")
    return Offer(action, added.node, costs.PLAINER)


def to_move(moved: Moved) -> Iterator[Offer]:
    node = moved.node
    for where, neighbour, cost in ("before", moved.before, 0), ("after", moved.after, costs.SECOND_CHOICE):
        if neighbour:
            yield from _moves_beside(node, where, neighbour, cost)
    # When two neighbours change places, either may be the one that was meant to move.
    for where, other in ("after", moved.before), ("before", moved.after):
        if other and other.index - node.index == (-1 if where == "after" else 1):
            yield from _moves_beside(other, where, node, costs.SECOND_CHOICE)
    # A job's last step tends to have one role, under many names.
    if not node.key and moved.before is _siblings(node)[-1]:
        yield Offer(_move(node, "before", "^[-1]", "the last item"), node, costs.SECOND_NAME)


def _moves_beside(entry: Node, where: str, neighbour: Node, cost: float) -> Iterator[Offer]:
    for trait in naming_traits(neighbour):
        if sum(trait in traits_of(each) for each in _siblings(entry)) == 1:
            yield Offer(_move(entry, where, "^" + trait.segment, _name(neighbour)), entry, cost)


def _move(entry: Node, where: str, path: str, neighbour: str) -> Action:
    summary = f"Move {_name(entry)} {where} {neighbour}"
    # Without `having`, each of several moves would decline the files that are meant for another.
    return Action("yaml.move", {"having": path, where: path}, summary, ("move", label(entry)))


def to_wrap(old: list[Node], new: list[Node]) -> Iterator[Offer]:
    """Offer to put the old entries under a key or take them from under one, if that gives the new."""
    if len(new) == 1 and (holder := _holder(new[0])) and _are_same(holder.children, old):
        for entry in old:
            action = Action("yaml.wrap", {"key": holder.name}, f"Put {_name(entry)} under {_name(holder)}")
            yield Offer(action, entry, costs.PLAINER, 2)
    if len(old) == 1 and (holder := _holder(old[0])) and _are_same(holder.children, new):
        action = Action("yaml.unwrap", {}, f"Take out what is under {_name(holder)}", ("unwrap", holder.name))
        yield Offer(action, holder, costs.PLAINER, len(new) + 1)


def _holder(entry: Node) -> Node | None:
    """Return the entry itself, or the only entry of a list item, if it holds others."""
    holder = entry if entry.key or len(entry.children) != 1 else entry.children[0]
    return holder if holder.key and holder.children else None


def _are_same(ours: Sequence[Node], theirs: Sequence[Node]) -> bool:
    return [(n.name, n.meaning()) for n in ours] == [(n.name, n.meaning()) for n in theirs]


def _siblings(node: Node) -> list[Node]:
    return node.parent.children if node.parent else []


def _name(entry: Node) -> str:
    return brief(label(entry))
