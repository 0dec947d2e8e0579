"""Moving branches back to where an update found them."""

from collections.abc import Sequence

from codemods.branches import pushing, refs, work_trees
from codemods.storage.git import Repository
from codemods.storage.record import RefMove


def move_back(moves: Sequence[RefMove]) -> tuple[list[RefMove], list[tuple[RefMove, str]]]:
    """Return the branches moved back, and those left alone with the reason.

    One that never moved is in neither.
    """
    going, left = [], []
    for each in moves:
        if not each.git_dir.is_dir():
            left.append((each, f"{each.git_dir} is gone"))
            continue
        repository = Repository(each.git_dir, is_known=True)
        now = repository.refs(each.ref).get("")
        if now == each.old:
            continue
        if reason := "it has moved since" if now != each.new else _obstacle(repository, each):
            left.append((each, reason))
        else:
            going.append(each)
    refs.move(going, "codemods undo", back=True)
    return going, left


def _obstacle(repository: Repository, move: RefMove) -> str:
    if work_trees.under_way(repository, move.ref):
        return "a rebase or bisection of it is under way"
    folder = work_trees.checked_out(repository).get(move.ref)
    if folder is None:
        return ""
    if move.old is None:
        return f"it is checked out in {folder}"
    return work_trees.obstacle(folder, move.new, move.old, must_be_clean=False)


def remotes_with(move: RefMove) -> list[str]:
    """Return where the move's commit was pushed, by us or by the user, as far as this repository knows."""
    repository = Repository(move.git_dir, is_known=True)
    tracking = repository.text("for-each-ref", "--format=%(refname)", "--contains", move.new, "refs/remotes/")
    remotes = {ref.split("/")[2] for ref in tracking.split()}
    return sorted(remotes | pushing.pushed_to(repository, move.ref, move.new))
