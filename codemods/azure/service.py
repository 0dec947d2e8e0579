"""Azure Pipelines as a service."""

from collections.abc import Sequence

from codemods.azure import renaming
from codemods.azure.guard import keeps_compiling
from codemods.azure.ownership import owns
from codemods.azure.schema import schema_of
from codemods.azure.scripts import CONVENTIONS, jobs_in
from codemods.languages.yaml import Node
from codemods.model.guard import Guard, Spread, SpreadingGuard
from codemods.model.workspace import Workspace
from codemods.pipelines.branches import BranchSyntax
from codemods.pipelines.findings import Comparison
from codemods.pipelines.matrices import Wanted
from codemods.pipelines.references import JobReferences
from codemods.pipelines.scripts import JobScripts
from codemods.pipelines.service import Expanded, Inputs, Service


class Azure(Service):
    name = "azure"
    title = "Azure Pipelines"
    ids_ignore_case = True
    conventions = CONVENTIONS
    owns = staticmethod(owns)
    jobs = staticmethod(jobs_in)
    schema = staticmethod(schema_of)
    check_job_id = staticmethod(renaming.check_job_id)
    job_mentions = staticmethod(renaming.job_mentions)

    def job_references(self, workspace: Workspace, job: JobScripts, new: str) -> JobReferences:
        return renaming.job_references(workspace, job.node, new)

    def branch_syntax(self, workspace: Workspace, path: str) -> BranchSyntax | None:
        from codemods.azure.branches import AzureBranches

        return AzureBranches() if self.owns(workspace, path) else None

    def feeding(self, workspace: Workspace, path: str, wanted: Wanted) -> Sequence[Node]:
        from codemods.azure.flow import feeding

        return feeding(workspace, path, wanted)

    def expand(self, workspace: Workspace, path: str, inputs: Inputs) -> Expanded:
        from codemods.azure.compiler.printing import expanded

        return expanded(workspace, path, inputs)

    def compare(
        self, before: Workspace, after: Workspace, paths: Sequence[str], inputs: Inputs, spread: Spread
    ) -> Comparison:
        from codemods.azure.comparison.trees import compare

        return compare(before, after, paths, inputs, spread)

    def guard(self) -> Guard:
        return SpreadingGuard(keeps_compiling)
