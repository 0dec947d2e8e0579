"""The reasons for which GitLab rejects a merged pipeline. The schema has those that show in one file."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from codemods.gitlab.conditions.evaluation import Scope
from codemods.gitlab.conditions.rules import admitted
from codemods.gitlab.conditions.sets import TooComplex
from codemods.gitlab.configuration import OLD_DEFAULTS
from codemods.gitlab.inputs import is_open
from codemods.gitlab.jobs import Compiled, Instance
from codemods.gitlab.needs import needed_by, needs_in
from codemods.gitlab.values import Value
from codemods.model.errors import CodemodsError, did_you_mean

_WHEN = ("on_success", "on_failure", "always", "manual", "delayed", "never")
_MAPPINGS = ("variables", "inherit", "artifacts", "default", "workflow")
_LISTS = ("rules", "tags", "services", "dependencies", "stages")


def faults_in(pipeline: Compiled) -> list[CodemodsError]:
    """Raises TooComplex."""
    faults = list(pipeline.configuration.faults)
    if not faults:
        try:
            for fault in _faults(pipeline):
                faults.append(fault)
        except TooComplex:
            raise
        except CodemodsError as error:
            faults.append(error)
    return list({str(fault): fault for fault in faults}.values())


def _faults(pipeline: Compiled) -> Iterator[CodemodsError]:
    configuration = pipeline.configuration
    document = configuration.document
    for key in OLD_DEFAULTS:
        if (value := document.get(key)) and document.get("default", key):
            yield value.error(f"{key} is set both at the top level and in default")
    yield from _shape_faults(document)
    if not pipeline.instances and not configuration.unseen:
        yield CodemodsError("it has no job that is not hidden", configuration.root.path)
    for rules in configuration.included.rules:
        admitted(Scope(pipeline.world, {}), rules)
    for instance in pipeline.instances:
        yield from _job_faults(instance)
        yield from _condition_faults(instance)
        yield from _need_faults(instance)
    try:
        TopologicalSorter({each: needed_by(each) for each in pipeline.instances}).prepare()
    except CycleError as error:
        circle = error.args[1]
        yield circle[0].value.error(
            f"jobs wait for each other\n{', '.join(each.name for each in circle[1:])}"
        )


def _shape_faults(holder: Value) -> Iterator[CodemodsError]:
    for key in (*_MAPPINGS, *_LISTS):
        value = holder.get(key)
        if value is None or value.is_reference or is_open(value.text):
            continue
        if not isinstance(value.data, dict if key in _MAPPINGS else list):
            yield value.error(f"{key} takes a {'mapping' if key in _MAPPINGS else 'list'}")


def _job_faults(instance: Instance) -> Iterator[CodemodsError]:
    job, configuration = instance.value, instance.pipeline.configuration
    if not configuration.unseen and not any(job.get(key) for key in ("script", "trigger", "run")):
        yield job.error(f"a job has neither script nor trigger\n{instance.job}")
    yield from _shape_faults(job)
    stages = instance.pipeline.stages
    is_settled = not configuration.unseen or (configuration.document.get("stages") and job.get("stage"))
    if is_settled and instance.stage not in stages and not is_open(instance.stage):
        reason = f"there is no stage {instance.stage}.{did_you_mean(instance.stage, stages)}"
        yield (job.get("stage") or job).error(reason)
    for key in "before_script", "script", "after_script":
        for line in job.items(key):
            if not isinstance(line.data, str) and not line.is_reference:
                yield line.error(f"a line of {key} is not read as text; put it in quotes")


def _condition_faults(instance: Instance) -> Iterator[CodemodsError]:
    job = instance.value
    for key in "only", "except", "start_in":
        if job.get("rules") and (value := job.get(key)):
            yield value.error(f"{key} cannot be used with rules\nin the job {instance.job}")
    for holder in (job, *(outcome.rule for outcome in instance.outcomes if outcome.rule)):
        when = holder.get("when")
        if when and when.text not in _WHEN and not is_open(when.text) and not when.is_reference:
            yield when.error(f"when takes one of {', '.join(_WHEN)}")
        if when and when.text == "delayed" and not holder.get("start_in") and not job.get("rules"):
            yield when.error("a delayed job needs start_in")


def _need_faults(instance: Instance) -> Iterator[CodemodsError]:
    job, pipeline = instance.value, instance.pipeline
    needs = list(needs_in(instance, job.get("needs")))
    dependencies = list(needs_in(instance, job.get("dependencies")))
    order = {stage: index for index, stage in enumerate(pipeline.stages)}
    for need in (*needs, *dependencies):
        if not (need.found or need.is_optional or pipeline.configuration.unseen or is_open(need.name)):
            yield need.item.error(
                f"there is no job {need.name}.{did_you_mean(need.name, pipeline.configuration.jobs)}"
            )
        is_later = any(
            order.get(each.stage, 0) > order.get(instance.stage, len(order)) for each in need.found
        )
        if is_later and not pipeline.configuration.unseen:
            yield need.item.error(f"a job waits for one of a later stage\n{need.name}")
    needed = {each for need in needs for each in need.found}
    for dependency in dependencies:
        if job.get("needs") and dependency.found and needed.isdisjoint(dependency.found):
            yield dependency.item.error(f"a dependency is not among the job's needs\n{dependency.name}")
