"""Comparing what the compiler had to drop: the undecided branches that end in a fault.

The fault may be ours and not the pipeline's. So two versions are the same only if they lose the same.
"""

from collections import Counter
from collections.abc import Callable, Iterator

from codemods.azure.compiler.expansion import Compilation
from codemods.azure.compiler.values import Map, Value, spelling_of, to_string
from codemods.pipelines.findings import Finding


def changed_losses(
    old: Compilation, new: Compilation, may_change: Callable[[str], bool]
) -> Iterator[Finding]:
    """`may_change` tells whether a template's path may lead to a changed file."""
    before, after = (Counter(spelling_of(given) for given, _ in side.journal.lost) for side in (old, new))
    for given, fault in (*new.journal.lost, *old.journal.lost):
        spelling = spelling_of(given)
        if before[spelling] != after[spelling] or any(map(may_change, _templates_in(given))):
            yield Finding(f"the change reaches a branch that does not compile: {fault}", when=fault.when)


def _templates_in(value: Value) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _templates_in(item)
    elif isinstance(value, Map):
        for key, inner, _ in value:
            if key == "template":
                yield to_string(inner)
            yield from _templates_in(inner)
