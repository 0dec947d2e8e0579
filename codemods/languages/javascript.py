"""Reading JavaScript, such as the script of actions/github-script."""

import re
from collections.abc import Iterator

import tree_sitter
import tree_sitter_javascript

_LANGUAGE = tree_sitter.Language(tree_sitter_javascript.language())


def parse(text: str) -> tree_sitter.Node:
    """The root of the syntax tree. Each character is read as one byte, so that offsets count characters."""
    return tree_sitter.Parser(_LANGUAGE).parse(re.sub(r"[^\0-\x7f]", "_", text).encode()).root_node


def walk(node: tree_sitter.Node) -> Iterator[tree_sitter.Node]:
    """The node and all the named nodes below it, in the order of the text."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)
