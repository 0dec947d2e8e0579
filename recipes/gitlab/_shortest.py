"""The shortest rules that let the same runs through as an `only` and an `except`.

Several spellings are tried, and the compiler's own sets of runs say which of them are right.
"""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from codemods import CodemodsError, Decline
from codemods.gitlab.conditions.evaluation import Scope
from codemods.gitlab.conditions.examples import possible
from codemods.gitlab.conditions.expressions import Operation, parse, tokens_in
from codemods.gitlab.conditions.patterns import Pattern
from codemods.gitlab.conditions.rules import (
    SOURCES_BY_WORD,
    USUAL_REFS,
    Policy,
    changing,
    policy_runs,
    ref_runs,
)
from codemods.gitlab.conditions.sets import Runs
from codemods.gitlab.conditions.world import Unknown, World

BY_HAND = "write the rules by hand"
_BRANCH, _TAG = "$CI_COMMIT_BRANCH", "$CI_COMMIT_TAG"
_BY_WORD = {"branches": _BRANCH, "tags": _TAG}
# The variables in which a name or a pattern can be looked for.
_SPELLINGS = ((_BRANCH,), (_TAG,), (_BRANCH, _TAG), ("$CI_COMMIT_REF_NAME",))
_OPPOSITES = {"==": "!=", "!=": "==", "=~": "!~", "!~": "=~"}
_LONGEST_TEST = 100  # beyond this many characters, a rule for each alternative reads better
_COST_OF_A_LINE = 12
_MOST_RULES = 24


class Rule(NamedTuple):
    test: str = ""
    changes: tuple[str, ...] | None = None
    is_never: bool = False


@lru_cache(maxsize=256)
def shortest_rules(
    only: Policy | None, excepted: Policy | None, redefined: tuple[str, ...], *, is_child: bool
) -> tuple[Rule, ...]:
    """Without `only`, all runs pass that `except` does not stop. Raises Decline if no spelling is right.

    `redefined` are predefined variables that the files set. Rules see those values, and `refs` does not.
    """
    for policy in filter(None, (only, excepted)):
        _refuse_paths_with_variables(policy)
    world = World({}, is_child=is_child)
    scope = Scope(world, {name: [(world.all, Unknown(f"the files' ${name}"))] for name in redefined})
    if only and only.refs is None:
        only = only._replace(refs=USUAL_REFS)
    wanted = policy_runs(scope, only, excepted)
    if not possible(scope.world, wanted):
        return (Rule(is_never=True),)
    candidates = dict.fromkeys(_candidates(*_without_idle_refs(scope, only, excepted or Policy(), wanted)))
    for rules in sorted(candidates, key=_length):
        if _lets_through(scope, rules, wanted):
            return rules
    cause = f", since the files set {' and '.join(redefined)}" if redefined else ""
    raise Decline(f"no rules were found that mean the same{cause}", BY_HAND)


@lru_cache(maxsize=256)
def stopped_refs(only: Policy, excepted: Policy, *, is_child: bool) -> tuple[str, ...]:
    """Return the refs of `only` for which `except` always stops the job."""
    world = World({}, is_child=is_child)
    passing = policy_runs(Scope(world, {}), None, excepted)
    return tuple(ref for ref in only.refs or () if not possible(world, passing & ref_runs(world, ref)))


def _refuse_paths_with_variables(policy: Policy) -> None:
    for path in policy.changes or ():
        if "$" in path:
            raise Decline(f"rules would fill in the variable in the path {path}", BY_HAND)


def _without_idle_refs(
    scope: Scope, only: Policy | None, excepted: Policy, wanted: Runs
) -> tuple[Policy | None, Policy]:
    def is_same(one: Policy | None, other: Policy) -> bool:
        return not possible(scope.world, policy_runs(scope, one, other) ^ wanted)

    if only is not None:
        for ref in only.refs or ():
            only = _without(only, ref) if is_same(_without(only, ref), excepted) else only
    for ref in excepted.refs or ():
        excepted = _without(excepted, ref) if is_same(only, _without(excepted, ref)) else excepted
    return only, excepted


def _without(policy: Policy, ref: str) -> Policy:
    return policy._replace(refs=tuple(each for each in policy.refs or () if each != ref))


def _candidates(only: Policy | None, excepted: Policy) -> Iterator[tuple[Rule, ...]]:
    stopping_changes = [Rule(changes=excepted.changes, is_never=True)] * (excepted.changes is not None)
    for own, other in itertools.product(_SPELLINGS, repeat=2):
        stops = [*_ref_tests(excepted.refs or (), other), *itertools.chain(*_other_tests(excepted))]
        opposites = [_opposite(test) for test in stops]
        for groups in _required(only, own):
            changes = only.changes if only else None
            for passing in _rules_for(groups, changes):
                for stopping in [], *_stopping(stops):
                    yield (*stopping, *stopping_changes, *passing)
            if stops and all(opposites):
                for passing in _rules_for([*groups, *([each] for each in opposites)], changes):
                    yield (*stopping_changes, *passing)


def _required(only: Policy | None, spelling: Sequence[str]) -> Iterator[list[list[str]]]:
    """Yield groups of tests. One test of each group must hold."""
    if only is None:
        yield []
        return
    refs, rest = _ref_tests(only.refs or (), spelling), list(_other_tests(only))
    yield [refs, *rest]
    yield [[_BRANCH, _TAG], refs, *rest]
    yield rest


def _rules_for(groups: list[list[str]], changes: tuple[str, ...] | None) -> Iterator[list[Rule]]:
    """Yield one rule, or one for each test of a group. `||` is wrong at an empty variable."""
    yield [Rule(_all_of(groups), changes)]
    for index, group in enumerate(groups):
        if group[1:]:
            yield [Rule(_all_of([*groups[:index], [test], *groups[index + 1 :]]), changes) for test in group]
    if math.prod(map(len, groups)) <= _MOST_RULES:
        yield [Rule(_all_of([[test] for test in tests]), changes) for tests in itertools.product(*groups)]


def _stopping(tests: list[str]) -> Iterator[list[Rule]]:
    yield [Rule(test, is_never=True) for test in tests]
    if tests[1:]:
        yield [Rule(" || ".join(tests), is_never=True)]


def _all_of(groups: list[list[str]]) -> str:
    """A bare variable passes `&&` when it is empty, unless it comes last or is checked."""
    texts = [" || ".join(group) for group in groups]
    for index, text in enumerate(texts[:-1]):
        if re.fullmatch(r"\$\w+", text) and text not in _BY_WORD.values():
            texts[index] = f'{text} && {text} != ""'
    return " && ".join(f"({text})" if texts[1:] and _has_alternatives(text) else text for text in texts)


def _has_alternatives(text: str) -> bool:
    try:
        expression = parse(text)
    except CodemodsError:
        return True
    return isinstance(expression, Operation) and expression.operator == "||"


def _other_tests(policy: Policy) -> Iterator[list[str]]:
    """Yield a group of tests for `variables`, and one for `kubernetes`."""
    if policy.variables is not None:
        yield [text.strip() for text in policy.variables]
    if policy.kubernetes:
        yield ["$CI_KUBERNETES_ACTIVE"]


def _ref_tests(refs: Sequence[str], spelling: Sequence[str]) -> list[str]:
    tests: list[str] = []
    for ref in refs:
        word, at, project = ref.partition("@")
        in_project = f" && $CI_PROJECT_PATH == {_quoted(project)}" if at else ""
        tests += (test + in_project for test in _word_tests(word, spelling))
    return list(dict.fromkeys(tests))


def _word_tests(word: str, spelling: Sequence[str]) -> list[str]:
    if word in _BY_WORD:
        return [_BY_WORD[word]]
    if word in SOURCES_BY_WORD:
        return [f"$CI_PIPELINE_SOURCE == {_quoted(SOURCES_BY_WORD[word])}"]
    pattern = Pattern.written_as(word)
    if pattern is None:
        return [f"{variable} == {_quoted(word)}" for variable in spelling]
    # GitLab's expressions take no pattern of one character, and a variable that is not set counts as empty.
    if len(pattern.body) < 2 or pattern.body.endswith("\\"):
        raise Decline(f"the pattern {word} cannot stand in an expression", BY_HAND)
    checks = [f"{each} && " if pattern.matches("") and each in _BY_WORD.values() else "" for each in spelling]
    return [f"{check}{variable} =~ {pattern}" for check, variable in zip(checks, spelling, strict=True)]


def _quoted(text: str) -> str:
    return f"'{text}'" if '"' in text else f'"{text}"'


def _opposite(test: str) -> str:
    """The opposite is empty unless the test is one comparison, or asks for a branch or a tag."""
    if test in _BY_WORD.values():
        return f"{test} == null"
    try:
        tokens = list(tokens_in(test))
    except CodemodsError:
        return ""
    if len(tokens) == 3 and tokens[1] in _OPPOSITES:
        return f"{tokens[0]} {_OPPOSITES[tokens[1]]} {tokens[2]}"
    return ""


def _length(rules: Sequence[Rule]) -> int:
    lines = sum(1 + rule.is_never + len(rule.changes or ()) for rule in rules)
    overflow = sum(max(len(rule.test) - _LONGEST_TEST, 0) for rule in rules)
    return sum(len(rule.test) for rule in rules) + _COST_OF_A_LINE * lines + 3 * overflow


def _lets_through(scope: Scope, rules: Sequence[Rule], wanted: Runs) -> bool:
    world = scope.world
    passed = world.none
    for rule in reversed(rules):
        try:
            runs = scope.holds(rule.test) if rule.test else world.all
        except CodemodsError:
            return False
        if rule.changes is not None:
            runs &= changing(world, list(rule.changes))
        passed = passed - runs if rule.is_never else passed | runs
    return not possible(world, passed ^ wanted)
