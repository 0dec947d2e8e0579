"""The files that would get some steps of an edit, but not what another step brings."""

import re
from collections.abc import Sequence

from codemods.languages import yaml
from codemods.learning.notes.leftovers import other_values
from codemods.learning.step import LearnedStep

_CAPTURE = re.compile(r"<%.*?%>")


def missing_from(file: yaml.YamlFile, steps: Sequence[LearnedStep]) -> LearnedStep | None:
    """Return a step that all examples show, and whose value the changed file still lacks."""
    edited = {path for step in steps for path in step.shown_by}
    shared = [step for step in steps if edited and set(step.shown_by) == edited]
    nodes = list(file.walk())
    for step in shared:
        if _is_expected(step, file) and not all(_is_among(each, nodes) for each in step.value.walk()):
            return step
    return None


def _is_expected(step: LearnedStep, file: yaml.YamlFile) -> bool:
    """A file that lacks an old value needs no new one, nor a setting of an action that it does not use."""
    if "<%" not in step.text and any(other_values(step, file)):  # that has a note of its own
        return False
    if step.recipe == "yaml.set":
        return "<%" in step.text  # the old value may differ from file to file, as the new one does
    if step.recipe not in ("yaml.insert", "yaml.merge", "yaml.append") or "equals" in step.arguments:
        return False
    path = str(step.arguments["path"])
    is_setting = isinstance(step.value, yaml.Mapping) and "[?" in path
    return not is_setting or bool(yaml.Path(path).find_in(file))


def _is_among(wanted: yaml.Node, nodes: Sequence[yaml.Node]) -> bool:
    """A capture stands for any text."""
    name, text = (
        re.compile(".*".join(map(re.escape, _CAPTURE.split(each))), re.DOTALL)
        for each in (wanted.name, wanted.text)
    )
    named = (node for node in nodes if not wanted.key or name.fullmatch(node.name))
    return any(text.fullmatch(node.text) for node in named)
