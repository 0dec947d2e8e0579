"""A value as its author wrote it, for a report. What is compared is in one spelling, which nobody wrote."""

import re
from collections.abc import Iterable
from functools import lru_cache

from codemods.github.expressions.evaluation import Contexts, evaluate
from codemods.github.expressions.in_yaml import Expression, expressions_in, is_condition, reads_in
from codemods.github.expressions.parser import term_of
from codemods.github.expressions.spelling import as_text, spelled
from codemods.github.expressions.terms import Value, as_term
from codemods.github.expressions.values import is_primitive
from codemods.github.structure import Workflow
from codemods.languages.yaml import Node

_FILLED_IN = ("matrix", "inputs")
_DOTTED = re.compile(r"\w+(?:\.[\w*-]+)+")


def as_written(node: Node, contexts: Contexts) -> str:
    """Give the scalar's text with the values that the leg and its caller give. The rest stays as it is."""
    expressions = expressions_in(node)
    if is_condition(node) and len(expressions) == 1 and node.text.strip() == _span(node, expressions[0]):
        # With `matrix` left in it, a condition reads the same on each leg.
        return " ".join(_filled(node, expressions[0], contexts, ("inputs",)).split())
    text = node.text
    for expression in reversed(expressions):
        text = text[: expression.start] + _shown(node, expression, contexts) + text[expression.end :]
    return text


def in_written_case(text: str, workflows: Iterable[Workflow]) -> str:
    """What came through a call or a matrix was worked out, which left its names in lower case."""
    names = {name for workflow in workflows for name in _names_read(workflow)}
    written = {name.lower(): name for name in sorted(names)}  # one that is written in lower case stays
    return _DOTTED.sub(lambda found: written.get(found[0], found[0]), text)


@lru_cache(maxsize=64)
def _names_read(workflow: Workflow) -> set[str]:
    nodes = (node for node in workflow.scalars() if "${{" in node.text or is_condition(node))
    return {node.text[read.start : read.end] for node in nodes for read in reads_in(node)}


def _span(node: Node, expression: Expression) -> str:
    return node.text[expression.start : expression.end].strip()


def _shown(node: Node, expression: Expression, contexts: Contexts) -> str:
    if not any(read.path[0] in _FILLED_IN for read in expression.reads):
        return _span(node, expression)
    value = _value(expression.source, contexts)
    is_one_read = node.text[expression.reads[0].start : expression.reads[0].end] == expression.source
    if is_primitive(value) or (is_one_read and value != _value(expression.source, {})):
        return as_text(value)
    return _filled(node, expression, contexts, _FILLED_IN)


def _filled(node: Node, expression: Expression, contexts: Contexts, names: tuple[str, ...]) -> str:
    """Give the expression with each plain value that it reads from these contexts written in."""
    text, position = "", expression.start
    for read in sorted(expression.reads, key=lambda each: each.start):
        if read.path[0] in names and "*" not in read.path and read.start >= position:
            value = _value(node.text[read.start : read.end], contexts)
            if is_primitive(value):
                text += node.text[position : read.start] + spelled(as_term(value))
                position = read.end
    return text + node.text[position : expression.end]


def _value(source: str, contexts: Contexts) -> Value:
    return evaluate(term_of("${{ " + source + " }}"), contexts)
