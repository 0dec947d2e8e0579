"""Comparing what the compiler had to drop: the undecided branches that end in a fault.

The fault may be ours and not the pipeline's. So two versions are the same only if they lose the same.
"""

from collections import Counter
from collections.abc import Callable, Iterator

from codemods.azure.compiler.journal import Journal, Lost
from codemods.azure.compiler.values import Map, Value, spelling_of, to_string


def changed_losses(old: Journal, new: Journal, may_change: Callable[[str], bool]) -> Iterator[Lost]:
    """`may_change` tells whether a template's path may lead to a changed file."""
    before, after = (Counter(spelling_of(each.given) for each in side.lost) for side in (old, new))
    for lost in (*new.lost, *old.lost):
        given = spelling_of(lost.given)
        if before[given] != after[given] or any(map(may_change, _templates_in(lost.given))):
            yield lost


def _templates_in(value: Value) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _templates_in(item)
    elif isinstance(value, Map):
        for key, inner, _ in value:
            if key == "template":
                yield to_string(inner)
            yield from _templates_in(inner)
