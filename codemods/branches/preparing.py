"""Working out what each branch would become. No ref moves here."""

import os
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from codemods.branches.matching import starts
from codemods.branches.model import BranchResult, Target, filled, filled_template
from codemods.engine.bulk import run_all
from codemods.engine.flow import verified
from codemods.engine.plan import Plan
from codemods.engine.run import Progress
from codemods.engine.selection import Selection
from codemods.engine.workers import Workers
from codemods.loading.catalogue import Catalogue
from codemods.loading.settings import excluded_by
from codemods.loading.spelling import run_command, typed_pairs
from codemods.model.errors import CodemodsError, placed_at
from codemods.model.workspace import Workspace
from codemods.storage.blobs import BlobCache
from codemods.storage.commit import Commit
from codemods.storage.git import GitError, Repository

_DEFAULT_MESSAGE = "Run {recipe}\n\n{commands}"
_FEWEST_FOR_WORKERS = 4


@dataclass
class _Work:
    result: BranchResult
    target: Target
    fields: dict[str, str]
    plans: list[tuple[Plan, Mapping[str, object]]] = field(default_factory=list)  # each with its arguments
    exclude: list[str] = field(default_factory=list)


@dataclass
class _Batch:
    """What each worker process has a copy of."""

    works: Sequence[_Work]
    store: bool
    verify: bool
    blobs: BlobCache = field(default_factory=BlobCache)


def prepare(
    targets: Sequence[Target],
    catalogue: Catalogue,
    *,
    store: bool,
    verify: bool,
    progress: Progress | None = None,
) -> list[BranchResult]:
    """Every name and argument is checked before any branch is read. With `store`, trees are written."""
    works: dict[object, _Work] = {}
    for target in targets:
        _add(works, target, catalogue)
    for work in works.values():
        _name(work)
    destinations = Counter((work.result.git.common_dir, work.result.destination) for work in works.values())
    if shared := [name for (_, name), times in destinations.items() if times > 1]:
        advice = "put {branch} or {tag} in the new name"
        raise CodemodsError(f"several branches would be committed to {shared[0]}; {advice}")
    ordered = list(works.values())
    jobs = os.cpu_count() or 1 if len(ordered) >= _FEWEST_FOR_WORKERS else 1
    results: list[BranchResult] = []
    with Workers(_Batch(ordered, store, verify), jobs) as workers:
        for result in workers.map(_run, [str(index) for index in range(len(ordered))]):
            results.append(replace(result, git=ordered[len(results)].result.git))
            if progress:
                progress(result.branch, len(results), len(ordered))
    return results


def _add(works: dict[object, _Work], target: Target, catalogue: Catalogue) -> None:
    git = Repository(target.folder)
    for name, commit, fields, is_tag in starts(git, target):
        result = BranchResult(git, name, name, commit, None, is_tag=is_tag)
        work = works.setdefault((git.common_dir, name, is_tag), _Work(result, target, {}))
        earlier = work.target.remote, work.target.new_branch, work.result.git.prefix
        if earlier != (target.remote, target.new_branch, git.prefix):
            raise CodemodsError(f"two entries for {name} differ in their path, remote or new-branch")
        work.fields |= fields
        work.exclude += target.exclude
        for call in target.calls:
            arguments = {key: filled(each, fields) for key, each in call.arguments.items()}
            with placed_at(call.path, call.line):
                work.plans.append((Plan(call.recipe, arguments, catalogue), arguments))


def _name(work: _Work) -> None:
    """Set the destination and the commit's message."""
    result, recipes = work.result, dict.fromkeys(plan.name for plan, _ in work.plans)
    fields = work.fields | {"recipe": "+".join(recipes)}
    result.destination = filled_template(work.target.new_branch or "{branch}", fields)
    if not result.is_in_place:
        try:
            result.git.text("check-ref-format", "--branch", result.destination)
        except GitError as error:
            raise CodemodsError(f"{result.destination!r} cannot name a branch") from error
    fields["recipe"] = ", ".join(recipes)
    fields["arguments"] = shlex.join(pair for _, arguments in work.plans for pair in typed_pairs(arguments))
    fields["commands"] = "\n".join(run_command(plan.name, arguments) for plan, arguments in work.plans)
    result.message = filled_template(work.target.message or _DEFAULT_MESSAGE, fields).strip() + "\n"


def _run(batch: _Batch, index: str) -> BranchResult:
    work = batch.works[int(index)]
    result = work.result
    starts_there = result.is_in_place and not work.target.remote
    result.old = result.start if starts_there else result.git.refs(result.ref).get("")
    with Commit(result.git, result.start, batch.blobs) as source:
        workspace = _run_recipes(work, Workspace(source))
        result.whole.verification = verified(workspace) if batch.verify else None
        if result.whole.updates and (batch.store or result.old not in (None, result.start)):
            result.tree = source.write_tree(result.whole.updates)
            is_altered = result.tree != result.git.text("rev-parse", f"{result.start}^{{tree}}")
        else:
            is_altered = source.is_altered_by(result.whole.updates)
    if is_altered:
        _compare_with_destination(result)
    elif unmet := [each.reason for outcome in result.results for each in outcome.unmet]:
        result.status, result.reason = "skipped", unmet[0]
    failed = [each.path for outcome in result.results for each in outcome.failed]
    if failed and result.status in ("current", "skipped"):
        result.status, result.reason = "failed", f"{failed[0]} was not checked"
    return result


def _run_recipes(work: _Work, workspace: Workspace) -> Workspace:
    selection = Selection(exclude=[*work.exclude, *excluded_by(workspace.read)])
    for plan, _ in work.plans:
        earlier = set(workspace.updates())
        run = run_all(plan, workspace, selection)
        workspace, outcome = run.workspace, run.result()
        work.result.whole.updates = outcome.updates
        outcome.updates = [update for update in outcome.updates if update not in earlier]
        work.result.results.append(outcome)
    return workspace


def _compare_with_destination(result: BranchResult) -> None:
    """Set the status of a branch that the recipes change."""
    if result.old is None or result.old == result.start or result.git.is_ancestor(result.old, result.start):
        result.status = "behind"
    elif result.git.is_commit_of(result.old, result.tree, result.start):
        result.status, result.commit, result.whole.updates = "current", result.old, []
    else:
        result.status = "refused"
        advice = "give --new-branch" if result.is_in_place else "delete it, or choose another --new-branch"
        result.reason = f"the local {result.destination} has other commits; {advice}"
