"""What surrounds a node: loops, template calls, and the types of parameters."""

from codemods.azure.expressions import reads_below
from codemods.azure.structure import arguments_around, type_of
from codemods.azure.templates import called_template
from codemods.languages import yaml
from codemods.languages.yaml.conditionals import keyword_of
from codemods.model.errors import CodemodsError, Decline
from codemods.model.workspace import Workspace

ITEM_TYPES = tuple(kind + end for kind in ("step", "job", "deployment", "stage") for end in ("", "List"))
_PREDEFINED = ("build.", "system.", "resources.", "pipeline.")


def is_predefined(variable: str) -> bool:
    """Tell whether the service sets it, so that every file sees the same value."""
    return variable.lower().startswith(_PREDEFINED) and variable.lower() != "system.debug"


def callee_of(workspace: Workspace, step: yaml.Node) -> yaml.Node | None:
    """Give the template that the step calls, if it is a call of one that can be read."""
    try:
        return called_template(workspace, step) if step.get("template") else None
    except CodemodsError:
        return None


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
        if any(
            keyword_of(key.text) == "each" for key, _ in reads_below(receiver, "parameters", argument.name)
        ):
            raise Decline("it is passed to a template that goes through it item by item")
