"""From v5 of actions/github-script, `github.issues` and its kin are under `github.rest`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codemods import Edit, github
from codemods.github.actions.releases import facts_on

from .move import Move

if TYPE_CHECKING:
    from tree_sitter import Node

_ADVICE = "move its REST calls under github.rest, and the step to v5, by hand"
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")


def move_under_rest(move: Move) -> str:
    script = move.inputs.node("script")
    if script is None:
        return ""
    members = facts_on(move.facts, "actions", move.use.name)["members"]
    edits = []
    for name in _client_mentions(move, _masked(move, script.text, github.expressions_in(script))):
        is_object = name.parent and name.parent.type == "member_expression"
        member = name.parent.child_by_field_name("property") if name.parent and is_object else None
        called = (member.text or b"").decode() if member else ""
        if member and called in members["moved"]:
            edits.append(Edit(member.start_byte, member.start_byte, "rest."))
        elif called not in members["kept"]:
            raise move.decline("the script hands `github` on, or uses it in a way that is not known", _ADVICE)
    move.other_edits.append(lambda edit: edit.edit_text(script, *edits))
    return "call github.rest" if edits else ""


def _masked(move: Move, text: str, expressions: list[github.Expression]) -> bytes:
    """With a name in the place of each expression, and one byte for each character, so that offsets agree."""
    for each in expressions:
        if each.end - each.start == len(text.strip()):
            raise move.decline("only a run knows the script", _ADVICE)
        text = text[: each.start] + "_" * (each.end - each.start) + text[each.end :]
    return bytes(ord(character) if character.isascii() else ord("_") for character in text)


def _client_mentions(move: Move, source: bytes) -> Iterator["Node"]:
    import tree_sitter
    import tree_sitter_javascript

    root = tree_sitter.Parser(tree_sitter.Language(tree_sitter_javascript.language())).parse(source).root_node
    if root.has_error:
        raise move.decline("the script cannot be read as JavaScript", _ADVICE)
    pending = [root]
    while pending:
        node = pending.pop()
        pending += node.children
        if node.type in _NAMES and node.text == b"github":
            yield node
