"""Why two legs that came out equal may yet run differently.

The comparison fills variables in as an agent does. But the service reads some texts before there is an agent,
and does not document what it fills in there.
"""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from codemods.azure.comparison.inputs import is_plain_input
from codemods.azure.comparison.scopes import RUNTIME, Scope
from codemods.azure.comparison.steps import is_condition, written_step
from codemods.azure.comparison.unsure import COLLECTIONS
from codemods.azure.compiler.values import Map, is_null
from codemods.azure.macros import MACRO, lookup_of, macro_of

if TYPE_CHECKING:
    from codemods.azure.comparison.work import AzureLeg

# The settings of a job in which the service is known to fill in `$(v)`, and those that take `$[ ]`.
_TAKES_MACROS = re.compile(r"(?:pool\.(?:name|vmImage|demands)|environment)\b.*")
_TAKES_RUNTIME = re.compile(
    r"(?:container|services\.[^.]+|strategy\.\w+|continueOnError|(?:cancelT|t)imeoutInMinutes)(?: .*)?"
)
_ANY_VARIABLE = re.compile(r"\bvariables\s*\[\s*[^'\s]", re.IGNORECASE)
# The keys that the comparison sets apart at every level, and that this level does not take.
_MISPLACED = {
    "pipeline": ("stage", "job", "deployment", "dependsOn", "displayName"),
    "stage": ("stages", "job", "deployment", "steps"),
    "job": ("stages", "stage", "jobs"),
    "step": (),
}


def doubts_between(old: "AzureLeg", new: "AzureLeg") -> Iterator[str]:
    yield from sorted({doubt for doubt, _ in set(_of_leg(old)) ^ set(_of_leg(new))})
    is_early_same = old.pipeline_scope == new.pipeline_scope
    # From the end, since only one of them may spell out its first step, the checkout.
    for (one, _), (other, _) in zip(reversed(old.steps), reversed(new.steps), strict=False):
        if not isinstance(one, Map) or not isinstance(other, Map):
            continue
        if one.spelling != other.spelling:
            yield from sorted({*_odd_keys(one, "step")} ^ {*_odd_keys(other, "step")})
        elif is_early_same:
            continue
        yield from _of_inputs(one, other, old.pipeline_scope, new.pipeline_scope)


def _of_inputs(one: Map, other: Map, old: Scope, new: Scope) -> Iterator[str]:
    before, after = written_step(one), written_step(other)
    for key in dict.fromkeys([*before.with_macros, *after.with_macros]):
        was, now = before.step.fields.get(key, ""), after.step.fields.get(key, "")
        if not is_plain_input(after.step.kind, key) and _early(was, old) != _early(now, new):
            yield (
                f"{key} of {after.step.kind} may name a service connection or a secure file, "
                "for which only the plain values of top-level variables count"
            )


def _early(text: str, scope: Scope) -> str:
    return MACRO.sub(lambda macro: scope.known(macro[1].lower()) or macro[0], text)


def _of_leg(leg: "AzureLeg") -> Iterator[tuple[str, str]]:
    """Yield each doubt, with the text that it rests on. One that the twin shares is not the edit's."""
    for key, text in leg.settings.items():
        if "$" not in text or is_condition(key):
            continue
        is_runtime = RUNTIME.fullmatch(text)
        if is_runtime and not _TAKES_RUNTIME.fullmatch(key):
            yield f"Azure is not known to evaluate $[ ] in the job's {key}", text
        elif not is_runtime and "$(" in text and not _TAKES_MACROS.fullmatch(key):
            yield f"Azure is not known to fill in a macro in the job's {key}", text
    computed = {f"variable {v.name}": v.value for v in leg.scope.variables.values() if "$[" in v.value}
    yield from _nested_reads(leg.scope, {**leg.settings, **computed}, "job")
    yield from _nested_reads(leg.job_scope, leg.settings, "job")
    yield from _nested_reads(leg.stage_scope, leg.stage_settings, "stage")
    yield from _nested_reads(leg.pipeline_scope, leg.pipeline_settings, "pipeline")
    for level, owner in leg.owners.items():
        yield from ((doubt, "") for doubt in _odd_keys(owner, level))


def _nested_reads(scope: Scope, texts: Mapping[str, str], level: str) -> Iterator[tuple[str, str]]:
    """Find where the service reads a variable whose value holds a macro."""
    for key, text in texts.items():
        lower = text.lower()
        if "$(" not in text and "variables" not in lower:
            continue
        reads_any = _ANY_VARIABLE.search(text)
        for name, each in scope.variables.items():
            if "$(" in each.value and (reads_any or (name in lower and _reads(text, name))):
                reader = f"the {level}'s {key} reads {each.name}"
                yield f"{reader}, and Azure may not fill in the macro in its value there", each.value


def _reads(text: str, name: str) -> bool:
    return re.search(f"{macro_of(name)}|{lookup_of(name)}", text, re.IGNORECASE) is not None


def _odd_keys(owner: Map, level: str) -> Iterator[str]:
    for (key, value, node), _ in owner.branches():
        if key in _MISPLACED[level] or (key == "inputs" and not owner.options("task")):
            yield f"Azure may reject {key} in this {level}"
        elif key in COLLECTIONS and "${{" in node.text and (is_null(value) or value == ""):
            yield f"Azure may reject the {level}'s {key}, which an expression leaves with no value"
