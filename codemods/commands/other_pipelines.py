"""The scripts of CI services of which we know only the keys that hold one."""

import re

from codemods.commands import circleci
from codemods.languages import yaml
from codemods.languages.holes import HOLE
from codemods.languages.yaml.resolving import items_of, value_at
from codemods.model.globs import kept_globs, row_for
from codemods.pipelines.scripts import Conventions, JobScripts, Script, System
from codemods.scripts.shells import Shell

# CircleCI fills in `<< >>`, and drops the backslash before any other `<<`.
CONVENTIONS = Conventions(HOLE + r"|<< ?(?:parameters|pipeline)\.[\w.-]+ ?>>|\\(?=<<)")
_TRAVIS_PHASES = (
    *("before_install", "install", "before_script", "script"),
    *("after_success", "after_failure", "before_deploy", "after_script"),
)
# By file name: the keys whose text, or whose list of texts, a shell runs.
_KEYS = {
    ("bitbucket-pipelines.yml",): r"step\.(?:after-)?script",
    (
        "appveyor.yml",
        ".appveyor.yml",
    ): r"install|(?:before|after)_(?:build|test)|(?:build|test)_script|cmd|ps|sh",
    (".cirrus.yml",): r"(?:\w+_)?script",
    (".drone.yml", ".woodpecker.y*ml", ".woodpecker/*", ".buildkite/*", "buildspec*.yml"): r"commands?",
}
_MAY_BE_WINDOWS = re.compile(r"(?i)windows|\bwin/|powershell|\bshell:")


def jobs_in(file: yaml.YamlFile, path: str) -> list[JobScripts]:
    if file.root and path in kept_globs((".circleci/*.y*ml",)):
        return circleci.jobs_in(file.root)
    if file.root and path in kept_globs((".travis.yml",)):
        return _travis_jobs(file.root)
    keys = row_for(path, _KEYS)
    return _jobs_by_keys(file, keys) if keys else []


def _travis_jobs(root: yaml.Node) -> list[JobScripts]:
    """One shell runs all the phases of a job, which takes from the root those that it lacks."""
    shells, systems = _machine_of(root.file)
    included = [job for key in ("jobs", "matrix") for job in items_of(value_at(root, key, "include"))]
    own = [job for job in included if any(value_at(job, phase) for phase in _TRAVIS_PHASES)]
    jobs = []
    for job in [root, *own]:
        phases = (value_at(job, phase) or value_at(root, phase) for phase in _TRAVIS_PHASES)
        lines = [line for phase in phases for line in items_of(phase) if line.text]
        scripts = [Script(line, line, shells, continues=index > 0) for index, line in enumerate(lines)]
        jobs.append(JobScripts("", root, systems, scripts))
    return jobs


def _jobs_by_keys(file: yaml.YamlFile, keys: str) -> list[JobScripts]:
    """The nearest steps or phases, or else the mapping around a script, are taken for a job."""
    shells, systems = _machine_of(file)
    jobs: dict[yaml.Node, list[Script]] = {}
    for node in file.walk():
        entry = node if node.key or not node.parent else node.parent
        if isinstance(node, yaml.Scalar) and node.text and _holds_script(entry, keys):
            owner = entry.parent or entry
            job = next((each for each in node.ancestors() if each.name in ("steps", "phases")), owner)
            scripts = jobs.setdefault(job, [])
            # CodeBuild and AppVeyor keep their folder from one key to the next.
            is_one_shell = job.name == "phases" or "appveyor" in file.path
            continues = bool(scripts) and (is_one_shell or scripts[-1].node.parent is entry)
            step = node if entry is not node and entry.name != "command" else owner
            scripts.append(Script(node, step, shells, owner.text_at("working_directory"), continues))
    return [JobScripts("", node, systems, scripts) for node, scripts in jobs.items()]


def _holds_script(entry: yaml.Node, keys: str) -> bool:
    owner = entry.parent or entry
    is_for_shell = not owner.text_at("shell") or re.search(r"\b(?:ba)?sh\b", owner.text_at("shell"))
    return bool(
        is_for_shell and (re.fullmatch(keys, entry.name) or re.fullmatch(keys, f"{owner.name}.{entry.name}"))
    )


def _machine_of(file: yaml.YamlFile) -> tuple[frozenset[Shell], frozenset[System]]:
    if file.path.endswith("appveyor.yml"):  # Its usual images run Windows.
        return frozenset(["unknown"]), frozenset(["windows"])
    if _MAY_BE_WINDOWS.search(file.text):
        return frozenset(["unknown"]), frozenset(["unknown"])
    return frozenset(["bash"]), frozenset(["linux"])
