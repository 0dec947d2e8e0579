"""Finding a `${{ }}` in text of another language. The service fills it in, so there it is only a hole."""

import re
from collections.abc import Iterator

from codemods.model.errors import CodemodsError

# GitHub and Azure agree: it may span lines, and a `}}` between single quotes does not end it.
INSIDE = r"(?:'[^']*+'|[^'}]|\}(?!\}))*+"
HOLE = r"\$\{\{" + INSIDE + r"\}\}"
_OPENED = re.compile(r"\$\{\{(" + INSIDE + r")(\}\})?")


def holes_in(text: str) -> Iterator[re.Match[str]]:
    """Find each hole, with its inside as group 1. One that is left open is an error."""
    for hole in _OPENED.finditer(text):
        if not hole[2]:
            raise CodemodsError("an expression is not closed with }}")
        yield hole


def masked(text: str) -> str:
    """Put letters in the place of each hole, so that offsets stay and the rest can be parsed."""
    return re.sub(HOLE, lambda found: "x" * len(found[0]), text)
