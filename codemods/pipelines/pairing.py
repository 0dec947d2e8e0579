"""Which leg of the new pipeline is which of the old, though ids and names may have changed."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import TypeVar

from codemods.model.grouping import grouped
from codemods.pipelines.compiled import CompiledLeg

L = TypeVar("L", bound=CompiledLeg)
T = TypeVar("T")

_LEAST_LIKENESS = 1.0
_PREPARING = re.compile(r"check ?out|set ?up|cache|install|^task use")  # steps that any job may have
_NEIGHBOURS = 10  # on each side
# From the surest to the least sure. A leg that lacks what a key looks at stands for itself.
_KEYS: list[Callable[[CompiledLeg], Hashable]] = [
    lambda leg: (leg.stage, leg.job, leg.name, leg.shown_name),
    lambda leg: (leg.stage, leg.shown_name) if leg.shown_name else leg,
    lambda leg: (leg.stage, leg.job, leg.name) if leg.job else leg,
]


def pair_legs(old: Sequence[L], new: Sequence[L]) -> dict[L, L]:
    """Give each old leg that has a twin, in their order. A wrong pair gives more differences, never fewer."""
    twins: dict[L, L] = {}
    free = dict.fromkeys(new)
    for key in _KEYS:
        waiting = grouped(reversed(free), key)
        for leg in old:
            if leg not in twins and waiting.get(key(leg)):
                twins[leg] = waiting[key(leg)].pop()
                del free[twins[leg]]
    left, right = [leg for leg in old if leg not in twins], list(free)
    candidates = [(left[one], right[other]) for one, other in nearby(len(left), len(right))]
    scores = {pair: _likeness(*pair) for pair in candidates if _is_related(*pair)}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    twins |= first_come(pair for pair in ranked if scores[pair] >= _LEAST_LIKENESS)
    return {leg: twins[leg] for leg in old if leg in twins}


def nearby(old: int, new: int) -> Iterator[tuple[int, int]]:
    """Pair each of so many old places with the new ones about it, nearest first. All pairs are too many."""
    for index in range(old):
        middle = index * new // old
        places = range(max(middle - _NEIGHBOURS, 0), min(middle + _NEIGHBOURS + 1, new))
        yield from ((index, place) for place in sorted(places, key=lambda place: abs(place - middle)))


def first_come(pairs: Iterable[tuple[T, T]]) -> dict[T, T]:
    """Keep each pair whose two sides no earlier pair has taken."""
    kept: dict[T, T] = {}
    taken = set()
    for one, other in pairs:
        if one not in kept and other not in taken:
            kept[one] = other
            taken.add(other)
    return kept


def _is_related(old: CompiledLeg, new: CompiledLeg) -> bool:
    """One id holds the other, or most of the work is alike. A matrix in common is not enough."""
    before, after = old.job.lower(), new.job.lower()
    if before in after or after in before:
        return True
    return SequenceMatcher(None, _work(*old.outline), _work(*new.outline)).quick_ratio() > 1 / 2


@lru_cache(maxsize=64)
def _work(*outline: str) -> list[str]:
    steps = [step.lower() for step in outline]
    return re.findall(r"\w+", " ".join([step for step in steps if not _PREPARING.search(step)] or steps))


def _likeness(old: CompiledLeg, new: CompiledLeg) -> float:
    """Each sign counts up to one: the steps, the name, the leg's name and its values."""
    names = f"{new.job} {new.shown_name}".lower()
    kept = sum(value in new.values or value.lower() in names for value in old.values)
    return (
        SequenceMatcher(None, old.outline, new.outline).quick_ratio()
        + SequenceMatcher(None, old.title.lower(), new.title.lower()).ratio()
        + bool(old.name and old.name.lower() in names)
        + kept / max(len(old.values), 1)
        - (old.stage.lower() != new.stage.lower()) / 2
    )
