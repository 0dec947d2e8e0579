"""From v5 of actions/github-script, `github.issues` and its kin are under `github.rest`."""

import re

from codemods import Edit
from codemods.github.actions.releases import facts_on
from codemods.languages.holes import HOLE, masked

from .move import Move

_ADVICE = "move its REST calls under github.rest, and the step to v5, by hand"
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")


def move_under_rest(move: Move) -> str:
    from codemods.languages import javascript

    script = move.inputs.node("script")
    if script is None:
        return ""
    if re.fullmatch(HOLE, script.text.strip()):
        raise move.decline("only a run knows the script", _ADVICE)
    root = javascript.parse(masked(script.text))
    if root.has_error:
        raise move.decline("the script cannot be read as JavaScript", _ADVICE)
    members = facts_on(move.facts, "actions", "actions/github-script")["members"]
    edits = []
    for node in javascript.walk(root):
        if node.type not in _NAMES or node.text != b"github":
            continue
        member = node.parent.child_by_field_name("property") if node.parent else None
        name = script.text[member.start_byte : member.end_byte] if member else ""
        if member and name in members["moved"]:
            edits.append(Edit(member.start_byte, member.start_byte, "rest."))
        elif name not in members["kept"]:
            raise move.decline("the script hands `github` on, or uses it in a way that is not known", _ADVICE)
    move.other_edits.append(lambda edit: edit.edit_text(script, *edits))
    return "call github.rest" if edits else ""
