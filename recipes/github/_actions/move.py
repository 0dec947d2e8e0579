"""One step, or one job that calls a workflow, on its way to another version or action."""

from collections.abc import Callable, Iterator

from codemods import Decline, Edit, github
from codemods.github.actions.uses import ActionRef
from codemods.github.actions.versions import Numbers
from codemods.github.expressions.in_yaml import reads_in
from codemods.github.flow import job_of
from codemods.github.structure import decline_at
from codemods.languages import yaml

from .inputs import Inputs

User = github.Job | github.Step


class Move:
    """What is to change there, and why. `old` and `new` are the numbers of the two versions.

    `reasons` end up in the change's description, and `notes` say what a person should look into.
    """

    def __init__(self, user: User, use: ActionRef, old: Numbers = (), new: Numbers = ()) -> None:
        self.user = user
        self.use = use
        self.old = old
        self.new = new
        self.job = job_of(user)
        self.facts = user.workflow.workspace.facts
        self.inputs = Inputs(user)
        self.outputs: dict[str, str] = {}  # the new name of each one that is renamed
        self.variables: dict[str, object] = {}  # to add to its `env`
        self.other_edits: list[Callable[[yaml.Editor], None]] = []
        self.script = ""  # what it is to run, if it is to use no action
        self.keys: dict[str, str] = {}  # what goes with the script, such as `shell`
        self.keeps_action = False  # whether a new step before the script is to use the action
        self.steps_before: list[object] = []
        self.reasons: list[str] = []
        self.notes: list[str] = []

    @property
    def step(self) -> github.Step:
        if not isinstance(self.user, github.Step):
            raise self.decline("a job cannot use an action")
        return self.user

    def decline(self, reason: str, advice: str = "") -> Decline:
        return decline_at(self.use.node, reason, advice)

    def write(self, edit: yaml.Editor) -> None:
        """Record all edits but that of `uses`."""
        self.inputs.write(edit)
        for node, name, span in output_reads(self.user):
            if name in self.outputs:
                edit.edit_text(node, Edit(*span, self.outputs[name]))
        if self.variables:
            _put_variables(edit, self.user.node, self.variables)
        for make in self.other_edits:
            make(edit)


def _put_variables(edit: yaml.Editor, step: yaml.Node, variables: dict[str, object]) -> None:
    env = step.get("env")
    if env is None:
        edit.put(step, "env", variables)
        return
    if env.anchor:
        raise decline_at(env, "an anchor shares variables that must change", "write them out in each step")
    for name, value in variables.items():
        edit.put(env, name, value)


def output_reads(user: User) -> Iterator[tuple[yaml.Node, str, tuple[int, int]]]:
    """Yield each scalar that reads one of its outputs, with the output's name and where that stands."""
    if isinstance(user, github.Step):
        own, contexts = user.text("id").lower(), ["steps"]
        scope: github.Part = user.workflow if user.workflow.is_action else user.job
    else:
        own, contexts, scope = user.id.lower(), ["needs", "jobs"], user.workflow
    if not own:
        return
    for node in scope.scalars():
        if own in node.text.lower():
            for read in reads_in(node):
                if read.path[0] in contexts and read.path[1:3] == (own, "outputs") and read.path[3:]:
                    yield node, read.path[3], read.spans[3]
