"""GitHub Actions as a service."""

from collections.abc import Iterable, Sequence

from codemods.github import references
from codemods.github.guard import stays_valid
from codemods.github.ownership import owns
from codemods.github.schema import schema_of
from codemods.github.scripts import CONVENTIONS, jobs_in
from codemods.github.structure import workflow_at
from codemods.languages.yaml import Node
from codemods.model.guard import Guard, Spread, SpreadingGuard
from codemods.model.workspace import Workspace
from codemods.pipelines.branches import BranchSyntax
from codemods.pipelines.findings import Comparison
from codemods.pipelines.matrices import Matrix, Wanted
from codemods.pipelines.references import JobReferences
from codemods.pipelines.scripts import JobScripts
from codemods.pipelines.service import Expanded, Inputs, Service


class GitHub(Service):
    name = "github"
    title = "GitHub Actions"
    ids_ignore_case = True
    conventions = CONVENTIONS
    owns = staticmethod(owns)
    schema = staticmethod(schema_of)
    check_job_id = staticmethod(references.check_job_id)
    job_mentions = staticmethod(references.job_mentions)

    def jobs(self, workspace: Workspace, path: str) -> Sequence[JobScripts]:
        workflow = workflow_at(workspace, path)
        return list(jobs_in(workflow)) if workflow else []

    def job_references(self, workspace: Workspace, job: JobScripts, new: str) -> JobReferences:
        return references.job_references(workspace, job.node.file.path, job.name, new)

    def branch_syntax(self, workspace: Workspace, path: str) -> BranchSyntax | None:
        from codemods.github.branches import syntax_of

        return syntax_of(workspace, path)

    def own_names(self, workspace: Workspace) -> Iterable[str]:
        from codemods.github.branches import own_names

        return own_names(workspace)

    def feeding(self, workspace: Workspace, path: str, wanted: Wanted) -> Sequence[Node]:
        from codemods.github.flow import feeding

        workflow = workflow_at(workspace, path)
        return feeding(workflow, wanted) if workflow else ()

    def matrices(self, workspace: Workspace, path: str) -> Sequence[Matrix]:
        from codemods.github.matrix_edits.shared import matrices_in

        workflow = workflow_at(workspace, path)
        return matrices_in(workflow) if workflow else ()

    def expand(self, workspace: Workspace, path: str, inputs: Inputs) -> Expanded:
        from codemods.github.expansion import expand

        return expand(workspace, path, inputs)

    def compare(
        self, before: Workspace, after: Workspace, paths: Sequence[str], inputs: Inputs, spread: Spread
    ) -> Comparison:
        from codemods.github.comparison import compare

        return compare(before, after, paths, inputs)

    def guard(self) -> Guard:
        return SpreadingGuard(stays_valid)
