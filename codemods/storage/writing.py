"""Putting results on disk, all of them or none, in a way that `codemods undo` can revert."""

import os
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from codemods.model.errors import CodemodsError
from codemods.model.workspace import FileUpdate
from codemods.storage import record
from codemods.storage.record import FileWrite, Record
from codemods.storage.replacing import CHANGED, Disk, parents, uninterrupted, why_not
from codemods.storage.state import State
from codemods.storage.undoing import restore

Ties = Sequence[Sequence[str]] | None
_THREADS, _FEWEST_FOR_THREADS = 4, 64


def write(root: Path, updates: Sequence[FileUpdate], label: str, ties: Ties = None) -> None:
    """Replace each file atomically. If one no longer holds what was read, or cannot be written, none is.

    `label` names the write in `codemods undo`. Each of the `ties` lists the files of one change, which
    are only reverted together. Without them, all the files are.
    """
    if not updates:
        return  # the record of the last real write stays
    state = State(root)
    prefix = "".join(f"{part}/" for part in root.resolve().relative_to(state.top).parts)
    with state.locked():
        writer = _Writer(state, label, prefix, updates, ties)
        with record.recording(state, writer.record) as withdraw:
            try:
                writer.perform()
            except BaseException as error:
                with uninterrupted():
                    writer.roll_back(withdraw, error)
                raise


def save_files(root: Path, files: Mapping[Path, bytes | None], label: str) -> None:
    """Write these files as one change, whatever they hold now, inside `root` or not. None removes one."""
    real = {path.resolve(): data for path, data in files.items()}
    top = root.resolve()
    if not all(path.is_relative_to(top) for path in real):
        shared = Path(os.path.commonpath([path.parent for path in real]))
        top = next(folder for folder in (shared, *shared.parents) if folder.is_dir())
    updates = [
        FileUpdate(path.relative_to(top).as_posix(), path.read_bytes() if path.exists() else None, data)
        for path, data in real.items()
    ]
    write(top, [update for update in updates if update.before != update.after], label)


class _Writer:
    """Everything is prepared before anything is replaced, so a full disk or Ctrl-C changes no file."""

    def __init__(
        self, state: State, label: str, prefix: str, updates: Sequence[FileUpdate], ties: Ties
    ) -> None:
        token = os.urandom(8).hex()
        self._state, self._prefix = state, prefix
        self._disk = Disk(state.top, token)
        self._updates = [update._replace(path=prefix + update.path) for update in updates]
        self._seen = {update.path: self._check(update) for update in self._updates}
        self._replaced: set[str] = set()
        folders = self._disk.missing_folders(each.path for each in self._updates if each.before is None)
        files = [self._entry(update) for update in self._updates]
        from_top = ties and [[prefix + path for path in tie] for tie in ties]
        copies = {each.path: prefix + each.copied_from for each in self._updates if each.copied_from}
        self.record = Record(label, files, folders, ties=from_top, copies=copies, token=token)

    def perform(self) -> None:
        with record.unfinished(self._state):
            prepared = {}
            for update in self._updates:
                if update.after is not None:
                    with self._blaming(update.path):
                        seen, mode = self._seen[update.path], update.new_mode
                        prepared[update.path] = self._disk.prepare(update.path, update.after, seen, mode)
            with uninterrupted():
                # What goes comes first: a folder may take a file's place, or a file a folder's.
                removed = [update.path for update in self._updates if update.after is None]
                for path in removed:
                    self._replace(path, None)
                emptied = set(parents(removed)) - set(parents(prepared))
                self._disk.remove_empty(folder for folder in emptied if folder.startswith(self._prefix))
                self._replace_all(list(prepared.items()))

    def roll_back(self, withdraw: Callable[[], None], cause: BaseException) -> None:
        record.clear_crash(self._state)
        replaced = [file for file in self.record.files if file.path in self._replaced]
        _, left = restore(self._disk, replaced, self.record.folders)
        if left:
            reason = f"the write stopped partway; `codemods undo` reverts it. {left[0][0].path}: {left[0][1]}"
            raise CodemodsError(reason) from cause
        withdraw()

    def _replace_all(self, prepared: Sequence[tuple[str, str]]) -> None:
        """A rename waits for the disk to free the old file, so many are made side by side."""

        def in_turn(share: Sequence[tuple[str, str]]) -> None:
            for path, temporary in share:
                self._replace(path, temporary)

        if len(prepared) < _FEWEST_FOR_THREADS:
            in_turn(prepared)
            return
        from concurrent.futures import ThreadPoolExecutor

        # Leaving the block waits for every thread, so a roll-back sees all that was replaced.
        with ThreadPoolExecutor(_THREADS) as pool:
            list(pool.map(in_turn, (prepared[first::_THREADS] for first in range(_THREADS))))

    def _replace(self, path: str, temporary: str | None) -> None:
        with self._blaming(path):
            self._disk.replace(path, self._seen[path], temporary)
        self._replaced.add(path)

    def _check(self, update: FileUpdate) -> os.stat_result | None:
        with self._blaming(update.path):
            data, status = self._disk.look(update.path)
            if data != update.before:
                raise CodemodsError(CHANGED)
        return status

    def _entry(self, update: FileUpdate) -> FileWrite:
        status = self._seen[update.path]
        loses_mode = update.after is None or update.new_mode is not None
        mode = stat.S_IMODE(status.st_mode) if status and loses_mode else None
        return FileWrite(update.path, update.before, record.digest(update.after), mode)

    @contextmanager
    def _blaming(self, path: str) -> Iterator[None]:
        try:
            yield
        except (OSError, CodemodsError) as error:
            reason = f"{why_not(error)}, so nothing was written"
            raise CodemodsError(reason, path.removeprefix(self._prefix)) from error
