"""What surrounds a node: loops, template calls, and the types of parameters."""

import re
from collections.abc import Iterator

from codemods.azure.structure import declared_parameters, is_directive
from codemods.azure.templates import called_template
from codemods.languages import yaml
from codemods.model.errors import Decline
from codemods.model.workspace import Workspace

UNTYPED = "legacyObject"  # the type of a parameter in the old mapping form, whose scalars are all strings
ITEM_TYPES = tuple(kind + end for kind in ("step", "job", "deployment", "stage") for end in ("", "List"))
LOOP = re.compile(r"\$\{\{\s*each\s+(\w+)\s+in\s+(.*?)\s*\}\}\s*\Z", re.DOTALL)
_PREDEFINED = ("build.", "system.", "resources.", "pipeline.")


def is_predefined(variable: str) -> bool:
    """Whether the service sets it, so that every file sees the same value."""
    return variable.lower().startswith(_PREDEFINED) and variable.lower() != "system.debug"


def loop_names(nodes: Iterator[yaml.Node]) -> set[str]:
    """The variables, in lower case, of the loops among these entries."""
    return {loop[1].lower() for node in nodes if (loop := LOOP.match(node.name))}


def type_of(root: yaml.Node | None, name: str) -> str:
    """The type that a document declares for a parameter. Empty if it does not declare it."""
    declared = declared_parameters(root).get(name.lower())
    if declared is None:
        return ""
    return UNTYPED if declared.key else declared.text_at("type") or "string"


def arguments_around(node: yaml.Node) -> Iterator[tuple[yaml.Node, yaml.Node]]:
    """Each template call that the node is passed to, innermost first, with the argument that holds it."""
    argument = node
    for each in node.ancestors():
        if each.name == "parameters" and each.parent and each.parent.get("template"):
            yield each.parent, argument
        if each.key and not is_directive(each):
            argument = each


def require_unseen(workspace: Workspace, node: yaml.Node) -> None:
    """Decline a place in an argument, unless the receiver cannot tell a call from what it stands for."""
    for call, argument in arguments_around(node):
        receiver = called_template(workspace, call)
        if receiver is None:
            raise Decline("it is passed to a template that cannot be read, and that may inspect it")
        if type_of(receiver, argument.name) not in ITEM_TYPES:
            raise Decline(
                "it is passed as a plain object, in which the receiver sees a template call as it is written",
                "declare the parameter as a stepList, jobList or stageList",
            )
        read = re.compile(rf"parameters\W+{re.escape(argument.name)}\b", re.IGNORECASE)
        loops = (loop for each in receiver.walk() if (loop := LOOP.match(each.name)))
        if any(read.search(loop[2]) for loop in loops):
            raise Decline("it is passed to a template that goes through it item by item")
