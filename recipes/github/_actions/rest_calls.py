"""From v5 of actions/github-script, `github.issues` and its kin are under `github.rest`."""

from codemods import Edit, github
from codemods.github.actions.releases import facts_on
from codemods.languages import yaml

from .move import Move

_ADVICE = "move its REST calls under github.rest, and the step to v5, by hand"
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")


def move_under_rest(move: Move) -> str:
    from codemods.languages import javascript

    script = move.inputs.node("script")
    if script is None:
        return ""
    root = javascript.parse(_masked(move, script))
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


def _masked(move: Move, script: yaml.Node) -> str:
    """The script with a name of the same length in the place of each expression."""
    text = script.text
    for each in github.expressions_in(script):
        if each.end - each.start == len(text.strip()):
            raise move.decline("only a run knows the script", _ADVICE)
        text = text[: each.start] + "_" * (each.end - each.start) + text[each.end :]
    return text
