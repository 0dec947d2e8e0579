"""Comparing when two versions of a job run, and what their rules decide. Each difference has an example."""

from collections.abc import Iterator, Mapping, Sequence

from codemods.gitlab.conditions.examples import example_of, possible
from codemods.gitlab.conditions.rules import Outcome
from codemods.gitlab.conditions.sets import Runs
from codemods.gitlab.conditions.world import World
from codemods.gitlab.jobs import Compiled, Instance, variables_in
from codemods.gitlab.legs import OVERRIDABLE, needs_text, variable_text, variable_texts
from codemods.gitlab.values import Value, as_text
from codemods.model.errors import CodemodsError
from codemods.pipelines import kinds
from codemods.pipelines.findings import Comparison, Finding
from codemods.pipelines.kinds import Kind
from codemods.pipelines.wording import change_in

Decided = Sequence[tuple[Runs, Mapping[str, str]]]  # the settings that hold in each set of runs


class Decisions:
    """It looks only at the runs of `within`, and adds what it finds to the comparison."""

    def __init__(self, world: World, path: str, into: Comparison) -> None:
        self._world, self._path, self._into = world, path, into
        self._examples: dict[Runs, str | None] = {}

    def compare_workflows(self, old: Compiled, new: Compiled, within: Runs) -> None:
        for one, other, topic in (old, new, "is no longer created"), (new, old, "is now also created"):
            changed = within & (one.runs - other.runs)
            if not one.configuration.unseen:
                changed = self._with_a_job(changed, one)
            self._report(changed, f"a pipeline {topic}", "", kinds.TRIGGERS)
        before, after = (
            [(each.runs, dict(_of_workflow(each))) for each in side.workflow] for side in (old, new)
        )
        self._compare_settings(before, after, within, "")

    def _with_a_job(self, runs: Runs, pipeline: Compiled) -> Runs:
        """Return some of these runs that have a job. Without one, GitLab creates no pipeline anyway."""
        parts = dict.fromkeys(runs & instance.runs for instance in pipeline.instances)
        return next((part for part in parts if possible(self._world, part)), self._world.none)

    def compare_jobs(self, old: Instance, new: Instance, within: Runs, title: str) -> None:
        self._report(within & (old.runs - new.runs), "the job no longer runs", title, kinds.JOB_CONDITIONS)
        self._report(within & (new.runs - old.runs), "the job now also runs", title, kinds.JOB_CONDITIONS)
        ruled = {name for side in (old, new) for each in side.outcomes for name in variables_in(each.rule)}
        before, after = (
            [(each.runs, _of_job(side, each, ruled)) for each in side.outcomes] for side in (old, new)
        )
        self._compare_settings(before, after, within, title)

    def _compare_settings(self, old: Decided, new: Decided, within: Runs, title: str) -> None:
        for subject in dict.fromkeys(key for _, settings in (*old, *new) for key in settings):
            before, after = self._by_text(old, subject), self._by_text(new, subject)
            for was, one in before.items():
                for now, other in after.items():
                    if was != now:
                        topic = f"{subject} {_change(was, now)}"
                        is_always = len(before) == len(after) == 1
                        kind = kinds.kind_of_setting(subject)
                        self._report(within & one & other, topic, title, kind, is_always=is_always)

    def _by_text(self, decided: Decided, subject: str) -> dict[str | None, Runs]:
        found: dict[str | None, Runs] = {}
        for runs, settings in decided:
            text = settings.get(subject)
            found[text] = found.get(text, self._world.none) | runs
        return found

    def _report(self, runs: Runs, topic: str, job: str, kind: Kind, *, is_always: bool = False) -> None:
        if runs not in self._examples:
            can_happen = possible(self._world, runs)
            self._examples[runs] = str(example_of(self._world, runs) or "") if can_happen else None
        example = self._examples[runs]
        if example:
            worded = topic if is_always else f"{topic} {example}"
            self._into.differences.append(Finding(worded, job=job, pipeline=self._path, kind=kind))
        elif example is not None:
            doubt = f"it could be neither shown nor ruled out that {topic} in some runs"
            self._into.incomplete.append(Finding(doubt, job=job, pipeline=self._path))


def same_templates(old: Compiled, new: Compiled) -> Iterator[tuple[Value, Value]]:
    """Pair the versions of each template that jobs take, if as a job it would be decided alike.

    That accounts for a condition which all its jobs override.
    """
    taken = {node for job in new.configuration.jobs.values() for node in job.via}
    for name, after in new.configuration.entries.items():
        before = old.configuration.entries.get(name)
        if before is None or not name.startswith(".") or after.node not in taken:
            continue
        found = Comparison()
        twins = Instance(name, name, before, {}, old), Instance(name, name, after, {}, new)
        try:
            Decisions(new.world, "", found).compare_jobs(*twins, new.world.all, name)
        except CodemodsError:
            continue
        if not found.differences and not found.incomplete:
            yield before, after


def _change(old: str | None, new: str | None) -> str:
    wording = change_in(old, new)
    return f"changes from {old} to {new}" if wording.lines and old and new else wording.predicate


def _of_workflow(outcome: Outcome) -> Iterator[tuple[str, str]]:
    for key, value in outcome.settings.items():
        if key == "variables" and value.is_mapping:
            yield from ((f"the variable {name}", variable_text(each)) for name, each in value.entries.items())
        elif (key, value.text) != ("when", "always"):
            yield f"the workflow's {key}", as_text(value.plain())


def _of_job(instance: Instance, outcome: Outcome, ruled: set[str]) -> dict[str, str]:
    """`ruled` are the variables that a rule sets in either version."""
    job = instance.value
    own = {key: value for key in OVERRIDABLE if (value := job.get(key))}
    # A job that is manual by its own `when` may fail. One that a rule makes manual may not.
    texts = {"when": "on_success", "allow_failure": as_text(job.text_at("when") == "manual")}
    variables = variable_texts(instance) if ruled else {}
    for key, value in (own | outcome.settings).items():
        if key == "needs":
            texts[key] = needs_text(instance, value)
        elif key == "variables" and value.is_mapping:
            variables |= {name: variable_text(each) for name, each in value.entries.items()}
        else:
            texts[key] = value.text if key == "when" and value.text else as_text(value.plain())
    # Versions of GitLab differ on whether an empty list in a rule overrides the job's order.
    if texts.get("needs") == "[]" and "needs" in outcome.settings:
        below = needs_text(instance, own["needs"]) if "needs" in own else "stages"
        texts["needs"] = f"[] by a rule, over {below}"
    settings = {f"the job's {key}": text for key, text in texts.items()}
    return settings | {f"the variable {name}": variables[name] for name in sorted(ruled) if name in variables}
