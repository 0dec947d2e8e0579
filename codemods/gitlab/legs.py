"""A compiled pipeline in the terms that the services share. Two spellings of one setting become one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from codemods.gitlab.configuration import CONDITIONS, SCRIPTS
from codemods.gitlab.jobs import Compiled, Instance, variable_data, variables_in
from codemods.gitlab.needs import is_elsewhere, needs_in, waits_of
from codemods.gitlab.values import Value, as_text
from codemods.model.grouping import grouped
from codemods.pipelines.compiled import CompiledLeg, CompiledStep, Pipeline, Work
from codemods.pipelines.wording import short, where

# `decisions.py` compares these and the conditions, since a rule can override them.
OVERRIDABLE = ("when", "allow_failure", "start_in", "interruptible", "needs")
_RESPELLED = ("variables", "stage", "dependencies", "pages", "publish", "inherit")
_TAKEN_APART = (*SCRIPTS, *CONDITIONS, *OVERRIDABLE, *_RESPELLED)
_SHORT_FORMS = {"image": "name", "environment": "name", "retry": "max", "trigger": "project"}


@dataclass(eq=False, kw_only=True)
class JobLeg(CompiledLeg):
    RENAMED: ClassVar[str] = "the job's name changes"

    instance: Instance

    def work(self, twin: CompiledLeg, names: Mapping[CompiledLeg, str]) -> Work:
        steps = []
        for key in SCRIPTS:
            for line in self.instance.value.items(key):
                # The runner trims each line.
                text = line.text.strip() if isinstance(line.data, str) else as_text(line.plain())
                steps.append(CompiledStep(short(text), key, {key: text}, where(line.node)))
        return Work(dict(_job_settings(self.instance)), steps)


def pipeline_of(compiled: Compiled, instances: list[Instance]) -> Pipeline:
    """Return the pipeline with only these of its jobs."""
    legs = {instance: _leg(instance) for instance in instances}
    waits = waits_of(compiled, instances)
    for sharing in grouped(instances, lambda instance: id(waits[instance])).values():
        needs: list[CompiledLeg] = [legs[each] for each in waits[sharing[0]] if each in legs]
        for instance in sharing:
            legs[instance].needs = needs
    return Pipeline(dict(_pipeline_settings(compiled, instances)), list(legs.values()))


def _leg(instance: Instance) -> JobLeg:
    return JobLeg(
        job=instance.job,
        shown_name=instance.name,
        name=instance.name.removeprefix(instance.job).removeprefix(":").strip().strip("[]"),
        values=list(instance.matrix.values()),
        outline=[line.text for line in instance.value.items("script")],
        instance=instance,
    )


def _pipeline_settings(compiled: Compiled, instances: list[Instance]) -> Iterator[tuple[str, str]]:
    configuration = compiled.configuration
    used = {instance.stage for instance in instances}
    stages = [each for each in compiled.stages if each in used or configuration.unseen]
    yield "the pipeline's list of stages", str(stages)
    workflow = configuration.document.get("workflow")
    if workflow:
        for key, value in workflow.entries.items():
            if key != "rules":
                yield from _flattened(f"the pipeline's workflow.{key}", value.plain())
    for name, value in variables_in(configuration.document).items():
        # The form that starts a run offers one with a description, and the workflow's name can read any.
        if value.get("description") or value.get("options") or (workflow and "$" in workflow.text_at("name")):
            yield from _flattened(f"the pipeline's variables.{name}", value.plain())
    if inputs := configuration.included.own_inputs:
        yield from _flattened("the pipeline's inputs", inputs.plain())
    if configuration.included.foreign:
        lines = (as_text(_include_data(each)) for each in configuration.included.foreign)
        yield "the pipeline's includes from elsewhere", "\n".join(lines)


def _include_data(item: Value) -> Any:
    if not item.is_mapping:
        return {"remote" if "://" in item.text else "local": item.plain()}
    data = {key: value.plain() for key, value in item.entries.items() if key != "rules"}
    return data | {"file": [each.plain() for each in item.items("file")]} if item.get("file") else data


def _job_settings(instance: Instance) -> Iterator[tuple[str, str]]:
    job = instance.value
    yield "the job's stage", instance.stage
    for key, value in job.entries.items():
        is_spread = key == "parallel" and instance.name != instance.job
        if key not in _TAKEN_APART and value.data is not None and not is_spread:
            yield from _flattened(f"the job's {key}", _long_form(key, value.plain()))
    if instance.matrix:
        yield "the job's place among its parallel jobs", _place(instance)
    if dependencies := job.get("dependencies"):
        yield "the job's dependencies", needs_text(instance, dependencies)
    if timeout := instance.pipeline.configuration.defaults().get("timeout"):
        yield "the job's default timeout", as_text([timeout.plain(), (job.get("inherit") or timeout).plain()])
    yield from _flattened("the job's pages", _pages(instance))
    yield from ((f"the variable {name}", text) for name, text in variable_texts(instance).items())


def _place(instance: Instance) -> str:
    """It shows in CI_NODE_INDEX and CI_NODE_TOTAL. Few matrix jobs read them, and all would be reported."""
    values = (instance.value, *instance.inherited.values())
    if not any("CI_NODE_" in each.text for value in values for each in value.walk()):
        return ""
    siblings = instance.pipeline.named(instance.job)
    return f"{siblings.index(instance) + 1}/{len(siblings)}"


def variable_texts(instance: Instance) -> dict[str, str]:
    own = variables_in(instance.value)
    texts = {name: variable_text(value) for name, value in (instance.inherited | own).items()}
    for outcome in instance.pipeline.workflow:
        for name in variables_in(outcome.rule):
            if name not in own and instance.inherits(name):
                below = variable_text(instance.inherited[name]) if name in instance.inherited else "not set"
                texts[name] = f"(the workflow's value, or else {below})"
    section = instance.value.get("variables")
    if section and not section.is_mapping:
        texts["list"] = as_text(section.plain())
    return texts | instance.matrix


def variable_text(value: Value) -> str:
    data = variable_data(value)
    return data if isinstance(data, str) else f"the mapping {as_text(data)}"


def needs_text(instance: Instance, listed: Value) -> str:
    """The text is the same for every spelling and order of one list of needs or dependencies."""
    texts = [as_text(item.plain()) for item in listed.items() if is_elsewhere(item)]
    for need in needs_in(instance, listed):
        usual = ("artifacts", True), ("optional", False)
        given = ((key, value.plain()) for key, value in need.item.entries.items())
        options = [
            f" {key}={as_text(data)}"
            for key, data in given
            if key not in ("job", "parallel") and (key, data) not in usual
        ]
        names = [each.name for each in need.found] or [need.name]
        texts += (name + "".join(sorted(options)) for name in names)
    return str(sorted(texts))


def _pages(instance: Instance) -> Any:
    job = instance.value
    keyword, publish = job.get("pages"), job.get("publish")
    data = keyword.plain() if keyword else instance.job == "pages"
    settings = {} if data is True else data
    if publish is None:
        return None if settings is False else settings
    if isinstance(settings, dict) and "publish" not in settings:
        return settings | {"publish": publish.plain()}
    return [settings, publish.plain()]


def _long_form(key: str, data: Any) -> Any:
    if key in _SHORT_FORMS and not isinstance(data, dict | list):
        return {_SHORT_FORMS[key]: data}
    if key == "services" and isinstance(data, list):
        return [_long_form("image", each) for each in data]
    if key == "tags" and isinstance(data, list):
        return sorted(data, key=as_text)
    return data[0] if key == "cache" and isinstance(data, list) and len(data) == 1 else data


def _flattened(subject: str, data: Any) -> Iterator[tuple[str, str]]:
    """Yield a setting for each value. A text is quoted if it could be taken for another type."""
    if isinstance(data, dict) and any(each is not None for each in data.values()):
        for key, each in data.items():
            yield from _flattened(f"{subject}.{as_text(key) if '.' in key else key}", each)
    elif isinstance(data, str):
        is_plain = data[:1] not in '"[{-0123456789' and data not in ("true", "false")
        yield subject, data if is_plain else as_text(data)
    elif isinstance(data, list) and all(isinstance(each, str) for each in data):
        yield subject, str(data)
    elif data is not None:
        yield subject, as_text(data)
