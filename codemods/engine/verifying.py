"""Asking the services what a change to a tree does to its pipelines."""

from collections.abc import Sequence

from codemods.engine.workers import Workers
from codemods.loading.settings import load_settings
from codemods.model.workspace import Workspace
from codemods.pipelines.files import bytes_of
from codemods.pipelines.recognising import may_be_ci
from codemods.pipelines.service import Inputs
from codemods.pipelines.verdict import Verification, Versions, verify
from codemods.services import SERVICES
from codemods.storage.folder import Folder


def verify_updates(after: Workspace, jobs: int | None) -> Verification:
    """Verify a run. One that changes no CI file has nothing that could be verified."""
    changed = [update.path for update in after.updates()]
    with Workers(None, jobs) as workers:
        versions = Versions(Workspace(after.source), after, changed)
        verification = verify(versions, SERVICES, Inputs(), workers.spread)
    if changed and len(verification.others) == len(changed):
        verification.doubt = "no CI file changes"
    return verification


def verify_work_tree(folder: Folder, revision: str, named: Sequence[str], inputs: Inputs) -> Verification:
    """Against a revision. With `named` files, only the pipelines that are or read one of them."""
    from codemods.storage.commit import Commit
    from codemods.storage.git import Repository

    repository, after = Repository(folder.root), Workspace(folder)
    own_files = load_settings(folder.root).own_files  # a snapshot's input only looks like a pipeline
    with Commit(repository, revision) as commit, Workers(None, None) as workers:
        before = Workspace(commit)
        listings = (
            ("diff", "--name-only", "--no-renames", "--relative", "-z", commit.id, "--"),
            ("ls-files", "--others", "--exclude-standard", "-z"),
        )
        listed = "".join(repository.text(*each, env={"GIT_OPTIONAL_LOCKS": "0"}) for each in listings)
        # git can be told to overlook a change, so what may be a CI file is read.
        candidates = filter(may_be_ci, {*before.paths(), *after.paths()})
        changed = {path for path in candidates if bytes_of(before, path) != bytes_of(after, path)}
        changed.update(filter(None, listed.split("\0")))
        own = {path for path in changed if path in own_files and path not in named}
        versions = Versions(before, after, sorted(changed - own))
        verification = verify(versions, SERVICES, inputs, workers.spread, named)
    if not named:
        verification.others = sorted([*verification.others, *own])
    return verification
