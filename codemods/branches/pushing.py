"""Pushing the commits that codemods made, and no others."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from codemods.branches.model import BranchResult
from codemods.branches.remote import PushRemote
from codemods.model.errors import CodemodsError
from codemods.model.grouping import grouped
from codemods.reports.terminal import some
from codemods.storage.git import GitError, Repository

# Our commits are known by the reflog entry that put each on a branch.
REFLOG_MARK = "codemods branches"
_MOST_SUBJECTS = 5


class Push:
    """Call `check` before any branch moves, and `send` once all have."""

    def __init__(self, results: Sequence[BranchResult], remote: str) -> None:
        pushed = (each for each in results if each.status not in ("skipped", "refused"))
        groups = grouped(pushed, lambda each: each.git.common_dir)
        self._groups = [(PushRemote(own[0].git, remote), own) for own in groups.values()]
        self._lacking: set[BranchResult] = set()

    def check(self) -> None:
        """Refuse each branch whose result cannot reach the remote alone."""
        for remote, results in self._groups:
            for url, theirs in remote.ask().items():
                place = _Place(remote, url, theirs)
                for result in results:
                    place.adopt(result)
                    if reason := place.objection(result):
                        result.status, result.reason = "refused", reason
                    elif place.lacks(result):
                        self._lacking.add(result)

    def send(self) -> None:
        """Push, atomically for each repository, and see that the remote then holds each commit."""
        for remote, results in self._groups:
            sent = [result for result in results if result in self._lacking]
            if not sent:
                continue
            repository, commits = sent[0].git, {result.ref: _tip(result) for result in sent}
            try:
                remote.push(commits)
                _record(repository, commits, remote.title)
                wrong = [
                    ref for now in remote.ask().values() for ref in commits if now.get(ref) != commits[ref]
                ]
            except GitError as error:
                reason = f"{error.reason}. The commits stay on the local branches."
                raise CodemodsError(reason, str(repository.folder)) from error
            if wrong:
                reason = f"{remote.title} took the push, but its {wrong[0]} does not hold our commit"
                raise CodemodsError(reason, str(repository.folder))
            for result in sent:
                result.reason = f"pushed to {remote.title}"


class _Place:
    """What one of a remote's URLs holds, set against each result."""

    def __init__(self, remote: PushRemote, url: str, theirs: Mapping[str, str]) -> None:
        self._remote, self._url, self._theirs = remote, url, theirs
        self._title = remote.title
        self._history = remote.known(set(theirs.values()))

    def adopt(self, result: BranchResult) -> None:
        """Take the remote's commit as ours if another clone has pushed the same change there."""
        theirs = self._theirs.get(result.ref, "")
        is_comparable = _has_change(result) and theirs in self._history
        if is_comparable and result.git.is_commit_of(theirs, result.tree, result.start):
            result.commit = theirs

    def lacks(self, result: BranchResult) -> bool:
        if result.status == "behind" and not result.commit:
            return True
        theirs = self._theirs.get(result.ref)
        return _has_destination(result) and not (theirs and result.git.is_ancestor(_tip(result), theirs))

    def objection(self, result: BranchResult) -> str:
        theirs = self._theirs.get(result.ref) if _has_destination(result) else None
        if theirs and theirs not in self._history:
            return f"{self._title} has commits on {result.destination} that are not here; fetch them first"
        if theirs and not result.git.is_ancestor(theirs, _tip(result)):
            if result.is_in_place:
                return f"{self._title} has other commits on {result.destination}; pull them first"
            if self.lacks(result):
                advice = "delete it there, or choose another --new-branch"
                return f"{result.destination} on {self._title} has other commits; {advice}"
        unpushed = _unpushed(result, {theirs}) if theirs and result.is_in_place else self._on_no_ref(result)
        ours = set(_made_here(result)) if unpushed else set()
        if subjects := [f'"{subject}"' for commit, subject in unpushed.items() if commit not in ours]:
            listed = ", ".join(some(subjects, _MOST_SUBJECTS))
            return f"it has commits that {self._title} lacks, and codemods did not make: {listed}"
        if unpushed and not _has_destination(result):
            return f"{self._title} lacks an earlier update of it; push that without --new-branch"
        if result.is_in_place and not (theirs or unpushed or result.status == "behind"):
            return f"{self._title} has no such branch, and there is no commit to send"
        return ""

    def _on_no_ref(self, result: BranchResult) -> dict[str, str]:
        """A tracking branch proves nothing: the remote's may have been rewritten to drop a commit."""
        return _unpushed(result, self._history) and _unpushed(result, self._latest_history)

    @cached_property
    def _latest_history(self) -> set[str]:
        self._remote.catch_up(self._url, self._theirs)
        return self._remote.known(set(self._theirs.values()))


def _tip(result: BranchResult) -> str:
    return result.commit or result.start


def _has_change(result: BranchResult) -> bool:
    return result.status == "behind" or bool(result.commit)


def _has_destination(result: BranchResult) -> bool:
    """A new branch is not made where there is nothing to change."""
    return result.is_in_place or _has_change(result)


def _unpushed(result: BranchResult, history: set[str]) -> dict[str, str]:
    """Return the subject of each commit that the branch had before this run, and `history` lacks."""
    wanted = "".join([f"{_tip(result)}\n", *(f"^{each}\n" for each in history)]).encode()
    listed = result.git.text(
        "rev-list",
        "--encoding=UTF-8",
        "--format=%H %s",
        "--stdin",
        stdin=wanted,
        options=["--no-replace-objects"],
    )
    return dict(line.partition(" ")[::2] for line in listed.split("\n")[1::2])


def _made_here(result: BranchResult) -> Iterator[str]:
    entries = result.git.text(
        "log", "--walk-reflogs", "--branches", "--no-show-signature", "--encoding=UTF-8", "--format=%H %gs"
    )
    for commit, _, reason in (entry.partition(" ") for entry in entries.split("\n")):
        if reason.startswith(REFLOG_MARK):
            yield commit


def _log_of_pushes(repository: Repository) -> Path:
    """Each line has a ref, a commit and a remote. A mirror, or a push to a URL, leaves no other trace."""
    return repository.common_dir / "codemods" / "pushed"


def _record(repository: Repository, commits: Mapping[str, str], remote: str) -> None:
    _log_of_pushes(repository).parent.mkdir(exist_ok=True)
    with _log_of_pushes(repository).open("ab") as log:
        log.writelines(os.fsencode(f"{ref} {commit} {remote}\n") for ref, commit in commits.items())


def pushed_to(repository: Repository, ref: str, commit: str) -> set[str]:
    """Return the remotes whose last push of the ref by codemods held the commit."""
    log = _log_of_pushes(repository)
    lines = os.fsdecode(log.read_bytes()).split("\n") if log.exists() else []
    pushes = (line.removeprefix(f"{ref} ").partition(" ") for line in lines if line.startswith(f"{ref} "))
    latest = {remote: pushed for pushed, _, remote in pushes}
    return {remote for remote, pushed in latest.items() if repository.is_ancestor(commit, pushed)}
