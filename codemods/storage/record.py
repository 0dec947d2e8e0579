"""The records of the latest writes, from which `codemods undo` works.

Each is stored as JSON Lines: a header with the format version, then one line for each file. The last write's
is undo.jsonl, until it is undone. Those before it are numbered, the newest highest.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from codemods.model.errors import CodemodsError
from codemods.storage.replacing import Disk
from codemods.storage.state import State

VERSION = 1
MOST_KEPT = 20
LAST = "undo.jsonl"
_EARLIER = re.compile(r"undo\.(\d+)\.jsonl")
_UNFINISHED = "unfinished"  # exists while temporary files may, and names their record


class RefMove(NamedTuple):
    """`old` is None for a ref that the write created."""

    git_dir: Path
    ref: str
    old: str | None
    new: str


class FileWrite(NamedTuple):
    """What a file held, and the digest of what was put there. None stands for no file."""

    path: str
    before: bytes | None
    after_digest: str | None
    mode_before: int | None = None  # set only where the write removes the file or changes its mode


@dataclass(frozen=True)
class Record:
    """Paths are relative to `State.top`. `folders` are those that the write created, outermost first.

    Each of the `ties` lists the files of one change. Where they are not known, the write is one change.
    """

    label: str
    files: Sequence[FileWrite] = ()
    folders: Sequence[str] = ()
    refs: Sequence[RefMove] = ()
    ties: Sequence[Sequence[str]] | None = None
    copies: Mapping[str, str] = field(default_factory=dict)  # each new file that is a copy, with its source
    token: str = field(default_factory=lambda: os.urandom(8).hex())  # see `Disk`
    time: str = field(default_factory=lambda: f"{datetime.now():%Y-%m-%d %H:%M}")


def digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


@contextmanager
def recording(state: State, record: Record) -> Iterator[Callable[[], None]]:
    """Store the record of a write that the block then makes. The lock must be held.

    The block is given a function that brings the earlier record back, for when it wrote nothing after all.
    """
    clear_crash(state)
    last = state.folder / LAST
    shelved = state.folder / f"undo.{max(_numbers(state), default=0) + 1}.jsonl"

    def withdraw() -> None:
        _sweep(state, record)
        last.unlink(missing_ok=True)
        if shelved.exists():
            os.replace(shelved, last)

    if last.exists():
        os.replace(last, shelved)
    try:
        state.store(LAST, _lines(state, record))
    except OSError as error:
        withdraw()
        raise state.unusable(error) from error
    yield withdraw
    for name in history(state)[MOST_KEPT:]:
        (state.folder / name).unlink()


def history(state: State) -> list[str]:
    """The names of the stored records, the newest first."""
    earlier = [f"undo.{number}.jsonl" for number in sorted(_numbers(state), reverse=True)]
    return [LAST, *earlier] if (state.folder / LAST).exists() else earlier


def _numbers(state: State) -> list[int]:
    return [int(found[1]) for file in state.folder.glob("*") if (found := _EARLIER.fullmatch(file.name))]


@contextmanager
def unfinished(state: State, name: str = LAST) -> Iterator[None]:
    """Mark the time in which a stored record's files are replaced. A crash leaves the mark behind."""
    (state.folder / _UNFINISHED).write_text(name)
    yield
    (state.folder / _UNFINISHED).unlink()


def clear_crash(state: State) -> None:
    """Remove the temporary files of a run that died. The lock must be held."""
    if (state.folder / _UNFINISHED).exists():
        with suppress(CodemodsError):  # a record that cannot be read must not stop every later write
            name = (state.folder / _UNFINISHED).read_text() or LAST
            _sweep(state, load(state, name) if name in history(state) else Record(""))


def _sweep(state: State, record: Record) -> None:
    disk = Disk(state.top, record.token)
    disk.discard_temporary(file.path for file in record.files)
    disk.remove_empty(record.folders)
    (state.folder / _UNFINISHED).unlink(missing_ok=True)


@contextmanager
def moving_refs(root: Path, label: str, moves: Sequence[RefMove]) -> Iterator[Callable[[], None]]:
    """Take the lock and record ref moves that the block then makes. See `recording`."""
    state = State(root)
    with state.locked(), recording(state, Record(label, refs=moves)) as withdraw:
        yield withdraw


def keep(state: State, name: str, record: Record) -> None:
    """Store what is left to undo, which may be nothing."""
    if record.files or record.refs:
        state.store(name, _lines(state, record))
    else:
        (state.folder / name).unlink(missing_ok=True)


def load(state: State, name: str) -> Record:
    file = state.folder / name
    try:
        with file.open(encoding="utf-8") as stream:
            header = json.loads(stream.readline())
            if header["version"] != VERSION:
                reason = f"the undo record has format {header['version']}, and this codemods reads {VERSION}"
                raise CodemodsError(f"{reason}; undo with the release that wrote it", str(file))
            files = [_file_write(**json.loads(line)) for line in stream]
        refs = [RefMove(**{**ref, "git_dir": state.top / ref["git_dir"]}) for ref in header["refs"]]
        ties, copies, time = header.get("ties"), header.get("copies", {}), header.get("time", "")
        return Record(header["label"], files, header["folders"], refs, ties, copies, header["token"], time)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CodemodsError("the undo record is damaged, so nothing was undone", str(file)) from error


def _file_write(
    path: str, before: str | None, after_digest: str | None, mode_before: int | None
) -> FileWrite:
    if path.startswith("/") or ".." in path.split("/"):
        raise ValueError(path)
    data = None if before is None else before.encode(errors="surrogateescape")
    return FileWrite(path, data, after_digest, mode_before)


def _lines(state: State, record: Record) -> Iterator[str]:
    refs = [{**move._asdict(), "git_dir": _portable(move.git_dir, state.top)} for move in record.refs]
    header = {"version": VERSION, "label": record.label, "token": record.token, "time": record.time}
    yield json.dumps(
        {**header, "folders": record.folders, "refs": refs, "ties": record.ties, "copies": record.copies}
    )
    for file in record.files:
        before = None if file.before is None else file.before.decode(errors="surrogateescape")
        yield json.dumps({**file._asdict(), "before": before})


def _portable(path: Path, top: Path) -> str:
    path = path.resolve()
    return (path.relative_to(top) if path.is_relative_to(top) else path).as_posix()
