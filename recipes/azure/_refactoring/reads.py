"""What a text reads at compile time: parameters, variables and the variables of loops."""

import re
from collections.abc import Iterator
from typing import NamedTuple

EXPRESSION = re.compile(r"\$\{\{((?:'[^']*+'|[^'}]|\}(?!\}))*+)\}\}")
_WORD = re.compile(
    r"'[^']*'|(?<![\w.])(?P<context>[^\W\d]\w*+)(?!\s*\()"
    r"(?:\s*\.\s*(?P<dotted>\w+)|\s*\[\s*'(?P<indexed>[^']*)'\s*\])?"
)


class Read(NamedTuple):
    """`context.member` at `[start:end]`. `context` is in lower case. A computed `member` is empty."""

    start: int
    end: int
    context: str
    member: str
    is_bare: bool  # it is all of its `${{ }}`


def reads_in(text: str) -> Iterator[Read]:
    """Keywords such as `if` and `true` are among them, so choose by `context`."""
    for expression in EXPRESSION.finditer(text):
        for word in _WORD.finditer(text, *expression.span(1)):
            if word["context"]:
                member = word["dotted"] or word["indexed"] or ""
                yield Read(*word.span(), word["context"].lower(), member, word[0] == expression[1].strip())


def is_one_expression(text: str) -> bool:
    return EXPRESSION.fullmatch(text) is not None
