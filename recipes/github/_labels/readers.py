"""The places that spell a runner label out, to compare it with the one that a job has."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from codemods import github
from codemods.github.artifacts.transfers import DOWNLOAD, UPLOAD, transfers_in
from codemods.github.flow import Flow
from codemods.github.structure import decline_at
from codemods.languages import yaml

from .relabelling import Relabelling

_STRING_TEST = re.compile(r"\b(?:startsWith|endsWith|contains)\(\s*\Z", re.IGNORECASE)
_SECOND_ARGUMENT = re.compile(r"\s*,\s*'([\w.-]+)'\s*\)")
_SHELL_TEST = r"""["']?\s+(?:==?|!=|-eq|-ne)\s+["']?"""


class Span(NamedTuple):
    """A span of a scalar's text."""

    node: yaml.Node
    start: int
    end: int


def readers(flow: Flow, job: github.Job, labels: Relabelling) -> Iterator[Span]:
    """Yield the label or a part of it in expressions that read the flow, and in a script's plain test."""
    # A script's answers cannot be checked, so its test moves only if no other leg can start to pass it.
    in_scripts = not any(labels.has_new(node.text) for node in flow.values)
    for node in (*job.scalars(), *job.workflow.scalars("env"), *job.workflow.scalars("concurrency")):
        reading = [each for each in github.expressions_in(node) if flow.is_read_by(job, each)]
        spellings = [re.escape(node.text[each.start : each.end]) for each in reading]
        spellings += (rf"\$(?:env:|\{{)?{re.escape(name)}\}}?" for name in flow.variables(job))
        tests = [rf"{each}{_SHELL_TEST}\Z" for each in spellings] if in_scripts and node.name == "run" else []
        for found in labels.whole.finditer(node.text):
            around = next((each for each in reading if each.start <= found.start() < each.end), None)
            is_tested = any(re.search(test, node.text[: found.start()], re.IGNORECASE) for test in tests)
            if is_tested or (around and not labels.has_new(around.source)):
                yield Span(node, *found.span())
        reads = [read for each in reading for read in each.reads if flow.holds(job, read)]
        yield from _tested_parts(node, reads, labels)


def _tested_parts(node: yaml.Node, reads: Sequence[github.Read], labels: Relabelling) -> Iterator[Span]:
    """Yield the parts of the label that tests such as `startsWith` look for in these reads."""
    for read in reads:
        part = _SECOND_ARGUMENT.match(node.text, read.end)
        if part and _STRING_TEST.search(node.text, 0, read.start):
            is_other = labels.counterpart(part[1]).lower() != part[1].lower()
            if is_other and not labels.whole.search(part[1]):
                yield Span(node, *part.span(1))


def downloads(flow: Flow, family: Sequence[github.Workflow], labels: Relabelling) -> Iterator[Span]:
    """Yield the label in the name that a download asks for, where the flow gives it to the upload."""
    label = re.compile(re.escape(labels.old), re.IGNORECASE)
    steps = [
        step.node
        for job in flow.jobs
        for step in job.steps
        for node in step.scalars("with", "name")
        if step.action == UPLOAD and any(flow.is_read_by(job, each) for each in github.expressions_in(node))
    ]
    if not steps:
        return
    for workflow in family:
        uploads = transfers_in(workflow, UPLOAD)
        named = [each for each in uploads if each.step.node in steps and label.search(each.name)]
        for download in transfers_in(workflow, DOWNLOAD):
            node = download.step.get("with", "name") or download.step.get("with", "pattern")
            if node and any(map(download.takes, named)):
                yield from (Span(node, *found.span()) for found in label.finditer(node.text))


def refuse_other_tests(flow: Flow, job: github.Job, parts: Sequence[str], handled: Collection[Span]) -> None:
    """A script that is given the label, and holds one of these parts, may test for it in any way."""
    telling = re.compile(rf"(?<![a-z\d])(?:{'|'.join(map(re.escape, parts))})(?!\d)", re.IGNORECASE)
    variables = [rf"[$%{{:.'\"]{re.escape(name)}\b" for name in flow.variables(job)]
    for node in (node for node in job.scalars("steps") if node.name in ("run", "script")):
        expressions = github.expressions_in(node)
        is_given = any(flow.is_read_by(job, each) for each in expressions)
        if is_given or any(re.search(each, node.text, re.IGNORECASE) for each in variables):
            seen = [(each.start, each.end) for each in expressions]
            seen += ((each.start, each.end) for each in handled if each.node is node)
            for found in telling.finditer(node.text):
                if not any(start <= found.start() < end for start, end in seen):
                    raise decline_at(node, "this script is given the label, and may test for it")


def telling_parts(label: str, other: str) -> list[str]:
    """List what would tell the label from the other: ubuntu-22 and 22.04, for ubuntu-24.04."""
    starts = accumulate(re.split(r"(?=[-.])", label.lower()))
    shortest = next((each for each in starts if not other.lower().startswith(each)), label)
    return [shortest, *(each for each in re.findall(r"\d[\d.]{3,}", label) if each not in other)]
