"""The settings of a workflow, job or step as the flat texts that are compared."""

from collections.abc import Iterator, Sequence

from codemods.github.as_written import as_written, in_written_case
from codemods.github.expressions.evaluation import Contexts
from codemods.github.expressions.spelling import as_text, spelled
from codemods.github.expressions.terms import Partial, Term, Value, as_term
from codemods.github.legs import Leg, contexts_of
from codemods.github.settings import Settings
from codemods.github.structure import Part, Step, Workflow
from codemods.languages.yaml import Node, Scalar
from codemods.model.errors import CodemodsError
from codemods.pipelines.kinds import HANDED_ON, LIMIT_ON, SOURCE_OF

Keys = tuple[str, ...]

_TYPED = ("on", "strategy", "with")  # in a workflow or job; all else reaches a runner as text
_TYPED_IN_CALL = (*_TYPED, "secrets", "concurrency")
_NEVER_TEXT = ("continue-on-error", "timeout-minutes", "cancel-in-progress")  # GitHub converts none to these
# What a calling job sets for the jobs that it calls.
_INHERITED = ("if", "permissions", "strategy")


class Fields:
    """Makes the texts, and remembers where each was written."""

    def __init__(self) -> None:
        self._sources: dict[str, tuple[Sequence[Part], Keys, Contexts]] = {}
        self._workflows: set[Workflow] = set()  # those that a value may have come from

    def as_written(self, text: str) -> str:
        if text not in self._sources:
            return text
        parts, keys, contexts = self._sources[text]
        node = next(filter(None, (_node_at(part, keys) for part in parts)), None)
        try:
            filled = as_written(node, contexts).rstrip("\n") if isinstance(node, Scalar) else text
            return in_written_case(filled, self._workflows)
        except CodemodsError:
            return text  # a part that the whole expression never gets to may fail alone

    def of_workflow(self, workflow: Workflow, settings: Settings) -> dict[str, str]:
        events = settings.get("on")
        fields = self._flat(settings, [workflow], {}, _TYPED)
        if isinstance(events, dict):
            # An event has a field of its own whether or not it has filters, so that it is seen to come or go.
            fields = {("on", name): "a trigger" for name in events} | {
                keys: text for keys, text in fields.items() if keys[0] != "on" or keys[2:] or text != "{}"
            }
        owner = "the action's" if workflow.is_action else "the workflow's"
        return {f"{owner} {'.'.join(keys)}": text for keys, text in fields.items()}

    def of_job(self, leg: Leg, settings: Settings) -> dict[str, str]:
        """What a calling job sets counts as the job's own, so that a move into a workflow shows no change."""
        own = self._of_one_job(leg, settings, _TYPED)
        fields = {f"the job's {'.'.join(keys)}": text for keys, text in own.items()}
        taken = {keys[0] for keys in own}
        for depth, (caller, call) in enumerate(_calls(leg, settings)):
            level = f" (call {depth + 1})" if depth else ""
            lifted = [key for key in _INHERITED if key in call and key not in taken]
            taken.update(lifted)
            fields |= {f"{SOURCE_OF} {key}": f"the calling job{level}" for key in lifted}
            for keys, text in self._of_one_job(caller, call, _TYPED_IN_CALL).items():
                fields[_subject_in_call(keys, lifted, level)] = text
        if not leg.job.workflow.is_action:
            fields.setdefault("the job's permissions", "the default")
        return fields

    def of_step(self, leg: Leg, step: Step, settings: Settings) -> dict[str, str]:
        is_composite = step.called is not None and any(job.steps for job in step.called.jobs)
        fields = {}
        for keys, text in self._flat(settings, [step], contexts_of(leg), ()).items():
            is_handed_on = is_composite and keys[0] == "with"
            fields[f"{HANDED_ON} {'.'.join(keys[1:])}" if is_handed_on else ".".join(keys)] = text
        return fields

    def _of_one_job(self, leg: Leg, settings: Settings, typed: Keys) -> dict[Keys, str]:
        own = {key: value for key, value in settings.items() if key != "call"}
        if isinstance(granted := own.get("permissions"), dict):
            scopes = sorted(f"{scope}: {as_text(level)}" for scope, level in granted.items())
            own["permissions"] = "{" + ", ".join(scopes) + "}"
        elif "permissions" in own:
            own["permissions"] = _typed_text(granted)
        return self._flat(own, [leg.job, leg.job.workflow], contexts_of(leg), typed)

    def _flat(
        self, settings: Settings, parts: Sequence[Part], contexts: Contexts, typed: Keys
    ) -> dict[Keys, str]:
        fields = {}
        self._workflows.update(part for part in parts if isinstance(part, Workflow))
        for keys, value in _leaves(settings, ()):
            is_typed = keys[0] in typed or (keys[-1] in _NEVER_TEXT and isinstance(value, str))
            fields[keys] = text = _typed_text(value) if is_typed else _text(value)
            # A condition that comes to true or false is left so, since any other field may hold that text.
            if "${{" in text or (keys == ("if",) and "(" in text):
                self._sources[text] = parts, keys, contexts
        return fields


def within_call(fields: dict[str, str], call: dict[str, str]) -> dict[str, str]:
    """A step of a local action also has the condition and variables of the step that calls it."""
    return {key: text for key, text in call.items() if key == "if" or key.startswith("env.")} | fields


def _calls(leg: Leg, settings: Settings) -> list[tuple[Leg, Settings]]:
    """Give the calling jobs with their settings, the nearest first."""
    calls = []
    while isinstance(call := settings.get("call"), dict):
        calls.append(call)
        settings = call
    return list(zip(leg.chain[1:], reversed(calls), strict=False))


def _subject_in_call(keys: Keys, lifted: Sequence[str], level: str) -> str:
    if keys[0] in lifted:
        return f"the job's {'.'.join(keys)}"
    if keys[0] == "with":
        return f"{HANDED_ON} {'.'.join(keys[1:])}{level}"
    if keys == ("uses",):
        return f"the job's reusable workflow{level}"
    if keys == ("permissions",):
        return f"{LIMIT_ON} permissions{level}"  # the called job has its own
    return f"the calling job{level}'s {'.'.join(keys)}"


def _leaves(settings: Settings, above: Keys) -> Iterator[tuple[Keys, Value]]:
    for key, value in settings.items():
        if isinstance(value, dict) and value and not isinstance(value, Partial):
            yield from _leaves(value, (*above, key))
        else:
            yield (*above, key), value


def _text(value: Value) -> str:
    return spelled(as_term(value)) if isinstance(value, list | dict) else as_text(value)


def _typed_text(value: Value) -> str:
    """A string is quoted, so that it differs from the number or boolean with the same letters."""
    is_string = isinstance(value, str) or (isinstance(value, Term) and value.kind == "text")
    if is_string:
        return f"'{as_text(value)}'"
    return "null" if value is None else _text(value)


def _node_at(part: Part, keys: Keys) -> Node | None:
    """The names of inputs are compared in lower case, and `concurrency: x` as `concurrency.group`."""
    siblings = {name.lower(): node for name, node in part.entries(*keys[:-1]).items()}
    return part.get(*keys) or siblings.get(keys[-1].lower()) or (part.get(keys[0]) if keys[1:] else None)
