"""A recipe's steps as the rounds of a review."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from codemods.engine.choice import Choice
from codemods.engine.flow import Blocked, Request, conclude, guarded
from codemods.engine.plan import PlannedStep
from codemods.engine.result import Result
from codemods.engine.run import Run
from codemods.languages.checking import check_for
from codemods.languages.diff import line_edits
from codemods.model.change import Change, Declined, Draft, Rewrite, TextDraft, WholeDraft
from codemods.model.workspace import FileUpdate, Workspace
from codemods.review.first_read import AsFirstRead
from codemods.review.proposal import Proposal


class RecipeRounds:
    def __init__(self, request: Request) -> None:
        self._plan, self._selection = request.plan, request.selection
        self._source = AsFirstRead(request.folder)
        self._rounds: list[_Round] = []
        self.stale: list[str] = []

    def __len__(self) -> int:
        return len(self._plan.steps)

    def open(self, index: int, accepted_before: Sequence[Proposal]) -> list[Proposal]:
        del self._rounds[index:]
        run = self._rounds[-1].answered(accepted_before) if self._rounds else self._new_run({})
        self._rounds.append(_Round(run, self._plan.steps[index]))
        return sorted(self._rounds[-1].proposals, key=lambda proposal: (proposal.path, proposal.change.line))

    def finish(self, accepted: Sequence[Sequence[Proposal]]) -> list[FileUpdate]:
        def attempt(blocked: Blocked) -> Run:
            if not blocked:
                return self._rounds[len(accepted) - 1].answered(accepted[-1])
            # What was built on a blocked file is now declined by its recipe.
            run = self._new_run(blocked)
            for earlier, wanted in zip(self._rounds, accepted, strict=False):
                again = _Round(run, earlier.step)
                run = again.answered(again.like(earlier, wanted))
            return run

        self._finished = guarded(attempt, vetoes=self._changed_on_disk)
        return self._finished.workspace.updates()

    def conclude(self, *, verify: bool, write: Path | None) -> Result:
        return conclude(self._finished, verify=verify, write=write, command="review")

    def _new_run(self, blocked: Blocked) -> Run:
        return Run(self._plan, Workspace(self._source), self._selection, blocked)

    def _changed_on_disk(self, run: Run) -> Blocked:
        paths = [each.path for each in run.workspace.updates() if self._source.has_changed(each.path)]
        self.stale += paths
        reason = "it changed on disk during the review"
        return {path: Declined(path, 0, self._plan.name, reason, "review it again") for path in paths}


class _Round:
    """A step's proposals, and the run as it stands before their answers."""

    def __init__(self, run: Run, step: PlannedStep) -> None:
        self._run, self.step = run, step
        self.proposals = [Proposal(change) for change in run.propose(step)]

    def answered(self, accepted: Sequence[Proposal]) -> Run:
        wanted = set(accepted)
        # What the user edited is only text, so the other changes to those files join it as text.
        touched = {rewrite.path for each in accepted for rewrite in each.edited or ()}
        chosen = [
            _as_text(each) if touched.intersection(each.change.paths) else each.change
            for each in self.proposals
            if each in wanted
        ]
        unwanted = [each.change for each in self.proposals if each not in wanted or each.edited]
        run = self._run.fork()
        run.accept(self.step, chosen, unwanted)
        return run

    def like(self, earlier: "_Round", accepted: Sequence[Proposal]) -> list[Proposal]:
        """Return the proposals that stand for those accepted in an earlier version of this round."""
        choice = Choice([each.change for each in earlier.proposals], {each.change for each in accepted})
        wanted = set(choice.among([each.change for each in self.proposals]))
        proposals = [each for each in self.proposals if each.change in wanted]
        for edited in (each for each in accepted if each.edited):
            kind = edited.path, edited.change.description
            alike = [each for each in proposals if (each.path, each.change.description) == kind]
            if twin := next((each for each in alike if each.rewrites == edited.rewrites), None):
                twin.edited = edited.edited
            else:  # the user did not accept it as the recipe makes it
                proposals = [each for each in proposals if each not in alike]
        return proposals


def _as_text(proposal: Proposal) -> Change:
    drafts = [_as_draft(rewrite) for rewrite in proposal.edited or proposal.rewrites]
    return replace(proposal.change, drafts=drafts)


def _as_draft(rewrite: Rewrite) -> Draft:
    if rewrite.is_whole:
        return WholeDraft(*rewrite)
    edits = line_edits(rewrite.before or "", rewrite.after or "")
    return TextDraft(rewrite.path, rewrite.before, edits, check_for(rewrite.path))
