"""A job's steps as they are written. Most stand in many jobs, so each is read once."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from codemods.azure.comparison.fields import fields_of
from codemods.azure.compiler.items import CHECKOUT_TASK, HOOK_KEYS, STEP_KEYS, as_task
from codemods.azure.compiler.undecided import flattened
from codemods.azure.compiler.values import Map, Under, Value, literal
from codemods.azure.macros import MACRO, readers_of, variables_set
from codemods.languages.yaml import Node
from codemods.pipelines.compiled import CompiledStep
from codemods.pipelines.wording import short, where

DEFAULT_CONDITION = "succeeded()"
_TAKES_MACROS = ("inputs.", "env.", "displayName")
_RESOURCE_INPUT = re.compile(
    r"\w*(?:subscription|connection|endpoint|secureFile)|connectedService\w*|containerRegistry", re.IGNORECASE
)
_PUBLISH_TASK = "PublishPipelineArtifact@1"
_SHELLS = ("CmdLine@2", "Bash@3", "PowerShell@2")
# The inputs that the shells and `checkout` read as booleans. Another task may take its inputs as text.
_SWITCHES = (
    *("failOnStderr", "ignoreLASTEXITCODE", "pwsh"),
    *("clean", "fetchTags", "lfs", "persistCredentials", "submodules"),
)
_LAST_LINE_END = re.compile(r"(?<![\\`^\n])\n\Z")  # it means nothing, unless it is escaped


@dataclass(eq=False)
class WrittenStep:
    step: CompiledStep
    with_macros: list[str]  # the fields in which the agent will replace one
    sets: list[str] | None  # the variables that it sets, in lower case. None if they may be any.
    resources: Sequence[str] = ()  # the fields with macros that seem to name what needs authorising

    @cached_property
    def text(self) -> str:
        return "\n".join(self.step.fields.values())

    @cached_property
    def macros(self) -> list[str]:
        """List the macros in its title and in `with_macros`, each as `$(name)`."""
        texts = (*(self.step.fields[key] for key in self.with_macros), self.step.title)
        return list(dict.fromkeys(macro[0] for text in texts for macro in MACRO.finditer(text)))

    @cached_property
    def conditions(self) -> dict[str, str]:
        return {key: text for key, text in self.step.fields.items() if is_condition(key)}


def is_condition(key: str) -> bool:
    """A condition under a branch that is not decided counts too."""
    return key.partition(" ")[0] == "condition"


def condition_as_written(owner: Map) -> str:
    """Its `${{ }}` is not worked out. One that only hands on an argument is given as that."""
    pair = owner.pair("condition")
    if pair is None:
        return ""
    is_handed_on = pair.node.text.lstrip().startswith("${{")
    return " ".join((owner.text("condition") if is_handed_on else pair.node.text).split())


def steps_of(job: Map, around: Under = ()) -> Iterator[tuple[Value, Under]]:
    """A deployment's steps stand under the names of their hooks."""
    for (key, value, _), under in job.branches(around):
        if key == "steps":
            yield from flattened(value, under, ordered=True)
        elif key in HOOK_KEYS and isinstance(value, Map):
            yield from steps_of(value, (*under, key))


@lru_cache(maxsize=4096)
def written_step(item: Map) -> WrittenStep:
    fields = fields_of(as_task(item), "step")
    if fields.get("task") in _SHELLS and "inputs.script" in fields:
        fields["inputs.script"] = _LAST_LINE_END.sub("", fields["inputs.script"])
    title = _title(fields)
    fields = _as_publishing_task(fields)
    kind = fields.get("task", "")
    if kind in (*_SHELLS, CHECKOUT_TASK):
        for key in (f"inputs.{name}" for name in _SWITCHES):
            if fields.get(key) in ("True", "False"):
                fields[key] = fields[key].lower()
    shown = {_shown(key, kind): text for key, text in fields.items()}
    step = CompiledStep(title, kind, shown, where(item.node), {"condition": condition_as_written(item)})
    with_macros = [
        _shown(key, kind) for key, text in fields.items() if "$(" in text and key.startswith(_TAKES_MACROS)
    ]
    if step.kind == CHECKOUT_TASK and "repository" in with_macros:
        with_macros.remove("repository")  # the service looks the alias up before an agent starts
    commands = "\n".join(text for text in fields.values() if "##" in text)
    sets = None if "template" in fields else variables_set(commands)
    resources = [key for key in with_macros if _RESOURCE_INPUT.fullmatch(key)]
    return WrittenStep(step, with_macros, sets, resources)


def _as_publishing_task(fields: dict[str, str]) -> dict[str, str]:
    """Turn the shortcut `publish` into its task, and give that task's inputs without their aliases."""
    own = [key for key in fields if key == "task" or not key.startswith(STEP_KEYS)]
    if own in (["publish"], ["publish", "artifact"]):
        names = {"publish": "inputs.targetPath", "artifact": "inputs.artifact"}
    elif fields.get("task") == _PUBLISH_TASK:
        names = {"inputs.path": "inputs.targetPath", "inputs.artifactName": "inputs.artifact"}
    else:
        return fields
    renamed = {names.get(key, key): text for key, text in fields.items()}
    return {"task": _PUBLISH_TASK} | renamed if len(renamed) == len(fields) else fields


def unknown_step(item: Value, job: Map) -> WrittenStep:
    """Make one step that stands for those which a parameter gives."""
    return WrittenStep(CompiledStep(short(item), "", {"value": literal(item)}, where(job.node)), [], None)


@lru_cache(maxsize=4096)
def running_step(
    written: WrittenStep,
    under: Under,
    values: tuple[str, ...],
    conditions: tuple[str, ...],
    early: tuple[str, ...],
) -> CompiledStep:
    """Fill in what a leg makes of its `macros` and `conditions`, and the pipeline of its `resources`."""
    value_of = dict(zip(written.macros, values, strict=True))
    filled = partial(MACRO.sub, lambda macro: value_of[macro[0]])
    title, kind, own, place, source = written.step
    fields = {**own, **{key: filled(own[key]) for key in written.with_macros}}
    for key, text in zip(written.resources, early, strict=True):
        if text != fields[key]:
            fields[f"{key}, as it is authorised before the run,"] = text
    fields.update(zip(written.conditions, conditions, strict=True))
    if fields.get("condition") == DEFAULT_CONDITION and "template" not in fields:
        del fields["condition"]
    if hooks := [each for each in under if each in HOOK_KEYS]:
        fields["hook"] = ".".join(hooks).removeprefix("strategy.")
    if tests := [each for each in under if each not in HOOK_KEYS]:
        fields["compile-time condition"] = ", ".join(tests)
    return CompiledStep(filled(title), kind, fields, place, source)


@lru_cache(maxsize=4096)
def reader_in(step: Map, variable: str) -> Node | None:
    """Find where the step reads the variable."""
    if re.split(r"[. ]", variable)[0].lower() not in step.spelling.lower():
        return None
    for key, value, node in step:
        if isinstance(value, Map):
            if found := reader_in(value, variable):
                return found
        elif isinstance(value, str) and key != "name" and readers_of(variable).search(value):
            return node
    return None


def _shown(key: str, task: str) -> str:
    """A task's input goes by its bare name, so a key beside `inputs` must not."""
    name = key.removeprefix("inputs.")
    if not task or name.startswith((*STEP_KEYS, "template", "parameters")):
        return key
    return f"{key} outside inputs" if name == key else name


def _title(fields: Mapping[str, str]) -> str:
    text = fields.get("displayName") or fields.get("inputs.script") or next(iter(fields.values()), "")
    if "inputs.repository" in fields and "displayName" not in fields:
        text = f"checkout {fields['inputs.repository']}"
    return short(text.strip().partition("\n")[0])
