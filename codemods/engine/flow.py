"""The one flow: read, compute changes, check them, choose among them, verify, write.

A bulk run, a review and a branch update differ in their source, in who chooses, and in where the result goes.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from codemods.engine.plan import Plan
from codemods.engine.result import Result
from codemods.engine.run import Run
from codemods.engine.selection import Selection
from codemods.loading.settings import load_settings
from codemods.model.change import Declined
from codemods.model.guard import Spread, in_turn
from codemods.model.recipe import Recipe
from codemods.model.workspace import Workspace
from codemods.storage.folder import Folder, default_root

if TYPE_CHECKING:
    from codemods.pipelines.verdict import Verification

Blocked = Mapping[str, Declined]  # files that are not to change, with the reason


@dataclass(frozen=True)
class Request:
    """A recipe to run on files of a folder."""

    folder: Folder
    plan: Plan
    selection: Selection


def read_request(
    recipe: Recipe | str,
    paths: Sequence[str | Path],
    arguments: Mapping[str, object] | None,
    exclude: Sequence[str],
    files: Sequence[str],
    root: Path | None,
    *,
    writing: bool,
) -> Request:
    folder = Folder(root or default_root(), writing=writing)
    settings = load_settings(folder.root)
    plan = Plan(recipe, arguments, settings.catalogue, files)
    return Request(folder, plan, Selection.on_disk(folder.root, paths, [*settings.exclude, *exclude]))


def guarded(
    attempt: Callable[[Blocked], Run],
    spread: Spread = in_turn,
    vetoes: Callable[[Run], Blocked] = lambda _: {},
) -> Run:
    """Attempt a run. While a guard or a veto objects to some of its files, start over without them."""
    blocked: Blocked = {}
    while True:
        run = attempt(blocked)
        objections = {**run.objections(spread), **vetoes(run)}
        if objections.keys() <= blocked.keys():
            return run
        blocked = {**objections, **blocked}


def verified(after: Workspace, jobs: int | None = 1) -> "Verification":
    """What the workspace's pending results do to the meaning of its pipelines."""
    from codemods.engine.verifying import verify_updates

    return verify_updates(after, jobs)


def conclude(
    run: Run, *, verify: bool = False, write: Path | None = None, command: str = "run", jobs: int | None = 1
) -> Result:
    """The run's result, written under the root `write`. With `verify`, only if the verdict is `same`."""
    verification = verified(run.workspace, jobs) if verify else None
    if verification and verification.verdict != "same":
        write = None
    result = run.result(as_written=write is not None)
    result.verification = verification
    if write:
        from codemods.storage import writing

        ties = {tuple(each.files) for own in result.made.values() for each in own if len(each.files) > 1}
        writing.write(write, result.updates, f"{command} {run.plan.name}", sorted(ties))
        result.written = True
    return result
