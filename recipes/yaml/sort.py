from itertools import pairwise

from codemods import Decline, param
from codemods.languages import yaml
from codemods.languages.yaml.nodes import parts_in

from ._base import PathRecipe


class Sort(PathRecipe):
    """Sort a list alphabetically, ignoring case. Each item keeps the comments above it and on its line.

    Parts that a blank line sets apart are each sorted alone. Whether the order matters is for you to know.
    A notice or a comment such as `# keep sorted` at the top of a part stays there.
    """

    by: str = param("For a list of mappings, the key to sort by.", default="name")

    def edit(self, edit: yaml.Editor, node: yaml.Node) -> None:
        if not isinstance(node, yaml.Sequence):
            raise Decline("it is not a list")
        for part in _parts(node):
            ordered = sorted(part, key=self._key)
            if ordered == part:
                continue
            if _anchors_need_order(part):
                raise Decline("an alias must stay after its anchor", "sort it by hand")
            edit.reorder(ordered)

    def _key(self, item: yaml.Node) -> str:
        if isinstance(item, yaml.Alias):
            raise Decline("an item is an alias", "sort it by hand", line=item.line)
        named = item if isinstance(item, yaml.Scalar) else item.get(self.by)
        if not isinstance(named, yaml.Scalar):
            raise Decline(f"an item is neither text nor a mapping with {self.by}", line=item.line)
        return named.text.lower()


def _anchors_need_order(items: list[yaml.Node]) -> bool:
    """Whether an anchor among the items is used among them, or defined twice."""
    nodes = [part for item in items for part in parts_in(item)]
    anchors = [each.anchor for each in nodes if each.anchor]
    used = {each.label for each in nodes if isinstance(each, yaml.Alias)}
    return len(set(anchors)) < len(anchors) or not used.isdisjoint(anchors)


def _parts(sequence: yaml.Sequence) -> list[list[yaml.Node]]:
    parts = [sequence.children[:1]]
    for previous, item in pairwise(sequence.children):
        between = item.file.text[previous.end : item.head].split("\n")[1:-1]
        if not sequence.flow and not all(line.strip() for line in between):
            parts.append([])
        parts[-1].append(item)
    return parts
