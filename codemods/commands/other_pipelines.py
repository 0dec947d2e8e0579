"""The scripts of CI services of which we know only the keys that hold one."""

import re

from codemods.commands import circleci
from codemods.languages import yaml
from codemods.languages.holes import HOLE
from codemods.model.globs import kept_globs, row_for
from codemods.pipelines.scripts import Conventions, JobScripts, Script, System
from codemods.scripts.shells import Shell

# CircleCI fills in `<< >>`, and drops the backslash before any other `<<`.
CONVENTIONS = Conventions(HOLE + r"|<< ?(?:parameters|pipeline)\.[\w.-]+ ?>>|\\(?=<<)")
# By file name: the keys whose text, or whose list of texts, a shell runs.
_KEYS = {
    (".travis.yml",): r"(?:before_)?(?:install|script)|after_(?:script|success|failure)|before_deploy",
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
    """The nearest list of steps, or else the file, is taken for a job."""
    if file.root and path in kept_globs((".circleci/*.y*ml",)):
        return circleci.jobs_in(file.root)
    keys = row_for(path, _KEYS)
    if keys is None:
        return []
    shells, systems = _machine_of(path, file.text)
    jobs: dict[yaml.Node, list[Script]] = {}
    for node in file.walk():
        entry = node if node.key or not node.parent else node.parent
        if isinstance(node, yaml.Scalar) and node.text and _holds_script(entry, keys):
            owner = entry.parent or entry
            steps = next((each for each in node.ancestors() if each.name == "steps"), None)
            scripts = jobs.setdefault(steps or owner, [])
            continues = bool(scripts) and (steps is None or scripts[-1].node.parent is entry)
            step = node if entry is not node and entry.name != "command" else owner
            scripts.append(Script(node, step, shells, owner.text_at("working_directory"), continues))
    return [JobScripts("", node, systems, scripts) for node, scripts in jobs.items()]


def _holds_script(entry: yaml.Node, keys: str) -> bool:
    owner = entry.parent or entry
    is_for_shell = not owner.text_at("shell") or re.search(r"\b(?:ba)?sh\b", owner.text_at("shell"))
    return bool(
        is_for_shell and (re.fullmatch(keys, entry.name) or re.fullmatch(keys, f"{owner.name}.{entry.name}"))
    )


def _machine_of(path: str, text: str) -> tuple[frozenset[Shell], frozenset[System]]:
    if path.endswith("appveyor.yml"):  # Its usual images run Windows.
        return frozenset(["unknown"]), frozenset(["windows"])
    if _MAY_BE_WINDOWS.search(text):
        return frozenset(["unknown"]), frozenset(["unknown"])
    return frozenset(["bash"]), frozenset(["linux"])
