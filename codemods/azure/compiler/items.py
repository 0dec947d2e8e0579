"""The shapes of stages, jobs and steps: their long forms, and what the service checks in them."""

from collections.abc import Iterator
from functools import lru_cache

from codemods.azure.compiler import expressions
from codemods.azure.compiler.journal import Journal
from codemods.azure.compiler.undecided import flattened, pending_body
from codemods.azure.compiler.values import Map, Pair, Pending, Unknown, Value, to_string
from codemods.azure.compiler.variables import entries_of
from codemods.azure.structure import STEP_SETTINGS
from codemods.languages.yaml.faults import blaming, fault
from codemods.languages.yaml.quoting import Unquoted
from codemods.model.errors import CodemodsError

STEP_KEYS = ("task", *STEP_SETTINGS)
# The keys between a deployment and the steps of its hooks.
HOOK_KEYS = (
    *("strategy", "runOnce", "rolling", "canary", "on"),
    *("preDeploy", "deploy", "routeTraffic", "postRouteTraffic", "failure", "success"),
)
CHECKOUT_TASK = "6d15af64-176c-496d-b583-fd2ae21d4df4@1"
# For each shortcut: its task, the input that takes its value, and the inputs that it implies.
_SHORTCUTS: dict[str, tuple[str, str, dict[str, str]]] = {
    "script": ("CmdLine@2", "script", {}),
    "bash": ("Bash@3", "script", {"targetType": "inline"}),
    "powershell": ("PowerShell@2", "script", {"targetType": "inline"}),
    "pwsh": ("PowerShell@2", "script", {"targetType": "inline", "pwsh": Unquoted("true")}),
    "checkout": (CHECKOUT_TASK, "repository", {}),
}
_OF_SHELLS = ("failOnStderr", "workingDirectory")
# The other inputs that a shortcut takes, by its task. The task itself takes more.
_SHORT_INPUTS = {
    "CmdLine@2": _OF_SHELLS,
    "Bash@3": _OF_SHELLS,
    "PowerShell@2": (*_OF_SHELLS, "errorActionPreference", "ignoreLASTEXITCODE"),
    CHECKOUT_TASK: (
        *("clean", "fetchDepth", "fetchFilter", "fetchTags", "lfs", "path", "persistCredentials"),
        *("sparseCheckoutDirectories", "sparseCheckoutPatterns", "submodules", "workspaceRepo"),
    ),
}
# The keys that say what an item is. The service reads it by its first key.
_KINDS = {
    "stages": ("template", "stage"),
    "jobs": ("template", "job", "deployment"),
    "steps": ("template", "task", *_SHORTCUTS, "download", "downloadBuild", "getPackage", "publish"),
    "variables": ("template", "name", "group"),
}
# The same for the items of a parameter, by its type.
_ITEM_KINDS = {
    "stage": _KINDS["stages"],
    "job": _KINDS["jobs"],
    "deployment": ("template", "deployment"),
    "step": _KINDS["steps"],
    "container": ("container",),
}
_FLAGS = ("continueOnError", "enabled")
_BOOLEANS = ("true", "false", "y", "n", "yes", "no", "on", "off", "")


def as_task(step: Value) -> Value:
    """Turn a step such as `script: make` into the task that it stands for. Any other stays."""
    if not isinstance(step, Map) or "task" in step or "inputs" in step:
        return step
    first = next((pair for pair in step if pair.key in _SHORTCUTS), None)
    if first is None:
        return step
    task, main, implied = _SHORTCUTS[first.key]
    own = [pair for pair in step if pair.key in STEP_KEYS or isinstance(pair.key, Pending)]
    given = [pair for pair in step if pair is not first and pair not in own]
    if any(pair.key not in _SHORT_INPUTS[task] for pair in given):
        return step
    inputs = [
        *(Pair(name, value, first.node) for name, value in implied.items()),
        first._replace(key=main),
        *given,
    ]
    pairs = [Pair("task", task, first.node), Pair("inputs", Map(inputs, step.node), first.node), *own]
    return Map(pairs, step.node)


def in_long_form(items: Value, section: str) -> Value:
    """Give the items of a typed argument, as a template that inspects them sees them."""
    return [_long_form(item, section) for item in items] if isinstance(items, list) else items


def _long_form(item: Value, section: str) -> Value:
    if pending := pending_body(item):
        return Map([item.pairs[0]._replace(value=in_long_form(pending[1], section))], item.node)
    if section == "steps":
        return as_task(item)
    if not isinstance(item, Map) or "template" in item:
        return item
    pairs = []
    for key, value, node in item:
        is_name = isinstance(value, str) and value and not isinstance(value, Unknown)
        is_name = is_name or (isinstance(value, Unknown) and value.kind == "string")
        if key in ("environment", "pool") and is_name:
            value = Map([Pair("name", value, node)], node)
        elif key == "dependsOn" and is_name:
            value = [value]
        elif key == "variables" and isinstance(value, Map):
            value = variable_list(value)
        elif key in ("jobs", "steps"):
            value = in_long_form(value, key)
        elif key in HOOK_KEYS or isinstance(key, Pending):
            value = _long_form(value, section)
        pairs.append(Pair(key, value, node))
    return Map(pairs, item.node)


def variable_list(variables: Map) -> list[Value]:
    return [
        Map([Pair(Pending.when(under), [item], item.node)], item.node) if under else item
        for item, under in entries_of(variables)
    ]


def order_faults(item: Value, section: str) -> list[CodemodsError]:
    kinds = _KINDS.get(section, ())
    first = item.pairs[0].key if isinstance(item, Map) and item.pairs else None
    if first is None or first in kinds or isinstance(first, Unknown):
        return []
    late = next((pair for pair in item if pair.key in kinds), None)
    return [fault(late.node, f"{late.key} must be the first key, before {first}")] if late else []


def misfits(items: Value, kind: str) -> Iterator[tuple[Pair, bool]]:
    """Yield the first key of each item that a parameter of this type is not known to take.

    With it comes whether the service is sure to reject it, as it is the key of another kind of item.
    """
    own = _ITEM_KINDS.get(kind.removesuffix("List"))
    if not own:
        return
    for item, _ in flattened(items):
        if isinstance(item, Map) and item.pairs and not any(map(item.options, own)):
            first = item.pairs[0]
            yield first, any(first.key in keys for keys in _ITEM_KINDS.values())


def check_item(item: Map, journal: Journal) -> None:
    """Raise what the service would say of a stage, job or step."""
    for name in _FLAGS:
        pair = item.pair(name)
        text = to_string(pair.value) if pair else ""
        if pair and text.lower() not in _BOOLEANS and not text.startswith("$") and "${{" not in text:
            raise fault(pair.node, f"{name} must be true or false, not {text!r}")
    for pair, under in item.options("condition"):
        with journal.branch(under, pair.node, pair.value):
            _check_condition(pair)


def _check_condition(pair: Pair) -> None:
    text = to_string(pair.value)
    if isinstance(text, Unknown) or not text.strip() or text.lstrip().startswith("$"):
        return
    with blaming(pair.node):
        reads_parameters = _reads_parameters(text.strip())
    if reads_parameters:
        raise fault(pair.node, "a condition cannot read parameters at run time; put the read in ${{ }}")


@lru_cache(maxsize=1024)
def _reads_parameters(condition: str) -> bool:
    parts = expressions.walk(expressions.parse(condition))
    return any(isinstance(part, expressions.Name) and part.name.lower() == "parameters" for part in parts)
