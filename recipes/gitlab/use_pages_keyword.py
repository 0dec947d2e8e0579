from collections.abc import Iterator

from codemods import Decline, File
from codemods.gitlab.configuration import Configuration, configurations_with
from codemods.languages import yaml
from codemods.model.due import Due

from ._recipe import GitLabRecipe, refuse_faults, top_entries


class UsePagesKeyword(GitLabRecipe):
    """Give the GitLab job named `pages` the `pages` keyword, and move `publish` under that keyword.

    The job keeps its name, and `ci.rename-job` can then give it any other.
    """

    def looks_for(self) -> str:
        return "a job named pages, or publish"

    @classmethod
    def due(cls, file: File) -> Iterator[Due]:
        for job in _old_jobs(file):
            assert job.key
            yield Due("the pages job", job.key.start, "deprecated for the pages keyword")

    def visit(self, file: File) -> None:
        yaml.read(file)
        for job in _old_jobs(file):
            with yaml.change(file, f"Use the pages keyword in {job.name}", job) as edit:
                for configuration in configurations_with(file.workspace, file.path):
                    _refuse_unknown(configuration, job)
                _use_keyword(edit, job)


def _old_jobs(file: File) -> Iterator[yaml.Node]:
    for job in top_entries(file):
        if job.name == "pages" or (job.get("publish") and job.get("pages")):
            for configuration in configurations_with(file.workspace, file.path)[:1]:
                whole = configuration.entries.get(job.name)
                # Of a job that several files set, the strongest part gets the keyword.
                is_strongest = whole is None or whole.written is job
                if is_strongest and (whole is None or whole.get("publish") or not whole.get("pages")):
                    yield job


def _refuse_unknown(configuration: Configuration, job: yaml.Node) -> None:
    refuse_faults(configuration)
    advice = "add the keyword by hand"
    if part := configuration.unseen_part(job.name):
        raise Decline(f"it takes {part} from an include that was not read, which may set publish", advice)
    whole = configuration.entries[job.name]
    for key in "publish", "pages":
        value = whole.get(key)
        if value and any(each.written.parent is not job for each in value.versions()):
            raise Decline(f"it takes {key} from a template", advice)
    for name, other in configuration.jobs.items():
        is_heir = job.name in configuration.lineage(name) or job in (other.node, *other.via)
        if name != job.name and is_heir:
            raise Decline(f"{name} is made from it, and would take the keyword too", advice)


def _use_keyword(edit: yaml.Editor, job: yaml.Node) -> None:
    keyword, publish = job.get("pages"), job.get("publish")
    if publish is None:
        edit.put(job, "pages", True, before=job.get("artifacts"))
    elif isinstance(keyword, yaml.Mapping) and not keyword.get("publish"):
        edit.move(publish, keyword)
    elif keyword is None or keyword.text == "true":
        edit.wrap([publish], "pages")
        if keyword:
            edit.delete(keyword, keep_above=True)
    else:
        raise Decline("publish and pages do not agree", "delete one of the two")
