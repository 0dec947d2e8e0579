"""A repository that branches are pushed to."""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from subprocess import STDOUT

from codemods.storage.git import Repository, failure, start

_OBJECTS_ONLY = (
    "--refmap=",
    "--no-tags",
    "--no-prune",
    "--no-write-fetch-head",
    "--no-recurse-submodules",
    "--no-auto-gc",
)


class PushRemote:
    """`name` is a remote of the repository, or a URL."""

    def __init__(self, repository: Repository, name: str) -> None:
        self._repository, self._name = repository, name
        self.title = re.sub(r"(?<=://)[^/]*@", "", name)  # a URL may hold a token
        self._is_named = name in repository.text("remote").split("\n")

    @cached_property
    def _urls(self) -> list[str]:
        """A push may go elsewhere than a fetch, and to several places."""
        if not self._is_named:
            return [self._name]
        return self._repository.text("remote", "get-url", "--push", "--all", "--", self._name).split("\n")

    def ask(self) -> dict[str, dict[str, str]]:
        """Ask each URL that a push goes to for the object of each of its branches and tags."""
        return {url: self._refs_at(url) for url in self._urls}

    def _refs_at(self, url: str) -> dict[str, str]:
        listing = self._repository.text("ls-remote", "--heads", "--tags", "--", url)
        return {ref: found for found, ref in (line.split("\t") for line in listing.split("\n") if line)}

    def catch_up(self, url: str, theirs: Mapping[str, str]) -> None:
        """Fetch the commits of the tracked branches that have moved there. No ref changes here."""
        here = self.known(set(theirs.values()))
        tracked = self._repository.refs(f"refs/remotes/{self._name}/") if self._is_named else {}
        refs = (f"refs/heads/{name}" for name in tracked)
        if moved := [f"{ref}\n" for ref in refs if ref in theirs and theirs[ref] not in here]:
            self._repository.text(
                "fetch", *_OBJECTS_ONLY, "--stdin", "--", url, stdin=os.fsencode("".join(moved))
            )

    def known(self, objects: set[str]) -> set[str]:
        """Return those of the remote's objects that this repository has."""
        asked = "".join(f"{each}\n" for each in objects).encode()
        answer = self._repository.text("cat-file", "--batch-check=%(objectname)", stdin=asked)
        return objects & set(answer.split("\n"))

    def push(self, commits: Mapping[str, str]) -> None:
        """Set each ref to its commit, all or none. No setting adds a tag, a submodule or another branch."""
        arguments = (
            *self._repository.options,
            *(["-c", f"remote.{self._name}.mirror=false"] if self._is_named else []),
            "push",
            "--no-force",
            "--no-follow-tags",
            "--recurse-submodules=no",
            "--atomic" if len(commits) > 1 else "--no-atomic",  # not every server offers it
            "--",
            self._name,
            *(f"{commit}:{ref}" for ref, commit in commits.items()),
        )
        # A pre-push hook may give its reason on either stream.
        with start(self._repository.folder, *arguments, stderr=STDOUT) as process:
            said, _ = process.communicate()
        if process.returncode:
            raise failure("push", said)
