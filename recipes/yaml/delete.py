from codemods import Decline, File, param
from codemods.languages import yaml
from codemods.model.grouping import grouped

from ._base import EntryRecipe


class Delete(EntryRecipe):
    """Delete the entries or list items at a path, with their comments.

    A notice or a commented-out entry above one stays. So does a heading: a title of up to three words,
    below a blank line, that does not name the entry and has more one-line entries under it.
    """

    prune: bool = param(
        "Also delete a parent that is left empty, in place of writing {} or [].", default=False
    )

    def edit_all(self, file: File, matches: list[yaml.Match]) -> None:
        if not self.prune:
            super().edit_all(file, matches)
            return
        siblings = grouped(matches, lambda match: match.node.parent)
        gone = {match.node for match in matches if not match.obstacle}
        for group in siblings.values():
            with self.change(file, self.describe_edit(group[0].node), group[0]) as edit:
                for match in group:
                    if match.obstacle:
                        raise Decline(*match.obstacle)
                    edit.delete(_emptied(match.node, gone))

    def describe_edit(self, node: yaml.Node) -> str:
        return f"Delete {self.path}"

    def edit(self, edit: yaml.Editor, node: yaml.Node) -> None:
        edit.delete(node)


def _emptied(node: yaml.Node, gone: set[yaml.Node]) -> yaml.Node:
    """The highest entry that holds nothing but what goes."""
    while node.parent and node.parent.parent and all(child in gone for child in node.parent.children):
        node = node.parent
        gone = gone | {node}
    return node
