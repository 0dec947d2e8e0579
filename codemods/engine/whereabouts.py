"""Where a leftover mention stands, in a reviewer's words."""

from bisect import bisect_right
from collections.abc import Sequence

from codemods.model.edits import line_start
from codemods.model.errors import CodemodsError


def whereabouts(path: str, text: str, offset: int) -> str:
    """A phrase with its leading space, or nothing."""
    if path.endswith((".yml", ".yaml")) and (entry := _entry_at(path, text, offset)):
        return f" {entry}"
    before = text[line_start(text, offset) : offset]
    if before.count('"') % 2 or before.count("'") % 2:
        return " inside a string"
    return ""


def _entry_at(path: str, text: str, offset: int) -> str | None:
    from codemods.languages import yaml

    try:
        nodes: Sequence[yaml.Node] = yaml.parse(text, path).documents
    except CodemodsError:
        return None
    name = None
    while (index := bisect_right(nodes, offset, key=lambda node: node.end)) < len(nodes):
        node = nodes[index]
        if offset < node.start:
            return "in a key" if node.key and node.key.start <= offset else None
        name, nodes = node.name or name, node.children
    return name and f"under `{name}`"
