"""Finding a repository's folders without starting git."""

import os
from pathlib import Path


def work_tree(start: Path) -> Path | None:
    """The top of the git work tree that holds `start`."""
    return next((folder for folder in (start, *start.parents) if (folder / ".git").exists()), None)


def matching(pattern: str, start: Path) -> list[Path]:
    """The files and folders that a shell's glob gives, from `start`."""
    from glob import glob

    return [start / each for each in sorted(glob(os.path.expanduser(pattern), root_dir=start))]


def is_git_dir(folder: Path) -> bool:
    return all((folder / name).exists() for name in ("HEAD", "objects", "refs"))


def git_dir_of(folder: Path) -> Path | None:
    """The git directory of a work tree's top folder, or the folder itself if it is a bare repository."""
    marker = folder / ".git"
    if marker.is_file():  # a linked work tree or a submodule
        marker = folder / os.fsdecode(marker.read_bytes()).removeprefix("gitdir:").strip()
    if marker.is_dir():
        return marker.resolve()
    return folder if is_git_dir(folder) else None
