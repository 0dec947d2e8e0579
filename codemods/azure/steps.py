"""Choosing and removing steps, at any depth of `${{ if }}` and `${{ each }}`."""

from collections.abc import Iterator

from codemods.azure.structure import entries, is_directive, items, nodes_in
from codemods.azure.templates import is_call_of
from codemods.languages import yaml


def step_lists(root: yaml.Node | None) -> Iterator[list[yaml.Node]]:
    """The steps of each job or template."""
    return (list(items(node)) for node in nodes_in(root) if node.name == "steps")


def is_step(step: yaml.Node, name: str) -> bool:
    """Whether the step calls the template of this name, runs this task, or has this name or displayName."""
    for entry in entries(step):
        task = entry.text.lower() if entry.name == "task" else ""
        if (
            (entry.name in ("name", "displayName") and entry.text == name)
            or name.lower() in (task, task.partition("@")[0])
            or (entry.name == "template" and entry.parent and is_call_of(entry.parent, name))
        ):
            return bool(name)
    return False


def emptied_by(step: yaml.Node) -> yaml.Node:
    """What to delete to remove a step: itself, or the `${{ if }}` that would be left empty."""
    while (body := step.parent) and len(body.children) == 1 and is_directive(body) and (item := body.parent):
        following = item.parent.children[item.index + 1 : item.index + 2] if item.parent else []
        # An `else` needs the branch before it, even an empty one.
        if len(item.children) > 1 or any(
            "else" in key.name for each in following for key in each.children[:1]
        ):
            break
        step = item
    return step
