"""What a workflow will run: each leg of each job, with local workflows and actions put in."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from codemods.github.expressions.evaluation import Contexts
from codemods.github.expressions.in_yaml import expressions_in, fault_at
from codemods.github.expressions.spelling import as_text, spelled
from codemods.github.expressions.terms import Partial, Value, as_term, unknown
from codemods.github.legs import Leg, any_leg, contexts_of, contexts_passed, legs_given, needs_context
from codemods.github.settings import Settings, job_settings, step_settings, workflow_settings
from codemods.github.structure import Job, Step, Workflow
from codemods.pipelines import compiled
from codemods.pipelines.findings import Finding
from codemods.pipelines.wording import short, where

# For each file, the former id of each job that was renamed.
Renames = Mapping[str, Mapping[str, str]]

_MOST_STEPS = 200_000
_READS_JOB_ID = re.compile(r"GITHUB_JOB|toJSON\(github\)")
_TYPED = ("on", "strategy", "with", "call")  # in a workflow or job; all else reaches a runner as text

_NEVER_TEXT = ("continue-on-error", "timeout-minutes", "cancel-in-progress")  # GitHub converts none to these


class RunStep(NamedTuple):
    title: str
    source: Step
    settings: Settings


@dataclass(eq=False, kw_only=True)
class Run(compiled.Leg):
    """One job as GitHub lists it. In a called workflow, `settings` has those of the calling job as "call"."""

    RENAMED = "this required check changes its name"

    leg: Leg
    settings: Settings
    steps: list[RunStep]

    @property
    def matrix(self) -> Value:
        return contexts_of(self.leg).get("matrix")

    def work(self, twin: compiled.Leg, names: Mapping[compiled.Leg, str]) -> compiled.Work:
        steps = [
            compiled.Step(title, source.action or "run", dict(_flat(settings)), where(source.node))
            for title, source, settings in self.steps
        ]
        return compiled.Work(_fields("the job's", self.settings), steps)

    def further_differences(self, new: compiled.Leg) -> Iterator[Finding]:
        for step in self.steps if self.job != new.job else ():
            if any(_READS_JOB_ID.search(text) for _, text in _flat(step.settings)):
                yield Finding(f"{where(step.source.node)} reads the job's id, which changes")


class Compiled(NamedTuple):
    settings: Settings
    runs: list[Run]

    def pipeline(self) -> compiled.Pipeline:
        return compiled.Pipeline(_fields("the workflow's", self.settings), self.runs)


def compile_workflow(workflow: Workflow, given: Contexts, renames: Renames | None = None) -> Compiled:
    """An input that is not `given` stays unknown, so that the result holds for every caller."""
    former_ids = (renames or {}).get(workflow.path, {})
    jobs: Value = {job.id: unknown("jobs", former_ids.get(job.id, job.id).lower()) for job in workflow.jobs}
    settings = workflow_settings(workflow, {**given, "jobs": jobs})
    return Compiled(settings, _Compiler(renames or {}).runs(workflow, given, None))


class _Compiler:
    def __init__(self, renames: Renames) -> None:
        self._renames = renames
        self._steps_left = _MOST_STEPS

    def runs(self, workflow: Workflow, given: Contexts, caller: Leg | None) -> list[Run]:
        by_job = {
            job: [run for leg in self._legs(job, given, caller) for run in self._runs_of(leg)]
            for job in workflow.jobs
        }
        for job, runs in by_job.items():
            needed: list[compiled.Leg] = [run for need in job.needs for run in by_job[need]]
            for run in runs:
                run.needs = run.needs or needed
        return [run for runs in by_job.values() for run in runs]

    def _legs(self, job: Job, given: Contexts, caller: Leg | None) -> list[Leg]:
        if not job.workflow.is_action:
            given = {**given, "needs": needs_context(job, self._renames.get(job.workflow.path, {}))}
        legs = legs_given(job, given, caller)
        return legs if all(leg.is_exact for leg in legs) else [any_leg(job, given, caller)]

    def _runs_of(self, leg: Leg) -> list[Run]:
        job, settings, shown_name = leg.job, job_settings(leg), check_name(leg)
        if called := job.called:
            runs = self.runs(called, contexts_passed(leg, job, called), leg)
            for run in runs:
                run.job, run.shown_name = f"{job.id}/{run.job}", f"{shown_name} / {run.shown_name}"
                run.name = ", ".join(filter(None, (leg.name, run.name)))
                inner = run.settings.get("call")
                run.settings["call"] = settings | {"call": inner} if inner else settings
            return runs
        steps = list(self._steps(leg))
        run = Run(job=job.id, shown_name=shown_name, name=leg.name, leg=leg, settings=settings, steps=steps)
        run.values, run.outline = leg.name.split(", "), [step.title for step in steps]
        return [run]

    def _steps(self, leg: Leg, within: str = "") -> Iterator[RunStep]:
        self._steps_left -= 1 + len(leg.job.steps)
        if self._steps_left < 0:
            raise fault_at(leg.job.node, f"the workflow comes to more than {_MOST_STEPS:,} steps")
        for step in filter(leg.runs, leg.job.steps):
            title = within + short(step.text("name") or step.text("uses") or step.text("run"))
            yield RunStep(title, step, step_settings(leg, step))
            for inner in leg.calls(step):
                yield from self._steps(inner, f"{title} > ")


def check_name(leg: Leg) -> str:
    """The matrix values follow the job's name, unless the name reads the matrix itself."""
    node = leg.job.get("name")
    name = leg.text(node) or leg.job.id
    reads = [read for each in expressions_in(node) for read in each.reads] if node else []
    return f"{name} ({leg.name})" if leg.name and not any(r.path[0] == "matrix" for r in reads) else name


def _fields(owner: str, settings: Settings) -> dict[str, str]:
    return {
        f"{owner} {name}": text
        for key, value in settings.items()
        for name, text in _flat({key: value}, typed=key in _TYPED)
    }


def _flat(settings: Settings, above: str = "", *, typed: bool = False) -> Iterator[tuple[str, str]]:
    for key, value in settings.items():
        if isinstance(value, dict) and value and not isinstance(value, Partial):
            yield from _flat(value, f"{above}{key}.", typed=typed)
        elif typed or isinstance(value, list | dict) or (key in _NEVER_TEXT and isinstance(value, str)):
            yield above + key, spelled(as_term(value))
        else:
            yield above + key, as_text(value)
