"""Where a moved or copied entry goes."""

from collections.abc import Container
from typing import NamedTuple

from codemods import CodemodsError, Decline, param
from codemods.languages import yaml

from ._base import RELATIVE, EntryRecipe


class Destination(NamedTuple):
    collection: yaml.Node
    after: yaml.Node | None = None
    before: yaml.Node | None = None


class PlacingRecipe(EntryRecipe):
    before: yaml.RelativePath | None = param(f"Before the first match of this path. {RELATIVE}", default=None)
    after: yaml.RelativePath | None = param("After the last match of this path.", default=None)
    into: yaml.RelativePath | None = param("Last in the list or mapping at this path.", default=None)

    def validate(self) -> None:
        if sum(map(bool, (self.before, self.after, self.into))) > 1:
            raise CodemodsError("give only one of before, after and into")

    def place(self, node: yaml.Node, moving: Container[yaml.Node] = ()) -> Destination:
        """With no place given, it is after the node itself. What is `moving` marks no place."""
        path = self.before or self.after or self.into
        found = [yaml.Match(node, 0)]
        if path:
            found = [m for m in path.find_from(node) if m.node is not node and m.node not in moving]
        if not found or (self.into and len(found) > 1):
            raise Decline(f"{path} matches {len(found)} places")
        match = found[-1 if self.after else 0]
        if match.obstacle:
            raise Decline(*match.obstacle)
        if self.into:
            return Destination(match.node)
        if match.node.parent is None:
            raise Decline("nothing can stand beside a whole document")
        return (
            Destination(match.node.parent, before=match.node)
            if self.before
            else Destination(match.node.parent, match.node)
        )
