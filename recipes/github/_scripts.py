"""A step's script, in the shell that runs it."""

from collections.abc import Sequence

from codemods import Decline, github
from codemods.languages import shell, yaml
from codemods.languages.holes import HOLE
from codemods.model.grouping import grouped
from codemods.scripts.shells import dialect_named, likely_dialects

UNKNOWN = "unknown"
BY_HAND = "edit it by hand"


def scripts_in(workflow: github.Workflow, *keys: str) -> dict[yaml.Node, list[github.Step]]:
    """Give the text under these keys of each step, with all the steps that aliases give it to."""
    by_node = grouped(workflow.steps, lambda step: step.get(*keys))
    return {node: steps for node, steps in by_node.items() if isinstance(node, yaml.Scalar)}


def shells_of(steps: Sequence[github.Step]) -> set[str]:
    """Give the programs that run these steps' one script, such as "bash". Those like bash count as bash."""
    pairs = [(step, leg) for step in steps for leg in github.legs_of(step.job)]
    running = [(step, leg) for step, leg in pairs if leg.runs(step)]
    return {_shell_on(leg, step) for step, leg in running or pairs}


def _shell_on(leg: github.Leg, step: github.Step) -> str:
    if program := leg.shell(step):
        return "bash" if dialect_named(program) == "sh" else program.replace("python3", "python")
    # What only bash can run tells the shell, where the runner does not.
    is_bash = not step.setting("shell") and list(likely_dialects(step.text("run"))) == ["sh"]
    return "bash" if is_bash else UNKNOWN


def dialect_of(shells: set[str]) -> shell.Dialect:
    """Raises Decline unless the shells read a script alike."""
    dialects = {dialect_named(name) for name in shells}
    if UNKNOWN in shells:
        raise Decline("the step's shell is not known", "name it with shell")
    if len(dialects) > 1:
        raise Decline("the step's shell differs between legs", "name one with shell")
    if not (dialect := dialects.pop()):
        raise Decline(f"scripts for {min(shells)} are not read", BY_HAND)
    return dialect


def parse(text: str, dialect: shell.Dialect) -> shell.Script:
    try:
        return shell.parse(text, dialect, HOLE)
    except shell.Unreadable as error:
        raise Decline(f"the script cannot be read: {error.reason}", BY_HAND) from error


def line_at(node: yaml.Node, offset: int) -> int:
    """Give the file's line for an offset in a scalar's text, as far as the scalar's style tells."""
    is_literal = isinstance(node, yaml.Scalar) and node.style == "|"
    return node.file.line_at(node.start) + 1 + node.text.count("\n", 0, offset) if is_literal else node.line
