"""What GitLab rejects in conditions. It checks every rule, be it one that no run gets to."""

from collections.abc import Iterator, Sequence

from codemods.gitlab.conditions.rules import TESTS
from codemods.gitlab.values import Value, is_open
from codemods.model.errors import CodemodsError, did_you_mean

_WHEN_OF_TRIGGER = ("on_success", "on_failure", "always", "manual")
_WHEN_OF_JOB = (*_WHEN_OF_TRIGGER, "delayed")
_SWITCHES = ("allow_failure", "interruptible")
_OF_JOB = ("variables", "start_in", "needs", *_SWITCHES)


def condition_faults(name: str, job: Value) -> Iterator[CodemodsError]:
    for key in "only", "except", "start_in":
        if job.get("rules") and (value := job.get(key)):
            yield value.error(f"{key} cannot be used with rules\nin the job {name}")
    yield from _when_faults(job, _WHEN_OF_TRIGGER if job.get("trigger") else _WHEN_OF_JOB)
    if not job.get("rules"):
        yield from _delay_faults(job)
    for rule in rules_in(job.get("rules")):
        yield from _rule_faults(rule, _OF_JOB, (*_WHEN_OF_JOB, "never"))
        yield from _delay_faults(rule)


def workflow_faults(rules: Value | None) -> Iterator[CodemodsError]:
    for rule in rules_in(rules):
        # Rules are often shared with jobs, and not every version of GitLab refuses a job's keys here.
        yield from _rule_faults(rule, (*_OF_JOB, "auto_cancel"), ("always", "never"))


def include_faults(rules: Value) -> Iterator[CodemodsError]:
    for rule in rules_in(rules):
        yield from _rule_faults(rule, (), ("always", "never"))


def rules_in(rules: Value | None) -> list[Value]:
    """Leave out those that a reference or an input keeps out of sight."""
    return [rule for rule in rules.items() if rule.is_mapping] if rules else []


def _rule_faults(rule: Value, settings: Sequence[str], whens: Sequence[str]) -> Iterator[CodemodsError]:
    known = (*TESTS, "when", *settings)
    for key, value in rule.entries.items():
        if key not in known and not is_open(key):
            yield value.error(f"this rule takes no {key}.{did_you_mean(key, known)}")
        elif key in _SWITCHES and not (value.is_unseen or isinstance(value.data, bool | None)):
            yield value.error(f"in a rule, {key} takes true or false")
    yield from _when_faults(rule, whens)


def _when_faults(holder: Value, whens: Sequence[str]) -> Iterator[CodemodsError]:
    when = holder.get("when")
    if when and not when.is_unseen and when.text not in whens:
        yield when.error(f"when takes one of {', '.join(whens)}")


def _delay_faults(holder: Value) -> Iterator[CodemodsError]:
    when, start = holder.get("when"), holder.get("start_in")
    if when and when.is_unseen:
        return
    is_delayed = holder.text_at("when") == "delayed"
    if when and is_delayed and not start:
        yield when.error("a delayed job needs start_in")
    if start and not is_delayed:
        yield start.error("start_in needs `when: delayed` beside it")
