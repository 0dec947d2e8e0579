"""Choosing steps, at any depth of `${{ if }}` and `${{ each }}`."""

from collections.abc import Iterator

from codemods.azure.structure import entries, items, nodes_in
from codemods.azure.templates import is_call_of
from codemods.languages import yaml


def step_lists(root: yaml.Node | None) -> Iterator[list[yaml.Node]]:
    """List the steps of each job or template."""
    return (list(items(node)) for node in nodes_in(root) if node.name == "steps")


def is_step(step: yaml.Node, name: str) -> bool:
    """Tell whether the step has this as its template, task, name or displayName."""
    for entry in entries(step):
        task = entry.text.lower() if entry.name == "task" else ""
        if (
            (entry.name in ("name", "displayName") and entry.text == name)
            or name.lower() in (task, task.partition("@")[0])
            or (entry.name == "template" and entry.parent and is_call_of(entry.parent, name))
        ):
            return bool(name)
    return False
