"""Removing entries, and the `${{ }}` blocks that they leave empty."""

import re
from collections.abc import Iterable

from codemods.azure.structure import is_directive
from codemods.languages import yaml
from codemods.languages.yaml.conditionals import chain_of
from codemods.languages.yaml.layout import body_end
from codemods.languages.yaml.uncommenting import commented_entries
from codemods.model.edits import line_end
from codemods.model.errors import Decline

_COMMENTED_KEY = re.compile(r"#\s*[a-z][\w.]*:(?:\s|$)")


def delete_all(edit: yaml.Editor, nodes: Iterable[yaml.Node]) -> None:
    """Delete entries or items, and the `${{ }}` blocks that they leave empty and no `else` needs."""
    going = set(nodes)
    for node in going:
        if not _is_last_left(node, going):
            raise Decline("an ${{ else }} needs this branch", "rewrite the branches by hand", line=node.line)
    going = _with_emptied_blocks(going)
    for node in sorted(going, key=lambda node: node.start):
        if going.isdisjoint(node.ancestors()):
            edit.delete(node, comments_below=_ends_in_commented_keys(node))


def emptied_by(step: yaml.Node) -> yaml.Node:
    """Say what to delete to remove a step: itself, or the outermost block that it would leave empty."""
    going = _with_emptied_blocks({step})
    return next(each for each in going if each.parent not in going)


def _with_emptied_blocks(going: set[yaml.Node]) -> set[yaml.Node]:
    while emptied := {node.parent for node in going if node.parent and _can_go(node.parent, going)} - going:
        going = going | emptied
    return going


def commented_neighbours(block: yaml.Node) -> list[int]:
    """Find where the block holds entries that are switched off, which must not go with the last live one."""
    names = {child.name for child in block.children if child.key}
    return [
        each.start
        for each in commented_entries(block)
        if not each.may_be_prose and each.entry.name not in names
    ]


def _ends_in_commented_keys(node: yaml.Node) -> bool:
    """Tell whether only keys that are switched off are indented below it. Prose may be about what follows."""
    below = node.file.text[line_end(node.file.text, node.end) : body_end(node)]
    comments = [each.strip() for each in below.splitlines() if each.strip()]
    is_block = is_directive(node) or any(map(is_directive, node.children[:1]))
    return bool(comments) and not is_block and all(map(_COMMENTED_KEY.match, comments))


def _can_go(block: yaml.Node, going: set[yaml.Node]) -> bool:
    is_block = is_directive(block) or (not block.key and all(map(is_directive, block.children)))
    if not is_block or not block.parent or not going.issuperset(block.children):
        return False
    if any(start < block.end for start in commented_neighbours(block)):
        return False
    # In a list, the `else` is in the next item.
    item = block.parent if block.key and not block.parent.key else block
    is_last_entry = block is item or block is item.children[-1]
    return _is_last_left(block, going) and (not is_last_entry or _is_last_left(item, going))


def _is_last_left(node: yaml.Node, going: set[yaml.Node]) -> bool:
    chain = chain_of(node)
    return going.issuperset(chain[chain.index(node) + 1 :])
