"""Which files the user asked for."""

import copy
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from codemods.model.change import Failed
from codemods.model.errors import CodemodsError
from codemods.model.globs import Globs
from codemods.model.workspace import Workspace


class Selection:
    """`paths` are files and folders relative to the root, where "" is the root itself."""

    def __init__(self, paths: Iterable[str] = ("",), exclude: Iterable[str] = ()) -> None:
        paths = list(paths)
        self.named = frozenset(path for path in paths if path and not path.endswith("/"))
        self._folders = tuple(path and path.rstrip("/") + "/" for path in paths)
        self.exclude = Globs(exclude)
        self.missing: list[Failed] = []

    @classmethod
    def on_disk(cls, root: Path, paths: Sequence[str | Path], exclude: Iterable[str] = ()) -> "Selection":
        """Select the paths as typed. With none, select the current folder, or the root if it is elsewhere."""
        root, here = root.resolve(), Path.cwd()
        found, missing = [], []
        for typed in paths or [here if here.is_relative_to(root) else root]:
            candidates = (Path(os.path.realpath(base / typed)) for base in (here, root))
            existing = [path for path in candidates if os.path.exists(path)]
            inside = [path for path in existing if path.is_relative_to(root)]
            if not existing:
                missing.append(Failed(str(typed), 0, "no such file or folder"))
            elif not inside:
                raise CodemodsError(f"is outside the root, {root}; name another with --root", str(typed))
            else:
                relative = inside[0].relative_to(root).as_posix()
                folder = "" if relative == "." else f"{relative}/"
                found.append(folder if inside[0].is_dir() else relative)
        selection = cls(found, exclude)
        selection.missing = missing
        return selection

    def without(self, exclude: Sequence[str]) -> "Selection":
        twin = copy.copy(self)
        twin.exclude = Globs([*self.exclude.patterns, *exclude])
        return twin

    def __contains__(self, path: str) -> bool:
        return (path in self.named or path.startswith(self._folders)) and path not in self.exclude

    def files(self, workspace: Workspace) -> list[str]:
        """A file that the user names is taken even if git ignores it."""
        named = {path for path in self.named if workspace.resolve(path) and workspace.exists(path)}
        listed = workspace.paths() if len(named) < len(self._folders) else ()
        return [path for path in sorted({*named, *listed}) if path in self]
