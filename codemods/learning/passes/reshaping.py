"""Steps for a mapping that became a list of names and values."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from codemods.languages.yaml import Mapping, Path, Sequence, parse
from codemods.learning.action import Argument
from codemods.learning.comparing.differences import Changed
from codemods.learning.comparing.traits import path_to
from codemods.learning.progress import Progress
from codemods.learning.step import LearnedStep
from codemods.model.globs import literal


def reshaping_steps(progress: Progress) -> Progress:
    """They come before the other steps, which then see only what else happened to the entries."""
    found = (each for differences in progress.differences.values() for each in differences)
    steps = {step.text: step for each in found if isinstance(each, Changed) for step in _to_list(each)}
    for step in steps.values():
        path = Path(str(step.arguments["path"]))
        keeping = [
            literal(name)
            for name, goal in progress.goals.items()
            if any(isinstance(match.node, Mapping) for match in path.find_in(parse(goal, name)))
        ]
        progress = progress.after(replace(step, exclude=keeping)) or progress
    return progress


def _to_list(changed: Changed) -> Iterator[LearnedStep]:
    old, new = changed.node, changed.new
    if not (old.key and isinstance(old, Mapping) and isinstance(new, Sequence)):
        return
    pairs = (item.children for item in new.children if isinstance(item, Mapping) and len(item.children) == 2)
    keys = Counter((name.name, value.name) for name, value in pairs if old.get(name.text))
    for (key, value), _ in keys.most_common(1):
        arguments: dict[str, Argument] = {"path": path_to(old)}
        if (key, value) != ("name", "value"):
            arguments |= {"key": key, "value": value}
        yield LearnedStep("yaml.to-list", arguments, f"Make {old.name} a list")
