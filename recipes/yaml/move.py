from codemods import CodemodsError, Decline, File
from codemods.languages import yaml

from ._placing import Destination, PlacingRecipe


class Move(PlacingRecipe):
    """Move an entry or list item, with its comments. Several that go to one place keep their order."""

    def validate(self) -> None:
        super().validate()
        if not (self.before or self.after or self.into):
            raise CodemodsError("give one of before, after and into")

    def edit_all(self, file: File, matches: list[yaml.Match]) -> None:
        moving = {match.node for match in matches}
        groups: dict[Destination, list[yaml.Match]] = {}
        for match in matches:
            with self.change(file, self.describe_edit(match.node), match):
                if not self._is_its_own_mark(match.node):
                    groups.setdefault(self.place(match.node, moving), []).append(match)
        for place, group in groups.items():
            with self.change(file, self.describe_edit(group[0].node), group[0]) as edit:
                if not _stand_at(place, [match.node for match in group]):
                    _move(edit, group, place)

    def _is_its_own_mark(self, node: yaml.Node) -> bool:
        """For example, the last item is its own mark for `after: ^[-1]`."""
        path = self.before or self.after
        return path is not None and [match.node for match in path.find_from(node)] == [node]


def _stand_at(place: Destination, nodes: list[yaml.Node]) -> bool:
    collection, after, before = place
    end = before.index if before else after.index + 1 + len(nodes) if after else len(collection.children)
    return collection.children[max(end - len(nodes), 0) : end] == nodes


def _move(edit: yaml.Editor, group: list[yaml.Match], place: Destination) -> None:
    nodes = {match.node for match in group}
    for node, _, obstacle in group:
        if obstacle:
            raise Decline(*obstacle)
        if node.holds(place.collection):
            raise Decline("it cannot move into itself")
        if not nodes.isdisjoint(node.ancestors()):
            raise Decline("one match stands inside another", "narrow the path")
        edit.delete(node)
    if len({bool(node.key) for node in nodes}) > 1:
        raise Decline("the matches are both entries and list items", "narrow the path")
    entries = yaml.Fragment("".join(yaml.Fragment.entry_of(match.node).text for match in group))
    if _texts(entries.node) != [text for match in group for text in _texts(match.node)]:
        # Only a `|` or `>` block at the end of a file with no last break reads differently elsewhere.
        raise Decline("in another place, its text would gain a newline", "end the file with a newline")
    edit.insert(place.collection, entries, after=place.after, before=place.before)


def _texts(node: yaml.Node) -> list[str]:
    return [each.text for each in node.walk() if isinstance(each, yaml.Scalar) and each.is_block]
