"""Branches that are checked out somewhere: their files follow when they move."""

import os
from pathlib import Path

from codemods.storage.folder import default_root
from codemods.storage.git import GitError, Repository, git
from codemods.storage.locating import git_dir_of
from codemods.storage.replacing import parents

# Files in a git directory that name the branches to which a rebase or a bisection will come back.
_NAMING_BRANCHES = (
    "rebase-merge/head-name",
    "rebase-merge/update-refs",
    "rebase-apply/head-name",
    "BISECT_START",
)
_OPERATIONS = {
    "MERGE_HEAD": "a merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "sequencer": "a cherry-pick or revert",
    "rebase-apply": "git am",
    "index.lock": "another git command",
}
_DIRTY = "which has uncommitted changes"


def checked_out(repository: Repository) -> dict[str, Path]:
    """Return the work tree of each ref that has one."""
    found, folder = {}, Path()
    for line in repository.text("worktree", "list", "--porcelain").split("\n"):  # -z needs git 2.36
        word, _, value = line.partition(" ")
        if word == "worktree":
            folder = Path(value)
        elif word == "branch":
            found[value] = _main_work_tree(repository) if folder == repository.common_dir else folder
    return found


def _main_work_tree(repository: Repository) -> Path:
    """git lists the git directory in its place where the two stand apart, as in a submodule."""
    if git_dir_of(default_root()) == repository.common_dir:
        return default_root()
    return (repository.common_dir / repository.config.get("core.worktree", "")).resolve()


def under_way(repository: Repository, ref: str) -> bool:
    """Say whether a rebase or a bisection will come back to the branch."""
    folders = repository.common_dir, *repository.common_dir.glob("worktrees/*")
    files = (folder / name for folder in folders for name in _NAMING_BRANCHES)
    named = {line for file in files if file.is_file() for line in os.fsdecode(file.read_bytes()).split("\n")}
    return ref in named or ref.removeprefix("refs/heads/") in named


def obstacle(folder: Path, old: str | None, new: str, *, must_be_clean: bool) -> str:
    """Return why the files cannot go from one commit to the other, or nothing."""
    why = _obstacle(folder, old, new, must_be_clean)
    return why and f"it is checked out in {folder}, {why}"


def _obstacle(folder: Path, old: str | None, new: str, must_be_clean: bool) -> str:
    git_dir = git_dir_of(folder)
    if git_dir is None or git_dir == folder:
        return "whose files cannot be found; run there, or run `git worktree prune` if it is gone"
    for name, operation in _OPERATIONS.items():
        if (git_dir / name).exists():
            return f"where {operation} is under way"
    if old is None or (must_be_clean and _is_dirty(folder)):
        return _DIRTY
    if untracked := _untracked_in_the_way(folder, old, new):
        return f"where the untracked or ignored file {untracked[0]} would be overwritten"
    try:
        follow(folder, old, new, "--dry-run")
    except GitError as error:
        return _DIRTY if _is_dirty(folder) else f"whose files cannot follow it: {error.reason}"
    return ""


def _is_dirty(folder: Path) -> bool:
    return bool(git(folder, "status", "--porcelain", "--untracked-files=no", options=["--no-optional-locks"]))


def _untracked_in_the_way(folder: Path, old: str, new: str) -> list[str]:
    """git itself overwrites an ignored file without a word."""
    added = _paths(git(folder, "diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", old, new))
    not_folders = (
        each for each in parents(added) if (folder / each).is_symlink() or (folder / each).is_file()
    )
    taken = [path for path in (*added, *not_folders) if os.path.lexists(folder / path)]
    if not taken:
        return []
    return _paths(git(folder, "ls-files", "-z", "--others", "--", *taken, options=["--literal-pathspecs"]))


def _paths(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def follow(folder: Path, old: str, new: str, *options: str) -> None:
    git(folder, "update-index", "-q", "--unmerged", "--refresh")
    git(folder, "read-tree", "-m", "-u", "--no-recurse-submodules", *options, old, new)
