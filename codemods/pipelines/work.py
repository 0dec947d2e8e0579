"""Telling the work that a leg does from what only helps its old value along."""

import re

from codemods.pipelines.swap import Scalars, Swap

_WORKAROUND = re.compile(
    r"(?i)(?<![a-z])(?:work.?around|backport|compat|downgrad|legacy|polyfill|hack|experimental|unstable"
    r"|(?:allow|ignore|continue|may|can)\w*?[-_ ]?(?:on[-_])?(?:fail|error)"
    r"|(?:pin|patch|fix|skip|no|old)(?![a-z]))"
)


def is_workaround(text: str) -> bool:
    """Say whether its words say so."""
    return _WORKAROUND.search(text) is not None


def lacking(own: Scalars, other: Scalars, swap: Swap) -> bool:
    """Say whether the other leg lacks a setting of this one, has it off, or lists only a part of it."""
    if not own.keys() <= other.keys():
        return True
    for keys, node in own.items():
        ours, theirs = (
            set(re.findall(r"[^\s,]+", text)) for text in (swap.respelled(node), other[keys].text)
        )
        is_on = (ours, theirs) == ({"true"}, {"false"}) and not is_workaround(node.name)
        if is_on or theirs < ours:
            return True
    return False
