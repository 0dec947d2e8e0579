"""The test with which a setup.py refuses to run on an old Python. Unlike other tests, it is a minimum."""

import re
from collections.abc import Sequence

from codemods.versions.moves import Drop, Move, Outcome, unchanged

REFUSAL = (
    r"^(if sys\.version_info(?:\[:2\])? < \(3, ?\d+(?:, ?\d+)?\):\r?\n"
    r"[ \t]+(?:raise \w+|sys\.exit)\(.*\))[ \t]*\r?$"
)
_MINOR = re.compile(r"(?<=\(3,)( ?)(\d+)[^)]*")


def refusal(move: Move, texts: Sequence[str]) -> Outcome:
    """The message names the minimum too."""
    test, _, message = texts[0].partition("\n")
    minor = _MINOR.search(test)
    if not (isinstance(move, Drop) and minor and move.takes((3, int(minor[2])))):
        return unchanged(texts)
    message = move.language.respelled(message, move.new, lambda each: each.release == (3, int(minor[2])))
    return [[_MINOR.sub(f"{minor[1]}{move.new[1]}", test) + "\n" + message]]
