"""Each run of a job, and what its expressions come to there."""

import copy
import re
from collections.abc import Iterator, Mapping, Sequence

from codemods.github.expressions.evaluation import Contexts, evaluate, index, joined
from codemods.github.expressions.in_yaml import condition_of, value_of
from codemods.github.expressions.parser import term_of
from codemods.github.expressions.spelling import as_text, spelled
from codemods.github.expressions.terms import Partial, Term, Value, unknown
from codemods.github.expressions.values import to_text
from codemods.github.matrix import Combination, Matrix
from codemods.github.structure import Job, Part, Step, Workflow
from codemods.languages.yaml import Node
from codemods.languages.yaml.faults import fault
from codemods.languages.yaml.resolving import text_at, value_at
from codemods.model.workspace import Workspace
from codemods.pipelines.scripts import System, system_named

_DEEPEST_CALL = 10
_SYSTEMS = {"ubuntu": "Linux", "linux": "Linux", "macos": "macOS", "windows": "Windows"}
# A hosted runner's label, or the one that each self-hosted runner is given for its system.
_SYSTEM_LABEL = re.compile(r"(ubuntu|macos|windows)-(?:latest|slim|\d).*|(linux|macos|windows)")
_SEEN_BY_ACTIONS = ("matrix", "strategy", "runner", "github")
_WHEN_NOT_PASSED: dict[str, Value] = {"boolean": False, "number": 0.0}


class Leg:
    """One run of a job. Its matrix values are known, and so are the inputs that a caller passes.

    `job` is the job. `sources` has the node of each matrix value by key, and `entry` is the `include` entry
    that makes the leg, if one does. Unless it `is_exact`, a run decides on the job's legs, and this is only
    one that it may have. `caller` is the leg that calls this one's workflow or action, if it was reached so.
    """

    def __init__(
        self, job: Job, contexts: Contexts, made: Combination, is_exact: bool, caller: "Leg | None"
    ) -> None:
        self.job = job
        self.sources = made.sources
        self.entry = made.entry
        self.is_exact = is_exact
        self.caller = caller
        self._named = made.named
        self._contexts = dict(contexts)
        self._inner: dict[Part, Leg] = {}
        if system := _system(self._data(job.get("runs-on"))):
            self._contexts["runner"] = Partial("runner", {"os": system})

    @property
    def name(self) -> str:
        """Return the matrix values as the check's name shows them: "ubuntu-24.04, 3.12"."""
        return ", ".join(filter(None, map(as_text, _plain_values(self._named))))

    @property
    def values(self) -> dict[str, str]:
        """Return the matrix values as text, by lower-case key. Those inside a mapping have dotted keys."""
        return dict(_dotted(self._contexts.get("matrix") or {}))

    @property
    def labels(self) -> list[str]:
        """Give the labels of the runner that it asks for."""
        return _labels(self._data(self.job.get("runs-on")))

    @property
    def chain(self) -> list["Leg"]:
        """Give this leg, its caller, and so on up to the leg of the workflow that was started."""
        return [self, *self.caller.chain] if self.caller else [self]

    def text(self, value: Node | str | None) -> str:
        """Work out the expressions in a scalar or other text. What only a run knows stays one."""
        if isinstance(value, str):
            return as_text(evaluate(term_of(value), self._contexts))
        return as_text(self._data(value))

    def condition(self, part: Job | Step) -> str:
        """Give what is left of the `if` here: "false" if the part never runs, "success()" for no `if`."""
        answer = condition_of(part.get("if"), self._contexts)
        return spelled(answer) if isinstance(answer, Term) else to_text(answer)

    def runs(self, step: Step) -> bool:
        """Tell whether the step may run on this leg. False is certain."""
        return self.condition(step) != "false"

    def shell(self, step: Step) -> str:
        """Give the program that runs the step's script, such as "bash". Empty if only a run knows."""
        named = step.setting("shell")
        if named is None or not named.text.strip():
            return _default_shell(self)
        template = self.at(step).text(named) if "${{" in named.text else named.text
        program = re.split(r"[/\\]", template.strip().partition(" ")[0])[-1].lower().removesuffix(".exe")
        return "" if "${{" in program else program or _default_shell(self)

    def at(self, step: Step) -> "Leg":
        """Give this leg with `env` as it is written for the step. A script could still change it."""
        return self._within(step.workflow)._within(step.job)._within(step)

    def calls(self, user: Job | Step) -> list["Leg"]:
        """Give the legs of the local workflow that its job calls, or the one of a step's local action."""
        if (called := user.called) is None:
            return []
        contexts = contexts_passed(self, user, called)
        return [leg for job in called.jobs for leg in legs_given(job, contexts, self)]

    def _within(self, part: Part) -> "Leg":
        """Add the part's variables. The result is kept, since all steps share those of their job."""
        if not part.get("env"):
            return self
        if part not in self._inner:
            outer = self._contexts.get("env")
            env = dict(outer) if isinstance(outer, dict) else {}
            env |= {name: joined([self._data(node)]) for name, node in part.entries("env").items()}
            leg = self._inner[part] = copy.copy(self)
            leg._inner = {}
            leg._contexts = self._contexts | {"env": Partial("env", env)}
        return self._inner[part]

    def _data(self, node: Node | None) -> Value:
        return value_of(node, self._contexts)


def legs_of(job: Job, inputs: Mapping[str, str] | None = None) -> list[Leg]:
    """Give a job's legs. One without a matrix has one. Its workflow's inputs are unknown, but for these.

    Raises CodemodsError where GitHub would reject the matrix.
    """
    return job.workflow.workspace.remember(_legs_with_inputs, (job, tuple((inputs or {}).items())))


def _legs_with_inputs(_: Workspace, key: tuple[Job, tuple[tuple[str, str], ...]]) -> list[Leg]:
    job, inputs = key
    return legs_given(job, {"inputs": Partial("inputs", dict(inputs))})


def may_be_self_hosted(job: Job) -> bool:
    return any("self-hosted" in leg.labels for leg in legs_of(job))


def legs_given(job: Job, contexts: Contexts, caller: Leg | None = None) -> list[Leg]:
    if job.workflow.is_action:
        return [Leg(job, contexts, Combination(None), caller is None or caller.is_exact, caller)]
    known, node = _job_contexts(job, contexts), job.get("strategy", "matrix")
    if node is None and "${{" in job.text("strategy"):
        return [any_leg(job, contexts, caller)]
    if node is None:
        return [Leg(job, known | {"matrix": None}, Combination(None), True, caller)]
    matrix, legs = Matrix(node, known), []
    for position, made in enumerate(matrix.combinations):
        own: dict[str, Value] = {} if made.values is None else {"matrix": made.values}
        if matrix.is_exact:
            place = {"job-index": float(position), "job-total": float(len(matrix.combinations))}
            own["strategy"] = Partial("strategy", dict(place))
        legs.append(Leg(job, known | own, made, matrix.is_exact, caller))
    return legs


def any_leg(job: Job, contexts: Contexts, caller: Leg | None) -> Leg:
    """Give one leg that stands for all of them, as its matrix values are unknown."""
    made = Combination(None, [unknown("matrix", key) for key in axes_of(job)])
    return Leg(job, _job_contexts(job, contexts), made, False, caller)


def axes_of(job: Job) -> dict[str, Node]:
    """Give the matrix's axes by key in lower case."""
    entries = job.entries("strategy", "matrix")
    return {key.lower(): node for key, node in entries.items() if key not in ("include", "exclude")}


def _job_contexts(job: Job, given: Contexts) -> dict[str, Value]:
    return {"needs": needs_context(job, {}), "github": Partial("github", {"job": job.id}), **given}


def contexts_of(leg: Leg) -> Contexts:
    return leg._contexts


def is_in_container(leg: Leg) -> bool:
    """True is certain. With an empty image, or one that only a run knows, the steps may run on the host."""
    return _is_never_empty(_image_of(leg))


def _image_of(leg: Leg) -> Value:
    container = leg._data(leg.job.get("container"))
    return index(container, "image") if isinstance(container, dict) else container


def _is_never_empty(value: Value) -> bool:
    """As in `debian:${{ inputs.tag }}`, or `${{ inputs.image || 'debian' }}`."""
    if not isinstance(value, Term):
        return bool(value)
    if value.kind == "text" or value.name == "||":
        return any(map(_is_never_empty, value.operands))
    return bool(value.value)


def system_of(leg: Leg) -> System:
    """A label that an expression chooses, or that is a company's own, often names its system too."""
    if is_in_container(leg):
        return "linux"
    labels = " ".join(leg.labels)
    is_open = re.search(r"\b(?:matrix|inputs|needs)[.\[]", labels)
    return system_named(_system(list(leg.labels)) or ("" if is_open else labels))


def _default_shell(leg: Leg) -> str:
    system = system_of(leg)
    if system == "linux" and _image_of(leg):
        return "sh"  # whether or not the container has bash
    if system == "windows":
        # A machine that lacks pwsh falls back on Windows PowerShell.
        is_hosted = len(leg.labels) == 1 and leg.labels[0].lower().startswith("windows-")
        return "pwsh" if is_hosted else "powershell"
    return "" if system == "unknown" else "bash"


def needs_context(job: Job, former_ids: Mapping[str, str]) -> Value:
    """A job sees only those that it needs directly. One that was renamed is spelled by its former id."""
    return {each.id: unknown("needs", former_ids.get(each.id, each.id).lower()) for each in job.needs}


def contexts_passed(leg: Leg, user: Job | Step, called: Workflow) -> dict[str, Value]:
    """Give what a called workflow or action knows of the leg that calls it."""
    above = [each.job.workflow.path for each in leg.chain]
    if len(above) > _DEEPEST_CALL or called.path in above:
        raise fault(user.node, f"{called.path} calls itself, or calls nest too deep")
    contexts = contexts_of(leg)
    seen = _SEEN_BY_ACTIONS if called.is_action else ("vars",)
    shared = {name: contexts[name] for name in seen if name in contexts}
    return shared | {"inputs": inputs_passed(contexts, user, called)}


def inputs_passed(contexts: Contexts, user: Job | Step, called: Workflow) -> dict[str, Value]:
    """Give the inputs of a called workflow or action. Those of an action are strings."""
    inputs: dict[str, Value] = {}
    for name, declared in called.inputs.items():
        default = value_at(declared, "default")
        inputs[name] = (
            value_of(default, {}) if default else _WHEN_NOT_PASSED.get(text_at(declared, "type"), "")
        )
    inputs |= {name.lower(): value_of(node, contexts) for name, node in user.entries("with").items()}
    for name, value in inputs.items():
        is_string = called.is_action or text_at(called.inputs.get(name), "type") == "string"
        inputs[name] = joined([value]) if is_string else value
    return inputs


def _plain_values(values: Sequence[Value]) -> Iterator[Value]:
    for value in values:
        if isinstance(value, dict | list):
            yield from _plain_values(list(value.values()) if isinstance(value, dict) else value)
        else:
            yield value


def _dotted(value: Value, key: str = "") -> Iterator[tuple[str, str]]:
    if not isinstance(value, dict):
        yield key, as_text(value)
        return
    for name, inner in value.items():
        yield from _dotted(inner, f"{key}.{name.lower()}" if key else name.lower())


def _labels(runs_on: Value) -> list[str]:
    labels = index(runs_on, "labels") if isinstance(runs_on, dict) else runs_on
    return [as_text(label) for label in _plain_values([labels]) if label is not None]


def _system(runs_on: Value) -> str:
    matches = filter(None, (_SYSTEM_LABEL.fullmatch(label.lower()) for label in _labels(runs_on)))
    systems = {_SYSTEMS[match[1] or match[2]] for match in matches}
    return systems.pop() if len(systems) == 1 else ""
