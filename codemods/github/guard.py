"""The promise of every GitHub recipe: what GitHub accepted before the run, it still accepts after it."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from codemods.github.ownership import owns
from codemods.github.schema import schema_of
from codemods.github.structure import (
    Workflow,
    called_path,
    paths_reaching,
    users_in,
    workflow_at,
    workflow_in,
)
from codemods.model.change import Declined
from codemods.model.errors import CodemodsError
from codemods.model.file import File
from codemods.model.guard import Guard, Spread, SpreadingGuard
from codemods.model.recipe import Recipe
from codemods.model.workspace import Workspace
from codemods.pipelines.guard import Checked, Fault, breaking_changes


class GitHubRecipe(Recipe):
    """A recipe for workflows and local actions. Changes that GitHub would reject are declined.

    Other YAML files under `.github` are only searched for what the recipe retires.
    """

    files: ClassVar[Sequence[str]] = (
        "**/.github/**/*.yml",
        "**/.github/**/*.yaml",
        "action.yml",
        "action.yaml",
    )

    def visit(self, file: File) -> None:
        if workflow := workflow_in(file):
            self.visit_workflow(file, workflow)

    def visit_workflow(self, file: File, workflow: Workflow) -> None:
        """Look at one workflow or action, and record changes, declined places and notes on its file."""

    def guard(self) -> Guard:
        return SpreadingGuard(stays_valid)


def stays_valid(
    before: Workspace, after: Workspace, changed: Sequence[str], spread: Spread
) -> Iterator[Declined]:
    own = [path for path in changed if owns(before, path) or owns(after, path)]
    if not own:
        return
    paths = paths_reaching(after, own)
    checked = dict(zip(paths, spread(check, after, paths), strict=True))
    yield from breaking_changes(before, after, changed, checked, check, schema_of)


def check(workspace: Workspace, path: str) -> Checked:
    from codemods.github.faults import faults_in

    try:
        workflow = workflow_at(workspace, path)
        if workflow is None:
            is_empty = workspace.exists(path)
            return Checked([Fault(CodemodsError("the file is empty", path))] if is_empty else [], ())
        called = filter(None, map(called_path, users_in(workflow)))
        return Checked([Fault(error) for error in faults_in(workflow)], {path, *called})
    except CodemodsError as error:
        return Checked([Fault(error)], ())
