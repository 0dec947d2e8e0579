"""Finding a `${{ }}` in text of another language. The service fills it in, so there it is only a hole."""

import re

# GitHub and Azure agree: it may span lines, and a `}}` between single quotes does not end it.
INSIDE = r"(?:'[^']*+'|[^'}]|\}(?!\}))*+"
HOLE = r"\$\{\{" + INSIDE + r"\}\}"


def masked(text: str) -> str:
    """Put letters in the place of each hole, so that offsets stay and the rest can be parsed."""
    return re.sub(HOLE, lambda found: "x" * len(found[0]), text)
