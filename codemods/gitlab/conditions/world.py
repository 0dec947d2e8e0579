"""What can differ from one run to the next: its source, its ref, its variables and the changed files."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from codemods.gitlab.conditions.patterns import Pattern
from codemods.gitlab.conditions.sets import Question, Runs, Universe


class Unknown(NamedTuple):
    """A text that each run chooses. A variable's `name` starts with `$`."""

    name: str

    @property
    def is_always_set(self) -> bool:
        return self in (SOURCE, KIND, REF) or _ALWAYS_SET.fullmatch(self.name) is not None


class Test(NamedTuple):
    """Whether the subject equals a text, is not set (None), matches a pattern, or equals another unknown."""

    subject: Unknown
    against: "Term"


class Fact(NamedTuple):
    """Anything else that holds or not, such as "docs/* changes". An example can rest on it if `is_plain`."""

    text: str
    opposite: str
    is_plain: bool = True
    path: str = ""  # the pattern of files that it is about, with which `text` starts


Term = str | Pattern | Unknown | None
Cases = list[tuple[Runs, Term]]  # what a value is in which runs; together they are all runs

SOURCE, KIND, REF = Unknown("source"), Unknown("kind"), Unknown("ref")
BRANCH, TAG, MERGE_REQUEST = "branch", "tag", "merge request"  # the kinds of ref
MERGE_REQUEST_EVENT = "merge_request_event"
SOURCES = (
    *("push", MERGE_REQUEST_EVENT, "schedule", "web", "api", "trigger", "pipeline", "parent_pipeline"),
    *("external", "external_pull_request_event", "chat", "webide", "security_orchestration_policy"),
    *("ondemand_dast_scan", "ondemand_dast_validation"),
)
_ALWAYS_SET = re.compile(
    r"\$CI_(?:DEFAULT_BRANCH|PROJECT_(?:ID|NAME|NAMESPACE|PATH|ROOT_NAMESPACE|URL|VISIBILITY)|SERVER_(?:HOST|URL)"
    r"|COMMIT_(?:SHA|REF_SLUG|REF_PROTECTED)|MERGE_REQUEST_(?:I?ID|TARGET_BRANCH_NAME|EVENT_TYPE))"
)
_NAMES_OF_REF = {
    "CI_COMMIT_BRANCH": BRANCH,
    "CI_COMMIT_TAG": TAG,
    "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": MERGE_REQUEST,
}


def is_predefined(name: str) -> bool:
    """Tell whether something is known of what GitLab gives this variable."""
    return World({}).predefined(name) is not None or Unknown(f"${name}").is_always_set


class World(Universe):
    """The runs that have the `given` variables. In a child pipeline, the source does not tell the kind."""

    def __init__(self, given: Mapping[str, str], *, is_child: bool = False) -> None:
        super().__init__()
        self.is_child = is_child
        self.asked: dict[Question, Test | Fact] = {}
        self.written: set[Unknown] = set()  # the variables that files set, and a run can override
        self._questions: dict[Test | Fact, Question] = {}
        self._topics: dict[Unknown | Fact, int] = {KIND: 0, SOURCE: 1, REF: 2}
        self.fixed = {Unknown(f"${name}"): value for name, value in given.items()}
        self._fix_start(given)

    def _fix_start(self, given: Mapping[str, str]) -> None:
        if "CI_PIPELINE_SOURCE" in given:
            self.fixed[SOURCE] = given["CI_PIPELINE_SOURCE"]
        if self.fixed.get(SOURCE) == MERGE_REQUEST_EVENT:
            self.fixed[KIND] = MERGE_REQUEST
        for name, kind in _NAMES_OF_REF.items():
            if given.get(name):
                self.fixed.setdefault(KIND, kind)
                self.fixed[REF] = given[name]
        if given.get("CI_COMMIT_REF_NAME"):
            self.fixed.setdefault(REF, given["CI_COMMIT_REF_NAME"])

    def holds(self, asked: Test | Fact) -> Runs:
        if asked not in self._questions:
            topic = asked.subject if isinstance(asked, Test) else asked
            question = self._topics.setdefault(topic, len(self._topics)), len(self._questions)
            self._questions[asked], self.asked[question] = question, asked
        return self.split(self._questions[asked], self.all, self.none)

    def equal(self, left: Term, right: Term) -> Runs:
        left, right = self._known(left), self._known(right)
        if not isinstance(left, Unknown):
            left, right = right, left
        if not isinstance(left, Unknown) or left == right:
            return self.where(left == right)
        if isinstance(right, Pattern) or (left.is_always_set and not right):
            return self.none
        if isinstance(right, Unknown):
            return self.holds(Test(max(left, right), min(left, right)))
        if left == SOURCE and right == MERGE_REQUEST_EVENT and not self.is_child:
            return self.equal(KIND, MERGE_REQUEST)
        if left == KIND and right == BRANCH:
            return ~(self.equal(KIND, TAG) | self.equal(KIND, MERGE_REQUEST))
        return self.holds(Test(left, right))

    def matches(self, text: str | Unknown | None, pattern: Pattern) -> Runs:
        """A variable that is not set counts as empty."""
        known = self._known(text)
        if not isinstance(known, Unknown):
            return self.where(pattern.matches(str(known or "")))
        words = [each for each in SOURCES if pattern.matches(each)] if known == SOURCE else pattern.words()
        if words or known == SOURCE:
            return self.union(self.equal(known, word) for word in words)
        return self.holds(Test(known, pattern))

    def predefined(self, name: str) -> Cases | None:
        """Return the variables that follow from the source and the ref. Nobody is taken to override them."""
        if name == "CI_PIPELINE_SOURCE":
            return [(self.all, SOURCE)]
        if name == "CI_COMMIT_REF_NAME":
            return [(self.all, REF)]
        if name in _NAMES_OF_REF or name.startswith("CI_MERGE_REQUEST_"):
            is_set = self.equal(KIND, _NAMES_OF_REF.get(name, MERGE_REQUEST))
            return [(is_set, REF if name in _NAMES_OF_REF else Unknown(f"${name}")), (~is_set, None)]
        return None

    def _known(self, term: Term) -> Term:
        return self.fixed.get(term, term) if isinstance(term, Unknown) else term
