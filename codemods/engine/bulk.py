"""Choosing every change, with the work shared between processes."""

from functools import partial

from codemods.engine.flow import Blocked, guarded
from codemods.engine.plan import Plan
from codemods.engine.run import Progress, Run
from codemods.engine.selection import Selection
from codemods.engine.visiting import Finished, Unsettled, settle, visit
from codemods.engine.workers import Workers
from codemods.loading.catalogue import is_built_in
from codemods.model.change import Findings
from codemods.model.workspace import Workspace

_FEWEST_FILES_FOR_OWN_CODE = 200
_NO_FINDINGS = Findings()


def run_all(
    plan: Plan,
    workspace: Workspace,
    selection: Selection,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Run:
    """Accept every change of every step."""
    # A user's own Python may keep state. Its workers start anew for each step, and only for many files.
    stateless = all(map(is_built_in, plan.recipes))
    with Workers(plan, jobs) as workers:

        def attempt(blocked: Blocked) -> Run:
            run = Run(plan, workspace.copy(), selection, blocked)
            for index, step in enumerate(plan.steps):
                if not stateless:
                    workers.stop()
                paths = run.paths(step)
                alone = not (stateless or jobs) and len(paths or ()) < _FEWEST_FILES_FOR_OWN_CODE
                task = partial(_whole_file, index, run.workspace, selection.named)
                run.accept_all(step, paths, workers.map(task, paths or (), alone=alone), progress)
            return run

        return guarded(attempt, workers.spread)


def _whole_file(
    step: int, workspace: Workspace, named: frozenset[str], plan: Plan, path: str
) -> Finished | Unsettled:
    findings = visit(plan.steps[step], path, workspace, path in named)
    if findings is None:
        return Unsettled.BINARY
    if findings == _NO_FINDINGS:
        return Unsettled.NOTHING_FOUND
    if any(change.paths != [path] for change in findings.changes):
        return Unsettled.REACHES_OTHER_FILES
    outcome = settle(findings)
    return Finished(outcome.findings, list(map(workspace.update_for, outcome.rewrites)), outcome.made)
