"""Workflows, jobs and steps as they are written. Aliases are followed, so a node may serve several."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property

from codemods.github.ownership import is_usual_place, owns
from codemods.languages.yaml import Editor, Mapping, Node, Scalar
from codemods.languages.yaml.resolving import entries_of, items_of, text_at, value_at
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.model.grouping import grouped
from codemods.model.workspace import Workspace, remembered
from codemods.pipelines.files import load, root_of

_LOCAL = ("./", "$/")
_SUFFIXES = ("yml", "yaml")


class Part:
    """A workflow, job or step. `node` is its mapping."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self._entries = entries_of(node)

    def get(self, *keys: str) -> Node | None:
        """Give the value under these nested keys, through aliases."""
        return value_at(self._entries.get(keys[0]), *keys[1:]) if keys else self.node

    def text(self, *keys: str) -> str:
        """Give the text of the scalar under these nested keys, or an empty string."""
        return text_at(self.get(*keys))

    def entries(self, *keys: str) -> dict[str, Node]:
        """Give the values of the mapping under these nested keys."""
        return entries_of(self.get(*keys))

    def items(self, *keys: str) -> list[Node]:
        """Give the items of the list under these nested keys. A single value is a list of one."""
        return items_of(self.get(*keys))

    def scalars(self, *keys: str) -> list[Scalar]:
        """Every scalar value at or below these nested keys, through aliases, each once."""
        found: dict[Node, None] = {}
        pending = list(filter(None, [self.get(*keys)]))
        while pending:
            if (node := pending.pop()) not in found:
                found[node] = None
                inner = entries_of(node).values() if isinstance(node, Mapping) else items_of(node)
                pending += reversed(list(inner))
        return [node for node in found if isinstance(node, Scalar)]


class Workflow(Part):
    """A workflow file, or the `action.yml` of an action. `path` is the file's path."""

    def __init__(self, node: Node, workspace: Workspace) -> None:
        super().__init__(node)
        self.path = node.file.path
        self.workspace = workspace

    @property
    def is_action(self) -> bool:
        """Tell whether it is an action. Any steps then stand in one job whose id is empty."""
        return self.get("runs") is not None

    @cached_property
    def jobs(self) -> list["Job"]:
        """Return the jobs in the order of the file."""
        if runs := self.get("runs"):
            return [Job("", runs, self)]
        return [Job(name, node, self) for name, node in self.entries("jobs").items()]

    @property
    def steps(self) -> list["Step"]:
        """Give the steps of all its jobs."""
        return [step for job in self.jobs for step in job.steps]

    @property
    def triggers(self) -> dict[str, Node | None]:
        """Give each event under `on`, with the node of its settings if `on` is a mapping."""
        if isinstance(self.get("on"), Mapping):
            return dict(self.entries("on"))
        return dict.fromkeys(event.text for event in self.items("on"))

    @property
    def inputs(self) -> dict[str, Node]:
        """Give the declarations of the inputs that a caller can pass, by name in lower case."""
        declared = self.entries("inputs") if self.is_action else self.entries("on", "workflow_call", "inputs")
        return {name.lower(): node for name, node in declared.items()}

    @property
    def declared_inputs(self) -> dict[str, Node]:
        """Return the `inputs`, and also those of a run that is started by hand."""
        by_hand = self.entries("on", "workflow_dispatch", "inputs")
        return {name.lower(): node for name, node in by_hand.items()} | self.inputs

    def declarations(self, name: str) -> list[Part]:
        """List an input's declarations, one for each way to start the workflow. `name` is lower case."""
        by_hand = self.entries("on", "workflow_dispatch", "inputs")
        return [Part(node) for key, node in [*self.inputs.items(), *by_hand.items()] if key.lower() == name]

    @property
    def callers(self) -> list["Job | Step"]:
        """Give the jobs or steps of this repository that use it. Other repositories may use it too."""
        return self.workspace.cached(_callers).get(self.path, [])

    def after(self, edit: Editor) -> "Workflow":
        """Give this file as the recorded edits would leave it, in a tree with those to other files too."""
        workspace = self.workspace.copy()
        for path in edit.drafts:
            if file := load(self.workspace, path):
                workspace.put(path, file.text, edit.result(file).text)
        return workflow_at(workspace, self.path) or self


class Job(Part):
    """A job. `id` is its key under `jobs`, and `workflow` the file that it stands in."""

    def __init__(self, id: str, node: Node, workflow: Workflow) -> None:
        super().__init__(node)
        self.id = id
        self.workflow = workflow

    @cached_property
    def steps(self) -> list["Step"]:
        """Return the steps in the order of the file, with those under `parallel`."""
        return [Step(each, self) for node in self.items("steps") for each in _ungrouped(node)]

    @property
    def needs(self) -> list["Job"]:
        """Give the jobs that it waits for directly."""
        names = {node.text.lower() for node in self.items("needs")}
        return [job for job in self.workflow.jobs if job.id.lower() in names]

    @cached_property
    def called(self) -> Workflow | None:
        """Give the reusable workflow that it calls, if that is a file of this repository."""
        return _called(self)


class Step(Part):
    """A step. `job` is the job that it stands in, and `workflow` the file."""

    def __init__(self, node: Node, job: Job) -> None:
        super().__init__(node)
        self.job = job
        self.workflow = job.workflow

    @cached_property
    def action(self) -> str:
        """Give what it `uses`, in lower case and without the version, such as "actions/checkout"."""
        return self.text("uses").partition("@")[0].lower()

    @cached_property
    def called(self) -> Workflow | None:
        """Give the action that it uses, if that is a file of this repository."""
        return _called(self)

    def setting(self, name: str) -> Node | None:
        """Return the step's `shell` or `working-directory`, or else the default of its job or workflow."""
        defaults = (part.get("defaults", "run", name) for part in (self.job, self.workflow))
        return self.get(name) or next(filter(None, defaults), None)


def workflow_in(file: File) -> Workflow | None:
    """Read the file as a workflow or action, or give None. Raises CodemodsError if it is not YAML."""
    return workflow_at(file.workspace, file.path) if owns(file.workspace, file.path) else None


def decline_at(node: Node, reason: str, advice: str = "") -> Decline:
    """Give a decline that names the node's own file and line, which need not be the visited file's."""
    return Decline(reason, advice, path=node.file.path, line=node.line)


@remembered
def workflow_at(workspace: Workspace, path: str) -> Workflow | None:
    """Give None if the file is missing or empty. Raises CodemodsError if it is not YAML."""
    file = load(workspace, path)
    return Workflow(file.root, workspace) if file and file.root else None


def _ungrouped(step: Node) -> Iterator[Node]:
    if group := value_at(step, "parallel"):
        for inner in items_of(group):
            yield from _ungrouped(inner)
    else:
        yield step


def users_in(workflow: Workflow) -> list[Job | Step]:
    """Give the jobs and steps that have `uses`."""
    parts: list[Job | Step] = [*workflow.jobs, *workflow.steps]
    return [part for part in parts if part.get("uses")]


def is_local(user: Job | Step) -> bool:
    return user.text("uses").startswith(_LOCAL)


def called_path(user: Job | Step) -> str | None:
    """Give the file of this repository that a job or step uses, whether or not it exists."""
    if not is_local(user):
        return None
    workspace = user.workflow.workspace
    repository, found, _ = user.workflow.path.rpartition(".github/")
    target = posixpath.join(repository if found else "", user.text("uses")[2:])
    names = [target] if isinstance(user, Job) else [posixpath.join(target, f"action.{s}") for s in _SUFFIXES]
    paths = list(filter(None, map(workspace.resolve, names)))
    return next((path for path in paths if workspace.exists(path)), paths[0] if paths else None)


def _called(user: Job | Step) -> Workflow | None:
    path = called_path(user)
    return workflow_at(user.workflow.workspace, path) if path else None


def workflows_of(workspace: Workspace) -> list[Workflow]:
    """List the workflows and actions that GitHub could run. One that is not YAML is left out."""
    paths = [path for path in workspace.paths() if is_usual_place(path) and root_of(workspace, path)]
    return list(filter(None, (workflow_at(workspace, path) for path in paths)))


def _callers(workspace: Workspace) -> dict[str | None, list[Job | Step]]:
    users = [user for workflow in workspace.cached(workflows_of) for user in users_in(workflow)]
    return grouped(users, called_path)


def paths_reaching(workspace: Workspace, paths: Iterable[str]) -> list[str]:
    """Give these files, and those that use one of them, directly or not."""
    found, callers = list(paths), workspace.cached(_callers)
    for path in found:
        found += sorted({user.workflow.path for user in callers.get(path, ())} - set(found))
    return found


def paths_used(workspace: Workspace, paths: Iterable[str]) -> list[str]:
    """Give these files, and those that one of them uses, directly or not."""
    found = list(paths)
    for path in found:
        if workflow := root_of(workspace, path) and workflow_at(workspace, path):
            found += sorted(set(filter(None, map(called_path, users_in(workflow)))) - set(found))
    return found
