"""The scripts of CI services of which we know only the keys that hold one."""

import re

from codemods.languages import yaml
from codemods.model.globs import Globs
from codemods.pipelines.scripts import HOLE, Conventions, JobScripts, Script, System
from codemods.scripts.shells import Shell

CONVENTIONS = Conventions(HOLE + r"|<< ?(?:parameters|pipeline)\.[\w.-]+ ?>>")
# By file name: the keys whose text, or whose list of texts, a shell runs.
_KEYS = {
    (".circleci/*.y*ml",): r"run|run\.command",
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
    keys = next((pattern for names, pattern in _KEYS.items() if path in Globs(names)), None)
    if keys is None or file.root is None:
        return []
    is_open = _MAY_BE_WINDOWS.search(file.text)
    shells = frozenset[Shell](["unknown" if is_open else "bash"])
    systems = frozenset[System](["unknown" if is_open else "linux"])
    if "appveyor" in path:  # Its usual images run Windows.
        shells, systems = frozenset(["unknown"]), frozenset(["windows"])
    jobs: dict[yaml.Node, list[Script]] = {}
    for node in file.root.walk():
        entry = node if node.key or not node.parent else node.parent
        names = entry.name, f"{entry.parent.name if entry.parent else ''}.{entry.name}"
        if isinstance(node, yaml.Scalar) and node.text and any(re.fullmatch(keys, name) for name in names):
            owner = entry.parent or entry
            if owner.text_at("shell") and not re.search(r"\b(?:ba)?sh\b", owner.text_at("shell")):
                continue
            steps = next((each for each in node.ancestors() if each.name == "steps"), None)
            scripts = jobs.setdefault(steps or owner, [])
            continues = bool(scripts) and (steps is None or scripts[-1].node.parent is entry)
            step = owner if entry.name == "command" else node if entry is not node else owner
            scripts.append(Script(node, step, shells, owner.text_at("working_directory"), continues))
    return [JobScripts("", node, systems, scripts) for node, scripts in jobs.items()]
