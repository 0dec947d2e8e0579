"""The runs that `rules`, `only` and `except` let through."""

from collections.abc import Iterator
from typing import NamedTuple

from codemods.gitlab.conditions.evaluation import Scope
from codemods.gitlab.conditions.patterns import Pattern
from codemods.gitlab.conditions.sets import Runs, TooComplex
from codemods.gitlab.conditions.world import (
    BRANCH,
    KIND,
    MERGE_REQUEST,
    REF,
    SOURCE,
    SOURCES,
    TAG,
    Fact,
    World,
)
from codemods.gitlab.values import Value, as_text
from codemods.model.errors import CodemodsError

USUAL_REFS = ("branches", "tags")  # what `only` has if it names no refs
TESTS = ("if", "changes", "exists")  # the keys of a rule that say whether it matches
KINDS_BY_WORD = {"branches": BRANCH, "tags": TAG}
SOURCES_BY_WORD = {
    word: source
    for source in SOURCES
    for one in [source.removesuffix("_event")]
    for word in (one, "pushes" if one == "push" else one.replace("policy", "policie") + "s")
}
_SOURCES_WITH_A_DIFF = ("push", "external_pull_request_event")


class Outcome(NamedTuple):
    """In these runs the job is added, or the pipeline created. `rule` is the one that decides it, if any."""

    runs: Runs
    rule: Value | None = None

    @property
    def settings(self) -> dict[str, Value]:
        entries = self.rule.entries if self.rule else {}
        return {key: value for key, value in entries.items() if key not in TESTS and value.data is not None}


class Policy(NamedTuple):
    """An `only` or an `except`. A key that is not written is None."""

    refs: tuple[str, ...] | None = None
    variables: tuple[str, ...] | None = None
    changes: tuple[str, ...] | None = None
    kubernetes: bool = False

    @classmethod
    def of(cls, value: Value) -> "Policy":
        """Raises CodemodsError if GitLab would reject it."""
        if not value.is_mapping:
            return cls(_texts(value))
        unknown = [key for key in value.entries if key not in cls._fields]
        if unknown or not value.entries or value.text_at("kubernetes") not in ("", "active"):
            raise value.error("only and except take refs, variables, changes and `kubernetes: active`")
        refs, variables, changes = (
            _texts(value.entries[key]) if key in value.entries else None for key in cls._fields[:3]
        )
        return cls(refs, variables, changes, value.get("kubernetes") is not None)

    def parts(self, scope: Scope) -> Iterator[Runs]:
        """Yield the runs in which each key holds."""
        world = scope.world
        if self.refs is not None:
            yield world.union(ref_runs(world, ref) for ref in self.refs)
        if self.variables is not None:
            yield world.union(map(scope.holds, self.variables))
        if self.changes is not None:
            # Only `rules` fills in the variables of a path.
            paths = [f"the very path {path}" if "$" in path else path for path in self.changes]
            yield changing(world, paths)
        if self.kubernetes:
            yield scope.holds("$CI_KUBERNETES_ACTIVE")


def policies_of(job: Value) -> tuple[Policy | None, Policy | None]:
    """Return the job's `only` and its `except`."""
    only, excepted = (Policy.of(each) if each else None for each in map(job.get, ("only", "except")))
    return only, excepted


def _texts(value: Value) -> tuple[str, ...]:
    if not isinstance(value.data, list) or not all(isinstance(each.data, str) for each in value.data):
        raise value.error(f"{value.written.name or 'it'} takes a list of texts")
    return tuple(each.text for each in value.data)


def policy_runs(scope: Scope, only: Policy | None, excepted: Policy | None) -> Runs:
    """Every key of `only` must hold, and no key of `except`."""
    runs = scope.world.all
    if only is not None:
        for part in only._replace(refs=USUAL_REFS if only.refs is None else only.refs).parts(scope):
            runs &= part
    return runs if excepted is None else runs - scope.world.union(excepted.parts(scope))


def ref_runs(world: World, ref: str) -> Runs:
    """A name or a pattern matches branches and tags alike, and never a merge request."""
    word, at, project = ref.partition("@")
    if word in KINDS_BY_WORD:
        runs = world.equal(KIND, KINDS_BY_WORD[word])
    elif word in SOURCES_BY_WORD:
        runs = world.equal(SOURCE, SOURCES_BY_WORD[word])
    else:
        runs = _named_runs(world, word) - world.equal(KIND, MERGE_REQUEST)
    return runs & Scope(world, {}).equals("CI_PROJECT_PATH", project) if at else runs


def _named_runs(world: World, word: str) -> Runs:
    pattern = Pattern.written_as(word)
    if pattern is None:
        return world.equal(REF, word)
    if pattern.is_valid:
        return world.matches(REF, pattern)
    # Here, and nowhere else, older servers fall back on Ruby's patterns.
    return world.holds(Fact(f"the ref matches {pattern}", "", is_plain=False))


def changing(world: World, paths: list[str], since: str = "") -> Runs:
    """Where a run has no diff to look at, every path counts as changed."""
    suffix = f" since {since}" if since else ""
    facts = (Fact(f"{path} changes{suffix}", f"{path} does not change{suffix}", path=path) for path in paths)
    runs = world.union(map(world.holds, facts))
    if since:
        return runs
    is_pushed = world.union(world.equal(SOURCE, source) for source in _SOURCES_WITH_A_DIFF)
    # A child pipeline has the diff of its parent, whatever started that.
    is_pushed |= world.where(world.is_child)
    has_diff = (world.equal(KIND, BRANCH) & is_pushed) - world.holds(Fact("the branch is new", ""))
    return runs | ~(has_diff | world.equal(KIND, MERGE_REQUEST))


def outcomes_of(scope: Scope, rules: Value) -> list[Outcome]:
    """Pair each rule that lets a run through with the runs in which it is the first that matches."""
    left, found = scope.world.all, []
    for rule in rules.items():
        runs = _rule_runs(scope, rule)
        if rule.text_at("when") != "never":
            found.append(Outcome(left & runs, rule))
        left -= runs
    return found


def admitted(world: World, rules: Value) -> Runs:
    """Return the runs that the rules of an include admit. They see none of the files' variables."""
    return world.union(outcome.runs for outcome in outcomes_of(Scope(world, {}), rules))


def _rule_runs(scope: Scope, rule: Value) -> Runs:
    world = scope.world
    if rule.is_unseen:
        return _not_seen(world, rule)
    if not rule.is_mapping or not rule.entries:
        raise rule.error("a rule is a mapping with at least one key")
    runs = world.all
    if test := rule.get("if"):
        runs &= _not_seen(world, test) if test.is_reference else _holds(scope, test)
    for key in "changes", "exists":
        if files := rule.get(key):
            runs &= _file_runs(scope, key, files)
    return runs


def _holds(scope: Scope, test: Value) -> Runs:
    try:
        return scope.holds(test.data if isinstance(test.data, str) else "")
    except TooComplex:
        raise
    except CodemodsError as error:
        raise test.error(error.reason) from None


def _file_runs(scope: Scope, key: str, files: Value) -> Runs:
    world = scope.world
    listed = files.get("paths") if files.is_mapping else files
    known = {"paths", "compare_to"} if key == "changes" else {"paths"}
    if listed is None or not known.issuperset(files.entries) or not isinstance(listed.plain(), list):
        return _not_seen(world, files, key)
    paths = [each.text or as_text(each.plain()) for each in listed.children]
    if key == "changes":
        return changing(world, paths, files.text_at("compare_to"))
    return world.union(world.holds(Fact(f"{path} exists", f"{path} does not exist")) for path in paths)


def _not_seen(world: World, value: Value, key: str = "") -> Runs:
    text = f"{key} {as_text(value.plain())}".strip()
    return world.holds(Fact(f"{text} matches", f"{text} does not match", is_plain=not value.is_reference))
