"""A matrix as a service offers it for editing, and the simplest kind: legs that are written out."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection

from codemods.languages import yaml
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.pipelines.matrix_items import add_beside, delete_items, refuse_stale_copy, rewrite
from codemods.pipelines.swap import Scalars, Swap, respelled, scalars_of
from codemods.pipelines.work import lacking

Wanted = Callable[[yaml.Node, int], bool]
"""Whether the reference that starts at this offset of a scalar's text is a place of interest."""


class Matrix(ABC):
    """`scalars` are all its values. `axes` are those of its lists whose items `remove` and `add` handle.

    The caller edits any other list of values itself.
    """

    node: yaml.Node
    scalars: Collection[yaml.Node]
    axes: Collection[yaml.Node] = ()

    @property
    def nodes(self) -> list[yaml.Node]:
        """Where it is written. Several matrices that can only change together count as one."""
        return [self.node]

    def announce(self, swap: Swap, *, adds: bool) -> None:  # noqa: B027
        """Hear of a coming edit, so that those of one file can be checked in one reading of the result."""

    @abstractmethod
    def remove(self, file: File, edit: yaml.Editor, swap: Swap) -> None:
        """Leave no leg with the old value. Raises Decline if that would harm the other legs."""

    @abstractmethod
    def add(self, file: File, edit: yaml.Editor, swap: Swap) -> None:
        """Give the new value legs like those of the old one. Raises Decline as `remove` does."""


class ListedLegs(Matrix):
    """Each child of the node is one leg. In a mapping, its key is its name.

    With `only`, the other children are there to compare with, and are no part of the matrix.
    """

    def __init__(self, node: yaml.Node, only: yaml.Node | None = None) -> None:
        self.node = only or node
        self._holder = node
        self._legs: dict[yaml.Node, Scalars] = {leg: scalars_of(leg) for leg in node.children}
        self.scalars = set(scalars_of(self.node).values())

    def remove(self, file: File, edit: yaml.Editor, swap: Swap) -> None:
        going = []
        for leg in self._holding(swap):
            own, name = self._legs[leg], self._new_name(leg, swap)
            namesake = self._holder.get(name) if name != leg.name else None
            if namesake and lacking(own, self._legs[namesake], swap):
                advice = f"give {name} those that it needs, and delete {leg.name}"
                file.decline(leg.line, f"{leg.name} has settings that {name} lacks", advice)
                file.dismiss((leg.key or leg).start, leg.end)
            elif namesake or swap.has_twin(own, self._legs.values()):
                _refuse_named_elsewhere(leg)
                going.append(leg)
            else:
                self._move(edit, leg, name, swap)
        delete_items(edit, going, swap)

    def _move(self, edit: yaml.Editor, leg: yaml.Node, name: str, swap: Swap) -> None:
        if not all(swap.members[member] for member in swap.members_in(self._legs[leg])):
            raise Decline(f"nothing takes the place of {swap.old} here", "remove the leg", line=leg.line)
        for scalar, text in swap.texts(leg).items():
            rewrite(edit, scalar, text)
        if name != leg.name:
            _refuse_named_elsewhere(leg)
            edit.rename(leg, name)

    def add(self, file: File, edit: yaml.Editor, swap: Swap) -> None:
        for leg in self._holding(swap):
            own, name = self._legs[leg], self._new_name(leg, swap)
            if not swap.has_kin(own, self._legs.values()) or swap.has_twin(own, self._legs.values()):
                continue
            if leg.key and name == leg.name:
                raise Decline(f"the name {name} has no version to change", "copy it by hand", line=leg.line)
            if not leg.key or self._holder.get(name) is None:
                texts = swap.texts(leg)
                refuse_stale_copy(leg, texts, swap, self._legs.values())
                add_beside(edit, leg, texts, name)

    def _holding(self, swap: Swap) -> list[yaml.Node]:
        return [leg for leg, scalars in self._legs.items() if swap.members_in(scalars)]

    def _new_name(self, leg: yaml.Node, swap: Swap) -> str:
        member = swap.members_in(self._legs[leg])[0]
        return respelled(leg.name, swap.value_in(member, member.text) or swap.old, swap.new)


def _refuse_named_elsewhere(leg: yaml.Node) -> None:
    """Another job may wait for it, or read its outputs."""
    if not leg.key or not leg.file.root:
        return
    name = re.compile(rf"(?<![\w-]){re.escape(leg.name)}(?![\w-])")
    for node in leg.file.root.walk():
        is_in_leg = any(each.name == leg.name for each in (node, *node.ancestors()))
        if name.search(node.text) and not is_in_leg:
            raise Decline(f"line {node.line} refers to {leg.name}", "change that first", line=leg.line)


def listed_legs_in(file: yaml.YamlFile) -> list[Matrix]:
    """List the mappings that stand under a `matrix`, a `jobMatrix` or an `include`."""
    return [
        ListedLegs(node)
        for node in file.collections
        if node.name.lower().endswith(("matrix", "include"))
        and node.children
        and all(isinstance(yaml.followed(child), yaml.Mapping) for child in node.children)
    ]
