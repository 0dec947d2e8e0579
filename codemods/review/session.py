"""The answers of a review, and what each key does to them."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from codemods.engine.result import Result
from codemods.model.workspace import FileUpdate
from codemods.review.proposal import EXCERPT_MARK, Proposal


class Rounds(Protocol):
    """Proposals come in rounds, each computed on what was accepted in those before it."""

    stale: list[str]  # the files that were left out for having changed on disk

    def __len__(self) -> int: ...

    def open(self, index: int, accepted_before: Sequence[Proposal]) -> list[Proposal]:
        """Return a round's proposals, given those that were accepted in the round before it."""

    def finish(self, accepted: Sequence[Sequence[Proposal]]) -> list[FileUpdate]:
        """Work out all that can be kept of what was accepted in each round."""

    def conclude(self, *, verify: bool, write: Path | None) -> Result:
        """Verify and write what `finish` gave, as `flow.conclude` does."""


class _Mark(NamedTuple):
    """How far a session had come. All that it holds only grows, so going back is cutting off."""

    rounds: int
    answers: int
    files: int
    passed_over: int
    cursor: int


class Session:
    """`remembered` counts the rejections of earlier reviews by fingerprint."""

    def __init__(self, rounds: Rounds, remembered: Counter[str]) -> None:
        self.source = rounds
        self._remembered = remembered
        self._rounds: list[list[Proposal]] = []
        self._answers: dict[Proposal, bool] = {}
        self._for_file: dict[str, bool] = {}
        self.passed_over: list[str] = []  # the fingerprints of what is not offered, being rejected earlier
        self._accepts_all = False
        self._cursor = 0  # in the last round, all before it is answered
        self._history: list[_Mark] = []
        self._alike: dict[object, set[Proposal]] = {}  # the unanswered, by their edit

    def current(self) -> Proposal | None:
        """Return the next to ask about, or None at the end."""
        while True:
            if proposal := next(self._unanswered(), None):
                return proposal
            if len(self._rounds) == len(self.source):
                return None
            self._open_next()

    @property
    def position(self) -> str:
        """Say how far the current proposal is into its round, and into the rounds if there are several."""
        *earlier, last = self._rounds
        number = len(self._answers) - sum(map(len, earlier)) + 1
        step = f", step {len(self._rounds)} of {len(self.source)}" if len(self.source) > 1 else ""
        return f"{step}: {number} of {len(last)}"

    @property
    def is_corrected(self) -> bool:
        """Say whether an answer that can still be taken back was an edit or a rejection."""
        recent = list(self._answers.items())[self._history[0].answers :] if self._history else []
        return any(proposal.edited or not accepted for proposal, accepted in recent)

    def alike(self, proposal: Proposal) -> Collection[Proposal]:
        """Return the unanswered proposals that make the same edit, with this one."""
        if not self._alike:
            for each in self._unanswered():
                self._alike.setdefault(each.edit, set()).add(each)
        return self._alike[proposal.edit]

    def answer(self, proposals: Collection[Proposal], accepted: bool) -> None:
        sizes = map(len, (self._rounds, self._answers, self._for_file, self.passed_over))
        self._history.append(_Mark._make((*sizes, self._cursor)))
        self._record(proposals, accepted)

    def answer_file(self, path: str, accepted: bool) -> None:
        """Answer for the rest of a file, in later rounds too."""
        self.answer([each for each in self._unanswered() if each.path == path], accepted)
        self._for_file[path] = accepted

    def accept_all(self) -> None:
        self.answer(list(self._unanswered()), True)
        self._accepts_all = True

    def reopen(self) -> None:
        """Ask the source again for the unanswered proposals of its only round. There is no way back."""
        answered = [each for each in self._rounds[0] if each in self._answers]
        self.passed_over.clear()
        self._rounds = [answered + self._not_rejected_earlier(self.source.open(0, ()))]
        self._cursor, self._alike, self._history = 0, {}, []

    def back(self) -> bool:
        """Take back the last answer. False if there is none."""
        if not self._history:
            return False
        mark = self._history.pop()
        del self._rounds[mark.rounds :], self.passed_over[mark.passed_over :]
        while len(self._answers) > mark.answers:
            proposal, _ = self._answers.popitem()
            proposal.edited = None
        while len(self._for_file) > mark.files:
            self._for_file.popitem()
        self._cursor, self._accepts_all, self._alike = mark.cursor, False, {}
        return True

    def answered(self, accepted: bool) -> list[list[Proposal]]:
        """Return the proposals with this answer, for each round that was reached."""
        return [[each for each in round_ if self._answers.get(each) is accepted] for round_ in self._rounds]

    def _record(self, proposals: Iterable[Proposal], accepted: bool) -> None:
        for proposal in list(proposals):
            self._answers[proposal] = accepted
            if self._alike:
                self._alike[proposal.edit].discard(proposal)

    def _unanswered(self) -> Iterator[Proposal]:
        last = self._rounds[-1] if self._rounds else []
        while self._cursor < len(last) and last[self._cursor] in self._answers:
            self._cursor += 1
        return (last[at] for at in range(self._cursor, len(last)) if last[at] not in self._answers)

    def _open_next(self) -> None:
        proposals = self.source.open(len(self._rounds), self.answered(True)[-1] if self._rounds else ())
        offered = self._not_rejected_earlier(proposals)
        self._rounds.append(offered)
        self._cursor, self._alike = 0, {}
        for proposal in offered:
            if self._accepts_all or proposal.path in self._for_file:
                self._record([proposal], self._for_file.get(proposal.path, True))

    def _not_rejected_earlier(self, proposals: list[Proposal]) -> list[Proposal]:
        """Of identical changes in a file, the rejected ones are those that come first now."""
        left = self._remembered - Counter(self.passed_over)
        if not left:
            return proposals
        has_old_kind = not all(each.startswith(EXCERPT_MARK) for each in left)
        offered = []
        for proposal in proposals:
            fingerprint = proposal.fingerprint
            if has_old_kind and not left[fingerprint]:
                fingerprint = proposal.whole_file_fingerprint
            if left[fingerprint]:
                left[fingerprint] -= 1
                self.passed_over.append(fingerprint)
            else:
                offered.append(proposal)
        return offered
