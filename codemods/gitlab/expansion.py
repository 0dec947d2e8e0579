"""A compiled pipeline as YAML text."""

import re
from collections.abc import Iterator
from typing import Any

from codemods.gitlab.conditions.examples import possible
from codemods.gitlab.conditions.patterns import Pattern
from codemods.gitlab.conditions.rules import USUAL_REFS, admitted
from codemods.gitlab.conditions.sets import Question, Runs
from codemods.gitlab.conditions.world import (
    KIND,
    MERGE_REQUEST,
    MERGE_REQUEST_EVENT,
    REF,
    SOURCE,
    SOURCES,
    Fact,
    Test,
    Unknown,
    World,
)
from codemods.gitlab.configuration import CONDITIONS, SCRIPTS, Configuration
from codemods.gitlab.faults import faults_in
from codemods.gitlab.includes import Options
from codemods.gitlab.jobs import Compiled, Instance, variable_data, variables_in
from codemods.gitlab.needs import needs_in
from codemods.gitlab.ownership import Root, roots_of
from codemods.gitlab.values import Value
from codemods.model.errors import CodemodsError, did_you_mean
from codemods.model.workspace import Workspace
from codemods.pipelines.printing import as_yaml
from codemods.pipelines.service import Expanded, Inputs, Start
from codemods.pipelines.wording import where


def variables_of(start: Start) -> dict[str, str]:
    """With the source of a merge request, the branch is the one that it comes from."""
    if start.source and start.source not in SOURCES:
        raise CodemodsError(f"there is no source {start.source}.{did_you_mean(start.source, SOURCES)}")
    if start.tag and (start.branch or start.source == MERGE_REQUEST_EVENT):
        raise CodemodsError("a run for a tag is not also for a branch or a merge request")
    given = {"CI_COMMIT_BRANCH": start.branch, "CI_COMMIT_TAG": start.tag, "CI_PIPELINE_SOURCE": start.source}
    return {name: text for name, text in given.items() if text}


def expand(workspace: Workspace, path: str, inputs: Inputs) -> Expanded:
    """An included file gives the pipeline that includes it."""
    roots = roots_of(workspace, path) or [Root(path)]
    root = next((each for each in roots if each.path == path), roots[0])
    world = World(inputs.variables, is_child=root.is_child)
    is_one_run = any(each in world.fixed for each in (KIND, REF, SOURCE))
    if is_one_run and world.fixed.get(KIND) != MERGE_REQUEST:
        world.fixed.setdefault(SOURCE, "push")
    run = _Run(world, is_one_run)
    options = Options(inputs.parameters, inputs.repositories, run.takes)
    compiled = Compiled(Configuration(workspace, root, options), world)
    if faults := faults_in(compiled):
        raise faults[0]
    document: dict[str, Any] = {"stages": compiled.stages}
    if workflow := compiled.configuration.document.get("workflow"):
        document["workflow"] = workflow.plain()
    listed = [each for each in compiled.instances if not is_one_run or run.left_of(each.runs & compiled.runs)]
    document["jobs"] = [_job(each, run) for each in listed]
    notes = list(_notes(compiled, run, path))
    if is_one_run:
        notes += (note for each in listed for note in _missing_needs(each, run))
    return Expanded(as_yaml(document), list(dict.fromkeys(notes)))


class _Run:
    """For one run, a variable that is neither given nor predefined has the value that the files give it."""

    def __init__(self, world: World, is_one: bool) -> None:
        self.world, self.is_one = world, is_one

    def left_of(self, runs: Runs) -> Runs:
        left = runs.given(self._answers_for(runs) if self.is_one else {})
        return left if possible(self.world, left) else self.world.none

    def _answers_for(self, runs: Runs) -> dict[Question, bool]:
        answers = {}
        for question in runs.questions():
            test = self.world.asked[question]
            if isinstance(test, Test) and (answer := self._if_unset(test)) is not None:
                answers[question] = answer
        return answers

    def _if_unset(self, test: Test) -> bool | None:
        subject, against = test
        if isinstance(against, Unknown):
            pair = [each for each in (subject, against) if not _is_users(each)]
            return not pair if not pair or (len(pair) == 1 and pair[0].is_always_set) else None
        if not _is_users(subject):
            return None
        return against.matches("") if isinstance(against, Pattern) else against is None

    def takes(self, rules: Value) -> bool:
        return not self.is_one or bool(self.left_of(admitted(self.world, rules)))

    def open_questions(self, runs: Runs) -> list[str]:
        names = []
        for question in self.left_of(runs).questions():
            asked = self.world.asked[question]
            if isinstance(asked, Fact):
                names.append(f"whether {asked.text}")
            else:
                unknowns = (each.name for each in asked if isinstance(each, Unknown))
                names += (name if "$" in name else f"the {name}" for name in unknowns)
        return names


def _is_users(unknown: Unknown) -> bool:
    """Tell whether it is a variable, and none of those that GitLab defines."""
    return re.fullmatch(r"\$(?!CI_|GITLAB_)[^ ]*", unknown.name) is not None


def _job(instance: Instance, run: _Run) -> dict[str, Any]:
    job = instance.value
    shown: dict[str, Any] = {"name": instance.name, "stage": instance.stage}
    settings = job.entries
    variables = instance.inherited | variables_in(job)
    if run.is_one:
        created = instance.pipeline.runs
        outcomes = [each for each in instance.outcomes if run.left_of(each.runs & created)]
        questions = [name for each in outcomes for name in run.open_questions(each.runs & created)]
        if questions:
            shown["depends on"] = list(dict.fromkeys(questions))
        else:
            settings = {key: each for key, each in settings.items() if key not in CONDITIONS}
            settings |= outcomes[0].settings
            variables = _of_workflow(instance, run) | variables_in(job) | variables_in(outcomes[0].rule)
    elif not ("rules" in job.entries or job.get("only") or instance.pipeline.workflow_rules):
        shown["only"] = list(USUAL_REFS)
    if variables or instance.matrix:
        shown["variables"] = {name: variable_data(each) for name, each in variables.items()} | instance.matrix
    for key, value in settings.items():
        if key not in ("stage", "variables", "parallel", "inherit") and value.data is not None:
            is_flattened = key in (*SCRIPTS, "rules")
            shown[key] = [each.plain() for each in value.items()] if is_flattened else value.plain()
    return shown


def _of_workflow(instance: Instance, run: _Run) -> dict[str, Value]:
    """Return the top-level variables, with those of the workflow's rule if it is plain which one matches."""
    outcomes = [each for each in instance.pipeline.workflow if run.left_of(each.runs)]
    ruled = variables_in(outcomes[0].rule) if len(outcomes) == 1 else {}
    return instance.inherited | {name: value for name, value in ruled.items() if instance.inherits(name)}


def _missing_needs(instance: Instance, run: _Run) -> Iterator[str]:
    """Raises CodemodsError if the run surely lacks a job that this one needs. Where it may, it says so."""
    pipeline = instance.pipeline
    for outcome in instance.outcomes:
        for need in needs_in(instance, outcome.settings.get("needs") or instance.value.get("needs")):
            if need.is_optional:
                continue
            for needed in need.found:
                lacking = run.left_of((outcome.runs & pipeline.runs) - needed.runs)
                reason = f"{instance.name} needs {needed.name}, which is not in this run"
                if lacking and not run.left_of(~lacking) and not pipeline.configuration.unbounded:
                    raise need.item.error(f"GitLab would create no pipeline: {reason}")
                if lacking:
                    yield f"{instance.job} needs {needed.job}, and a run that lacks it is refused"


def _notes(compiled: Compiled, run: _Run, path: str) -> Iterator[str]:
    configuration = compiled.configuration
    if configuration.root.path != path:
        yield f"{path} is a part of {configuration.root.path}, which is shown"
    for title in dict.fromkeys(configuration.unseen):
        yield f"{title} was not read, so its jobs and templates are missing"
    for rules in configuration.included.rules:
        runs = admitted(run.world, rules)
        if not run.is_one or run.open_questions(runs):
            yield f"the include with the rules at {where(rules.node)} is shown as if they held"
    if run.is_one and not run.left_of(compiled.runs):
        yield "the workflow's rules create no pipeline for this run"
