"""The scripts of an Azure file's jobs, with their shell and system. Every branch is kept."""

import re
from collections.abc import Iterator

from codemods.azure.callers import calls_of
from codemods.azure.macros import FILLED_IN, MACRO
from codemods.azure.structure import entries, is_directive, items, job_of, jobs
from codemods.azure.templates import static_variables, substitute_variables
from codemods.languages.yaml import Mapping, Node, Scalar, Sequence
from codemods.model.workspace import Workspace
from codemods.pipelines.files import load
from codemods.pipelines.scripts import Job, Script, System, system_named
from codemods.scripts.shells import Shell, shell_named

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
}
_SYSTEM_SHELLS: dict[System, Shell] = {
    "linux": "bash",
    "macos": "bash",
    "windows": "cmd",
    "unknown": "unknown",
}
_DEMAND = re.compile(r"agent\.os\s+-equals\s+(\w+)", re.IGNORECASE)


def jobs_in(workspace: Workspace, path: str) -> list[Job]:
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
        scripts = [script for step in own for script in _scripts(step, systems)]
        found.append(Job(job.text_at("job") or job.text_at("deployment"), job, systems, scripts))
    return found


def _is_step(node: Node) -> bool:
    """Also a step in an argument or a default, whatever its list is called."""
    is_item = isinstance(node, Mapping) and isinstance(node.parent, Sequence)
    return is_item and any(entry.name in _SHORTCUTS or entry.name == "task" for entry in entries(node))


def _scripts(step: Node, systems: frozenset[System]) -> Iterator[Script]:
    fields = list(entries(step))
    inputs = [entry for field in fields if field.name == "inputs" for entry in entries(field)]
    folder = next((each.text for each in (*fields, *inputs) if each.name.lower() == "workingdirectory"), "")
    found = [(field, _SHORTCUTS[field.name]) for field in fields if field.name in _SHORTCUTS]
    task = step.text_at("task").partition("@")[0].lower()
    if task in _TASKS:
        name, shell = _TASKS[task]
        if task == "azurecli":
            shell = shell_named(step.text_at("inputs", "scriptType"))
        found += [(entry, shell) for entry in inputs if entry.name.lower() == name]
    for node, shell in found:
        if isinstance(node, Scalar) and node.text:
            shells = frozenset([shell] if shell else [_SYSTEM_SHELLS[system] for system in systems])
            yield Script(node, step, shells, folder)


def systems_of(workspace: Workspace, node: Node, seen: frozenset[str] = frozenset()) -> frozenset[System]:
    """Of the nearest pool at or around the node. A template without one has those of its callers."""
    scopes = [each for each in (node, *node.ancestors()) if not is_directive(each)]
    found = _nearest_pool_systems(workspace, node, scopes, seen)
    return found | {"unknown"} if any(map(_may_deploy_on_machines, scopes)) else found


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


def _nearest_pool_systems(
    workspace: Workspace, node: Node, scopes: list[Node], seen: frozenset[str]
) -> frozenset[System]:
    for scope in scopes:
        if pools := [entry for entry in entries(scope) if entry.name == "pool"]:
            return frozenset(system for pool in pools for system in _pool_systems(workspace, pool, node))
    path = node.file.path
    calls = [] if path in seen else calls_of(workspace, path)
    systems = {system for call in calls for system in systems_of(workspace, call, seen | {path})}
    return frozenset(systems or ["unknown"])


def _pool_systems(workspace: Workspace, pool: Node, node: Node) -> Iterator[System]:
    fields = list(entries(pool))
    demands = [each for field in fields if field.name == "demands" for each in (field, *items(field))]
    labels = (
        [found[1] for each in demands if (found := _DEMAND.search(each.text))]
        or [field.text for field in fields if field.name in ("vmImage", "os")]
        or [field.text for field in fields if field.name in ("image", "name")]
        or [pool.text]
    )
    variables = static_variables(workspace, node)
    job = next((each for each in (node, *node.ancestors()) if each.get("strategy", "matrix")), None)
    legs = list(entries(job.get("strategy", "matrix"))) if job else []
    for values in [{each.name.lower(): each.text for each in entries(leg)} for leg in legs] or [{}]:
        known = variables | values
        for label in labels:
            yield system_named(_with_macros_filled(substitute_variables(label, variables), known))


def _with_macros_filled(text: str, variables: dict[str, str]) -> str:
    return MACRO.sub(lambda macro: variables.get(macro[1].lower(), macro[0]), text)
