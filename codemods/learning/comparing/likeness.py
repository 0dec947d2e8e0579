"""How much two files, or two edits, look alike. Each measure is from 0 to 1."""

from collections.abc import Iterable, Set
from functools import lru_cache

from codemods.languages.yaml import YamlFile
from codemods.learning.comparing.words import differing, line_set
from codemods.learning.example import Example


def likeness(one: str, other: str) -> float:
    """Return the share of their lines that two texts have in common."""
    return _shared(line_set(one), line_set(other))


def is_same_kind(file: YamlFile, example: YamlFile) -> bool:
    """Tell whether a file has most of an example's top-level keys, as one workflow has another's."""
    own, wanted = (
        {entry.name for document in each.documents for entry in document.children if entry.key}
        for each in (file, example)
    )
    return 2 * len(own & wanted) > len(wanted)


def certainty(change: Example, examples: Iterable[Example]) -> float:
    """It is high if an example has the same lines changed, and the higher if it is a similar file."""
    return max(
        0.75 * _shared(changed_lines(change), changed_lines(example))
        + 0.25 * likeness(change.before, example.before)
        for example in examples
    )


@lru_cache(maxsize=256)
def changed_lines(example: Example) -> frozenset[str]:
    return frozenset(map(str.strip, differing(example.before.splitlines(), example.after.splitlines())))


def _shared(one: Set[str], other: Set[str]) -> float:
    return len(one & other) / (len(one | other) or 1)
