"""Where a new name goes in a list that people keep roughly in order."""

from collections.abc import Sequence
from itertools import accumulate


def place_in_order(names: Sequence[str], new: str) -> int:
    """The first position that leaves the fewest names on the wrong side. Case is ignored."""
    misplaced = [0, *accumulate(1 if name.lower() > new.lower() else -1 for name in names)]
    return misplaced.index(min(misplaced))
