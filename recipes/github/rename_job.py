from codemods import Decline, github, param
from codemods.languages import yaml
from codemods.pipelines.references import JobReferences
from codemods.pipelines.scripts import JobScripts

from ..ci import rename_job


class RenameJob(rename_job.RenameJob):
    """Give a job another id, in `needs` and in the expressions that read its result and outputs too.

    A job with no `name` shows its id, so its check is renamed with it unless `keep-check` is set.
    """

    files = github.GitHubRecipe.files
    only_service = "github"
    keep_check: bool = param("Name the job after its old id, if it has no name.", default=False)

    def rename(self, edit: yaml.Editor, job: JobScripts, found: JobReferences) -> None:
        if self.keep_check and not job.node.get("name"):
            if job.node.anchor:
                raise Decline("an anchor would give the name to other jobs too", "name the job by hand")
            edit.put(job.node, "name", job.name, before=next(iter(job.node.children), None))
            found = found._replace(notes=[])  # its only note is that the check is renamed
        super().rename(edit, job, found)
