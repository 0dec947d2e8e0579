"""Checking that a workflow does with the new runner label what it did with the old."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from codemods import Workspace, github
from codemods.github.artifacts.transfers import refuse_lost_downloads
from codemods.github.calls import jobs_called, legs_in
from codemods.github.flow import Flow
from codemods.github.matrix_edits.parts import values_lost
from codemods.github.matrix_edits.runs import refuse_idle_steps, twins_in
from codemods.github.structure import decline_at
from codemods.languages import yaml
from codemods.model.grouping import closure, grouped

from .relabelling import Relabelling

_CARRIERS = {"matrix", "inputs", "github", "env", "runner"}
_SYSTEM = "${{ runner.os }}"
_PATH = re.compile(r"[\w./-]+")


class _Question(NamedTuple):
    """An expression that the label can reach, with the scalar and the step that it stands in."""

    step: github.Step | None
    node: yaml.Node
    source: str

    def answer_on(self, leg: github.Leg, system: str) -> str:
        source = re.sub(r"(?i)\brunner\.os\b", f"'{system}'", self.source) if system else self.source
        here = leg.at(self.step) if self.step and "env" in source.lower() else leg
        return here.text("${{ " + source + " }}")

    def text_on(self, leg: github.Leg) -> str:
        return (leg.at(self.step) if self.step else leg).text(self.node)


def check_result(
    labels: Relabelling,
    edit: yaml.Editor,
    flows: Sequence[Flow],
    family: Sequence[github.Workflow],
    deleted: Collection[yaml.Node],
) -> None:
    """Decline unless each workflow that the flows pass through does what it did."""
    involved = {job for flow in flows for job in flow.jobs if flow.holders or _reads_runner(job)}
    for workflow in family:
        if jobs := [job for job in workflow.jobs if involved & set(closure(job, jobs_called))]:
            edited = workflow.after(edit)
            for inputs in ({}, *_inputs_with_label(labels, workflow, flows)):
                _check_legs(labels, jobs, edited, inputs, deleted)
            for job, twin in zip(jobs, twins_in(edited, jobs), strict=True):
                if lost := values_lost(job, twin):
                    advice = "remove that value, or the exclude entry that keeps it from the new runner"
                    raise decline_at(job.node, f"no leg would be left with {lost[0]}", advice)
            refuse_lost_downloads(workflow, edit)


def _reads_runner(job: github.Job) -> bool:
    return any(
        "runner." in node.text.lower() for each in closure(job, jobs_called) for node in each.scalars()
    )


def _inputs_with_label(
    labels: Relabelling, workflow: github.Workflow, flows: Sequence[Flow]
) -> Iterator[dict[str, str]]:
    holders = [each for flow in flows for each in flow.holders if each.owner is workflow]
    for name in sorted({each.path[1] for each in holders if each.path[0] == "inputs"}):
        for declared in workflow.declarations(name):
            values = [*declared.scalars("default"), *declared.scalars("options")]
            yield from ({name: node.text} for node in values if labels.whole.search(node.text))


def _check_legs(
    labels: Relabelling,
    jobs: Sequence[github.Job],
    edited: github.Workflow,
    inputs: Mapping[str, str],
    deleted: Collection[yaml.Node],
) -> None:
    """Decline unless each leg that is not `deleted` has a twin on which its expressions say the same."""
    before = legs_in(jobs, inputs)
    after = legs_in(twins_in(edited, jobs), {name: labels.applied(text) for name, text in inputs.items()})
    twins = grouped(after, lambda leg: labels.masked(_identity(leg)))
    for leg in (leg for leg in before if not _comes_from(leg, deleted)):
        waiting = twins.get(labels.masked(_identity(leg)))
        if not waiting:
            raise decline_at(leg.job.node, "the job's legs would change in more than their runner")
        _compare(labels, leg, waiting.pop(0))
    if gained := [leg for waiting in twins.values() for leg in waiting]:
        raise decline_at(gained[0].job.node, "the job would gain a leg")
    refuse_idle_steps(before, after, "move or delete the step first")


def _compare(labels: Relabelling, old: github.Leg, new: github.Leg) -> None:
    # A label that does not tell its system, as a self-hosted one, is taken to keep the other's.
    systems = [leg.text(_SYSTEM) for leg in (old, new)]
    assumed = next((each for each in systems if each != _SYSTEM), "") if _SYSTEM in systems else ""
    relabelled = []
    for own, twin in zip(_questions(old.job), _questions(new.job), strict=True):
        was, now = own.answer_on(old, assumed), twin.answer_on(new, assumed)
        if labels.masked(was) != labels.masked(now):
            reason = "this expression's answer would change"
            raise decline_at(own.node, reason, "make it fit both labels first")
        if was != now and (own.step is None or old.runs(own.step)):
            relabelled.append((own.node, own.text_on(old), twin.text_on(new)))
    for node, was, now in relabelled:
        if _is_image(node):
            advice = "give the image a matrix key of its own first"
            raise decline_at(node, "the label names a container image too, which may not exist", advice)
        if path := _missing_file(labels, old.job.workflow.workspace, was, now):
            raise decline_at(node, f"the label names {path} too", "copy it under the new label's name first")


def _is_image(node: yaml.Node) -> bool:
    holders = {each.name for each in node.ancestors()}
    return node.name == "container" or (node.name == "image" and bool(holders & {"container", "services"}))


def _missing_file(labels: Relabelling, workspace: Workspace, was: str, now: str) -> str:
    """Find a file or folder that the text names by the old label, and that has no counterpart."""
    words = {word for word in set(_PATH.findall(was)) - set(_PATH.findall(now)) if word != labels.old}
    names = {name for word in words for name in word.split("/") if labels.old in name}
    paths = [PurePosixPath(path) for path in workspace.paths() if labels.old in path or labels.new in path]
    present = {str(each) for path in paths for each in (path, *path.parents)}
    named = (path for path in sorted(present) if path.rpartition("/")[2] in names)
    return next((path for path in named if path.replace(labels.old, labels.new) not in present), "")


def _identity(leg: github.Leg) -> str:
    return repr([(each.job.workflow.path, each.job.id, sorted(each.values.items())) for each in leg.chain])


def _comes_from(leg: github.Leg, deleted: Collection[yaml.Node]) -> bool:
    sources = [source for each in leg.chain for source in each.sources.values()]
    return any(node.holds(source) for node in deleted for source in sources)


@lru_cache(maxsize=16)  # Each leg of a job asks for them.
def _questions(job: github.Job) -> list[_Question]:
    """None is about `strategy`, since legs are renumbered when one goes."""
    own = [node for key in job.entries() if key not in ("strategy", "steps") for node in job.scalars(key)]
    nodes: list[tuple[github.Step | None, yaml.Node]] = [(None, n) for n in job.workflow.scalars("env") + own]
    nodes += ((step, node) for step in job.steps for node in step.scalars())
    found = []
    for step, node in nodes:
        for expression in github.expressions_in(node):
            contexts = {read.path[0] for read in expression.reads}
            if contexts & _CARRIERS and "strategy" not in contexts:
                source = re.sub(r"(?i)\bgithub\.event\.inputs\b", "inputs", expression.source)
                found.append(_Question(step, node, f"!!({source})" if node.name == "if" else source))
    return found
