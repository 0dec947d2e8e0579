"""All that names a job: `dependsOn`, conditions and outputs."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Literal as OneOf
from typing import NamedTuple

from codemods.azure.callers import calls_of
from codemods.azure.compiler.expressions import FunctionCall, Literal, Lookup, Name
from codemods.azure.reads import related_files
from codemods.azure.structure import entries, entries_around, job_of, jobs, scalars
from codemods.azure.uses import ValueUse, uses_of
from codemods.languages import yaml
from codemods.model.errors import Decline
from codemods.model.grouping import closure
from codemods.model.workspace import Workspace
from codemods.pipelines.recognising import is_yaml

_PART = r"""(?:\.(\w+)|\[\s*'([^']*)'\s*\])"""
_DEPENDENCY = re.compile(rf"\b(stage)?dependencies{_PART}{_PART}?{_PART}?{_PART}?", re.IGNORECASE)
_STATUS_FUNCTIONS = ("succeeded", "failed", "succeededorfailed")
_STATUS = re.compile(rf"\b(?:{'|'.join(_STATUS_FUNCTIONS)})\(([^()]*)\)", re.IGNORECASE)
_SAYS_WAITING = re.compile(r"depend|after|needs|wait", re.IGNORECASE)
_NAMES_JOBS = re.compile(r"dependson|dependencies[.\[]|(?:failed|succeeded)\(\s*[^)\s]")


def id_node(job: yaml.Node) -> yaml.Node:
    return job.get("job") or job.get("deployment") or job


def stage_of(node: yaml.Node) -> yaml.Node | None:
    return next((each for each in node.ancestors() if isinstance(each.get("stage"), yaml.Scalar)), None)


def _stages_holding(workspace: Workspace, node: yaml.Node) -> set[tuple[str, int, str]]:
    """Give the file, line and id of each stage that the node may end up in. A pipeline counts as one."""
    found = set()
    for place in closure(node, lambda each: [] if stage_of(each) else calls_of(workspace, each.file.path)):
        if stage := stage_of(place):
            found.add((stage.file.path, stage.line, stage.text_at("stage").lower()))
        elif not calls_of(workspace, place.file.path):
            found.add((place.file.path, 0, ""))
    return found or {(node.file.path, 0, "")}


class JobMention(NamedTuple):
    """The id stands at `node.text[start:end]`. A read of an output has the `output` name's own span too."""

    kind: OneOf["dependency", "argument", "status", "result", "output"]
    node: yaml.Node
    start: int
    end: int
    output: tuple[int, int] = (0, 0)


def references_to(workspace: Workspace, job: yaml.Node) -> Iterator[JobMention]:
    """They may stand in any file of the pipelines that include the job."""
    name = id_node(job).text.lower()
    if not name or job.file.root is None:
        return
    stages = cache(lambda: _stages_holding(workspace, job))
    roots = [job.file.root]
    # Reading the other files of its pipelines pays only if one of them can name a job at all.
    if _is_named_elsewhere(workspace, job.file.path, name):
        roots = related_files(workspace, job.file.path)

    def is_near(node: yaml.Node) -> bool:
        same_stage = node.file is job.file and stage_of(node) is stage_of(job)
        return same_stage or bool(stages() & _stages_holding(workspace, node))

    mentions = (each for root in roots if name in root.file.text.lower() for each in _mentions(root, name))
    for scalar in mentions:
        if scalar.text.lower() != name:
            found = _jobs_read(scalar, {stage for *_, stage in stages()}, is_near(scalar))
            yield from (each for each in found if scalar.text[each.start : each.end].lower() == name)
        elif _is_job_dependency(scalar):
            if is_near(scalar) and not _names_another(scalar, job):
                yield JobMention("dependency", scalar, 0, len(scalar.text))
        elif _is_passed_on(workspace, scalar, job, is_near):
            yield JobMention("argument", scalar, 0, len(scalar.text))


def _is_passed_on(
    workspace: Workspace, value: yaml.Node, job: yaml.Node, is_near: Callable[[yaml.Node], bool]
) -> bool:
    """Tell whether an argument, default or variable ends up in references to the job, and nowhere else."""
    uses = uses_of(workspace, value)
    # A stage's own jobs are near, whoever calls it. A template of jobs stands where its caller does.
    waits = [use for use in uses if _waits(use) and is_near(use.node if stage_of(use.node) else value)]
    if not waits or any(use.node is id_node(job) for use in uses) or _names_another(value, job):
        return False
    for use in uses:
        is_followed = use in waits and not use.is_out_of_reach
        if not is_followed and use.node.name != "displayName" and not use.tests_presence:
            reason = f"{value.file.path}:{value.line} passes the id {value.text} to a template"
            raise Decline(f"{reason}, which may use it in other ways", "rename the job there by hand")
    return True


def _waits(use: ValueUse) -> bool:
    if use.is_out_of_reach:
        return any(_SAYS_WAITING.search(each.name) for each in (use.node, *use.node.ancestors()))
    match use.trees:
        case [_, Lookup(Name(name)), *_]:
            return name.lower() == "dependencies"
        case [Literal(), FunctionCall(name), *_] if name.lower() in _STATUS_FUNCTIONS:
            return True
    return use.is_whole and _is_job_dependency(use.node)


def _naming_texts(workspace: Workspace) -> dict[str, str]:
    """Give the YAML files that refer to any job, by path and in lower case."""
    texts = {path: workspace.searchable_text(path).lower() for path in filter(is_yaml, workspace.paths())}
    return {path: text for path, text in texts.items() if _NAMES_JOBS.search(text)}


def _is_named_elsewhere(workspace: Workspace, path: str, name: str) -> bool:
    if any(name in text for other, text in workspace.cached(_naming_texts).items() if other != path):
        return True
    callers = {call.file.root for call in calls_of(workspace, path)}
    return any(any(_mentions(root, name)) for root in callers if root)


def _mentions(root: yaml.Node, name: str) -> Iterator[yaml.Node]:
    """List the values that are the name, or hold it as a word beside a reference to some job."""
    for each in scalars(root):
        if name in (text := each.text.lower()) and not each.is_key:
            refers = _DEPENDENCY.search(text) or _STATUS.search(text)
            if text == name or (refers and re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)):
                yield each


def _is_job_dependency(scalar: yaml.Node) -> bool:
    """Tell whether it stands in a job's `dependsOn`, and not in a stage's or in an argument of that name."""
    keyed = entries_around(scalar)
    owner = job_of(scalar)
    return bool(keyed and owner) and keyed[0].name == "dependsOn" and keyed[0] in entries(owner)


def _names_another(scalar: yaml.Node, job: yaml.Node) -> bool:
    """Tell whether a reference from another file means a job of the same id in that file."""
    if scalar.file.path == job.file.path:
        return False
    return any(
        id_node(other).text.lower() == scalar.text.lower() and stage_of(other) is stage_of(scalar)
        for other in jobs(scalar.file.root)
    )


def _jobs_read(scalar: yaml.Node, stages: set[str], is_near: bool) -> Iterator[JobMention]:
    """List the jobs of these stages that an expression reads. A stage's own expression reads other stages."""
    owners = (each for each in scalar.ancestors() if any(map(each.get, ("job", "deployment", "stage"))))
    is_a_stages = next(owners, scalar).get("stage") is not None
    reads_jobs = is_near and not is_a_stages
    has_unknown_stage = any(not each or "${{" in each for each in stages)
    if reads_jobs:
        yield from _statuses_read(scalar)
    for found in _DEPENDENCY.finditer(scalar.text):
        spans = [found.span(group) for group in range(2, 10) if found[group] is not None]
        is_our_stage = has_unknown_stage or scalar.text[slice(*spans[0])].lower() in stages
        if found[1] and len(spans) > 1 and is_our_stage:
            yield _job_read(scalar, spans[1:])
        elif not found[1] and reads_jobs:
            yield _job_read(scalar, spans)
        elif is_a_stages and is_our_stage and (read := _job_read(scalar, spans)).kind == "output":
            # Here the job is the first part of the output's name.
            start, end = read.output
            job_end = start + len(scalar.text[start:end].partition(".")[0])
            yield JobMention("output", scalar, start, job_end, (min(job_end + 1, end), end))


def _statuses_read(scalar: yaml.Node) -> Iterator[JobMention]:
    for call in _STATUS.finditer(scalar.text):
        for name in re.compile(r"'([^']*)'").finditer(scalar.text, *call.span(1)):
            yield JobMention("status", scalar, *name.span(1))


def _job_read(scalar: yaml.Node, spans: list[tuple[int, int]]) -> JobMention:
    """`spans` are those of the job's id and of the keys after it."""
    if len(spans) > 2 and scalar.text[slice(*spans[1])].lower() == "outputs":
        return JobMention("output", scalar, *spans[0], spans[2])
    return JobMention("result", scalar, *spans[0])


def check_free(job: yaml.Node, new_id: str) -> None:
    for other in jobs(job.file.root):
        is_rival = other is not job and stage_of(other) is stage_of(job)
        if is_rival and id_node(other).text.lower() == new_id.lower():
            raise Decline(f"the job on line {other.line} is named {new_id} already")
