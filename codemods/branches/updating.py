"""The whole update, for the command line and for Python."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from codemods.branches import publishing
from codemods.branches.model import BranchResult, RecipeCall, Target, may_be_kept
from codemods.branches.plan_file import home_of, read_plan
from codemods.branches.preparing import prepare
from codemods.branches.pushing import Push
from codemods.engine.run import Progress
from codemods.loading.settings import load_settings
from codemods.model.errors import CodemodsError
from codemods.storage.folder import default_root


def update_branches(
    recipe: str | None = None,
    arguments: Mapping[str, object] | None = None,
    *,
    branches: Sequence[str] = (),
    tags: Sequence[str] = (),
    plan: str | Path | None = None,
    root: str | Path | None = None,
    exclude: Sequence[str] = (),
    remote: str = "",
    new_branch: str = "",
    message: str = "",
    write: bool = False,
    strict: bool = False,
    verify: bool = False,
    patches: str | Path | None = None,
    push: str = "",
    progress: Progress | None = None,
) -> list[BranchResult]:
    """Do what `codemods branches` does, for a recipe and patterns of branches or tags, or for a plan file.

    No branch is moved if one is refused, with `strict` has a declined place, or with `verify` has a verdict
    other than "same".
    """
    _check_source(bool(plan), bool(recipe), bool(branches or tags), bool(arguments))
    if push and not write:
        raise CodemodsError("there is nothing to push without --write")
    if plan:
        home = home_of(Path(plan))
        targets, catalogue = read_plan(Path(plan))
    else:
        home = Path(root) if root else default_root()
        targets = [Target(home, branches, [RecipeCall(recipe or "", arguments or {})], tags=tags)]
        catalogue = load_settings(home).catalogue
    targets = [_overridden(each, exclude, remote, new_branch, message) for each in targets]
    results = prepare(targets, catalogue, store=write or bool(patches), verify=verify, progress=progress)
    pushing = _check_destinations(results, write, push)
    if not may_be_kept(results, strict=strict):
        return results
    if write or patches:
        publishing.commit(results)
    if patches:
        publishing.export_patches(results, Path(patches))
    if write:
        publishing.move_branches(results, home, recipe or f"--plan {plan}")
    if pushing:
        pushing.send()
    return results


def _check_source(has_plan: bool, has_recipe: bool, has_patterns: bool, has_arguments: bool) -> None:
    if has_plan == has_recipe or has_recipe != has_patterns or (has_plan and has_arguments):
        raise CodemodsError("give a recipe and its branches or tags, or else a plan")


def _overridden(target: Target, exclude: Sequence[str], remote: str, new_branch: str, message: str) -> Target:
    """What the caller gives counts before what a plan file says."""
    return replace(
        target,
        exclude=[*target.exclude, *exclude],
        remote=remote or target.remote,
        new_branch=new_branch or target.new_branch,
        message=message or target.message,
    )


def _check_destinations(results: list[BranchResult], write: bool, push: str) -> Push | None:
    """Refuse the branches that could not be moved or pushed, before any is."""
    if write:
        publishing.refuse_busy(results)
    if not push:
        return None
    pushing = Push(results, push)
    pushing.check()
    return pushing
