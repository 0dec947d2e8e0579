"""Several runs of steps as one template: its parameters, and what that saves."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from codemods.languages import yaml

from .steps import Field, Input, MovableStep
from .values import SCRIPTS, Varying, differing_words

_DECLARATION_LINES = 2


@dataclass(eq=False)
class StepRun:
    """Neighbouring steps in one list."""

    steps: Sequence[MovableStep]

    @cached_property
    def items(self) -> list[yaml.Node]:
        return [item for step in self.steps for item in step.items]

    @cached_property
    def fields(self) -> list[Field]:
        return [each for step in self.steps for each in step.fields]

    @cached_property
    def lines(self) -> int:
        return sum(step.lines for step in self.steps)

    @cached_property
    def content(self) -> tuple[str, ...]:
        """It is equal for runs that need no parameter to tell them apart."""
        return tuple(step.content for step in self.steps)


class Position(NamedTuple):
    """Where a parameter stands in the template: a part of the field with this index."""

    field: int
    start: int
    end: int


@dataclass
class Difference:
    """A parameter whose `values` are those of each run."""

    type: str
    values: tuple[str, ...]
    uses: list[Position] = field(default_factory=list)


@dataclass
class Merger:
    """The template has the text of the first run. `inputs` are passed on by every call."""

    runs: list[StepRun]
    differences: list[Difference]
    inputs: dict[tuple[str, str], tuple[Input, list[Position]]]

    @property
    def parameter_count(self) -> int:
        return len(self.differences) + len(self.inputs)

    @property
    def form(self) -> object:
        """It is equal for mergers of the same first run that have their parameters in the same places."""
        return [each.uses for each in self.differences], self.inputs

    @property
    def call_lines(self) -> int:
        return 2 + self.parameter_count if self.parameter_count else 1

    @property
    def worth(self) -> int:
        """Count the lines saved. Each differing argument after the first counts twice, as it confuses."""
        lines = self.runs[0].lines
        declarations = 2 + _DECLARATION_LINES * self.parameter_count if self.parameter_count else 0
        saved_by_call = lines - self.call_lines - len(self.differences[1:])
        return len(self.runs) * saved_by_call - (lines + declarations + 2)


def merged(runs: list[StepRun], limit: float = math.inf) -> Merger | None:
    """Give None if the runs, which have one shape, differ in more than `limit` parameters can carry."""
    cores: set[tuple[str, ...]] = set()
    parts: list[tuple[int, str, Varying]] = []
    for index, fields in enumerate(zip(*(run.fields for run in runs), strict=True)):
        if len({each.value for each in fields}) > 1:
            found = _differing_parts(fields)
            if found is None:
                return None
            parts += ((index, *each) for each in found)
            cores.update(_core(part.values) for _, part in found)
            if len(cores) > limit:
                return None
    differences = _differences(parts)
    inputs = _inputs(runs, [use for each in differences for use in each.uses])
    return None if inputs is None else Merger(runs, differences, inputs)


@lru_cache(maxsize=4096)
def _core(values: tuple[str, ...]) -> tuple[str, ...]:
    return Varying(0, 0, values).core().values


def _differing_parts(fields: Sequence[Field]) -> list[tuple[str, Varying]] | None:
    slot, texts = fields[0].slot, tuple(each.text for each in fields)
    assert slot  # or the shapes would differ
    words = differing_words(texts) if slot.type == "string" else None
    if words is not None and (not slot.is_replaceable or len(words) <= 2):
        is_command = fields[0].node.name in SCRIPTS and any(_opens_line(texts[0], part) for part in words)
        return None if is_command else [("string", part) for part in words]
    if not slot.is_replaceable:
        return None
    values = texts if slot.type == "string" else tuple(each.node.source for each in fields)
    return [(slot.type, Varying(0, len(texts[0]), values))]


def _opens_line(text: str, part: Varying) -> bool:
    """Scripts that run different commands are different scripts."""
    return not text[: part.start].rpartition("\n")[2].strip() and part.core() == part


def _differences(parts: list[tuple[int, str, Varying]]) -> list[Difference]:
    """Words that differ in the same way, as `x64` and `out/x64` do, share a parameter."""
    cores = Counter(_core(values) for values in {part.values for _, _, part in parts})
    found: dict[tuple[str, tuple[str, ...]], Difference] = {}
    for index, kind, whole in parts:
        is_shared = kind == "string" and cores[_core(whole.values)] > 1
        part = whole.core() if is_shared else whole
        difference = found.setdefault((kind, part.values), Difference(kind, part.values))
        difference.uses.append(Position(index, part.start, part.end))
    return list(found.values())


def _inputs(
    runs: list[StepRun], replaced: list[Position]
) -> dict[tuple[str, str], tuple[Input, list[Position]]] | None:
    found: dict[tuple[str, str], tuple[Input, list[Position]]] = {}
    for index, each in enumerate(runs[0].fields):
        for (start, end), given in each.inputs:
            if any(use.field == index and use.start <= start < use.end for use in replaced):
                continue
            if not all(any(given == other for _, other in run.fields[index].inputs) for run in runs):
                return None
            known, uses = found.get(given.key, (given, []))
            found[given.key] = (
                given if given.type == "object" else known,
                [*uses, Position(index, start, end)],
            )
    return found
