"""Calling the git program."""

import os
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import IO

from codemods.model.errors import CodemodsError
from codemods.storage.locating import is_git_dir, work_tree

# git sets these for its hooks. They would override the folder that a command is meant for.
_LOCATING = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_MOST_LINES_QUOTED = 30  # a hook may print thousands


class GitError(CodemodsError):
    """git ran, and reported a failure."""


def start(
    folder: Path,
    *arguments: str,
    env: Mapping[str, str] | None = None,
    stderr: IO[bytes] | int = subprocess.PIPE,
    detached: bool = False,
) -> "subprocess.Popen[bytes]":
    """The running command, with pipes. Ctrl-C does not reach a `detached` one."""
    inherited = {name: value for name, value in os.environ.items() if name not in _LOCATING}
    try:
        return subprocess.Popen(
            ["git", "-C", str(folder), *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env={**inherited, **(env or {})},
            start_new_session=detached,
        )
    except OSError as error:
        raise CodemodsError(f"git cannot be run: {error.strerror}") from error
    except ValueError as error:
        raise CodemodsError("a name that is meant for git holds a NUL character") from error


def failure(command: str, complaint: bytes) -> GitError:
    lines = [line.strip() for line in complaint.decode(errors="replace").splitlines()]
    kept = [line.removeprefix("fatal: ") for line in lines if line and not line.startswith("hint:")]
    return GitError(f"git {command} failed: {' '.join(kept[-_MOST_LINES_QUOTED:])}")


def git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    options: Sequence[str] = (),
) -> bytes:
    """Standard output of the command. `env` is added to the environment, and `options` are git's own."""
    with start(folder, *options, *arguments, env=env) as process:
        output, complaint = process.communicate(stdin)
    if process.returncode:
        raise failure(arguments[0], complaint)
    return output


def is_ignored(folder: Path, path: str) -> bool:
    """Whether `git add` would pass over a file at this path. Outside a work tree, it would not."""
    with start(folder, "check-ignore", "--quiet", "--", f"./{path}") as process:
        process.communicate()
    return process.returncode == 0


def as_input(paths: Iterable[str]) -> bytes:
    """Write the paths for a command with `-z --stdin`."""
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


class Repository:
    """The git repository that holds `folder`. It may be bare, and `folder` may be below its top.

    `is_known` says that git itself named the folder as a git directory.
    """

    def __init__(self, folder: Path, *, is_known: bool = False) -> None:
        self.folder = folder.resolve()
        if not self.folder.is_dir():
            raise CodemodsError("no such folder", str(folder))
        # safe.bareRepository guards against a git directory that was checked out as part of a project.
        is_meant = is_known or (is_git_dir(self.folder) and not work_tree(self.folder))
        self.options = ("-c", "safe.bareRepository=all") if is_meant else ()
        try:
            answer = self.text("rev-parse", "--absolute-git-dir", "--git-common-dir", "--show-prefix")
        except GitError as error:
            raise CodemodsError(error.reason, str(folder)) from error
        git_dir, common_dir, self.prefix = [*answer.split("\n"), ""][:3]
        self.git_dir = Path(git_dir)
        self.common_dir = (self.folder / common_dir).resolve()  # shared by linked work trees

    def text(
        self,
        *arguments: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        options: Sequence[str] = (),
    ) -> str:
        """The command's output, without the last line break."""
        output = git(self.folder, *arguments, stdin=stdin, env=env, options=[*self.options, *options])
        return os.fsdecode(output).removesuffix("\n")

    def refs(self, prefix: str) -> dict[str, str]:
        """The object of each ref, by its name after the prefix. A symbolic ref is left out."""
        listed = self.text("for-each-ref", "--format=%(objectname) %(refname) %(symref)", prefix)
        rows = (line.split(" ") for line in listed.split("\n") if line)
        return {name.removeprefix(prefix): found for found, name, symbolic in rows if not symbolic}

    def is_ancestor(self, older: str, newer: str) -> bool:
        try:
            self.text("merge-base", "--is-ancestor", older, newer)
        except GitError:
            return False
        return True

    def is_commit_of(self, commit: str, tree: str, parent: str) -> bool:
        """Whether the commit has this tree and this one parent."""
        return self.text("rev-parse", f"{commit}^{{tree}}", f"{commit}^@").split() == [tree, parent]

    def commit_id(self, revision: str) -> str:
        try:
            name = self.text("rev-parse", "--verify", "--end-of-options", revision)
            return self.text("rev-parse", "--verify", f"{name}^{{commit}}")
        except GitError as error:
            raise CodemodsError(f"{revision} is not a commit of this repository") from error

    @cached_property
    def config(self) -> dict[str, str]:
        """Each setting's last value, by git's lower-case spelling of its name."""
        entries = (entry.partition("\n") for entry in self.text("config", "--list", "-z").split("\0"))
        return {name: value if given else "true" for name, given, value in entries}

    def enabled(self, setting: str) -> bool:
        return self.config.get(setting, "").lower() not in ("", "false", "no", "off", "0")
