"""Files with patches laid over them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from codemods.model.edits import Edit, splice
from codemods.model.errors import CodemodsError, Decline
from codemods.model.workspace import MAX_FILE_BYTES, FileUpdate, Workspace
from codemods.patches.model import Commit, FilePatch, as_text
from codemods.patches.placing import edits_of


class _File(NamedTuple):
    data: bytes
    mode: int | None  # None for that of any new file
    moved_from: str | None = None


class Tree:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._files: dict[str, _File | None] = {}

    def text(self, path: str | None) -> str | None:
        file = self._file(path)
        return as_text(file.data) if file else None

    def check(self, commit: Commit) -> None:
        """Raise CodemodsError unless the commit's files exist, or do not, as it expects."""
        leaving = _leaving(commit)
        for path, times in Counter(each.source for each in commit if not each.is_copy).items():
            if path and times > 1:
                raise CodemodsError("the patch both changes this file and moves or deletes it", path)
        for patch in commit:
            if patch.source and self._file(patch.source) is None:
                raise CodemodsError("the patch changes this file, which does not exist", patch.source)
            if patch.target != patch.source and patch.target not in leaving and self._file(patch.target):
                raise CodemodsError("the patch creates this file, which exists", patch.target)
            for path in filter(None, (patch.target, None if patch.is_copy else patch.source)):
                self._check_writable(path)

    def _check_writable(self, path: str) -> None:
        try:
            self._workspace.source.check_writable(path)
        except Decline as why:
            raise CodemodsError(f"{why.reason}; {why.advice}", path) from why

    def apply(self, commit: Commit, chosen: Mapping[FilePatch, Iterable[Edit]] | None = None) -> None:
        """Apply all the hunks, or the chosen edits. Each patch starts from the files before any."""
        self.check(commit)
        results = {each.target: self._result(each, chosen[each] if chosen else None) for each in commit}
        self._files |= dict.fromkeys(_leaving(commit))
        self._files |= {path: file for path, file in results.items() if path}

    def updates(self) -> list[FileUpdate]:
        updates = []
        for path, after in sorted(self._files.items()):
            before = self._original(path)
            update = FileUpdate(path, before.data if before else None, after.data if after else None)
            if before and after and after.mode is None:  # it was deleted, and made anew as a plain file
                after = after._replace(mode=_mode(before.mode, False))
            modes = before.mode if before else None, after.mode if after else None
            if modes[0] != modes[1]:
                update = update._replace(old_mode=modes[0], new_mode=modes[1])
            if update.before != update.after or modes[0] != modes[1]:
                updates.append(update._replace(moved_from=after.moved_from if after else None))
        return updates

    def _result(self, patch: FilePatch, edits: Iterable[Edit] | None) -> _File:
        source = self._file(patch.source) or _File(b"", None)
        text = as_text(source.data)
        if edits is None:
            edits = [edit for each in edits_of(patch, text).values() for edit in each]
        try:
            result = splice(text, edits)
        except Decline as why:
            raise CodemodsError("two changes to this file overlap", patch.path) from why
        if patch.target is None and result:
            raise CodemodsError("the patch deletes this file, which holds more than it expects", patch.path)
        is_moved = patch.source != patch.target and not patch.is_copy
        mode = _mode(source.mode, patch.is_executable)
        return _File(result.encode(errors="surrogateescape"), mode, patch.source if is_moved else None)

    def _file(self, path: str | None) -> _File | None:
        if path is None:
            return None
        return self._files[path] if path in self._files else self._original(path)

    def _original(self, path: str) -> _File | None:
        data = self._workspace.read(path)
        if data and len(data) > MAX_FILE_BYTES:
            raise CodemodsError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB", path)
        return None if data is None else _File(data, self._workspace.source.mode(path))


def _leaving(commit: Commit) -> set[str]:
    return {each.source for each in commit if each.source and each.source != each.target and not each.is_copy}


def _mode(mode: int | None, is_executable: bool | None) -> int | None:
    """Whoever may read an executable file may run it."""
    if is_executable:
        return 0o755 if mode is None else mode | (mode & 0o444) >> 2
    return mode if mode is None or is_executable is None else mode & ~0o111
