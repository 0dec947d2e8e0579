"""Reading the refs and a few files of a repository that has no clone here."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from codemods.storage.git import git

# A repository that does not exist would have git ask for a password.
_NO_PROMPT = {"GIT_TERMINAL_PROMPT": "0"}


class Remote:
    """`tags` and `branches` have the commit of each name. `git_dir` is a bare clone, once one is needed."""

    def __init__(self, url: str, scratch: Path) -> None:
        self.url = url
        self.git_dir = scratch
        self.tags: dict[str, str] = {}
        self.branches: dict[str, str] = {}
        self._is_cloned = False
        listed = git(Path(), "ls-remote", "--tags", "--heads", "--", url, env=_NO_PROMPT)
        for commit, ref in map(str.split, listed.decode(errors="replace").splitlines()):
            _, kind, name = ref.split("/", 2)
            # An annotated tag has an id of its own. Its commit follows, as NAME^{}.
            (self.tags if kind == "tags" else self.branches)[name.removesuffix("^{}")] = commit

    def commit_of(self, ref: str) -> str | None:
        """A tag comes before a branch of the same name, as on GitHub."""
        tagged = self.tags.get(ref.removeprefix("refs/tags/"))
        return tagged or self.branches.get(ref.removeprefix("refs/heads/"))

    def run(self, *arguments: str) -> str:
        """The output of a git command in the clone, which fetches trees and files only as they are read."""
        if not self._is_cloned:
            clone = "clone", "--quiet", "--bare", "--shared", "--filter=tree:0"
            git(Path(), *clone, "--", self.url, str(self.git_dir), env=_NO_PROMPT)
            self._is_cloned = True
        options = ["--git-dir", str(self.git_dir)]
        return git(Path(), *arguments, env=_NO_PROMPT, options=options).decode("utf-8-sig", errors="replace")

    def read(self, commit: str, paths: list[str]) -> str | None:
        """The text of the first of these files that the commit has. Raises GitError if it is no commit."""
        present = self.run("ls-tree", "--name-only", "-z", commit, "--", *paths).split("\0")
        found = [path for path in paths if path in present]
        return self.run("cat-file", "blob", f"{commit}:{found[0]}") if found else None


@contextmanager
def remote_at(url: str) -> Iterator[Remote]:
    """Raises GitError if it cannot be reached. A folder's path is a URL too."""
    with tempfile.TemporaryDirectory(prefix="codemods-remote-") as scratch:
        yield Remote(url, Path(scratch))
