"""What the facts say of Azure's tasks. The names of tasks and of inputs ignore case."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from codemods import CodemodsError, Workspace
from codemods.azure.structure import nodes_in
from codemods.languages import yaml
from codemods.model.errors import did_you_mean

_VERSIONED = re.compile(r"\s*(\w+@\d+)(?:\.[\d.*]+)?\s*")


class Task(NamedTuple):
    """One major version. `inputs` has each default, and `aliases` the input behind each other name."""

    name: str
    deprecated: bool = False
    removal: date | str = ""
    inputs: Mapping[str, str] = {}
    aliases: Mapping[str, str] = {}
    required: Sequence[str] = ()

    def input_named(self, written: str) -> str:
        """Give the input that this key sets, or an empty string."""
        names = {name: name for name in self.inputs} | dict(self.aliases)
        return next((name for key, name in names.items() if key.lower() == written.lower()), "")


class Migration(NamedTuple):
    """docs/upgrading.md says what each field means."""

    successor: str = ""
    rename: Mapping[str, str] = {}
    drop: Mapping[str, str] = {}
    values: Mapping[str, Mapping[str, str]] = {}
    add: Mapping[str, str] = {}
    add_on: Mapping[str, Mapping[str, str]] = {}
    stop: Sequence[str] = ()
    note: str = ""
    advice: str = "replace it by hand"


def deprecated_in(workspace: Workspace, root: yaml.Node | None) -> Iterator[tuple[yaml.Node, Task]]:
    """List the `task` entry of each step that runs a deprecated one."""
    for node in nodes_in(root):
        if node.name == "task" and (found := _VERSIONED.fullmatch(node.text)):
            task = task_named(workspace, found[1])
            if task.deprecated:
                yield node, task


def task_named(workspace: Workspace, name: str) -> Task:
    spelling, written = workspace.remember(_by_name, "task-releases").get(name.lower(), (name, {}))
    return Task(spelling, **_fields(spelling, written, Task._fields[1:]))


def migration_of(workspace: Workspace, task: Task) -> Migration:
    _, written = workspace.remember(_by_name, "tasks").get(task.name.lower(), ("", {}))
    return Migration(**_fields(task.name, written, Migration._fields))


def _by_name(workspace: Workspace, table: str) -> dict[str, tuple[str, Any]]:
    return {name.lower(): (name, each) for name, each in workspace.facts.table(table)["tasks"].items()}


def _fields(name: str, written: Any, fields: Sequence[str]) -> dict[str, Any]:
    keys = [field.replace("_", "-") for field in fields]
    if not isinstance(written, dict):
        raise CodemodsError(f"in the facts, the task {name} must be a table")
    if unknown := sorted(set(written) - set(keys)):
        raise CodemodsError(f"in the facts, {name} has no key {unknown[0]}.{did_you_mean(unknown[0], keys)}")
    return {key.replace("-", "_"): value for key, value in written.items()}
