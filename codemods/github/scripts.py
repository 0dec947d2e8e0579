"""The scripts of a workflow's jobs or of a composite action, with their shell and system."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from codemods.github.branches import own_names
from codemods.github.calls import steps_before
from codemods.github.flow import origins_of
from codemods.github.legs import Leg, any_leg, legs_of, system_of
from codemods.github.structure import Job, Step, Workflow
from codemods.languages.holes import HOLE
from codemods.languages.yaml import Node, Scalar
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace, remembered
from codemods.pipelines import scripts
from codemods.pipelines.scripts import Conventions, Script, System, system_named
from codemods.scripts.call import Call
from codemods.scripts.code import Code, bodies_of
from codemods.scripts.folders import SOURCES, within
from codemods.scripts.shells import shell_named
from codemods.scripts.sure import SureTrace
from codemods.scripts.trace import Trace
from codemods.scripts.variables import assignments_in

CONVENTIONS = Conventions(
    places={r"\$\{\{\s*github\.workspace\s*\}\}|\$(?:env:)?GITHUB_WORKSPACE\b": SOURCES}
)
# These run their input `run` in a virtual machine, among the checkout's files.
_MACHINES = ("vmactions/", "cross-platform-actions/action", "uraimo/run-on-arch-action")
_Use = tuple[Step, Sequence[Leg]]


def jobs_in(workflow: Workflow) -> Iterator[scripts.JobScripts]:
    """The scripts of a local action stand in the place of the step that uses it."""
    for job in workflow.jobs:
        legs = _legs(job)
        uses = [use for step in job.steps for use in _uses(step, legs)]
        found = [script for step, running in uses for script in _scripts(step, running or legs)]
        systems = frozenset(map(system_of, legs))
        yield scripts.JobScripts(job.id, job.node, systems, found, _passed_systems(job, systems))


def trace_of(step: Step) -> Trace:
    """Give all that a step may run on the legs where its `if` can hold, through local actions too."""
    return step.workflow.workspace.remember(_trace, step)


def is_sure_to_run(step: Step, command: re.Pattern[str]) -> bool:
    """Tell whether a command that the step's trace has found is more than named on the way."""
    trace = SureTrace(step.workflow.workspace)
    _follow(step, trace)
    return trace.runs(command)


def checkouts_until(step: Step) -> dict[str, str]:
    """Name what the job has checked out in each folder by the step's end. The tree itself has no name."""
    workspace = step.workflow.workspace
    return dict(pair for each in [*steps_before(step), step] for pair in _checkouts(workspace, each))


@remembered
def _checkouts(_: Workspace, step: Step) -> list[tuple[str, str]]:
    found: list[tuple[str, str]] = []
    for inner, legs in _uses(step, _legs(step.job)):
        if legs and inner.action == "actions/checkout":
            node = inner.get("with", "path")
            paths = [node.text, *_texts(node, inner, legs)] if node else [""]
            name = next(_other_sources(inner, legs), "")
            found += ((within(SOURCES, path, CONVENTIONS.places), name) for path in paths)
    return found


def _other_sources(checkout: Step, legs: Sequence[Leg]) -> Iterator[str]:
    """What a run chooses, such as a pull request's head or an input, is taken for the commit under test."""
    workflow = checkout.workflow
    if node := checkout.get("with", "repository"):
        for name in _texts(node, checkout, legs):
            if re.sub(HOLE, "", name).strip("/ ") and name not in own_names(workflow.workspace):
                yield f"the repository {name}"
    if node := checkout.get("with", "ref"):
        # A branch whose pushes start this workflow holds it too, so it is a version of this tree.
        own = ["", "main", "master", *(each.text for each in workflow.items("on", "push", "branches"))]
        for name in _texts(node, checkout, legs):
            if "${{" not in name and name.removeprefix("refs/heads/") not in own:
                yield f"the ref {name}"


def _trace(workspace: Workspace, step: Step) -> Trace:
    trace = Trace(workspace)
    _follow(step, trace)
    return trace


def _follow(step: Step, trace: Trace) -> None:
    for earlier in steps_before(step):
        trace.variables.add(_handed_on(step.workflow.workspace, earlier))
    code: list[Code] = []
    for inner, legs in _uses(step, _legs(step.job)):
        if legs:
            trace.variables.add(_variables(inner, legs))
            code += _code(inner, legs)
            # An input may hold a command, and an action that has no steps names its own program.
            nodes = inner.scalars("with")
            if inner.called and not inner.called.steps:
                nodes += inner.called.scalars("runs")
            for node in nodes:
                code += (Code(text, node.file.path, node.line) for text in _texts(node, inner, legs))
    for each in code:
        trace.run(each, Call((), "", 0, folder=SOURCES, places=CONVENTIONS.places))


def _code(step: Step, legs: Sequence[Leg]) -> list[Code]:
    """It comes without the variables as they are written, since `_variables` works them out."""
    return [
        each._replace(variables=())
        for script in _scripts(step, legs)
        for each in script.code(places=CONVENTIONS.places)
    ]


def _variables(step: Step, legs: Sequence[Leg]) -> Iterator[tuple[str, str]]:
    for part in (step.workflow, step.job, step):
        for name, node in part.entries("env").items():
            yield from ((name, text) for text in _texts(node, step, legs))


@remembered
def _handed_on(workspace: Workspace, step: Step) -> list[tuple[str, str]]:
    """Give what a step's own script may set for the later ones."""
    if "GITHUB_ENV" not in step.text("run"):
        return []
    code = _code(step, _legs(step.job))
    bodies = (body for each in code for body in workspace.remember(bodies_of, each)[""])
    return [setting for body in bodies for setting in assignments_in(body.calls or ())]


def _passed_systems(job: Job, systems: frozenset[System]) -> frozenset[System]:
    """A reusable workflow's callers often choose its runner."""
    if "unknown" not in systems:
        return systems
    origins = [each.node.text for label in job.scalars("runs-on") for each in origins_of(label, job)]
    # An expression may name a system too, as in `matrix.os || 'windows-2022'`.
    labels = re.findall(r"'([^']*-[^']*)'", " ".join(origins))
    labels += (text for text in origins if "${{" not in text)
    return frozenset(map(system_named, labels)) | (systems - {"unknown"})


def _legs(job: Job) -> list[Leg]:
    try:
        legs = legs_of(job)
    except CodemodsError:  # A faulty matrix does not hide the scripts.
        legs = []
    return legs or [any_leg(job, {}, None)]


def _uses(step: Step, legs: Sequence[Leg]) -> Iterator[_Use]:
    """Yield the step and those of its local action, each with the legs on which it may run."""
    running = list(legs)
    inner: list[Leg] = []
    with suppress(CodemodsError):  # A fault in a condition or in the action does not hide the step.
        running = [leg for leg in legs if leg.runs(step)] if step.get("if") else running
        inner = [each for leg in running for each in leg.calls(step)]
    yield step, running
    if inner:
        for each in inner[0].job.steps:
            yield from _uses(each, inner)


def _scripts(step: Step, legs: Sequence[Leg]) -> Iterator[Script]:
    if isinstance(run := step.get("run"), Scalar):
        shells = frozenset(shell_named(leg.shell(step)) for leg in legs)
        systems = frozenset(system_of(leg.chain[-1]) for leg in legs)
        folder = step.setting("working-directory")
        texts = _texts(run, step, legs)
        yield Script(run, step.node, shells, folder.text if folder else "", systems=systems, texts=texts)
    elif step.action.startswith(_MACHINES) and isinstance(run := step.get("with", "run"), Scalar):
        yield Script(run, step.node, frozenset(["sh"]), texts=_texts(run, step, legs))


def _texts(node: Node, step: Step, legs: Sequence[Leg]) -> list[str]:
    if "${{" in node.text:
        with suppress(CodemodsError):
            return sorted({leg.at(step).text(node) for leg in legs})
    return [node.text]
