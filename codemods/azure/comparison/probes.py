"""Testing that an edited value ends up in something that is compared.

Where one text is replaced by another and no difference is found, either both mean the same, or the comparison
never saw them. To tell which, the value is changed once more, to one that means something else. This trusts
no account that the compiler keeps of itself.
"""

import json
from collections.abc import Iterator

from codemods.languages.yaml import Node, Scalar, YamlFile
from codemods.model.grouping import grouped
from codemods.model.workspace import Workspace
from codemods.pipelines.changes import changed_nodes

_OPPOSITES = {"true": "false", "false": "true"}


def edited_values(before: YamlFile, after: YamlFile) -> Iterator[Node]:
    """Yield the plain values of the new version that stand where the old one has another."""
    old, new = ([node for node in side if _is_plain(node)] for side in changed_nodes(before, after))
    replaced = {keys: {node.text for node in nodes} for keys, nodes in grouped(old, _keys).items()}
    # What was only moved or quoted has the text that it had.
    return (node for node in new if _keys(node) in replaced and node.text not in replaced[_keys(node)])


def with_another_value(tree: Workspace, node: Node) -> Workspace:
    """Give a copy of the tree in which the value is another of its type."""
    other = _OPPOSITES.get(node.text.lower()) or f"{node.text}1"
    if isinstance(node, Scalar) and node.is_string:
        other = json.dumps(other, ensure_ascii=False) + ("\n" if node.source.endswith("\n") else "")
    text, copy = node.file.text, tree.copy()
    copy.put(node.file.path, text, text[: node.start] + other + text[node.end :])
    return copy


def _is_plain(node: Node) -> bool:
    return isinstance(node, Scalar) and not node.is_empty and "${{" not in node.text


def _keys(node: Node) -> tuple[str, ...]:
    return tuple(each.name for each in (node, *node.ancestors()))
