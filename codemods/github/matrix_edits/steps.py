"""Handing the steps that ran only on a removed value to its successor."""

import re
from collections.abc import Iterator, Sequence

from codemods.github.calls import legs_in
from codemods.github.expressions.parser import parse_text
from codemods.github.expressions.terms import Term
from codemods.github.matrix_edits.runs import idle_steps, twins_in
from codemods.github.structure import Job, Step
from codemods.languages import yaml
from codemods.languages.yaml.layout import comments_start
from codemods.model.edits import Edit
from codemods.pipelines.swap import Swap, respelled
from codemods.pipelines.work import is_workaround

_INSTALL = re.compile(r"\s(?:install|uninstall|add|i)\s")


def hand_on_steps(edit: yaml.Editor, swap: Swap, job: Job, twin: Job) -> list[Step]:
    """Move the job's idle steps, all or none, as they may need each other. Returns those that stay idle."""
    before = legs_in([job])
    idle = idle_steps(before, legs_in([twin]))
    if not idle or not _is_clear(swap, job, idle):
        return idle
    trial = yaml.Editor()
    _retarget(trial, swap, [twin.steps[job.steps.index(step)] for step in idle])
    if idle_steps(before, legs_in(twins_in(twin.workflow.after(trial), [job]))):
        return idle
    _retarget(edit, swap, idle)
    return []


def _is_clear(swap: Swap, job: Job, idle: Sequence[Step]) -> bool:
    """It is not if a step may be a workaround, or if another tells the old or the new value from the rest."""
    values = [swap.old, swap.new]
    others = [step.text("if") for step in job.steps if step not in idle]
    if any(respelled(text, value, "") != text for text in others for value in values):
        return False
    return all(step in job.steps and _is_own_work(swap, step) for step in idle)


def _is_own_work(swap: Swap, step: Step) -> bool:
    node, condition = step.node, step.get("if")
    if condition is None or not _is_unshared(step):
        return False
    text = node.file.text
    words = text[comments_start(node) : condition.start] + text[condition.end : node.end]
    commands = re.findall(r"(?m)(?:^|&&|;)\s*([^#\s&;][^\n&;]*)", step.text("run").replace("\\\n", " "))
    only_installs = bool(commands) and all(map(_INSTALL.search, commands))
    label = text[comments_start(node) : node.start] + step.text("name")
    return not (only_installs or is_workaround(label) or respelled(words, swap.old, "") != words)


def _is_unshared(step: Step) -> bool:
    """An anchor could give its condition to other jobs too."""
    nodes = [*step.node.walk(), *step.node.ancestors()]
    return not any(node.anchor or isinstance(node, yaml.Alias) for node in nodes)


def _retarget(edit: yaml.Editor, swap: Swap, steps: Sequence[Step]) -> None:
    successors = {swap.old: swap.new} | {node.text: text for node, text in swap.members.items() if text}
    for condition in filter(None, (step.get("if") for step in steps)):
        for literal in _compared_with_matrix(condition.text):
            source = condition.text[literal.start : literal.end]
            if new := successors.get(source.strip("'")):
                written = new if source.isdigit() and new.isdigit() else f"'{new}'"
                edit.edit_text(condition, Edit(literal.start, literal.end, written))


def _compared_with_matrix(condition: str) -> Iterator[Term]:
    for whole, _, _ in parse_text(condition, True):
        for term in whole.walk():
            if term.name in ("==", "startswith") and any(each.name == "matrix" for each in term.walk()):
                yield from (operand for operand in term.operands if operand.kind == "literal")
