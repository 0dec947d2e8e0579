"""The review of a learned recipe, in which an answer can become the next example.

An example is a whole file, so each proposal is all that the recipe does to one file.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from codemods.engine.bulk import run_all
from codemods.engine.flow import Request
from codemods.engine.plan import Plan
from codemods.engine.result import Result
from codemods.languages.diff import line_edits
from codemods.learning.comparing.likeness import certainty
from codemods.learning.comparing.outcome import Outcome
from codemods.learning.comparing.wording import joined, of_difference
from codemods.learning.example import Example, Lesson, is_yaml
from codemods.learning.learner import Learned, learn, other_files
from codemods.learning.notes.forecast import differently
from codemods.model.edits import line_number
from codemods.model.errors import CodemodsError
from codemods.model.file import File
from codemods.model.recipe import Recipe
from codemods.model.workspace import FileUpdate, Workspace, decode
from codemods.review.proposal import Proposal
from codemods.review.recipe_rounds import RecipeRounds

_MOST_CONFIRMING = 5  # accepted files that join the examples; more would only slow the search
_MOST_TO_RANK = 10  # examples; learning from more again would hold up the first question


class _WholeFiles(Recipe):
    """Gives files the texts that were worked out for them, and repeats what that run declined."""

    def __init__(self, result: Result, texts: Mapping[str, str]) -> None:
        vars(self)["recipe_name"] = result.recipe
        self._result, self._texts = result, texts

    def visit(self, file: File) -> None:
        for declined in self._result.declined:
            if declined.path == file.path:
                file.decline(declined.line, declined.reason, declined.advice)
        for failed in self._result.failed:
            if failed.path == file.path:
                raise CodemodsError(failed.reason, failed.path, failed.line)
        if edits := line_edits(file.text, self._texts.get(file.path, file.text)):
            with file.change(self._title(file), line_number(file.text, edits[0].start)) as change:
                file.edit(change, *edits)

    def _title(self, file: File) -> str:
        """Give the title in words. The steps of a YAML file describe themselves by their paths."""
        if is_yaml(file.path):
            with suppress(CodemodsError):  # an answer may have been edited into what is not YAML
                found = Outcome(file.path, file.text, self._texts[file.path]).differences
                return joined(map(of_difference, found)) if found else "Change comments or layout"
        return "; ".join(dict.fromkeys(self._result.descriptions.get(file.path, ())))


class LearnedRounds(RecipeRounds):
    """One round. It asks first about the files on which the best rules disagree, as those teach most."""

    def __init__(self, request: Request, lesson: Lesson) -> None:
        super().__init__(request)
        self.lesson = lesson
        self.has_learned = False
        self._result = self._result_of(request.plan)
        self._answered: set[str] = set()
        is_quick = len(lesson.examples) <= _MOST_TO_RANK
        self._doubts = self._learned(lesson).doubts if is_quick else Counter()

    def __len__(self) -> int:
        return 1

    def open(self, index: int, accepted_before: Sequence[Proposal]) -> list[Proposal]:
        updates = (update for update in self._result.updates if update.path not in self._answered)
        proposals = self._propose(
            {update.path: decode(update.after or b"", update.path) for update in updates}
        )
        examples = [each for each in self.lesson.examples if each.is_edited] or self.lesson.examples
        return sorted(
            proposals, key=lambda each: (-self._doubts[each.path], certainty(_example(each), examples))
        )

    def learn_from(self, accepted: Sequence[Proposal], rejected: Sequence[Proposal]) -> list[str]:
        """Work out the unanswered files again. Returns those whose result is now another."""
        edited = [each for each in accepted if each.edited]
        confirming = [each for each in accepted if not each.edited][:_MOST_CONFIRMING]
        examples = {example.path: example for example in self.lesson.examples}
        examples |= {each.path: _example(each) for each in (*edited, *confirming)}
        examples |= {each.path: _example(each, rejected=True) for each in rejected}
        lesson = replace(self.lesson, examples=tuple(sorted(examples.values())))
        lesson = lesson.following(self.lesson.first or self.lesson.paths)
        if not any(example.is_edited for example in lesson.examples):
            raise CodemodsError("no example of the edit is left to learn from")
        learned = self._learned(lesson)
        if not learned.steps:
            raise CodemodsError("no step makes the edits of these examples")
        earlier = self._result
        self._result = replace(self._result_of(learned.plan), recipe=earlier.recipe)
        self.lesson, self.has_learned, self._doubts = lesson, True, learned.doubts
        self._answered = {each.path for each in (*accepted, *rejected)}
        return differently(earlier, self._result, list(self._answered))

    def finish(self, accepted: Sequence[Sequence[Proposal]]) -> list[FileUpdate]:
        return super().finish([self._propose({each.path: _example(each).after for each in accepted[0]})])

    def _propose(self, texts: Mapping[str, str]) -> list[Proposal]:
        self._plan = Plan(_WholeFiles(self._result, texts))
        return super().open(0, ())

    def _learned(self, lesson: Lesson) -> Learned:
        return learn(lesson, other_files(lesson, Workspace(self._source), self._selection))

    def _result_of(self, plan: Plan) -> Result:
        return run_all(plan, Workspace(self._source), self._selection).result()


def _example(proposal: Proposal, *, rejected: bool = False) -> Example:
    (rewrite,) = proposal.edited or proposal.rewrites
    before = rewrite.before or ""
    return Example(proposal.path, before, before if rejected else rewrite.after or "")
