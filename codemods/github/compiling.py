"""What a workflow will run: each leg of each job, with local workflows and actions put in."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from codemods.github.expressions.evaluation import Contexts
from codemods.github.expressions.in_yaml import reads_in
from codemods.github.expressions.spelling import as_text
from codemods.github.expressions.terms import Partial, Value, unknown
from codemods.github.expressions.values import from_plain
from codemods.github.fields import Fields, within_call
from codemods.github.legs import Leg, any_leg, contexts_of, contexts_passed, legs_given, needs_context
from codemods.github.secrets import is_passed, secrets_in
from codemods.github.settings import Settings, job_settings, step_settings, workflow_settings
from codemods.github.structure import Job, Step, Workflow
from codemods.languages.yaml import Node
from codemods.languages.yaml.faults import fault
from codemods.languages.yaml.resolving import text_at
from codemods.pipelines import kinds
from codemods.pipelines.compiled import WITHIN, CompiledLeg, CompiledStep, Pipeline, Work
from codemods.pipelines.findings import Finding
from codemods.pipelines.service import Inputs
from codemods.pipelines.wording import short, where

# For each file, the former id of each job that was renamed.
Renames = Mapping[str, Mapping[str, str]]

_MOST_STEPS = 200_000
_READS_JOB_ID = re.compile(r"GITHUB_JOB|toJSON\(github\)")


class RunStep(NamedTuple):
    title: str
    source: Step
    settings: Settings
    leg: Leg
    caller: "RunStep | None"  # the step that uses the local action in which it stands


@dataclass(eq=False, kw_only=True)
class GitHubLeg(CompiledLeg):
    """One job as GitHub lists it. In a called workflow, `settings` has those of the calling job as "call"."""

    RENAMED = "this required check changes its name"
    IS_CHECK = True

    leg: Leg
    settings: Settings
    steps: list[RunStep]
    _fields: Fields = field(default_factory=Fields)

    @property
    def matrix(self) -> Value:
        return contexts_of(self.leg).get("matrix")

    def work(self, twin: CompiledLeg, names: Mapping[CompiledLeg, str]) -> Work:
        steps = [
            CompiledStep(step.title, step.source.action or "run", self._of(step), where(step.source.node))
            for step in self.steps
        ]
        return Work(self._fields.of_job(self.leg, self.settings), steps)

    def _of(self, step: RunStep) -> dict[str, str]:
        fields = self._fields.of_step(step.leg, step.source, step.settings)
        return within_call(fields, self._of(step.caller)) if step.caller else fields

    def as_written(self, text: str) -> str:
        return self._fields.as_written(text)

    def further_differences(self, new: CompiledLeg) -> Iterator[Finding]:
        assert isinstance(new, GitHubLeg)
        missing = new._missing_secrets()
        for name in sorted(missing.keys() - self._missing_secrets().keys()):
            topic = f"the secret {name} is not passed to the called workflow, so it is empty"
            topic += " unless the job's environment has it" if new.leg.job.get("environment") else ""
            yield Finding(topic, where(missing[name]), kind=kinds.SECRETS)
        if self.job == new.job:
            return
        for step in self.steps:
            if any(map(_READS_JOB_ID.search, self._of(step).values())):
                yield Finding(f"{where(step.source.node)} reads the job's id, which changes")

    def secrets(self) -> dict[str, Node]:
        job = self.leg.job
        nodes = [*job.workflow.scalars("env"), *job.scalars()]
        read = {name: node for node in reversed(nodes) for name in secrets_in(node)}
        # On this leg, a step may not run, and an expression may not get as far as a secret.
        settings = as_text([self.settings, *(step.settings for step in self.steps)]).upper() if read else ""
        return {name: node for name, node in read.items() if f"SECRETS.{name}" in settings}

    def _missing_secrets(self) -> dict[str, Node]:
        read = self.secrets() if self.leg.caller else {}
        return {name: node for name, node in read.items() if not is_passed(name, self.leg.caller)}

    def doubts(self, new: CompiledLeg) -> Iterator[str]:
        assert isinstance(new, GitHubLeg)
        for name in sorted(self._needs_in_another_case() ^ new._needs_in_another_case()):
            yield f"it needs {name}, whose id has another case, so GitHub may not find that job"

    def _needs_in_another_case(self) -> set[str]:
        jobs = [leg.job for leg in self.leg.chain]
        needed = {node.text for job in jobs for node in job.items("needs")}
        return needed - {each.id for job in jobs for each in job.needs}


class Compiled(NamedTuple):
    workflow: Workflow
    settings: Settings
    runs: list[GitHubLeg]

    def pipeline(self) -> Pipeline:
        fields = Fields()
        settings = fields.of_workflow(self.workflow, self.settings)
        return Pipeline(settings, self.runs, list(self.workflow.triggers), fields.as_written)


def _contexts_given(workflow: Workflow, inputs: Inputs) -> Contexts:
    """Parameters are the workflow's `inputs`, and variables its `vars`."""
    declared, known = workflow.declared_inputs, dict[str, Value]()
    for name, text in inputs.parameters.items():
        if name.lower() in declared:
            is_typed = text_at(declared[name.lower()], "type") in ("boolean", "number")
            known[name] = from_plain(text) if is_typed else text
    return {"inputs": Partial("inputs", known), "vars": Partial("vars", dict(inputs.variables))}


def compile_workflow(workflow: Workflow, inputs: Inputs, renames: Renames | None = None) -> Compiled:
    """An input that is not given stays unknown, so that the result holds for every caller."""
    given = _contexts_given(workflow, inputs)
    former_ids = (renames or {}).get(workflow.path, {})
    jobs: Value = {job.id: unknown("jobs", former_ids.get(job.id, job.id).lower()) for job in workflow.jobs}
    settings = workflow_settings(workflow, {**given, "jobs": jobs})
    return Compiled(workflow, settings, _Compiler(renames or {}).runs(workflow, given, None))


class _Compiler:
    def __init__(self, renames: Renames) -> None:
        self._renames = renames
        self._steps_left = _MOST_STEPS

    def runs(self, workflow: Workflow, given: Contexts, caller: Leg | None) -> list[GitHubLeg]:
        by_job = {
            job: [run for leg in self._legs(job, given, caller) for run in self._runs_of(leg)]
            for job in workflow.jobs
        }
        for job, runs in by_job.items():
            needed: list[CompiledLeg] = [run for need in job.needs for run in by_job[need]]
            for run in runs:
                run.needs = run.needs or needed
        return [run for runs in by_job.values() for run in runs]

    def _legs(self, job: Job, given: Contexts, caller: Leg | None) -> list[Leg]:
        if not job.workflow.is_action:
            given = {**given, "needs": needs_context(job, self._renames.get(job.workflow.path, {}))}
        legs = legs_given(job, given, caller)
        return legs if all(leg.is_exact for leg in legs) else [any_leg(job, given, caller)]

    def _runs_of(self, leg: Leg) -> list[GitHubLeg]:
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
        run = GitHubLeg(
            job=job.id, shown_name=shown_name, name=leg.name, leg=leg, settings=settings, steps=steps
        )
        run.values, run.outline = leg.name.split(", "), [step.title for step in steps]
        return [run]

    def _steps(self, leg: Leg, caller: RunStep | None = None) -> Iterator[RunStep]:
        self._steps_left -= 1 + len(leg.job.steps)
        if self._steps_left < 0:
            raise fault(leg.job.node, f"the workflow comes to more than {_MOST_STEPS:,} steps")
        for step in filter(leg.runs, leg.job.steps):
            title = short(step.text("name") or step.text("uses") or step.text("run"))
            title = caller.title + WITHIN + title if caller else title
            running = RunStep(title, step, step_settings(leg, step), leg, caller)
            yield running
            for inner in leg.calls(step):
                yield from self._steps(inner, running)


def check_name(leg: Leg) -> str:
    """The matrix values follow the job's name, unless the name reads the matrix itself."""
    node = leg.job.get("name")
    name = leg.text(node) or leg.job.id
    reads_matrix = node is not None and any(read.path[0] == "matrix" for read in reads_in(node))
    return f"{name} ({leg.name})" if leg.name and not reads_matrix else name
