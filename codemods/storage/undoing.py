"""Reverting the files of a write, each change whole or not at all."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from codemods.model.errors import CodemodsError
from codemods.model.grouping import leaders_of
from codemods.storage.folder import Folder
from codemods.storage.naming import Names, later_callers
from codemods.storage.record import FileWrite, Record, digest
from codemods.storage.replacing import Disk, Found, parents, why_not

Left = list[tuple[FileWrite, str]]  # the files that are not put back, each with the reason


def undo(top: Path, write: Record) -> tuple[list[FileWrite], Left]:
    """The files put back, and those left alone. A file that must stay holds back all that are tied to it."""
    disk = Disk(top, write.token)
    obstacles: dict[str, str] = {}
    pending: set[str] = set()
    for file in write.files:
        try:
            if _to_put_back(disk, file):
                pending.add(file.path)
        except (OSError, CodemodsError) as error:
            obstacles[file.path] = why_not(error)
    created = [file.path for file in write.files if file.before is None and file.path in pending]
    obstacles |= _still_needed(top, write, created)
    held = _held(disk, write, obstacles)
    restored, left = restore(disk, [file for file in write.files if file.path not in held], write.folders)
    kept = held.keys() & {*pending, *obstacles}
    left += [(file, held[file.path]) for file in write.files if file.path in kept]
    return restored, left


def _still_needed(top: Path, write: Record, created: Sequence[str]) -> dict[str, str]:
    """The created files that something outside the write has come to rest on, each with the reason."""
    folder, written = Folder(top), {file.path for file in write.files}
    callers = later_callers(folder, created, written)
    needed = {path: f"{caller} names it, and has been written since" for path, caller in callers.items()}
    for path in write.copies.keys() & created:
        source = write.copies[path]
        if source not in written and folder.read(source) is None:
            needed[path] = f"it is now the only copy of {source}"
    return needed


def _held(disk: Disk, write: Record, obstacles: dict[str, str]) -> dict[str, str]:
    """The obstacles, and the files that are tied to one, each with the reason."""
    if not obstacles:
        return {}
    paths = [file.path for file in write.files]
    ties = [paths] if write.ties is None else list(write.ties)
    # A later step may rest on an earlier one, as a caller's argument does on the template's parameter.
    names = Names(paths)
    for file in write.files:
        ties.append([file.path, *names.in_file(file.path, file.before or b"")])
        with suppress(OSError, CodemodsError):  # such a file is an obstacle already
            ties.append([file.path, *names.in_file(file.path, disk.look(file.path).data or b"")])
    leaders = leaders_of(ties)
    causes = {leaders[path]: path for path in obstacles}
    tied = [path for path in paths if leaders[path] in causes]
    return {
        path: f"it belongs with {causes[leaders[path]]}, which is left alone" for path in tied
    } | obstacles


def restore(disk: Disk, files: Sequence[FileWrite], folders: Sequence[str]) -> tuple[list[FileWrite], Left]:
    """Put files back one at a time, so that little free space is needed. One never replaced is passed over.

    A created file may hold the only copy of an old one, so it goes once all the old ones are back. Only one
    that is in their way goes first, with the `folders` that the write made.
    """
    restored: list[FileWrite] = []
    left: Left = []

    def put_back(chosen: Sequence[FileWrite]) -> None:
        for file in chosen:
            try:
                if _put_back(disk, file):
                    restored.append(file)
            except (OSError, CodemodsError) as error:
                disk.discard_temporary([file.path])
                left.append((file, why_not(error)))
        disk.remove_empty(folders)

    old = {file.path: file for file in files if file.before is not None}
    old_folders = set(parents(old))
    first, last = list[FileWrite](), list[FileWrite]()
    for file in files:
        if file.before is None:
            is_in_the_way = file.path in old_folders or not old.keys().isdisjoint(parents([file.path]))
            (first if is_in_the_way else last).append(file)
    put_back(first)
    put_back(list(old.values()))
    if left:
        reason = f"it belongs with {left[0][0].path}, which is left alone"
        left += [(file, reason) for file in last]
    else:
        put_back(last)
    return restored, left


def _to_put_back(disk: Disk, file: FileWrite) -> Found | None:
    """What is there, or None if it is as before the write. Raises CodemodsError if it is neither."""
    found = data, status = disk.look(file.path)
    same_mode = status is None or file.mode_before in (None, status.st_mode & 0o7777)
    if data == file.before and (same_mode or digest(data) != file.after_digest):
        return None
    if digest(data) != file.after_digest:
        raise CodemodsError("it has been edited since" if status else "it has been removed since")
    return found


def _put_back(disk: Disk, file: FileWrite) -> bool:
    found = _to_put_back(disk, file)
    if found is None:
        return False
    temporary = None
    if file.before is not None:
        temporary = disk.prepare(file.path, file.before, found.status, file.mode_before)
    disk.replace(file.path, found.status, temporary)
    return True
