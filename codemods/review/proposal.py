"""One thing to say yes or no to."""

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from codemods.languages.diff import LineMatcher
from codemods.model.change import Rewrite
from codemods.model.edits import split_lines
from codemods.review.excerpts import Excerpt, Sketch

EXCERPT_MARK = "excerpt-"
_TOKEN = re.compile(r"[^\W_]+|\S")


@dataclass(eq=False)
class Proposal:
    """`sketch` gives what this proposal alone does to each file."""

    source: str  # the recipe or the patch
    description: str
    path: str
    line: int
    sketch: Callable[[], list[Sketch]]
    edited: list[Rewrite] | None = None  # what the user made of it

    @cached_property
    def sketches(self) -> list[Sketch]:
        return self.sketch()

    @property
    def rewrites(self) -> list[Rewrite]:
        """Work out the whole files. They are not kept: a long file may have thousands of proposals."""
        return [each.rewrite() for each in self.sketches]

    @cached_property
    def excerpts(self) -> dict[str, list[Excerpt]]:
        """Return the excerpts by path. A file that is only moved has none."""
        moved = {each.moved_from for each in self.sketches}
        shown = (each for each in self.sketches if not (each.moved_from or each.path in moved))
        return {each.path: list(each.excerpts()) for each in shown}

    @cached_property
    def _differences(self) -> list[tuple[str, str]]:
        excerpts = (each for own in self.excerpts.values() for each in own)
        return [pair for each in excerpts for pair in _differences(each.old, each.new)]

    @cached_property
    def fingerprint(self) -> str:
        """This is the same in a later run, though other changes have moved its lines."""
        return EXCERPT_MARK + self._digest(self._differences or self.description)

    @cached_property
    def whole_file_fingerprint(self) -> str:
        """Earlier releases stored this. It is slow, and varies where a diff can be laid out in two ways."""
        sides = ((split_lines(each.before or ""), split_lines(each.after or "")) for each in self.rewrites)
        return self._digest([pair for old, new in sides for pair in _differences(old, new)])

    def _digest(self, what: object) -> str:
        return hashlib.sha256(ascii((self.source, self.path, what)).encode()).hexdigest()[:32]

    @cached_property
    def edit(self) -> object:
        """This is equal where one description takes out and puts in the same words, however often."""
        words = frozenset(pair for old, new in self._differences for pair in _changed_words(old, new))
        return (self.description, words) if words else self  # a change of spaces alone is like no other


def _differences(before: list[str], after: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the text that goes and the text that comes, in each place, without indentation."""
    old, new = ([line.lstrip() for line in side] for side in (before, after))
    for tag, i1, i2, j1, j2 in LineMatcher(old, new).get_opcodes():
        if tag != "equal":
            yield "".join(old[i1:i2]), "".join(new[j1:j2])


def _changed_words(old: str, new: str) -> Iterator[tuple[str, str]]:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    matcher = SequenceMatcher(None, before, after, autojunk=len(before) > 2000)
    for tag, i1, i2, j1, j2 in matcher.get_opcodes():
        if tag != "equal":
            yield " ".join(before[i1:i2]), " ".join(after[j1:j2])
