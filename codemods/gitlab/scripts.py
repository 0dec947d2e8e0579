"""The scripts of GitLab's jobs, after `extends`, `default` and `!reference`."""

from codemods.gitlab.configuration import KEYWORDS, Configuration, configurations_with
from codemods.gitlab.values import Value
from codemods.languages.yaml import Node
from codemods.model.workspace import Workspace, remembered
from codemods.pipelines.scripts import JobScripts, Script, System, system_named
from codemods.scripts.shells import Shell

# A runner chooses its shell, and these are the ones that it is installed with.
_SHELLS: dict[System, Shell] = {"linux": "bash", "macos": "bash", "windows": "pwsh", "unknown": "unknown"}


def jobs_of(workspace: Workspace, path: str) -> list[JobScripts]:
    found = {}
    for configuration in configurations_with(workspace, path):
        for job in _all_jobs(workspace, configuration):
            if any(node.file.path == path for node in (job.node, *(each.node for each in job.scripts))):
                found[job.name, job.node] = job
    return list(found.values())


@remembered
def _all_jobs(workspace: Workspace, configuration: Configuration) -> list[JobScripts]:
    """A hidden job counts if it has scripts that no other job runs."""
    names = [name for name in configuration.entries if name not in KEYWORDS]
    jobs, used = [], set[Node]()
    for name in sorted(names, key=lambda name: name.startswith(".")):
        job = _job(name, configuration.with_defaults(configuration.entries[name]))
        if not name.startswith(".") or any(script.node not in used for script in job.scripts):
            used.update(script.node for script in job.scripts)
            jobs.append(job)
    return jobs


def _job(name: str, job: Value) -> JobScripts:
    system = _system(job)
    shells = frozenset([_SHELLS[system]])
    scripts: list[Script] = []
    for keys in ("before_script", "script"), ("after_script",):
        lines = [line.node for key in keys for line in job.items(key) if line.node.text]
        scripts += (Script(line, line, shells, continues=index > 0) for index, line in enumerate(lines))
    return JobScripts(name, job.written, frozenset([system]), scripts)


def _system(job: Value) -> System:
    tags = " ".join(each.text for each in job.items("tags"))
    image = job.text_at("image") or job.text_at("image", "name")
    named = system_named(f"{tags} {image}")
    # GitLab's own runners, which take the jobs without tags, run Linux.
    return "linux" if named == "unknown" and (image or not tags) else named
