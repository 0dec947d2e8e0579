"""A proposal as lines for a terminal. It uses the terminal's own colours, so any theme suits it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from codemods.languages.diff import LineMatcher
from codemods.reports.terminal import visible
from codemods.review.excerpts import Excerpt
from codemods.review.proposal import Proposal

if TYPE_CHECKING:
    from rich.syntax import Syntax

_CONTEXT = 3
_WORD = re.compile(r"\w+|\S")
_ALIKE = 0.6  # the share of words that two sides must have in common for their differences to be marked
_LINE = re.compile(r"\S(?:.*\S)?")
_COLOURS = {"-": "red", "+": "green"}


def _matcher(old: list[str], new: list[str], hide_indent: bool) -> LineMatcher:
    if hide_indent:
        old, new = ([line.lstrip(" \t") for line in side] for side in (old, new))
    return LineMatcher(old, new)


def moved_right(proposal: Proposal) -> int:
    """Return how many lines only moved right. It is 0 if any moved left, or if nothing else changed."""
    shifts, has_more = list[int](), False
    for _, _, old, new in chain(*proposal.excerpts.values()):
        for tag, i1, i2, j1, j2 in _matcher(old, new, True).get_opcodes():
            if tag == "equal":
                shifts += (len(b) - len(a) for a, b in zip(old[i1:i2], new[j1:j2], strict=True) if a != b)
            else:
                has_more = True
    return len(shifts) if has_more and shifts and min(shifts) > 0 else 0


def diff_lines(proposal: Proposal, console: Console, *, hide_indent: bool) -> Iterator[Text]:
    width = console.width
    for path, excerpts in proposal.excerpts.items():
        lasts = (max(each.old_start + len(each.old), each.new_start + len(each.new)) for each in excerpts)
        digits = len(str(max(lasts, default=0)))
        if len(proposal.excerpts) > 1:
            yield Text(visible(path), "bold")
        hunks = (
            _rows(excerpt, opcodes, _syntax(path) if console.color_system else None)
            for excerpt in excerpts
            for opcodes in _matcher(excerpt.old, excerpt.new, hide_indent).get_grouped_opcodes(_CONTEXT)
        )
        for index, rows in enumerate(hunks):
            if index:
                yield Text(f"{'⋮' if console.encoding.startswith('utf') else ':':>{digits}}", "dim")
            for sign, first, texts in rows:
                for number, text in enumerate(texts, first + 1):
                    yield from _folded(text, number, digits, sign, console, width)


@lru_cache(maxsize=16)
def _syntax(path: str) -> "Syntax":
    from rich.syntax import Syntax

    by_name = Syntax("", "groovy" if "Jenkinsfile" in path else Syntax.guess_lexer(path))
    # Given only a name, rich would look the lexer up again for each line.
    return Syntax("", by_name.lexer or by_name.default_lexer, theme="ansi_light")


def _rows(
    excerpt: Excerpt, opcodes: Iterable[tuple[str, int, int, int, int]], syntax: "Syntax | None"
) -> Iterator[tuple[str, int, list[Text]]]:
    """Yield runs of lines, each with its sign and the number of lines above it."""
    for tag, i1, i2, j1, j2 in opcodes:
        if tag == "equal":
            yield " ", excerpt.new_start + j1, [_coloured(line, syntax) for line in excerpt.new[j1:j2]]
        else:
            gone, come = _marked(excerpt.old[i1:i2], excerpt.new[j1:j2])
            yield "-", excerpt.old_start + i1, gone
            yield "+", excerpt.new_start + j1, come


def _shown(line: str) -> str:
    return visible(line.removesuffix("\n").removesuffix("\r")).expandtabs(4)


@lru_cache(maxsize=64)  # Neighbouring changes share their lines of context.
def _coloured(line: str, syntax: "Syntax | None") -> Text:
    text = syntax.highlight(_shown(line)) if syntax else Text(_shown(line))
    text.rstrip()
    return text


def _marked(old: Sequence[str], new: Sequence[str]) -> tuple[list[Text], list[Text]]:
    """Where lines are changed and not wholly replaced, the words that differ stand out."""
    sources = ["\n".join(map(_shown, side)) for side in (old, new)]
    texts = [Text(source, colour) for source, colour in zip(sources, _COLOURS.values(), strict=True)]
    if old and new and sources[0] == sources[1]:
        texts[1].append(" (only the line ending differs)", "dim")
    elif old and new and len(sources[0]) + len(sources[1]) < 20_000:
        _mark_words(*texts)
    gone, come = (
        list(text.split("\n", allow_blank=True)) if side else []
        for text, side in zip(texts, (old, new), strict=True)
    )
    return gone, come


def _mark_words(old: Text, new: Text) -> None:
    old_words, new_words = list(_WORD.finditer(old.plain)), list(_WORD.finditer(new.plain))
    matcher = SequenceMatcher(None, [word[0] for word in old_words], [word[0] for word in new_words], False)
    if matcher.ratio() <= _ALIKE:
        return
    for tag, i1, i2, j1, j2 in matcher.get_opcodes():
        if tag != "equal":
            _highlight(old, old_words[i1:i2])
            _highlight(new, new_words[j1:j2])


def _highlight(text: Text, words: list[re.Match[str]]) -> None:
    if words:
        for line in _LINE.finditer(text.plain, words[0].start(), words[-1].end()):
            text.stylize("bold reverse", *line.span())


def _folded(text: Text, number: int, digits: int, sign: str, console: Console, width: int) -> Iterator[Text]:
    """A long line goes on under itself, so that the numbers and signs keep their column."""
    style = f"bold {_COLOURS[sign]}" if sign in _COLOURS else ""
    room = max(width - digits - 3, 10)
    pieces = [text] if text.cell_len <= room else text.wrap(console, room, overflow="fold", no_wrap=False)
    for index, piece in enumerate(pieces):
        yield Text.assemble((f"{'' if index else number:>{digits}} ", "dim"), (sign, style), " ", piece)
