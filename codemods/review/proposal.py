"""One thing to say yes or no to."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property

from codemods.languages.diff import LineMatcher
from codemods.model.change import Change, Draft, Rewrite, WholeDraft, drafts_by_path
from codemods.model.edits import Edit, splice, split_lines
from codemods.review.excerpts import Excerpt, excerpts_of

EXCERPT_MARK = "excerpt-"
_TOKEN = re.compile(r"[^\W_]+|\S")


class Proposal:
    """A change of a recipe or of a patch, with what a review shows and remembers of it."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self.path = change.path
        self.edited: list[Rewrite] | None = None  # what the user made of it

    @cached_property
    def _sketches(self) -> list[tuple[Draft, Sequence[Edit]]]:
        """Return the first draft for each file, with the edits that this change alone makes there."""
        return [(drafts[0], drafts[0].sketch(drafts)) for drafts in drafts_by_path([self.change]).values()]

    @property
    def rewrites(self) -> list[Rewrite]:
        """Work out the whole files. They are not kept: a long file may have thousands of proposals."""
        rewrites = []
        for draft, edits in self._sketches:
            after = draft.text if isinstance(draft, WholeDraft) else splice(draft.base or "", edits)
            origin = draft.moved_from, draft.copied_from, draft.mode
            rewrites.append(Rewrite(draft.path, draft.base, after, *origin))
        return rewrites

    @cached_property
    def excerpts(self) -> dict[str, list[Excerpt]]:
        """Return the excerpts by path. A file that is only moved has none."""
        moved = {draft.moved_from for draft in self.change.drafts}
        return {
            draft.path: list(excerpts_of(draft.base or "", edits))
            for draft, edits in self._sketches
            if not (draft.moved_from or draft.path in moved)
        }

    @cached_property
    def _differences(self) -> list[tuple[str, str]]:
        excerpts = (each for own in self.excerpts.values() for each in own)
        return [pair for each in excerpts for pair in _differences(each.old, each.new)]

    @cached_property
    def fingerprint(self) -> str:
        """This is the same in a later run, though other changes have moved its lines."""
        return EXCERPT_MARK + self._digest(self._differences or self.change.description)

    @cached_property
    def whole_file_fingerprint(self) -> str:
        """Earlier releases stored this. It is slow, and varies where a diff can be laid out in two ways."""
        sides = ((split_lines(each.before or ""), split_lines(each.after or "")) for each in self.rewrites)
        return self._digest([pair for old, new in sides for pair in _differences(old, new)])

    def _digest(self, what: object) -> str:
        return hashlib.sha256(ascii((self.change.recipe, self.path, what)).encode()).hexdigest()[:32]

    @cached_property
    def edit(self) -> object:
        """This is equal where one description takes out and puts in the same words, however often."""
        words = frozenset(pair for old, new in self._differences for pair in _changed_words(old, new))
        # A change of spaces alone is like no other.
        return (self.change.description, words) if words else self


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
