"""Comparing two versions of the workflows and actions that a change reaches.

Each file is compared alone with its inputs unknown, as other repositories may call it with any. Its callers
are compared too, to show what the change does to them.
"""

from collections.abc import Iterator, Mapping, Sequence

from codemods.github.compiling import Compiled, GitHubLeg, Renames, compile_workflow
from codemods.github.expressions.spelling import as_text
from codemods.github.guard import check
from codemods.github.ownership import owns
from codemods.github.structure import Workflow, is_local, paths_reaching, paths_used, users_in, workflow_at
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace
from codemods.pipelines.compiled import Pipeline
from codemods.pipelines.differences import compare_pipelines
from codemods.pipelines.files import bytes_of, root_of
from codemods.pipelines.findings import BROKEN, GONE_FILE, NEW_FILE, Comparison, Finding
from codemods.pipelines.guard import Fault, new_faults
from codemods.pipelines.pairing import pair_legs
from codemods.pipelines.reach import Reach
from codemods.pipelines.service import Inputs
from codemods.pipelines.whole_files import explain_whole_files


def compare(before: Workspace, after: Workspace, paths: Sequence[str], inputs: Inputs) -> Comparison:
    result = Comparison()
    own = [path for path in paths if owns(before, path) or owns(after, path)]
    reached = {each for tree in (before, after) if own for each in paths_reaching(tree, own)}
    # Where the user names the files, those that they call may have changed too.
    used = {each for tree in (before, after) for each in paths_used(tree, own)}
    for path in sorted(reached | {each for each in used if bytes_of(before, each) != bytes_of(after, each)}):
        if before.exists(path) or after.exists(path):
            result.pipelines.append(path)
            _compare_file(before, after, path, inputs, result)
    explain_whole_files(result, before, after, _pipeline_at)
    return result


def _pipeline_at(tree: Workspace, path: str) -> Pipeline:
    if faults := check(tree, path).faults:
        raise faults[0].error
    workflow = workflow_at(tree, path)
    if workflow is None:
        raise CodemodsError("it is no workflow", path)
    return compile_workflow(workflow, Inputs()).pipeline()


def _compare_file(before: Workspace, after: Workspace, path: str, inputs: Inputs, into: Comparison) -> None:
    if not before.exists(path) or not after.exists(path):
        tree, reach = (after, into.after) if after.exists(path) else (before, into.before)
        into.differences.append(Finding(NEW_FILE if tree is after else GONE_FILE, pipeline=path))
        if root := root_of(tree, path):
            reach.add(root)  # that it came or went is a difference
        return
    old_faults, faults = check(before, path).faults, check(after, path).faults
    if broken := new_faults(old_faults, faults):
        into.differences += (Finding(f"{BROKEN}: {each}", pipeline=path) for each in broken)
        return
    if faults:
        into.incomplete.append(Finding(f"it did not compile before: {faults[0]}", pipeline=path))
    elif old_faults:
        into.differences.append(Finding(f"it compiles now, and did not: {old_faults[0]}", pipeline=path))
    try:
        old, new = workflow_at(before, path), workflow_at(after, path)
        if old and new:
            _compare_workflows(old, new, inputs, into)
    except CodemodsError as error:
        if not old_faults:
            into.incomplete.append(Finding(f"it was not compared: {Fault(error)}", pipeline=path))


def _compare_workflows(old: Workflow, new: Workflow, inputs: Inputs, into: Comparison) -> None:
    was, now = (compile_workflow(each, inputs) for each in (old, new))
    twins = pair_legs(was.runs, now.runs)
    if renames := _renames(twins):
        now = compile_workflow(new, inputs, renames)
    found = compare_pipelines(new.path, was.pipeline(), now.pipeline())
    if not found.differences:
        found.incomplete += _unseen_readers(new.path, twins)
    found.opaque += (Finding(topic, pipeline=new.path) for topic in out_of_reach(new))
    _mark(old, was, found.before)
    _mark(new, now, found.after)
    into.extend(found)


def _renames(twins: Mapping[GitHubLeg, GitHubLeg]) -> Renames:
    renames: dict[str, dict[str, str]] = {}
    for one, other in twins.items():
        for old, new in zip(one.leg.chain, other.leg.chain, strict=False):
            is_same_file = old.job.workflow.path == new.job.workflow.path
            if is_same_file and old.job.id not in (job.id for job in new.job.workflow.jobs):
                renames.setdefault(new.job.workflow.path, {})[new.job.id] = old.job.id
    return renames


def _unseen_readers(path: str, twins: Mapping[GitHubLeg, GitHubLeg]) -> Iterator[Finding]:
    """An action sees the whole matrix, whatever it is passed. GitHub's own do not look."""
    jobs = {}
    for one, other in twins.items():
        actions = (step.source.action for step in other.steps if not is_local(step.source))
        foreign = next(
            (each for each in actions if each and not each.startswith(("actions/", "docker:"))), ""
        )
        if foreign and _spelled_matrix(one) != _spelled_matrix(other):
            jobs[one.job] = foreign
    for job, action in jobs.items():
        yield Finding(f"the matrix changes, and {action} could read it", job=job, pipeline=path)


def _spelled_matrix(run: GitHubLeg) -> dict[str, str]:
    return {key: as_text(value) for key, value in run.matrix.items()} if isinstance(run.matrix, dict) else {}


def out_of_reach(workflow: Workflow) -> list[str]:
    """Give what it uses that cannot be looked into, leaving aside other repositories' actions."""
    users = [user for user in users_in(workflow) if user in workflow.jobs or is_local(user)]
    names = dict.fromkeys(user.text("uses") for user in users if not user.called)
    return [f"{name} is out of reach, so only its inputs are known" for name in names]


def _mark(workflow: Workflow, compiled: Compiled, reach: Reach) -> None:
    reach.add(workflow.node)
    running = {step.source.node for run in compiled.runs for step in run.steps}
    for step in (step for job in workflow.jobs for step in job.steps if step.node not in running):
        reach.miss(step.node, "the step runs on no leg")
        if condition := step.get("if"):
            reach.add(condition)
