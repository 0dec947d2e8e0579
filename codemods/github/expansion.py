"""A compiled workflow as YAML text."""

from collections.abc import Iterator

from codemods.github.comparison import out_of_reach
from codemods.github.compiling import GitHubLeg, RunStep, compile_workflow
from codemods.github.expressions.functions import to_data
from codemods.github.expressions.spelling import as_text
from codemods.github.expressions.terms import Partial, Term, Value
from codemods.github.guard import check
from codemods.github.structure import workflow_at
from codemods.model.errors import CodemodsError, did_you_mean
from codemods.model.workspace import Workspace
from codemods.pipelines.printing import as_yaml
from codemods.pipelines.service import Expanded, Inputs


def expand(workspace: Workspace, path: str, inputs: Inputs) -> Expanded:
    workflow = workflow_at(workspace, path)
    if faults := check(workspace, path).faults:
        raise faults[0].error
    if workflow is None:
        raise CodemodsError("no such file", path)
    declared = workflow.declared_inputs
    if strays := [name for name in inputs.parameters if name.lower() not in declared]:
        raise CodemodsError(f"it has no input {strays[0]}.{did_you_mean(strays[0], declared)}", path)
    compiled = compile_workflow(workflow, inputs)
    document = _shown(compiled.settings | {"jobs": [dict(_job(run)) for run in compiled.runs]})
    text = as_yaml(document)
    open_jobs = dict.fromkeys(run.job for run in compiled.runs if not run.leg.is_exact)
    notes = [f"only a run knows the legs of {job}, so one stands for them all" for job in open_jobs]
    return Expanded(text, [*notes, *out_of_reach(workflow)])


def _job(run: GitHubLeg) -> Iterator[tuple[str, Value]]:
    if run.job:
        yield from (("id", run.job), ("name", run.shown_name))
    if run.matrix:
        yield "matrix", run.matrix
    if run.needs:
        yield "needs", list(dict.fromkeys(each.job for each in run.needs))
    yield from run.settings.items()
    if run.steps:
        yield "steps", [_step(step, run.leg.job.workflow.path) for step in run.steps]


def _step(step: RunStep, own_path: str) -> Value:
    path = step.source.workflow.path
    return step.settings if path == own_path else {"from": path, **step.settings}


def _shown(value: Value) -> object:
    if isinstance(value, Term | Partial):
        return as_text(value)
    if isinstance(value, dict):
        return {key: _shown(each) for key, each in value.items()}
    return [_shown(each) for each in value] if isinstance(value, list) else to_data(value)
