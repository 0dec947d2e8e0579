"""Whether a set of runs has a run that can happen, and one such run in words."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from codemods.gitlab.conditions.patterns import Pattern
from codemods.gitlab.conditions.sets import Question, Runs
from codemods.gitlab.conditions.world import (
    BRANCH,
    KIND,
    MERGE_REQUEST,
    MERGE_REQUEST_EVENT,
    REF,
    SOURCE,
    SOURCES,
    TAG,
    Fact,
    Test,
    Unknown,
    World,
)

Chosen = dict[Unknown, str | None]
_MOST_TRIES = 3000
_DEFAULT_BRANCH = Unknown("$CI_DEFAULT_BRANCH")
_SLUG = Unknown("$CI_COMMIT_REF_SLUG")
_LONGEST_SLUG = 63
_WHOLE_FOLDER = re.compile(r"((?:[\w.-]+/)*)\*\*/\*")


class Example(NamedTuple):
    chosen: Chosen
    facts: list[str]
    written: set[Unknown]  # the variables that the files set

    def __str__(self) -> str:
        """Word it as in "for the tag v1, when $SHIP is 'yes'"."""
        kind, ref, source = (self.chosen.get(each) for each in (KIND, REF, SOURCE))
        if kind == MERGE_REQUEST:
            start = f"in merge requests from {ref}" if ref else "in merge requests"
        else:
            start = (
                f"for the {kind or BRANCH} {ref}" if ref else "for tags" if kind == TAG else "for branches"
            )
        details = [f"the source is {source}"] if source not in (None, "push", MERGE_REQUEST_EVENT) else []
        for unknown, value in self.chosen.items():
            if unknown not in (KIND, REF, SOURCE):
                unset = "not overridden" if unknown in self.written else "not set"
                details.append(f"{unknown.name} is {unset if value is None else repr(value)}")
        details += self.facts
        return f"{start}, when {' and '.join(details)}" if details else start


def possible(world: World, runs: Runs) -> Runs:
    """Return the set without most runs that cannot happen. If it is empty, none can."""
    if not runs:
        return runs
    is_merge_request = world.equal(KIND, MERGE_REQUEST)
    tests = _tests_in(world, runs | is_merge_request) | _tests_in(world, runs)
    runs -= is_merge_request & world.equal(KIND, TAG)
    for test in tests:
        if test.subject == SOURCE and isinstance(test.against, str):
            may_be = test.against == MERGE_REQUEST_EVENT or (
                world.is_child and test.against == "parent_pipeline"
            )
            runs -= world.none if may_be else is_merge_request & world.holds(test)
    return _consistent(world, _with_folders(world, runs), sorted(tests, key=repr))


def _with_folders(world: World, runs: Runs) -> Runs:
    """Where `a/b` changes, `a/**/*` does too."""
    asked = (world.asked[question] for question in sorted(runs.questions()))
    facts = [each for each in asked if isinstance(each, Fact) and each.path and " " not in each.path]
    for wide in facts:
        if folder := _WHOLE_FOLDER.fullmatch(wide.path):
            for narrow in facts:
                is_alike = narrow.text.removeprefix(narrow.path) == wide.text.removeprefix(wide.path)
                if is_alike and narrow.path.startswith(folder[1]):
                    runs -= world.holds(narrow) - world.holds(wide)
    return runs


def _consistent(world: World, runs: Runs, tests: list[Test]) -> Runs:
    """An unknown has one value, and that value decides the other tests of it."""
    values: dict[Unknown, list[str | None]] = {}
    for subject, against in tests:
        if against is None or isinstance(against, str):
            values.setdefault(subject, []).append(against)
    for subject, texts in values.items():
        for one, other in combinations(texts, 2):
            runs -= world.equal(subject, one) & world.equal(subject, other)
    for test in tests:
        subject, against = test
        if isinstance(against, Pattern):
            for text in values.get(subject, ()):
                runs -= world.equal(subject, text) & (world.holds(test) ^ world.matches(text, against))
        elif isinstance(against, Unknown):
            for text in dict.fromkeys([*values.get(subject, ()), *values.get(against, ())]):
                left, right = world.equal(subject, text), world.equal(against, text)
                runs -= (left & (world.holds(test) ^ right)) | (right & (world.holds(test) ^ left))
    return runs


def _tests_in(world: World, runs: Runs) -> set[Test]:
    return {asked for question in runs.questions() if isinstance(asked := world.asked[question], Test)}


def example_of(world: World, runs: Runs) -> Example | None:
    """Find an ordinary run of the set, with only what matters about it. The search may find none."""
    search = _Search(world, runs)
    chosen = search.choose(possible(world, runs), {})
    if chosen is None:
        return None
    answers = search.answers(chosen)
    facts = _facts(world, _with_folders(world, runs.given(answers)))
    if facts is None:
        return None
    # What makes no difference to the outcome is left out.
    for unknown in reversed(list(chosen)):
        rest = {each: value for each, value in chosen.items() if each != unknown}
        if unknown != KIND and not possible(world, ~runs & search.like(rest)).given(facts):
            chosen = rest
    fixed: Chosen = {each: world.fixed[each] for each in (KIND, REF, SOURCE) if each in world.fixed}
    said = [(world.asked[question], holds) for question, holds in facts.items()]
    words = [fact.text if holds else fact.opposite for fact, holds in said if isinstance(fact, Fact)]
    return Example(fixed | chosen, list(filter(None, words)), world.written)


def _facts(world: World, runs: Runs) -> dict[Question, bool] | None:
    """Find answers that lead into the set whatever the facts that are not plain, if there are any."""
    for question in runs.questions():
        fact = world.asked[question]
        if not (isinstance(fact, Fact) and fact.is_plain):
            runs = runs.given({question: True}) & runs.given({question: False})
    answers = {}
    while runs and runs is not world.all:
        answers[runs.question] = not runs.no
        runs = runs.no or runs.yes
    return answers if runs else None


class _Search:
    def __init__(self, world: World, runs: Runs) -> None:
        self._world, self._runs = world, runs
        self._tests = {each: test for each in runs.questions() if isinstance(test := world.asked[each], Test)}
        unknowns = [each for test in self._tests.values() for each in test if isinstance(each, Unknown)]
        unknowns += [REF] if _SLUG in unknowns else []
        first = [each for each in (SOURCE, _DEFAULT_BRANCH, REF) if each in unknowns]
        self._unknowns = [
            each for each in dict.fromkeys([KIND, *first, *unknowns]) if each not in world.fixed
        ]
        self._tries = 0

    def choose(self, left: Runs, chosen: Chosen) -> Chosen | None:
        if len(chosen) == len(self._unknowns):
            return chosen if _facts(self._world, self._runs.given(self.answers(chosen))) is not None else None
        unknown = self._unknowns[len(chosen)]
        for value in dict.fromkeys(self._candidates(unknown, chosen)):
            self._tries += 1
            if self._tries > _MOST_TRIES:
                return None
            attempt = chosen | {unknown: value}
            rest = left.given(self.answers(attempt))
            if rest and (found := self.choose(rest, attempt)) is not None:
                return found
        return None

    def answers(self, chosen: Chosen) -> dict[Question, bool]:
        """Answer each test that the chosen values decide."""
        answers = {}
        for question, (subject, against) in self._tests.items():
            if subject not in chosen:
                continue
            if isinstance(against, Pattern):
                answers[question] = against.matches(chosen[subject] or "")
            elif not isinstance(against, Unknown):
                answers[question] = chosen[subject] == against
            elif against in chosen:
                answers[question] = chosen[subject] == chosen[against]
        return answers

    def like(self, chosen: Chosen) -> Runs:
        """Return the runs that answer the tests as these values do."""
        runs = self._world.all
        for question, answer in self.answers(chosen).items():
            test = self._world.holds(self._tests[question])
            runs &= test if answer else ~test
        return runs

    def _candidates(self, unknown: Unknown, chosen: Chosen) -> Iterator[str | None]:
        """Yield the values to try, the most ordinary first."""
        kind = chosen.get(KIND) or self._world.fixed.get(KIND)
        if unknown == KIND:
            yield from (BRANCH, TAG, MERGE_REQUEST)
        elif unknown == SOURCE and kind == MERGE_REQUEST:
            yield from [MERGE_REQUEST_EVENT, *["parent_pipeline"] * self._world.is_child]
        elif unknown == SOURCE:
            yield from (source for source in SOURCES if source != MERGE_REQUEST_EVENT)
        elif unknown == _SLUG:
            ref = chosen.get(REF) or self._world.fixed[REF]
            yield re.sub(r"[^a-z0-9]", "-", ref.lower())[:_LONGEST_SLUG].strip("-")
        elif unknown in (REF, _DEFAULT_BRANCH):
            slugs = list(filter(None, self._texts(_SLUG, chosen)))
            texts = [
                "v1" if unknown == REF and kind == TAG else "main",
                *self._texts(unknown, chosen),
                *slugs,
                *map(str.capitalize, slugs),
                "topic",
            ]
            yield from (text for text in texts if text and " " not in text)
        else:
            texts = [None, *self._texts(unknown, chosen), "1", "other", ""]
            yield from (text for text in texts if text or not unknown.is_always_set)

    def _texts(self, unknown: Unknown, chosen: Chosen) -> Iterator[str | None]:
        """Yield the texts that its tests suggest, and the tests of the unknowns that it is compared with."""
        kin = {unknown}
        for subject, against in self._tests.values():
            if isinstance(against, Unknown) and unknown in (subject, against):
                kin |= {subject, against}
        yield from (value for each, value in chosen.items() if each in kin)
        tested = [against for subject, against in self._tests.values() if subject in kin]
        yield from (each for each in tested if isinstance(each, str) and each)
        samples = [each.samples() for each in tested if isinstance(each, Pattern)]
        yield from (text for each in samples for text in each if text)
        yield from (one[0] + other[0] for one in samples for other in samples if one and other)
