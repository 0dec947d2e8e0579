"""What changed in a YAML file, comments and layout aside."""

from collections.abc import Iterator

from codemods.languages.diff import changed_spans
from codemods.languages.yaml import Node, YamlFile


def changed_nodes(before: YamlFile | None, after: YamlFile | None) -> tuple[list[Node], list[Node]]:
    """List the values of each version with no twin in the other, under the same keys and in that order.

    A list or mapping is among them if it came or went, not if only something in it changed.
    """
    old, new = (list(_entries(file)) for file in (before, after))
    spellings = ([spelling for spelling, _ in side] for side in (old, new))
    changed = changed_spans(*spellings)
    return (
        [node for first, last, _, _ in changed for _, node in old[first:last]],
        [node for _, _, first, last in changed for _, node in new[first:last]],
    )


def _entries(file: YamlFile | None) -> Iterator[tuple[str, Node]]:
    if file is None:
        return
    pending = [("", document) for document in reversed(file.documents)]
    while pending:
        above, node = pending.pop()
        keys = f"{above}/{node.key.meaning()!r}" if node.key else f"{above}/-"
        content = (type(node).__name__, node.anchor, node.tag) if node.children else node.meaning()
        yield f"{keys} {content!r}", node
        pending += ((keys, child) for child in reversed(node.children))
