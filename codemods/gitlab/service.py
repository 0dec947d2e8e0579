"""GitLab CI as a service."""

from collections.abc import Iterable, Mapping, Sequence

from codemods.gitlab.guard import stays_valid
from codemods.gitlab.ownership import owns
from codemods.languages.yaml import Node
from codemods.model.guard import Guard, Spread, SpreadingGuard
from codemods.model.workspace import Workspace
from codemods.pipelines.branches import BranchSyntax
from codemods.pipelines.files import load
from codemods.pipelines.findings import Comparison
from codemods.pipelines.matrices import Wanted
from codemods.pipelines.references import JobReferences
from codemods.pipelines.schema import Schema
from codemods.pipelines.scripts import Conventions, JobScripts
from codemods.pipelines.service import Expanded, Inputs, Service, Start
from codemods.scripts.folders import SOURCES


class GitLab(Service):
    name = "gitlab"
    title = "GitLab CI"
    conventions = Conventions(r"\$\[\[.*?\]\]", {r"\$(?:env:)?CI_PROJECT_DIR\b": SOURCES})

    def owns(self, workspace: Workspace, path: str) -> bool:
        return owns(workspace, path)

    def jobs(self, workspace: Workspace, path: str) -> Sequence[JobScripts]:
        """Return the jobs that are written in the file or run one of its scripts."""
        from codemods.gitlab.scripts import jobs_of

        load(workspace, path)  # a fault in this file is an error; one in another only hides that file's jobs
        return jobs_of(workspace, path)

    def check_job_id(self, name: str) -> None:
        from codemods.gitlab.references import check_job_name

        check_job_name(name)

    def job_references(self, workspace: Workspace, job: JobScripts, new: str) -> JobReferences:
        from codemods.gitlab.references import job_references

        return job_references(workspace, job, new)

    def job_mentions(self, workspace: Workspace, path: str, name: str) -> Iterable[tuple[int, int]]:
        from codemods.gitlab.references import job_mentions

        return job_mentions(workspace, path, name)

    def branch_syntax(self, workspace: Workspace, path: str) -> BranchSyntax | None:
        from codemods.gitlab.branches import GitLabBranches

        return GitLabBranches() if self.owns(workspace, path) else None

    def feeding(self, workspace: Workspace, path: str, wanted: Wanted) -> Sequence[Node]:
        from codemods.gitlab.flow import feeding

        return feeding(workspace, path, wanted)

    def variables_of(self, start: Start) -> Mapping[str, str]:
        from codemods.gitlab.expansion import variables_of

        return variables_of(start)

    def expand(self, workspace: Workspace, path: str, inputs: Inputs) -> Expanded:
        from codemods.gitlab.expansion import expand

        return expand(workspace, path, inputs)

    def retypes(self, before: Workspace, after: Workspace, path: str) -> bool:
        from codemods.gitlab.psych import scalars_in

        return owns(after, path) and scalars_in(load(before, path)) != scalars_in(load(after, path))

    def compare(
        self, before: Workspace, after: Workspace, paths: Sequence[str], inputs: Inputs, spread: Spread
    ) -> Comparison:
        if not any(owns(tree, path) for tree in (before, after) for path in paths):
            return Comparison()
        from codemods.gitlab.comparison import compare

        return compare(before, after, paths, inputs)

    def schema(self, workspace: Workspace, path: str) -> Schema | None:
        from codemods.gitlab.schema import schema_of

        return schema_of(workspace, path)

    def guard(self) -> Guard:
        return SpreadingGuard(stays_valid)
