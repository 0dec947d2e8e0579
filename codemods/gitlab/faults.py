"""The reasons for which GitLab rejects a merged pipeline. The schema has those that show in one file."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from codemods.gitlab.conditions.rules import admitted
from codemods.gitlab.conditions.sets import TooComplex
from codemods.gitlab.configuration import OLD_DEFAULTS, SCRIPTS
from codemods.gitlab.jobs import Compiled, Instance
from codemods.gitlab.needs import Need, needed_by, needs_in
from codemods.gitlab.rule_faults import condition_faults, include_faults, rules_in, workflow_faults
from codemods.gitlab.values import Value, is_open
from codemods.model.errors import CodemodsError, did_you_mean

_MOST_NESTED_LISTS = 10
_FOR_A_RUNNER = (*OLD_DEFAULTS, "script", "artifacts", "tags", "retry", "timeout")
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
        admitted(pipeline.world, rules)
        yield from include_faults(rules)
    yield from workflow_faults(pipeline.workflow_rules)
    for instance in pipeline.instances:
        yield from _job_faults(instance)
        yield from _script_faults(instance.value)
        yield from condition_faults(instance.job, instance.value)
        _ = instance.outcomes  # Working them out raises for a condition that cannot be read.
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
        if value is None or value.is_unseen:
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
    for key in _FOR_A_RUNNER:
        if job.get("trigger") and (value := job.get(key)):
            yield value.error(f"a job with a trigger takes no {key}\n{instance.job}")


def _script_faults(job: Value) -> Iterator[CodemodsError]:
    for key in SCRIPTS:
        if (script := job.get(key)) and _depth(script) > _MOST_NESTED_LISTS:
            yield script.error(f"the lists of {key} are nested deeper than {_MOST_NESTED_LISTS} levels")
        for line in job.items(key):
            if not isinstance(line.data, str) and not line.is_reference:
                yield line.error(f"a line of {key} is not read as text; put it in quotes")


def _depth(value: Value) -> int:
    """Tell how many lists lie inside each other."""
    return 1 + max(map(_depth, value.children), default=0) if isinstance(value.data, list) else 0


def _need_faults(instance: Instance) -> Iterator[CodemodsError]:
    job = instance.value
    for holder in (job, *rules_in(job.get("rules"))):
        needs = list(needs_in(instance, holder.get("needs")))
        yield from _unmet(instance, needs)
        yield from _repeated(needs)
    dependencies = list(needs_in(instance, job.get("dependencies")))
    yield from _unmet(instance, dependencies)
    needed = set(needed_by(instance))
    for dependency in dependencies:
        if job.get("needs") and dependency.found and needed.isdisjoint(dependency.found):
            yield dependency.item.error(f"a dependency is not among the job's needs\n{dependency.name}")


def _unmet(instance: Instance, needs: list[Need]) -> Iterator[CodemodsError]:
    pipeline = instance.pipeline
    if pipeline.configuration.unseen or not needs:
        return
    order = {stage: index for index, stage in enumerate(pipeline.stages)}
    for need in needs:
        if not (need.found or need.is_optional or is_open(need.name)):
            yield need.item.error(
                f"there is no job {need.name}.{did_you_mean(need.name, pipeline.configuration.jobs)}"
            )
        if any(order.get(each.stage, 0) > order.get(instance.stage, len(order)) for each in need.found):
            yield need.item.error(f"a job waits for one of a later stage\n{need.name}")


def _repeated(needs: list[Need]) -> Iterator[CodemodsError]:
    seen: set[str] = set()
    for need in needs:
        if need.name in seen:
            yield need.item.error(f"a job is needed twice\n{need.name}")
        seen.add(need.name)
