"""The steps behind a template call, with its arguments written in and every branch kept."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from codemods.azure.callers import calls_of
from codemods.azure.expressions import with_values
from codemods.azure.structure import declared_parameters, entries, items
from codemods.azure.templates import called_template, reached_templates
from codemods.languages import yaml
from codemods.model.workspace import Workspace

_MAX_DEPTH = 20


class Unfolded(NamedTuple):
    """A step's own scalars and those of its inputs, each with its text after substitution."""

    texts: list[tuple[yaml.Node, str]]
    folder: str


def later_steps(
    workspace: Workspace, node: yaml.Node, seen: frozenset[str] = frozenset()
) -> Iterator[yaml.Node]:
    """The steps after the one that holds the node. In a template, also those after each call of it."""
    block = next((each for each in node.ancestors() if each.name == "steps"), None)
    if block is None:
        return
    yield from (step for step in items(block) if step.start > node.end)
    path = node.file.path
    if block.parent is node.file.root and path not in seen:
        for call in calls_of(workspace, path):
            yield from later_steps(workspace, call, seen | {path})


def unfold(
    workspace: Workspace,
    step: yaml.Node,
    overrides: Mapping[str, str],
    mention: re.Pattern[str] | None = None,
) -> Iterator[Unfolded]:
    """`overrides` replace arguments. With `mention`, steps that cannot hold a match of it are left out."""
    texts = (step.source, *(each.file.text for each in reached_templates(workspace, step) if each.file))
    if mention is None or any(_mentions(text, mention) for text in texts):
        found = _unfold(workspace, step, {}, overrides, 0)
        yield from (
            each for each in found if not mention or any(mention.search(text) for _, text in each.texts)
        )


@lru_cache(maxsize=256)
def _mentions(text: str, pattern: re.Pattern[str]) -> bool:
    return pattern.search(text) is not None


def _unfold(
    workspace: Workspace, step: yaml.Node, values: Mapping[str, str], overrides: Mapping[str, str], depth: int
) -> Iterator[Unfolded]:
    def filled(node: yaml.Node) -> str:
        return with_values(node.text, "parameters", values)

    if not step.get("template"):
        fields = [*entries(step), *entries(step.get("inputs"))]
        folders = [filled(node) for node in fields if node.name == "workingDirectory"]
        default = "build" if step.text_at("task").startswith("CMake@") else ""
        yield Unfolded(
            [(node, filled(node)) for node in fields if node.text], folders[0] if folders else default
        )
    elif depth < _MAX_DEPTH and (template := called_template(workspace, step)):
        declared = declared_parameters(template).items()
        arguments = {name: node.text if node.key else node.text_at("default") for name, node in declared}
        arguments |= {node.name.lower(): filled(node) for node in entries(step.get("parameters"))}
        arguments |= {name.lower(): text for name, text in overrides.items()}
        for inner in items(template.get("steps")):
            yield from _unfold(workspace, inner, arguments, {}, depth + 1)
