"""What a place holds. A kind gives the outcome of a move for a place's texts, and knows no file format."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from codemods.model.edits import Edit, line_start, splice
from codemods.model.errors import Decline
from codemods.versions.language import shown
from codemods.versions.moves import Drop, Move, Outcome, unchanged
from codemods.versions.ranges import lowest, moved_range
from codemods.versions.words import edited_words

Kind = Callable[[Move, Sequence[str]], Outcome]


def a_set(move: Move, texts: Sequence[str]) -> Outcome:
    """The texts hold versions in any spelling. One may list several, with commas, spaces or braces."""
    outcome = edited_words(move, texts, move.members)
    if texts and not any(outcome):
        raise _no_successor(move, texts[0])
    return outcome


def whole_members(move: Move, texts: Sequence[str]) -> Outcome:
    """Each text is one member of a set, which is a set even with only one."""
    return move.members(texts, may_be_alone=True)


def names_of_legs(move: Move, texts: Sequence[str]) -> Outcome:
    """Each text names one leg of a matrix, as `test: [3.9]` does, and follows it."""
    return move.members(texts)


def exclusions(move: Move, texts: Sequence[str]) -> Outcome:
    """These versions are set apart, as in a list to skip. One says nothing about the next."""

    def without_dropped(words: Sequence[str], _beside: Sequence[str]) -> Outcome:
        return [[] if move.taken_in(word) else [word] for word in words]

    are_needless = isinstance(move, Drop) and move.has_minimum
    return edited_words(move, texts, without_dropped) if are_needless else unchanged(texts)


def a_choice(move: Move, texts: Sequence[str]) -> Outcome:
    """Something runs on this one version, or aims at it. It moves up when it is dropped."""
    if not isinstance(move, Drop):
        return unchanged(texts)
    outcome = []
    for text in texts:
        if (moved := move.respelled(text)) is None:
            raise _no_successor(move, text)
        outcome.append([moved])
    return outcome


def a_minimum(move: Move, texts: Sequence[str]) -> Outcome:
    """Each text is a range, such as `>=3.9,<4` or `^18 || >=20`."""
    return [[moved_range(move, text)] for text in texts]


def a_maximum(move: Move, texts: Sequence[str]) -> Outcome:
    """A tool is to know of no newer version. It moves up to one that is added."""
    return [[move.respelled(text) or text] for text in texts]


def a_companion(move: Move, texts: Sequence[str]) -> Outcome:
    """A package with this range is numbered like the language. Changing it means locking again."""
    bounds = [bound for text in texts for bound in lowest(text, len(move.new))]
    if isinstance(move, Drop) and any(map(move.takes, bounds)):
        advice = f"upgrade it to {shown(move.new)}"
        move.notes.append(f"this package follows the version that is dropped; {advice}")
    return unchanged(texts)


def _no_successor(move: Move, text: str) -> Decline:
    return Decline(f"no {shown(move.new)} is known for {text.strip()}", "choose another, or remove it")


def only(pattern: str, kind: Kind) -> Kind:
    """Apply the kind to those texts of a list that the pattern matches in full."""

    def apply(move: Move, texts: Sequence[str]) -> Outcome:
        chosen = [index for index, text in enumerate(texts) if re.fullmatch(pattern, text)]
        results = dict(zip(chosen, kind(move, [texts[index] for index in chosen]), strict=True))
        return [results.get(index, [text]) for index, text in enumerate(texts)]

    return apply


def option(name: str, kind: Kind) -> Kind:
    """Apply the kind to the value of an option among arguments, be it after `=` or the next one."""

    def apply(move: Move, texts: Sequence[str]) -> Outcome:
        return [
            kind(move, [text])[0]
            if re.fullmatch(name, before) or re.match(f"(?:{name})[= ]", text)
            else [text]
            for before, text in pairwise(["", *texts])
        ]

    return apply


def within(*phrases: tuple[str, Kind]) -> Kind:
    """Apply each kind to the first group of its pattern's matches in a text, outside comment lines."""

    def rewritten(move: Move, text: str) -> str:
        for pattern, kind in phrases:
            edits = []
            for found in re.finditer(pattern, text):
                if not text[line_start(text, found.start()) : found.end()].lstrip().startswith("#"):
                    edits.append(Edit(*found.span(1), " ".join(kind(move, [found[1]])[0])))
            text = splice(text, edits)
        return text

    return lambda move, texts: [[rewritten(move, text)] for text in texts]
