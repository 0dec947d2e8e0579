"""Turning prepared branches into commits, refs and patches."""

import base64
import os
import re
from collections.abc import Sequence
from pathlib import Path

from codemods.branches import refs, work_trees
from codemods.branches.model import BranchResult, repository_names
from codemods.branches.pushing import REFLOG_MARK
from codemods.storage import record
from codemods.storage.git import git
from codemods.storage.record import RefMove

# One plain mail for one commit, whatever the user's format.* and diff.* settings.
_PLAIN_MAIL = (
    "-1",
    "--stdout",
    "--unified=3",
    "--encoding=UTF-8",
    "--no-attach",
    "--no-base",
    "--no-signature",
    "--no-cover-letter",
    "--no-relative",
    "--src-prefix=a/",
    "--dst-prefix=b/",
)


def _behind(results: Sequence[BranchResult]) -> list[BranchResult]:
    return [result for result in results if result.status == "behind"]


def commit(results: Sequence[BranchResult]) -> None:
    """Store a commit for each branch that is behind. No ref moves."""
    for result in (result for result in _behind(results) if not result.commit):
        signing = ["-S"] if result.git.enabled("commit.gpgsign") else []
        message = os.fsencode(result.message)
        result.commit = result.git.text(
            "commit-tree", *signing, "-p", result.start, result.tree, stdin=message
        )


def refuse_busy(results: Sequence[BranchResult]) -> None:
    """Mark the branches whose work trees cannot follow them."""
    folders = {each: work_trees.checked_out(each) for each in {result.git for result in results}}
    for result in _behind(results):
        folder = folders[result.git].get(result.ref)
        if work_trees.under_way(result.git, result.ref):
            result.reason = "a rebase or bisection of it is under way"
        elif folder:
            result.reason = work_trees.obstacle(folder, result.old, result.tree, must_be_clean=True)
        if result.reason:
            result.status = "refused"


def move_branches(results: Sequence[BranchResult], home: Path, what: str) -> None:
    """`home` is where `codemods undo` finds the record. `what` is the recipe or the plan."""
    moving = _behind(results)
    moves = [RefMove(each.git.common_dir, each.ref, each.old, each.commit) for each in moving]
    if not moves:
        return
    with record.moving_refs(home, f"branches {what}", moves) as withdraw:
        try:
            refs.move(moves, f"{REFLOG_MARK} {what}")
        except refs.NotMoved:
            withdraw()
            raise
    for result in moving:
        result.status = "updated"


def export_patches(results: Sequence[BranchResult], folder: Path) -> None:
    for name, result in zip(repository_names(results), results, strict=True):
        if not result.commit:
            continue
        file = folder / name / f"{result.branch}.patch"
        file.parent.mkdir(parents=True, exist_ok=True)
        mail = git(result.repository, "format-patch", *_PLAIN_MAIL, result.commit, options=result.git.options)
        file.write_bytes(_keeping_crlf(mail))


def _keeping_crlf(mail: bytes) -> bytes:
    """`git am` takes the CR off each line of a plain mail."""
    if b"\r\n" not in mail:
        return mail
    header, _, body = mail.partition(b"\n\n")
    header = re.sub(
        rb"(?m)^(?:MIME-Version|Content-Type|Content-Transfer-Encoding): .*\n?", b"", header
    ).rstrip(b"\n")
    encoding = (
        b"\nMIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: base64"
    )
    return header + encoding + b"\n\n" + base64.encodebytes(body)
