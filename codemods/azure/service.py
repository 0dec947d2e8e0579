"""Azure Pipelines as a service."""

from collections.abc import Iterable, Sequence

from codemods.azure import renaming
from codemods.azure.callers import may_be_included
from codemods.azure.guard import keeps_compiling
from codemods.azure.ownership import owns
from codemods.azure.schema import schema_of
from codemods.azure.scripts import CONVENTIONS, jobs_in
from codemods.languages.yaml import Node
from codemods.model.guard import Guard, Spread, SpreadingGuard
from codemods.model.workspace import Workspace
from codemods.pipelines.findings import Comparison
from codemods.pipelines.matrices import Wanted
from codemods.pipelines.references import JobReferences
from codemods.pipelines.schema import Schema
from codemods.pipelines.scripts import JobScripts
from codemods.pipelines.service import Expanded, Inputs, Service


class Azure(Service):
    name = "azure"
    title = "Azure Pipelines"
    ids_ignore_case = True
    conventions = CONVENTIONS

    def owns(self, workspace: Workspace, path: str) -> bool:
        return owns(workspace, path)

    def jobs(self, workspace: Workspace, path: str) -> Sequence[JobScripts]:
        return jobs_in(workspace, path)

    def check_job_id(self, name: str) -> None:
        renaming.check_job_id(name)

    def job_references(self, workspace: Workspace, job: JobScripts, new: str) -> JobReferences:
        return renaming.job_references(workspace, job.node, new)

    def job_mentions(self, workspace: Workspace, path: str, name: str) -> Iterable[tuple[int, int]]:
        return renaming.job_mentions(workspace, path, name)

    def feeding(self, workspace: Workspace, path: str, wanted: Wanted) -> Sequence[Node]:
        from codemods.azure.flow import feeding

        return feeding(workspace, path, wanted)

    def expand(self, workspace: Workspace, path: str, inputs: Inputs) -> Expanded:
        from codemods.azure.compiler.printing import expanded

        return expanded(workspace, path, inputs)

    def compare(
        self, before: Workspace, after: Workspace, paths: Sequence[str], inputs: Inputs, spread: Spread
    ) -> Comparison:
        from codemods.azure.comparison import compare

        own = [path for path in paths if may_be_included(before, path) or may_be_included(after, path)]
        return compare(before, after, own, inputs, spread)

    def schema(self, workspace: Workspace, path: str) -> Schema | None:
        return schema_of(workspace, path)

    def guard(self) -> Guard:
        return SpreadingGuard(keeps_compiling)
