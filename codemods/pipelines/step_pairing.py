"""Which step of a job's new version is which of the old. A wrong pair only words a difference badly."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from codemods.languages.diff import changed_spans
from codemods.pipelines.compiled import WITHIN, CompiledStep
from codemods.pipelines.pairing import first_come, nearby

_LEAST_LIKENESS = 0.4


class StepChange(NamedTuple):
    """A step that went has no `new`, and one that came no `old`."""

    old: CompiledStep | None
    new: CompiledStep | None
    is_moved: bool = False


def changed_steps(old: Sequence[CompiledStep], new: Sequence[CompiledStep]) -> list[StepChange]:
    """The list is empty only if both have the same fields in the same order."""
    if [step.fields for step in old] == [step.fields for step in new]:
        return []
    numbers: dict[frozenset[tuple[str, str]], str] = {}
    before, after = (
        [numbers.setdefault(frozenset(step.fields.items()), str(len(numbers))) for step in steps]
        for steps in (old, new)
    )
    changes: list[StepChange] = []
    for i1, i2, j1, j2 in changed_spans(before, after):
        changes += _aligned(old[i1:i2], new[j1:j2])
    return _with_moves(changes)


def _aligned(old: Sequence[CompiledStep], new: Sequence[CompiledStep]) -> Iterator[StepChange]:
    """Pair the steps that stand between the same unchanged ones."""
    if len(old) == len(new) == 1 and old[0].kind == new[0].kind:
        yield StepChange(old[0], new[0])
        return
    twins = _twins(old, new)
    latest = -1
    for index, step in enumerate(old):
        if index in twins:
            yield StepChange(step, new[twins[index]], is_moved=twins[index] < latest)
            latest = max(latest, twins[index])
        else:
            yield StepChange(step, None)
    taken = set(twins.values())
    yield from (StepChange(None, step) for index, step in enumerate(new) if index not in taken)


def _twins(old: Sequence[CompiledStep], new: Sequence[CompiledStep]) -> dict[int, int]:
    """Pair the steps by their places, the most alike first."""
    scored = [(-_likeness(old[one], new[other]), one, other) for one, other in nearby(len(old), len(new))]
    return first_come((one, other) for score, one, other in sorted(scored) if -score >= _LEAST_LIKENESS)


def _likeness(old: CompiledStep, new: CompiledStep) -> float:
    """The titles and the values each count up to one. Steps of two kinds need the same title."""
    titles = _shared_words(_own_title(old), _own_title(new))
    if old.kind != new.kind and titles < 1:
        return 0
    return titles + _shared_words(" ".join(old.fields.values()), " ".join(new.fields.values()))


def _shared_words(old: str, new: str) -> float:
    before, after = _words(old), _words(new)
    return len(before & after) / max(len(before | after), 1)


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.lower()))


def _own_title(step: CompiledStep) -> str:
    return step.title.rpartition(WITHIN)[2]


def _with_moves(changes: Sequence[StepChange]) -> list[StepChange]:
    """A step that goes in one place and comes in another, under the same title, has moved."""
    arrivals: dict[tuple[str, str], list[int]] = {}
    for index, (old, new, _) in enumerate(changes):
        if new and not old:
            arrivals.setdefault((new.kind, _own_title(new)), []).append(index)
    merged = dict(enumerate(changes))
    for index, (old, new, _) in enumerate(changes):
        if old and not new and (places := arrivals.get((old.kind, _own_title(old)))):
            merged[index] = StepChange(old, merged.pop(places.pop(0)).new, is_moved=True)
    return list(merged.values())
