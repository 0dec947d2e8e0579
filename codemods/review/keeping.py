"""Keeping the answers of a review. What was accepted and cannot be written is saved as a patch."""

from collections.abc import Sequence
from pathlib import Path

from codemods.engine.result import Result
from codemods.languages.diff import patch_of
from codemods.model.errors import CodemodsError
from codemods.model.workspace import FileUpdate
from codemods.patches.model import as_text
from codemods.review import rejections
from codemods.review.session import Session
from codemods.storage.replacing import why_not
from codemods.storage.state import State

_ACCEPTED = "accepted.patch"


def keep(session: Session, root: Path, saved: Path | None, verify: bool) -> Result:
    """Write the accepted changes, or put them in the patch `saved`."""
    updates = session.source.finish(session.answered(True))
    try:
        result = session.source.conclude(verify=verify, write=None if saved else root)
        if saved and result.may_be_kept:
            _save(result, saved)
    except CodemodsError as error:
        _set_aside(root, updates)
        raise CodemodsError(f"{error.reason}. {where_accepted(root)}", error.path, error.line) from error
    if not result.may_be_kept:
        _set_aside(root, updates)
    if not saved:
        rejections.add(root, (each.fingerprint for round_ in session.answered(False) for each in round_))
    return result


def where_accepted(root: Path) -> str:
    return f"What you accepted is kept in {State(root).folder / _ACCEPTED}, for apply or review --patch."


def _save(result: Result, file: Path) -> None:
    try:
        file.write_bytes(result.diff())
    except OSError as error:
        raise CodemodsError(why_not(error), str(file)) from error


def _set_aside(root: Path, updates: Sequence[FileUpdate]) -> None:
    state = State(root)
    with state.locked():
        state.store(_ACCEPTED, as_text(patch_of(updates)).split("\n")[:-1])
