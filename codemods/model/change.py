"""What a recipe finds in a file: changes, declined places, failures and notes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from codemods.model.edits import Edit, splice
from codemods.model.errors import CodemodsError, Decline
from codemods.model.retired import Retired


class Draft(ABC):
    """What one change does to one file, in the terms of that file's language."""

    path: str
    base: str | None  # the text that the draft refers to; None for a file that does not exist yet
    moved_from: str | None = None
    copied_from: str | None = None
    mode: int | None = None  # of a new file, if not the usual one

    @classmethod
    @abstractmethod
    def combine(cls, drafts: Sequence[Self]) -> str | None:
        """The file's text with all these drafts applied and checked, or None if they delete it.

        Raises Decline if it is unsound.
        """

    @classmethod
    def sketch(cls, drafts: Sequence[Self]) -> Sequence[Edit]:
        """The edits that `combine` would make, to be shown. Overriding it spares reading the whole file."""
        return [Edit(0, len(drafts[0].base or ""), cls.combine(drafts) or "")]


@dataclass
class TextDraft(Draft):
    """Plain edits. `check` reads the result again and raises if it is not sound."""

    path: str
    base: str | None
    edits: Sequence[Edit]
    check: Callable[[str], object] | None = None

    @classmethod
    def combine(cls, drafts: Sequence[Self]) -> str:
        text = splice(drafts[0].base or "", (edit for draft in drafts for edit in draft.edits))
        for check in dict.fromkeys(draft.check for draft in drafts if draft.check):
            try:
                check(text)
            except CodemodsError as error:
                raise Decline(f"the result would not be valid: {error.reason}") from error
        return text

    @classmethod
    def sketch(cls, drafts: Sequence[Self]) -> Sequence[Edit]:
        return [edit for draft in drafts for edit in draft.edits]


@dataclass
class WholeDraft(Draft):
    """The file's whole new text, or None to delete it."""

    path: str
    base: str | None
    text: str | None
    moved_from: str | None = None
    copied_from: str | None = None
    mode: int | None = None  # of a new file, if not the usual one

    @classmethod
    def combine(cls, drafts: Sequence[Self]) -> str | None:
        if any(draft != drafts[0] for draft in drafts):
            raise Decline("another change puts a different file there")
        return drafts[0].text


@dataclass(eq=False)
class Change:
    """Edits that only make sense together, in one file or several. It is applied whole or not at all."""

    recipe: str
    description: str
    path: str
    line: int
    drafts: list[Draft] = field(default_factory=list)

    @property
    def paths(self) -> list[str]:
        return sorted({draft.path for draft in self.drafts})


class Rewrite(NamedTuple):
    path: str
    before: str | None
    after: str | None  # None for a file that is deleted
    moved_from: str | None = None
    copied_from: str | None = None
    mode: int | None = None  # of a new file, if not the usual one

    @property
    def is_whole(self) -> bool:
        """Whether it deletes, moves or copies a file, which edits of its text cannot express."""
        return self.after is None or bool(self.moved_from or self.copied_from or self.mode)


def combine(changes: Iterable[Change]) -> list[Rewrite]:
    """The checked result of making exactly these changes. Raises Decline if they do not fit together."""
    rewrites = []
    for path, drafts in drafts_by_path(changes).items():
        first = drafts[0]
        after = first.combine(drafts)
        rewrites.append(Rewrite(path, first.base, after, first.moved_from, first.copied_from, first.mode))
    return [rewrite for rewrite in rewrites if rewrite.after != rewrite.before]


def drafts_by_path(changes: Iterable[Change]) -> dict[str, list[Draft]]:
    by_path: dict[str, list[Draft]] = {}
    for change in changes:
        for draft in change.drafts:
            by_path.setdefault(draft.path, []).append(draft)
    if any(len({type(draft) for draft in drafts}) > 1 for drafts in by_path.values()):
        raise Decline("it overlaps another edit", "run the recipe again after this run")
    return by_path


class Made(NamedTuple):
    """A change that was made to a file. Line 0 means that it was asked for in another file."""

    path: str
    line: int
    description: str
    recipe: str
    files: Sequence[str]  # all those of the change
    text: str | None = None  # what the line refers to, if an earlier step had changed the file


class Declined(NamedTuple):
    """A place that a recipe recognised and could not change safely."""

    path: str
    line: int
    recipe: str
    reason: str
    advice: str = ""


class Note(NamedTuple):
    """Something for a person to know. An empty path means the run as a whole."""

    path: str
    line: int
    recipe: str
    message: str


class Failed(NamedTuple):
    """A file that could not be read or written, and was left as it is. Line 0 means the whole file."""

    path: str
    line: int
    reason: str


class Leftover(NamedTuple):
    """A mention that a step left, with the text of its line. A later step may still remove it."""

    declined: Declined
    retired: Retired
    text: str
    excused: frozenset[int]  # where in `text` the mentions start that do not count


@dataclass
class Findings:
    changes: list[Change] = field(default_factory=list)
    declined: list[Declined] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    failed: list[Failed] = field(default_factory=list)
    matched: bool = False  # the recipe found what it looks for, even if there was nothing to do
    left: list[Leftover] = field(default_factory=list)
    # Of one visit: the spans that hold no mention, and the result of all its changes, once it is known.
    dismissed: list[tuple[str, int, int]] = field(default_factory=list)
    combined: list[Rewrite] | None = None

    def extend(self, other: "Findings") -> None:
        self.changes += other.changes
        self.declined += other.declined
        self.notes += other.notes
        self.failed += other.failed
        self.left += other.left
        self.matched |= other.matched

    def decline(self, change: Change, why: Decline) -> None:
        path, line = why.path or change.path, why.line or change.line
        self.declined.append(Declined(path, line, change.recipe, why.reason, why.advice))
