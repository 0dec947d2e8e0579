"""The repository's scripts that a step runs, since they can set variables as the step's own text can."""

from codemods.azure.macros import variables_set
from codemods.model.errors import Decline
from codemods.model.workspace import Workspace
from codemods.scripts.code import Code
from codemods.scripts.trace import Trace


def with_called_scripts(workspace: Workspace, text: str) -> str:
    """Give the text of some steps, then all that they run. Raises Decline if a script cannot be read."""
    return "\n".join([text, *_called(workspace, text)])


def set_by_called_scripts(workspace: Workspace, text: str) -> list[str] | None:
    """List the variables that those scripts set, in lower case, or None if they may be any."""
    try:
        return variables_set("\n".join(_called(workspace, text)))
    except Decline:
        return None


def _called(workspace: Workspace, text: str) -> list[str]:
    """The text is taken as plain lines, since any input of a task may name a script."""
    trace = Trace(workspace, [Code(text)])
    if gap := trace.gap(despite=("missing", "computed")):
        raise Decline(gap.reason, "change it by hand")
    return [body.text for body in trace.bodies if body.code.path]
