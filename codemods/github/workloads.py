"""What the legs that run on a hosted image do there."""

from collections.abc import Iterator, Sequence

from codemods.github.legs import Leg, is_in_container
from codemods.github.structure import Job, Step
from codemods.languages.yaml import Node
from codemods.pipelines.images.needs import Input, Workload, trace_of_code
from codemods.pipelines.scripts import Script
from codemods.scripts.code import Code
from codemods.scripts.shells import shell_named


def host_of(leg: Leg) -> Leg:
    """Give the leg that has the runner: itself or, for an action's, the one that uses the action."""
    return next((each for each in leg.chain if not each.job.workflow.is_action), leg)


def workload_of(job: Job, legs: Sequence[Leg], knows_label: bool) -> Workload:
    """`legs` are some of the job's own, with those of the local actions that they use."""
    # The steps in a container see nothing of the image.
    on_host = [leg for leg in legs if not is_in_container(host_of(leg))]
    running = [(leg.at(step), step) for leg in on_host for step in leg.job.steps if leg.runs(step)]
    code = [each for leg, step in running for each in _code(leg, step)]
    inputs = [
        Input(step.action, name.lower(), leg.text(node), node)
        for leg, step in running
        for name, node in step.entries("with").items()
    ]
    names: list[Node | None] = [job.get("name"), *(step.get("name") for step in job.steps)]
    names += [node for leg in legs for source in leg.sources.values() for node in source.walk()]
    trace = trace_of_code(job.workflow.workspace, code)
    actions = [step.action for _, step in running]
    own_steps = [step.node for _, step in running if step.job is job]
    return Workload(trace, actions, inputs, list(filter(None, names)), knows_label, own_steps)


def _code(leg: Leg, step: Step) -> Iterator[Code]:
    """Yield the step's script, and the inputs and variables that may name a program or a script."""
    if run := step.get("run"):
        shells, folder = frozenset([shell_named(leg.shell(step))]), step.setting("working-directory")
        yield from Script(run, step.node, shells, leg.text(folder), texts=[leg.text(run)]).code()
    variables = [node for part in (step, step.job, step.workflow) for node in part.scalars("env")]
    for node in (*step.scalars("with"), *variables):
        yield Code(leg.text(node), node.file.path, node.line)
