"""Why GitHub would reject a file. A key that is not known here is no fault, as GitHub keeps adding them."""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from codemods.github.expressions.evaluation import check_call
from codemods.github.expressions.functions import STATUS_FUNCTIONS
from codemods.github.expressions.parser import parse_text
from codemods.github.expressions.terms import Term
from codemods.github.legs import Leg, legs_of
from codemods.github.structure import Job, Part, Step, Workflow, called_path
from codemods.languages.yaml import Mapping, Node, Scalar, Sequence
from codemods.languages.yaml.faults import blaming, fault
from codemods.languages.yaml.resolving import text_at
from codemods.model.errors import CodemodsError, did_you_mean

JOB_ID = re.compile(r"[A-Za-z_][\w-]{0,98}", re.ASCII)

_MOST_LEGS = 256
_STATUS = set(STATUS_FUNCTIONS)
_HASHING = {"hashfiles"}
# The contexts and the functions above that each key may use, after the schema of GitHub's parser.
_AT_START = {"github", "inputs", "vars"}
_FOR_JOB = _AT_START | {"needs"}
_FOR_LEG = _FOR_JOB | {"strategy", "matrix"}
_ON_RUNNER = _FOR_LEG | {"secrets", "steps", "job", "runner", "env"}
_IN_ACTION = _ON_RUNNER - {"secrets", "needs", "vars"}
_WORKFLOW_KEYS = {
    "run-name": _AT_START,
    "concurrency": _AT_START,
    "env": _AT_START | {"secrets"},
    "on.workflow_call.inputs.*.default": _AT_START,
    "on.workflow_call.outputs.*.value": _AT_START | {"jobs"},
}
_ACTION_KEYS = {
    "inputs.*.default": _IN_ACTION | _HASHING,
    **dict.fromkeys(("outputs.*.value", "runs.args", "runs.env"), _IN_ACTION),
    **dict.fromkeys(("runs.pre-if", "runs.post-if"), _IN_ACTION | _HASHING | _STATUS),
}
_JOB_KEYS = {
    "if": _FOR_JOB | _STATUS,
    "strategy": _FOR_JOB,
    "snapshot.if": _FOR_LEG | _STATUS | _HASHING,
    **dict.fromkeys(("name", "runs-on", "concurrency", "with", "timeout-minutes"), _FOR_LEG),
    **dict.fromkeys(("env", "secrets"), _FOR_LEG | {"secrets"}),
    **dict.fromkeys(("container", "services", "environment", "outputs"), _ON_RUNNER),
    **{key: set() for key in ("uses", "needs", "permissions")},
    **dict.fromkeys(("continue-on-error", "cancel-timeout-minutes"), _FOR_LEG),
    "defaults": _FOR_LEG | {"env"},
}
_NOT_BESIDE_USES = ("runs-on", "steps", "env", "defaults", "timeout-minutes", "container", "environment")


def faults_in(workflow: Workflow) -> list[CodemodsError]:
    """List the faults of this file alone, and of how it calls others."""
    found = [*_key_faults(workflow.node), *_shape_faults(workflow)]
    for key, available in (_ACTION_KEYS if workflow.is_action else _WORKFLOW_KEYS).items():
        found += _expression_faults(workflow, key, available)
    for job in workflow.jobs:
        found += _step_faults(job)
        if not workflow.is_action:
            found += _job_faults(job)
    return [*found, *_needs_faults(workflow)]


def _key_faults(root: Node) -> Iterator[CodemodsError]:
    for mapping in (node for node in root.walk() if isinstance(node, Mapping)):
        seen = set()
        for entry in mapping.children:
            name = str(entry.name).lower()  # GitHub ignores the case in every mapping, even in `env`
            if name == "<<":
                yield fault(entry, "GitHub does not read merge keys (<<)")
            elif name in seen:
                yield fault(entry, f"the key {entry.name} is repeated")
            seen.add(name)


def _shape_faults(workflow: Workflow) -> Iterator[CodemodsError]:
    if len(workflow.node.file.documents) > 1:
        yield fault(workflow.node.file.documents[1], "a file holds only one document")
    if not workflow.is_action and not (workflow.triggers and workflow.jobs):
        yield fault(workflow.node, "a workflow needs `on` and at least one job")
    for part in (workflow, *workflow.jobs):
        for node in (node for key, node in part.entries("defaults").items() if key != "run"):
            yield fault(node, "defaults can only have run")


def _job_faults(job: Job) -> Iterator[CodemodsError]:
    if not JOB_ID.fullmatch(job.id):
        yield fault(job.node, f"{job.id!r} cannot be a job's id")
    for key, available in _JOB_KEYS.items():
        yield from _expression_faults(job, key, available)
    if not job.get("uses") and not (job.items("runs-on") and job.steps):
        yield fault(job.node, f"the job {job.id} needs runs-on and steps, or else uses")
    for key in (key for key in _NOT_BESIDE_USES if job.get("uses") and job.get(key)):
        yield fault(job.node, f"the job {job.id} calls a workflow, so it cannot have {key}")
    try:
        yield from _call_faults(job)
        legs = legs_of(job)
    except CodemodsError as error:
        yield error
        return
    if len(legs) > _MOST_LEGS and legs[0].is_exact:
        yield fault(job.node, f"the job {job.id} has more than {_MOST_LEGS} legs")
    if not legs or any(leg.is_exact and job.get("runs-on") and _lacks_runner(leg) for leg in legs):
        yield fault(job.node, f"the job {job.id} has {'a leg with no runner' if legs else 'no leg'}")


def _lacks_runner(leg: Leg) -> bool:
    return not any(leg.labels) and not leg.text(leg.job.get("runs-on")).startswith("${{")


def _call_faults(job: Job) -> Iterator[CodemodsError]:
    path, called = called_path(job), job.called
    if path is None:
        return
    if called is None or "workflow_call" not in called.triggers:
        yield fault(job.node, f"{path} {'has no workflow_call trigger' if called else 'does not exist'}")
        return
    for key, kind in ("with", "inputs"), ("secrets", "secrets"):
        if job.text(key) == "inherit":
            continue
        declared = {name.lower(): node for name, node in called.entries("on", "workflow_call", kind).items()}
        given = {name.lower(): node for name, node in job.entries(key).items()}
        for name in (name for name in given if name not in declared):
            yield fault(given[name], f"{name} is not among the {kind} of {path}")
        for name in (name for name in declared if name not in given):
            if text_at(declared[name], "required") == "true" and not declared[name].get("default"):
                yield fault(job.node, f"{path} requires {name} among its {kind}")


def _step_faults(job: Job) -> Iterator[CodemodsError]:
    available = (_IN_ACTION if job.workflow.is_action else _ON_RUNNER) | _HASHING
    ids = set()
    if job.get("steps") and not isinstance(job.get("steps"), Sequence):
        yield fault(job.node, "steps must be a list")
        return
    for step in job.steps:
        for key in step.entries():
            is_fixed = key in ("uses", "id") or (key == "shell" and not job.workflow.is_action)
            allowed = (available - {"secrets"}) | _STATUS if key == "if" else available
            yield from _expression_faults(step, key, set() if is_fixed else allowed)
        if reason := _step_shape(step):
            yield fault(step.node, reason)
        if (name := step.text("id").lower()) and name in ids:
            yield fault(step.node, f"two steps have the id {name}")
        ids.add(name)


def _step_shape(step: Step) -> str:
    if sum(key in step.entries() for key in ("run", "uses", "wait", "wait-all", "cancel")) != 1:
        return "a step needs either run or uses"
    if step.text("id").startswith("__"):
        return "a step's id cannot start with __"
    if step.get("run") and step.get("with"):
        return "a step with run cannot have with"
    if step.get("run") and step.workflow.is_action and not step.get("shell"):
        return "a step of an action needs a shell"
    for key in (key for key in ("env", "with") if isinstance(step.get(key), Scalar)):
        if "${{" not in step.text(key):
            return f"a step's {key} must be a mapping"
    return ""


def _expression_faults(part: Part, key: str, available: set[str]) -> Iterator[CodemodsError]:
    """Dots part the nested keys of `key`. The last but one may be *, which stands for any."""
    outer, is_any, inner = key.partition(".*.")
    keys = outer.split(".")
    places = [[*keys, name, inner] for name in part.entries(*keys)] if is_any else [keys]
    for place in places:
        is_condition = place[-1] in ("if", "pre-if", "post-if")
        for node in part.scalars(*place):
            if "${{" not in node.text and not (is_condition and node.is_string):
                continue
            try:
                with blaming(node):
                    for placed in parse_text(node.text, is_condition):
                        _check_expression(placed.term, part, place[-1], available)
            except CodemodsError as error:
                yield error


def _check_expression(whole: Term, part: Part, key: str, available: set[str]) -> None:
    """GitHub checks every term as it parses, even one that is never evaluated."""
    for term in whole.walk():
        if term.kind == "context" and term.name not in available - _STATUS - _HASHING:
            raise CodemodsError(f"{key} cannot read the context {term.name}")
        if term.kind != "call":
            continue
        check_call(term.name, len(term.operands))
        if term.name in _HASHING - available:
            raise CodemodsError(f"{key} cannot call hashFiles() here")
        if term.name in _STATUS - available:
            raise CodemodsError(f"only an if can call {term.name}()")
        if term.name in _STATUS and term.operands and not isinstance(part, Job):
            raise CodemodsError(f"only a job's if can give {term.name}() arguments")


def _needs_faults(workflow: Workflow) -> Iterator[CodemodsError]:
    ids = [job.id.lower() for job in workflow.jobs]
    for job in workflow.jobs:
        for node in (node for node in job.items("needs") if node.text.lower() not in ids):
            yield fault(node, f"a job needs {node.text}, which is no job.{did_you_mean(node.text, ids)}")
    try:
        TopologicalSorter({job.id: [each.id for each in job.needs] for job in workflow.jobs}).prepare()
    except CycleError as error:
        yield fault(workflow.node, f"jobs wait for each other: {', '.join(sorted(set(error.args[1])))}")
