"""The scripts of an Azure file's jobs, with their shell and system. Every branch is kept."""

import re
from collections.abc import Iterator
from functools import partial

from codemods.azure.blocks import emptied_by
from codemods.azure.callers import calls_of
from codemods.azure.expressions import with_values
from codemods.azure.macros import FILLED_IN, with_macros_filled
from codemods.azure.structure import (
    entries,
    inputs_of,
    is_directive,
    items,
    job_of,
    jobs,
    key_of,
    task_of,
    variables_by_leg,
)
from codemods.azure.templates import called_template, known_arguments, static_variables, substitute_variables
from codemods.languages.holes import HOLE
from codemods.languages.yaml import Mapping, Node, Scalar, Sequence
from codemods.model.grouping import closure
from codemods.model.workspace import Workspace
from codemods.pipelines.files import load
from codemods.pipelines.scripts import Conventions, JobScripts, Script, System, system_named
from codemods.scripts.folders import SOURCES
from codemods.scripts.shells import Shell, shell_named

_PLACES = {
    r"\$\((?:Build\.SourcesDirectory|System\.DefaultWorkingDirectory)\)": SOURCES,
    r"\$\(Build\.Repository\.LocalPath\)|\$(?:env:)?BUILD_SOURCESDIRECTORY\b": SOURCES,
    r"\$\((?:Pipeline\.Workspace|Agent\.BuildDirectory)\)": "/.work",
    r"\$\(Build\.BinariesDirectory\)": "/.work/b",
}
CONVENTIONS = Conventions(HOLE + r"|\$\([\w.-]+\)", _PLACES, ("env", "environment"), emptied_by)
_SHORTCUTS: dict[str, Shell | None] = {"script": None, "bash": "bash", "pwsh": "pwsh", "powershell": "pwsh"}
# Each task's input that holds a script, and its shell. None is the system's own.
_TASKS: dict[str, tuple[str, Shell | None]] = {
    "cmdline": ("script", None),
    "bash": ("script", "bash"),
    "powershell": ("script", "pwsh"),
    "azurepowershell": ("inline", "pwsh"),
    "azurecli": ("inlinescript", "unknown"),
    "pythonscript": ("script", "other"),
    "ssh": ("inline", "unknown"),
    "cmake": ("cmakeargs", "bash"),
}
_SYSTEM_SHELLS: dict[System, Shell] = {
    "linux": "bash",
    "macos": "bash",
    "windows": "cmd",
    "unknown": "unknown",
}
_ON_SYSTEM = re.compile(r"(?i)\b(eq|ne)\(\s*variables(?:\['|\.)agent\.os(?:'\])?\s*,\s*'(\w+)'")
_DEEPEST_CALL = 20
_DEMAND = re.compile(r"agent\.os\s+-equals\s+(\w+)", re.IGNORECASE)


def jobs_in(workspace: Workspace, path: str) -> list[JobScripts]:
    file = load(workspace, path)
    root = file.root if file else None
    if root is None:
        return []
    steps: dict[Node, list[Node]] = {job: [] for job in jobs(root)}
    for node in root.walk():
        if _is_step(node):
            steps.setdefault(job_of(node) or root, []).append(node)
    found = []
    for job, own in steps.items():
        systems = systems_of(workspace, job)
        scripts = [script for step in own for script in _scripts(workspace, step, systems, {})]
        # The default pool runs Linux. A --config speaks for a caller that has another.
        is_default = systems == {"unknown"} and not re.search("pool|--config", root.file.text)
        name, likely = job.text_at("job") or job.text_at("deployment"), frozenset[System](["linux"])
        found.append(JobScripts(name, job, systems, scripts, likely if is_default else systems))
    return found


def _is_step(node: Node) -> bool:
    """A step in an argument or a default counts too, whatever its list is called."""
    if not (isinstance(node, Mapping) and isinstance(node.parent, Sequence)):
        return False
    if node.get("template"):
        return key_of(node) == "steps"
    return any(entry.name in _SHORTCUTS or entry.name == "task" for entry in entries(node))


def _scripts(
    workspace: Workspace, step: Node, systems: frozenset[System], values: dict[str, str], depth: int = 0
) -> Iterator[Script]:
    """`values` are the arguments of the template that the step stands in, as far as they are known."""
    systems = _left_by(step.text_at("condition"), systems)
    if call := step.get("template"):
        called = partial(_scripts_behind, workspace, step, systems, values, depth)
        yield Script(call, step, frozenset(), systems=systems, called=called)
        return
    fields, inputs, task = list(entries(step)), inputs_of(step), task_of(step)
    found = [(field, _SHORTCUTS[field.name]) for field in fields if field.name in _SHORTCUTS]
    if task in _TASKS:
        name, shell = _TASKS[task]
        if task == "azurecli":
            shell = shell_named(step.text_at("inputs", "scriptType"))
        found += [(entry, shell) for entry in inputs if entry.name.lower() == name]
    program, folder = ("cmake", "build") if task == "cmake" else ("", "")
    folder = next(
        (each.text for each in (*fields, *inputs) if each.name.lower() == "workingdirectory"), folder
    )
    for node, shell in found:
        if isinstance(node, Scalar) and node.text:
            shells = frozenset([shell] if shell else [_SYSTEM_SHELLS[system] for system in systems])
            text, where = (with_values(each, "parameters", values) for each in (node.text, folder))
            yield Script(node, step, shells, where, systems=systems, texts=[text], program=program)


def _scripts_behind(
    workspace: Workspace, call: Node, systems: frozenset[System], values: dict[str, str], depth: int
) -> Iterator[Script]:
    if depth < _DEEPEST_CALL and (template := called_template(workspace, call)):
        arguments = known_arguments(call, template, values)
        for step in items(template.get("steps")):
            yield from _scripts(workspace, step, systems, arguments, depth + 1)


def _left_by(condition: str, systems: frozenset[System]) -> frozenset[System]:
    """List the systems on which a step with this condition can run."""
    test = _ON_SYSTEM.search(condition)
    if not test or re.search(r"(?i)\b(?:x?or|not|iif)\(", condition):
        return systems
    named = frozenset([system_named(test[2])])
    return named if test[1].lower() == "eq" else systems - named or systems


def systems_of(workspace: Workspace, node: Node) -> frozenset[System]:
    """The nearest pool at or around the node decides. A template without one has its callers' systems."""

    def callers(place: Node) -> list[Node]:
        return [] if _nearest_pools(place) else calls_of(workspace, place.file.path)

    found: set[System] = set()
    for place in closure(node, callers):
        pools = _nearest_pools(place)
        found.update(system for pool in pools for system in _pool_systems(workspace, pool, place))
        has_no_pool = not pools and not callers(place)
        if has_no_pool or any(map(_may_deploy_on_machines, (place, *place.ancestors()))):
            found.add("unknown")
    return frozenset(found or ["unknown"])


def _may_deploy_on_machines(job: Node) -> bool:
    """A deployment to an environment's virtual machines runs on those, whatever its pool is."""
    environments = (entry for entry in entries(job) if entry.name == "environment")
    return job.get("deployment") is not None and any(map(_may_name_machines, environments))


def _may_name_machines(environment: Node) -> bool:
    fields = list(entries(environment))
    if kinds := {field.text.lower() for field in fields if field.name == "resourceType"}:
        return kinds != {"kubernetes"}
    # `environment.resource` does not say which kind of resource it is.
    names = (FILLED_IN.sub("", each.text) for each in (environment, *fields))
    return any(field.name != "name" for field in fields) or any("." in name for name in names)


def _nearest_pools(node: Node) -> list[Node]:
    """There are several where a scope's branches each name one."""
    for scope in (node, *node.ancestors()):
        pools = [entry for entry in entries(scope) if entry.name == "pool"]
        if pools and not is_directive(scope):
            return pools
    return []


def _labels_of(pool: Node) -> list[str]:
    """List the pool's texts that tell its system best."""
    fields = list(entries(pool))
    demands = [each for field in fields if field.name == "demands" for each in (field, *items(field))]
    return (
        [found[1] for each in demands if (found := _DEMAND.search(each.text))]
        or [field.text for field in fields if field.name in ("vmImage", "os")]
        or [field.text for field in fields if field.name in ("image", "name")]
        or [pool.text]
    )


def _pool_systems(workspace: Workspace, pool: Node, node: Node) -> Iterator[System]:
    variables = static_variables(workspace, node)
    legs = next(filter(None, map(variables_by_leg, (node, *node.ancestors()))), {})
    for values in legs.values() or [{}]:
        for label in _labels_of(pool):
            yield system_named(with_macros_filled(substitute_variables(label, variables), variables | values))
