"""What one leg runs, and how that differs from its twin in ways that are Azure's own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from codemods.azure.called import set_by_called_scripts
from codemods.azure.comparison.doubts import doubts_between
from codemods.azure.comparison.runtime import Expressions, Neighbours
from codemods.azure.comparison.scopes import RUNTIME, Scope, Variable
from codemods.azure.comparison.steps import (
    DEFAULT_CONDITION,
    WrittenStep,
    condition_as_written,
    is_condition,
    reader_in,
    running_step,
    unknown_step,
    written_step,
)
from codemods.azure.compiler.graph import Unit
from codemods.azure.compiler.items import CHECKOUT_TASK
from codemods.azure.compiler.values import Map, Under, Value, qualified, spelling_of
from codemods.azure.macros import readers_of
from codemods.languages.yaml import Node
from codemods.model.workspace import Workspace
from codemods.pipelines.compiled import CompiledLeg, CompiledStep, Work
from codemods.pipelines.findings import Finding
from codemods.pipelines.kinds import UNSET_BUT_READ, VARIABLES
from codemods.pipelines.wording import short, where

_AGENT_SETTINGS = ("pool", "container", "services")
_TAKES_EXPRESSIONS = (
    *_AGENT_SETTINGS,
    *("strategy", "continueOnError", "timeoutInMinutes", "cancelTimeoutInMinutes"),
)
_CHECKOUT = {"task": CHECKOUT_TASK, "repository": "self"}
_DIGEST = re.compile(r"<object [0-9a-f]{16}[^<>]*>")  # the compiler's name for a large value
_TIMEOUT = "timeoutInMinutes"
_IMAGE = re.compile(r"[\w.-]+[:/][\w.:/@-]+")  # no resource has such an alias
_READS_DEPENDENCIES = re.compile(r"\$\[.*dependencies", re.IGNORECASE | re.DOTALL)


@dataclass(eq=False, kw_only=True)
class AzureLeg(CompiledLeg):
    unit: Unit
    steps: Sequence[tuple[Value, Under]]
    settings: Mapping[str, str]
    stage_settings: Mapping[str, str]
    pipeline_settings: Mapping[str, str]  # those that are read before the run
    owners: Mapping[str, Map]  # its pipeline, and its stage and job where those are written out
    # What the authorising of resources, the stage's condition, the job's condition and the steps see.
    pipeline_scope: Scope
    stage_scope: Scope
    job_scope: Scope
    scope: Scope
    identity: Mapping[str, str]  # the system's variables that tell which leg this is
    neighbours: Neighbours
    is_order_open: bool  # whether the stage's graph depends on what is not known
    is_whole: bool  # whether no caller and no template out of reach can add to the job
    workspace: Workspace  # where the scripts that its steps call are read
    written: dict[str, str] = field(default_factory=dict)  # each condition, by the spelling that is compared
    sources: Mapping[str, str] = field(default_factory=dict)  # of the expressions that hold a digest

    @property
    def job_title(self) -> str:
        if self.unit.is_opaque:
            return ".".join(filter(None, (self.stage, short(self.unit.body.text("template")))))
        return super().job_title

    def work(self, twin: CompiledLeg, names: Mapping[CompiledLeg, str]) -> Work:
        assert isinstance(twin, AzureLeg)
        run = _AtRunTime(self, twin, Expressions(self.neighbours, names))
        settings = {f"the job's {key}": text for key, text in run.job_settings().items()}
        stage = seen_from(self.stage_scope, self.stage_settings, run.expressions)
        settings |= {f"the stage's {key}": text for key, text in stage.items()}
        steps = list(run.steps())
        # A default that only this twin spells out.
        if len(steps) == len(twin.steps) + 1 and steps[0].fields == _CHECKOUT and twin._gets_checkout():
            del steps[0]
        if (
            settings.get(f"the job's {_TIMEOUT}") == "60"
            and _TIMEOUT not in twin.settings
            and twin._has_defaults
        ):
            del settings[f"the job's {_TIMEOUT}"]
        settings |= run.variables()
        if changed := [name for name, value in self.identity.items() if value != twin.identity[name]]:
            # A read that is still there was not one that could be filled in.
            texts = set(settings.values()).union(*(step.fields.values() for step in steps))
            reading = " ".join(sorted(filter(_may_read_identity, texts)))
            for name in (name for name in changed if readers_of(name).search(reading)):
                settings[f"{name}, which the job reads,"] = self.identity[name]
            if "System.JobIdentifier" in changed and any(map(_publishes_unnamed, steps)):
                settings["the name of the job's unnamed artifact"] = self.identity["System.JobIdentifier"]
        return Work(settings, steps)

    @property
    def _has_defaults(self) -> bool:
        """Whether the service's defaults for a job on an agent are known to hold."""
        pool = self.settings.get("pool.name", "")
        may_be_agentless = pool.lower() == "server" or "$" in pool
        return self.is_whole and not may_be_agentless and not self.unit.body.options("deployment")

    def is_written_like(self, twin: "AzureLeg") -> bool:
        """Say whether both have the same steps and variables, so that a script would change both alike."""
        own, other = ([spelling_of(step) for step, _ in leg.steps] for leg in (self, twin))
        return self.identity == twin.identity and self.scope == twin.scope and own == other

    def _gets_checkout(self) -> bool:
        """Say whether the service puts `checkout: self` before its steps."""
        return self._has_defaults and not any(
            not isinstance(item, Map) or _may_check_out(written_step(item).step) for item, _ in self.steps
        )

    def as_written(self, text: str) -> str:
        text = self.written.get(text, text)
        for expression in sorted((each for each in self.sources if each in text), key=len, reverse=True):
            text = text.replace(expression, self.sources[expression])
        return _DIGEST.sub("<object>", text)

    def further_differences(self, new: CompiledLeg) -> Iterator[Finding]:
        assert isinstance(new, AzureLeg)
        before, after = self.scope.variables, new.scope.variables
        for variable in (before[name] for name in before if name not in after):
            if reader := new.reader_of(variable.name):
                yield Finding(
                    f"{where(reader)} reads {variable.name}, which is no longer set", kind=UNSET_BUT_READ
                )
            else:
                yield Finding(
                    f"{variable.name} is no longer set",
                    "no YAML reads it, but a script could",
                    kind=VARIABLES,
                )
        for variable in (after[name] for name in after if name not in before):
            yield Finding(f"{variable.name} is now set", f"to {short(variable.value)!r}", kind=VARIABLES)
        if self.scope.groups != new.scope.groups:
            was, now = (short(", ".join(leg.scope.groups)) or "none" for leg in (self, new))
            yield Finding(f"the variable groups change from {was} to {now}")

    def doubts(self, new: CompiledLeg) -> Iterator[str]:
        assert isinstance(new, AzureLeg)
        return doubts_between(self, new)

    def reader_of(self, name: str) -> Node | None:
        for step, _ in self.steps:
            if isinstance(step, Map) and (reader := reader_in(step, name)):
                return reader
        others = [*self.settings.values(), *(variable.value for variable in self.scope.variables.values())]
        start = name[:2].lower()
        is_read = readers_of(name).search(" ".join([each for each in others if start in each.lower()]))
        return self.unit.body.node if is_read else None


@lru_cache(maxsize=4096)
def _may_read_identity(text: str) -> bool:
    return re.search(r"system[._](?:job|phase|totaljobs|parallel)", text.lower()) is not None


def _may_check_out(step: CompiledStep) -> bool:
    if step.kind:
        return step.kind.lower().startswith((CHECKOUT_TASK.partition("@")[0], "checkout")) or "$" in step.kind
    return "download" not in step.fields


def _publishes_unnamed(step: CompiledStep) -> bool:
    """Such an artifact is named after the job's id and leg."""
    publishes = "publish" in step.fields or step.kind.lower() == "publishpipelineartifact@1"
    return publishes and not any(
        text for key, text in step.fields.items() if key.lower() in ("artifact", "artifactname")
    )


def seen_from(scope: Scope, settings: Mapping[str, str], expressions: Expressions) -> dict[str, str]:
    """Give the settings of a pipeline or stage, with the values of the variables that they read."""
    seen = {}
    for key, text in settings.items():
        lower = text.lower()
        may_read = "$" in text or "variables" in lower
        named = [each for name, each in scope.variables.items() if may_read and name in lower]
        read = [f"{each.name} is {scope.substituted(each.value)}" for each in named]
        if is_condition(key):
            text = expressions.spelled(text, lambda _: None)
        if (key, text) != ("condition", DEFAULT_CONDITION):
            seen[key] = f"{text}, where {' and '.join(sorted(read))}" if read else text
    return seen


class _AtRunTime:
    def __init__(self, leg: AzureLeg, twin: AzureLeg, expressions: Expressions) -> None:
        self._leg, self._twin = leg, twin
        self.expressions = expressions
        last = len(leg.scope.groups)
        # A variable that only one of the twins has is reported once, and not again for each read of it.
        lent = {
            k: v._replace(groups_before=last)
            for k, v in twin.scope.variables.items()
            if k not in leg.scope.variables
        }
        system = {name.lower(): Variable(name, value, "leg", last) for name, value in leg.identity.items()}
        self._scope = Scope({**lent, **leg.scope.variables, **system}, leg.scope.groups)
        self._overwritten: set[str] = set()

    def _spelled(self, text: str, scope: Scope, written: str = "") -> str:
        def value_of(name: str) -> str | None:
            value = None if name in self._overwritten else scope.known(name)
            return None if value is None else scope.substituted(value, self._overwritten, (name,))

        spelled = self.expressions.spelled(text, value_of)
        if "(" in spelled:  # any other field could hold a plain True
            self._leg.written.setdefault(spelled, written or " ".join(text.split()))
        return spelled

    def variables(self) -> Iterator[tuple[str, str]]:
        """Call it after `steps`: a value that holds a macro follows the variable when a step sets that."""
        own, others = self._leg.scope, self._twin.scope
        for name, variable in own.variables.items():
            other = others.variables.get(name)
            if other is None or (
                other == variable and "$" not in variable.value and own.groups == others.groups
            ):
                continue
            text = self._scope.substituted(variable.value, self._overwritten, (name,))
            # The service is not known to evaluate these in a leg, as it does in `variables`.
            if variable.level != "leg" and (found := RUNTIME.fullmatch(variable.value)):
                text = f"$[ {self.expressions.spelled(found[1], lambda _: None)} ] for the {variable.level}"
                text += "".join(f", before {each} is set" for each in own.read_too_early(name))
            elif _READS_DEPENDENCIES.search(text):
                # Under a branch that is not decided it cannot be parsed, so any dependency may be meant.
                text += f", after {' and '.join(sorted(self._leg.neighbours.direct)) or 'nothing'}"
            if (later := own.later_groups(variable)) and own.groups == others.groups:
                text += f", unless {own.groups[-later]} or a later group sets it"
            yield f"the variable {min(variable.name, other.name)}", text + variable.traits

    def job_settings(self) -> dict[str, str]:
        leg = self._leg
        settings = dict(leg.settings)
        for key, text in leg.settings.items():
            if key == "condition" and "${{" not in text:
                settings[key] = self._spelled(text, leg.job_scope, condition_as_written(leg.unit.body))
            elif is_condition(key):
                settings |= seen_from(leg.job_scope, {key: text}, self.expressions)
            elif (found := RUNTIME.fullmatch(text)) and key.startswith(_TAKES_EXPRESSIONS):
                value = self._spelled(found[1], self._scope)
                settings[key] = value[1:-1] if re.fullmatch(r"'[^']*'", value) else f"$[ {value} ]"
            elif key.startswith(_AGENT_SETTINGS):
                settings[key] = self._scope.substituted(text)
            elif key.startswith("environment"):
                settings |= seen_from(leg.pipeline_scope, {key: text}, self.expressions)
        if _IMAGE.fullmatch(settings.get("container", "")):
            settings["container.image"] = settings.pop("container")
        if settings.get("condition") == DEFAULT_CONDITION:
            del settings["condition"]
        if leg.is_order_open and (waits := sorted(self._direct_waits())):
            settings["dependsOn"] = ", ".join(waits)
        return settings

    def _direct_waits(self) -> Iterator[str]:
        for job, under in self._leg.unit.depends_on:
            for name in self.expressions.job_names(job):
                yield qualified(name, under)

    def _early(self, written: WrittenStep) -> tuple[str, ...]:
        return tuple(self._leg.pipeline_scope.substituted(written.step.fields[k]) for k in written.resources)

    def steps(self) -> Iterator[CompiledStep]:
        # Many steps repeat a macro or a condition, which comes to the same until a step sets a variable.
        substituted = cache(lambda text: self._scope.substituted(text, self._overwritten))
        spelled = cache(lambda text: self._spelled(text, self._scope))
        leg = self._leg
        reads_scripts = not leg.is_written_like(self._twin)
        for item, under in leg.steps:
            written = written_step(item) if isinstance(item, Map) else unknown_step(item, leg.unit.body)
            yield running_step(
                written,
                under,
                tuple(map(substituted, written.macros)) if written.macros else (),
                tuple(map(spelled, written.conditions.values())) if written.conditions else (),
                self._early(written) if written.resources else (),
            )
            called = leg.workspace.remember(set_by_called_scripts, written.text) if reads_scripts else ()
            sets = [*(leg.scope.variables if written.sets is None else written.sets)]
            sets += leg.scope.variables if called is None else called
            if not self._overwritten.issuperset(sets):
                self._overwritten.update(sets)
                substituted.cache_clear()
                spelled.cache_clear()
