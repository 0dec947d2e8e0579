"""GitLab CI as a service. Its pipelines are read, and not compiled."""

from collections.abc import Sequence

from codemods.gitlab.includes import documents_with, owns
from codemods.gitlab.scripts import CONVENTIONS, Pipeline
from codemods.model.workspace import Workspace
from codemods.pipelines.files import load
from codemods.pipelines.scripts import JobScripts
from codemods.pipelines.service import Service


class GitLab(Service):
    name = "gitlab"
    title = "GitLab CI"
    conventions = CONVENTIONS

    def owns(self, workspace: Workspace, path: str) -> bool:
        return owns(workspace, path)

    def jobs(self, workspace: Workspace, path: str) -> Sequence[JobScripts]:
        """Those that are written in the file, or run one of its scripts."""
        load(workspace, path)  # a fault in this file is an error; one in another only hides that file's jobs
        return [
            job
            for job in Pipeline(documents_with(workspace, path)).jobs()
            if any(node.file.path == path for node in (job.node, *(each.node for each in job.scripts)))
        ]
