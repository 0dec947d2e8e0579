"""Which jobs wait for which, in two versions of a pipeline.

The legs of a stage can share one list of `needs`. Each list is read once, or wide stages would be quadratic.
"""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from codemods.pipelines.compiled import CompiledLeg
from codemods.pipelines.findings import Finding, Graph

_MOST_NAMED = 8


def graph_of(path: str, old: Sequence[CompiledLeg], new: Sequence[CompiledLeg]) -> Graph:
    return Graph(path, _needed_titles(old), _needed_titles(new))


def _needed_titles(legs: Sequence[CompiledLeg]) -> dict[str, list[str]]:
    titles = {key: [each.title for each in needs] for key, needs in _lists_of_needs(legs).items()}
    return {leg.title: titles[id(leg.needs)] for leg in legs}


def _lists_of_needs(legs: Sequence[CompiledLeg]) -> dict[int, list[CompiledLeg]]:
    return {id(leg.needs): leg.needs for leg in legs}


def has_same_shape(
    old: Sequence[CompiledLeg], new: Sequence[CompiledLeg], twins: Mapping[CompiledLeg, CompiledLeg]
) -> bool:
    pairs = {(id(one.needs), id(other.needs)): (one.needs, other.needs) for one, other in twins.items()}
    return len(old) == len(new) == len(twins) and all(
        {twins[each] for each in before} == set(after) for before, after in pairs.values()
    )


def waiting_changes(
    old: Sequence[CompiledLeg], new: Sequence[CompiledLeg], twins: Mapping[CompiledLeg, CompiledLeg]
) -> Iterator[Finding]:
    """Yield changes in all that a leg waits for, even indirectly. Of what came or went, new jobs count."""
    staying = {leg.job_title for leg in twins.values()}
    arrived = [leg for leg in new if leg.job_title not in staying]
    kept = [*twins, *arrived]
    before, after = _waits(old, kept), _waits(new, [*twins.values(), *arrived])
    for one, other in twins.items():
        if lost := before[one] & ~after[other]:
            yield Finding("the job waits for fewer jobs", f"no longer for {_named(lost, kept)}", one.title)
        if gained := after[other] & ~before[one]:
            yield Finding("the job waits for more jobs", f"now also for {_named(gained, kept)}", one.title)


def _waits(legs: Sequence[CompiledLeg], kept: Sequence[CompiledLeg]) -> dict[CompiledLeg, int]:
    """Give one bit for each of `kept` that a leg waits for. In a long chain, sets would be quadratic."""
    bits = {leg: 1 << index for index, leg in enumerate(kept)}
    lists = _lists_of_needs(legs)
    earlier = {key: [id(each.needs) for each in needs] for key, needs in lists.items()}
    try:
        order = list(TopologicalSorter(earlier).static_order())
    except CycleError:
        order = list(lists)
    waits = dict.fromkeys(lists, 0)
    for key in order:
        for need in lists[key]:
            waits[key] |= bits.get(need, 0) | waits[id(need.needs)]
    return {leg: waits[id(leg.needs)] for leg in legs}


def _named(bits: int, kept: Sequence[CompiledLeg]) -> str:
    titles: list[str] = []
    while bits and len(titles) < _MOST_NAMED:
        index = bits.bit_length() - 1
        titles.insert(0, kept[index].title)
        bits ^= 1 << index
    return ", ".join(titles) + (f" and {bits.bit_count()} more" if bits else "")
