"""Telling whether a job has a step already, however that is spelled there."""

from codemods import Workspace
from codemods.azure.structure import is_directive
from codemods.azure.templates import template_path
from codemods.languages import yaml


def does_the_same(workspace: Workspace, step: yaml.Node, other: yaml.Node) -> bool:
    """The displayName, the order of keys, and the spelling of a task or a template's path do not count."""
    return step.same_as(other) or _work(workspace, step) == _work(workspace, other)


def _work(workspace: Workspace, step: yaml.Node) -> object:
    data = _data(step)
    if isinstance(data, dict):
        data.pop("displayName", None)
        if task := step.text_at("task"):
            data["task"] = task.lower()
        if step.get("template") and (path := template_path(workspace, step)):
            data["template"] = ("file", path)
    return data


def _data(node: yaml.Node) -> object:
    # Among `${{ }}` blocks the order counts, and a key may be repeated.
    if isinstance(node, yaml.Mapping) and not any(map(is_directive, node.children)):
        return {child.name: _data(child) for child in node.children}
    return node.content()
