"""The examples as the steps so far leave them, and how far that is from what was wanted."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import fmean

from codemods.languages import yaml
from codemods.learning.comparing.differences import Difference, differences, size
from codemods.learning.comparing.words import differing
from codemods.learning.passes.settings_steps import steps_by_key
from codemods.learning.step import LearnedStep
from codemods.learning.trying import applied
from codemods.model.edits import split_lines
from codemods.model.errors import CodemodsError
from codemods.model.globs import literal


@dataclass(frozen=True, eq=False)
class Progress:
    """`texts` and `goals` are by path."""

    texts: Mapping[str, str]
    goals: Mapping[str, str]
    steps: tuple[LearnedStep, ...] = ()
    as_yaml: bool = True

    @cached_property
    def files(self) -> dict[str, yaml.YamlFile]:
        return {path: yaml.parse(text, path) for path, text in self.texts.items()}

    @cached_property
    def differences(self) -> dict[str, list[Difference]]:
        return {path: self._differences(path) for path in self.texts}

    def changed_since(self, earlier: "Progress") -> list[str]:
        return [path for path, text in self.texts.items() if text != earlier.texts[path]]

    def after(self, step: LearnedStep) -> "Progress | None":
        """Add one more step, if that brings an example closer and none farther."""
        return self._tried(step)[0]

    def after_most(self, step: LearnedStep, source: str) -> "Progress | None":
        """Do as `after`, but leave out the examples that it would set back, unless its `source` is one."""
        result, set_back = self._tried(step)
        if set_back and source not in set_back:
            return self.after(replace(step, exclude=[*step.exclude, *map(literal, set_back)]))
        return result

    def _tried(self, step: LearnedStep) -> "tuple[Progress | None, list[str]]":
        """Return what `after` gives, and the examples that the step takes farther from their goals."""
        try:
            plan = step.plan
            result = replace(self, texts=applied(plan, self.texts), steps=(*self.steps, step))
            distances = {
                path: (result._distance(path), self._distance(path)) for path in result.changed_since(self)
            }
        except CodemodsError:  # the example's own text reads as a capture, or the result is not YAML
            return None, []
        set_back = [path for path, (new, old) in distances.items() if new > old]
        if set_back or not any(new < old for new, old in distances.values()):
            return None, set_back
        # If no step changes a finished example, neither does a second run.
        goals = {path: self.goals[path] for path in distances}
        return result if applied(plan, goals) == goals else None, []

    def stray_lines(self, earlier: "Progress") -> float:
        """Count the lines of an average file that changed since then and will have to change again."""
        detours = [
            len(_lines(earlier.texts[path], self.texts[path]))
            + len(self._left(path))
            - len(earlier._left(path))
            for path in self.changed_since(earlier)
        ]
        return fmean(max(detour, 0) for detour in detours) / 2

    def blank_lines_left(self, earlier: "Progress") -> int:
        """Count those that have yet to come or go, in the files that changed since then."""
        return sum(not line.strip() for path in self.changed_since(earlier) for line in self._left(path))

    def _distance(self, path: str) -> tuple[int, int, bool]:
        """Measure the distance in data, then in lines, then in the last line break."""
        ends_otherwise = self.texts[path].endswith("\n") != self.goals[path].endswith("\n")
        if self.as_yaml:
            in_data = sum(map(size, self._differences(path)))
        else:
            in_data = len(steps_by_key(path, self.texts[path], self.goals[path]))
        return in_data, len(self._left(path)), ends_otherwise

    def _differences(self, path: str) -> list[Difference]:
        return _between(yaml.parse(self.texts[path], path), yaml.parse(self.goals[path], path))

    def _left(self, path: str) -> list[str]:
        return _lines(self.texts[path], self.goals[path])


# A step changes few of many examples.
_between = lru_cache(maxsize=512)(differences)


@lru_cache(maxsize=512)
def _lines(old: str, new: str) -> list[str]:
    return differing(split_lines(old), split_lines(new))
