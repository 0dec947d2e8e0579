from collections.abc import Iterator
from datetime import date

from codemods import Decline, File, azure
from codemods.azure.ownership import owns
from codemods.languages import yaml
from codemods.model.change import Change
from codemods.model.due import Due
from codemods.model.workspace import rough_text

from ._task_inputs import InputMigration
from ._tasks import Task, deprecated_in, migration_of, task_named


class UpgradeTasks(azure.AzureRecipe):
    """Replace each deprecated task with its successor, and the inputs that make it do the same.

    Inputs and their values get their new names, and a default that changes is spelled out. A step is declined
    if it gives an input that has no counterpart, or if the move takes a person's decision.
    """

    def looks_for(self) -> str:
        return "a deprecated task"

    def may_concern(self, path: str, data: bytes) -> bool:
        return "task" in rough_text(data) and super().may_concern(path, data)

    @classmethod
    def due(cls, file: File) -> Iterator[Due]:
        if "task" in file.text and owns(file.workspace, file.path):
            for node, task in deprecated_in(file.workspace, yaml.read(file).root):
                removal = date.fromisoformat(str(task.removal)) if task.removal else None
                yield Due(task.name, node.start, "a deprecated task", removal)

    def visit(self, file: File) -> None:
        for node, task in deprecated_in(file.workspace, yaml.read(file).root):
            with file.change(f"Replace {task.name}, which is deprecated", node.line) as change:
                _replace(file, change, node, task)


def _replace(file: File, change: Change, node: yaml.Node, old: Task) -> None:
    how = migration_of(file.workspace, old)
    if not how.successor or node.parent is None:
        raise Decline(f"{old.name} is deprecated, and no task takes its place as it stands", how.advice)
    new, edit = task_named(file.workspace, how.successor), yaml.Editor()
    inputs = InputMigration(file.workspace, node.parent, old, new, how)
    inputs.make(edit)
    edit.set_text(node, new.name)
    change.description += "; ".join([f", with {new.name}", *inputs.reasons])
    change.drafts += edit.drafts.values()
    if how.note:
        file.note(node.line, f"with {new.name}, {how.note}")
