"""The settings of a workflow, job or step as they take effect, each in one spelling.

All start from the whole mapping, so a key that is not known here is kept.
"""

import re

from codemods.github.expressions.evaluation import Contexts, index
from codemods.github.expressions.in_yaml import value_of
from codemods.github.expressions.spelling import as_text
from codemods.github.expressions.terms import Value
from codemods.github.legs import Leg, contexts_of, inputs_passed
from codemods.github.structure import Part, Step, Workflow
from codemods.languages.yaml.resolving import items_of

Settings = dict[str, Value]

_SHARED_CONCURRENCY = "workflow-concurrency"  # of a called workflow, which may read its inputs
_SHORT_FOR = {
    _SHARED_CONCURRENCY: "group",
    "container": "image",
    "environment": "name",
    "concurrency": "group",
}
_DEFAULTS = {
    "continue-on-error": False,
    "cancel-in-progress": False,
    "required": False,
    "if": "success()",
}
_FILTERS = (
    "branches",
    "branches-ignore",
    "tags",
    "tags-ignore",
    "paths",
    "paths-ignore",
    "workflows",
    "types",
)
_REPOSITORY = re.compile(r"\w[\w.-]*/[\w.-]+")  # unlike a folder or tag, its name ignores case
_JOB_MINUTES = 360
_PULL_REQUEST_TYPES = ["opened", "reopened", "synchronize"]  # where none are named


def workflow_settings(workflow: Workflow, contexts: Contexts) -> Settings:
    """Give the settings that its jobs do not inherit."""
    if workflow.is_action:
        return _written(workflow, contexts, "runs") | {"runs": _written(workflow.jobs[0], contexts, "steps")}
    settings = _written(workflow, contexts, "on", "jobs", "env", "defaults", "permissions")
    events = {name: _event(name, value_of(node, contexts)) for name, node in workflow.triggers.items()}
    if "workflow_call" in events and (unused := _unused_permissions(workflow, contexts)):
        settings["permissions"] = unused
    return _tidied(settings) | {"on": events}


def _unused_permissions(workflow: Workflow, contexts: Contexts) -> Value:
    """No job has these from the top. A caller must grant them all the same, or the run does not start."""
    own = workflow.get("permissions")
    asked = _granted(value_of(own, contexts))
    of_jobs = [value_of(job.get("permissions") or own, contexts) for job in workflow.jobs]
    if not isinstance(asked, dict):
        return None if asked in of_jobs else asked
    return {
        scope: level
        for scope, level in asked.items()
        if not any(index(each, scope) in (level, "write") for each in of_jobs)
    }


def job_settings(leg: Leg) -> Settings:
    job, contexts = leg.job, contexts_of(leg)
    if job.workflow.is_action:
        return {}
    settings = _written(job, contexts, "name", "needs", "steps", "defaults", "strategy", "if")
    settings["if"] = leg.condition(job)
    settings |= _strategy(leg)
    if permissions := job.get("permissions") or job.workflow.get("permissions"):
        settings["permissions"] = _granted(value_of(permissions, contexts))
    if settings.get("timeout-minutes") == _JOB_MINUTES:
        del settings["timeout-minutes"]
    if leg.caller and (concurrency := job.workflow.get("concurrency")):
        settings[_SHARED_CONCURRENCY] = value_of(concurrency, contexts)
    if called := job.called:
        settings["with"] = inputs_passed(contexts, job, called)
    if not job.get("uses"):
        runs_on, labels = settings.get("runs-on"), ", ".join(sorted(map(_label, leg.labels)))
        settings["runs-on"] = runs_on | {"labels": labels} if isinstance(runs_on, dict) else labels
        inherited = value_of(job.workflow.get("env"), contexts)
        settings["env"] = _as_mapping(inherited) | _as_mapping(settings.get("env"))
    return _tidied(settings)


def _label(label: str) -> str:
    """One label with a comma in it must not read as two."""
    return f"'{label.lower()}'" if "," in label and "${{" not in label else label.lower()


def step_settings(leg: Leg, step: Step) -> Settings:
    contexts = contexts_of(leg)
    settings = _written(step, contexts, "if") | {"if": leg.condition(step)}
    if step.get("run"):
        settings["run"] = leg.text(step.get("run")).rstrip("\n")
        for scope in step.job, step.workflow:
            settings = _as_mapping(index(value_of(scope.get("defaults"), contexts), "run")) | settings
    if remote := _REPOSITORY.match(step.text("uses")):
        settings["uses"] = remote[0].lower() + remote.string[remote.end() :]
    if called := step.called:
        settings["with"] = inputs_passed(contexts, step, called)
    elif isinstance(inputs := settings.get("with"), dict):
        settings["with"] = {name.lower(): value for name, value in inputs.items()}
    groups = [each for each in step.job.items("steps") if each.get("parallel")]
    for position, group in enumerate(groups, 1):
        if step.node in items_of(group.get("parallel")):
            settings["parallel group"] = str(position)
    return _tidied(settings)


def _written(part: Part, contexts: Contexts, *left_out: str) -> Settings:
    return {key: value_of(node, contexts) for key, node in part.entries().items() if key not in left_out}


def _tidied(settings: Settings) -> Settings:
    tidy: Settings = {}
    for key, value in settings.items():
        if key in _SHORT_FOR:
            value = _without_defaults(value) if isinstance(value, dict) else {_SHORT_FOR[key]: value}
        if value != {} or key not in ("env", "with"):
            tidy[key] = value
    return _without_defaults(tidy)


def _without_defaults(settings: Settings) -> Settings:
    return {key: value for key, value in settings.items() if not _is_default(key, value)}


def _is_default(key: str, value: Value) -> bool:
    """GitHub rejects the text 'false' and the number 0 where it wants a boolean."""
    return key in _DEFAULTS and value == _DEFAULTS[key] and type(value) is type(_DEFAULTS[key])


def _as_mapping(value: Value) -> Settings:
    """An expression can stand for a whole mapping."""
    if value is None or isinstance(value, dict):
        return value or {}
    return {as_text(value): "each of its entries"}


def _event(name: str, settings: Value) -> Value:
    if not isinstance(settings, dict):
        return {} if settings is None else settings
    tidy = dict(settings)
    for key in (key for key in _FILTERS if key in settings):
        # The order of patterns counts only where one is negated.
        value = tidy[key]
        patterns = [as_text(each) for each in value] if isinstance(value, list) else [as_text(value)]
        tidy[key] = [*(patterns if any(each.startswith("!") for each in patterns) else sorted(patterns))]
    if name in ("pull_request", "pull_request_target") and tidy.get("types") == _PULL_REQUEST_TYPES:
        del tidy["types"]
    if isinstance(inputs := tidy.get("inputs"), dict):
        tidy["inputs"] = {
            key: _without_defaults(each) if isinstance(each, dict) else each for key, each in inputs.items()
        }
    return tidy


def _granted(permissions: Value) -> Value:
    if not isinstance(permissions, dict):
        return permissions
    return {scope: level for scope, level in permissions.items() if level != "none"}


def _strategy(leg: Leg) -> Settings:
    """Where the legs are known, the matrix shows in them."""
    strategy = _as_mapping(value_of(leg.job.get("strategy"), contexts_of(leg)))
    if "matrix" in strategy:
        strategy = {"fail-fast": True} | strategy
    if strategy.get("fail-fast") is False:
        del strategy["fail-fast"]
    if leg.is_exact:
        strategy.pop("matrix", None)
    if "max-parallel" in strategy:
        # Legs that take turns start in the order of the matrix.
        strategy["job-index"] = leg.text("${{ strategy.job-index }}")
    return {"strategy": strategy} if strategy else {}
