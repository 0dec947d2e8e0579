"""What `codemods pins --upgrade` asks git about an action."""

from typing import Any

from codemods.github.actions.manifest import Manifest, manifest_paths
from codemods.github.actions.releases import known_releases
from codemods.github.actions.uses import ActionRef
from codemods.github.actions.versions import (
    Numbers,
    highest,
    lowest,
    names_of_newest,
    numbers_of,
    releases_among,
)
from codemods.model.errors import CodemodsError
from codemods.model.facts import Facts
from codemods.storage.git import GitError
from codemods.storage.remote import Remote

Data = dict[str, Any]


class Asking:
    """Gives releases as `Release.from_data` reads them. A manifest that the facts have is left out."""

    def __init__(self, remote: Remote, name: str, facts: Facts) -> None:
        self._remote = remote
        self._name = name
        self._known = {release.numbers[0] for release in known_releases(facts, name)}

    def upgrades(self, use: ActionRef) -> list[Data]:
        """Return the release in use and then the newer ones, or nothing if its version is not known."""
        commit, version = self._in_use(use)
        numbers = (lowest if use.is_pinned else highest)(numbers_of(version))
        if not numbers:
            return []
        # A repository may also have tags of another kind, such as 2021.1 beside v3.
        tags = [tag for tag in self._remote.tags if tag[0].isdigit() == version[0].isdigit() or self._known]
        newer = [names for names in self._majors(tags) if self._is_newer(names[-1], numbers, commit)]
        # The migrations of a known action may stop on the way. Any other goes to the newest or stays.
        wanted = [names for names in newer if names is newer[-1] or numbers_of(names[0])[0] in self._known]
        if not wanted:
            return [{"tags": [version], "commit": commit}]
        releases = [self._release(names, self._commit(names[-1])) for names in wanted]
        return [self._release([version], commit), *releases]

    def newest(self) -> list[Data]:
        """Return the newest release that the facts have migrations for, to replace an archived action."""
        majors = self._majors(list(self._remote.tags))
        known = [names for names in majors if numbers_of(names[0])[0] in self._known] or majors
        if not known:
            raise CodemodsError(f"{self._name} has no tag that is a version")
        return [self._release(known[-1], self._commit(known[-1][-1]))]

    def _in_use(self, use: ActionRef) -> tuple[str, str]:
        """Return the commit and version. A tag at a pinned commit is trusted over a comment."""
        if not use.is_pinned:
            return self._commit(use.ref) if numbers_of(use.ref) else "", use.ref
        tags = [
            tag for tag in releases_among(self._remote.tags) if self._commit(tag).startswith(use.ref.lower())
        ]
        if tags:
            return self._commit(tags[-1]), max(tags, key=lambda tag: len(numbers_of(tag)))
        try:
            commit = self._remote.run("rev-parse", "--verify", f"{use.ref}^{{commit}}").strip()
        except GitError as error:
            raise CodemodsError(f"{use.repository} has no commit {use.ref}") from error
        earlier = releases_among(self._remote.run("tag", "--merged", commit).split())
        return commit, earlier[-1] if earlier else use.version

    def _majors(self, tags: list[str]) -> list[list[str]]:
        majors = sorted({numbers_of(tag)[0] for tag in releases_among(tags)})
        return [names_of_newest(major, tags, self._remote.branches) for major in majors]

    def _is_newer(self, tag: str, numbers: Numbers, commit: str) -> bool:
        if lowest(numbers_of(tag)) <= numbers or self._commit(tag) == commit:
            return False
        if commit in self._remote.tags.values() or commit in self._remote.branches.values():
            return True
        # A commit between releases may be later than one that was made on another branch.
        own, other = (
            self._remote.run("log", "-1", "--format=%ct", each) for each in (commit, self._commit(tag))
        )
        return int(other) >= int(own)

    def _commit(self, ref: str) -> str:
        commit = self._remote.commit_of(ref)
        if commit is None:
            raise CodemodsError(f"{self._name} has no tag or branch {ref}")
        return commit

    def _release(self, names: list[str], commit: str) -> Data:
        release: Data = {"tags": names, "commit": commit}
        if numbers_of(names[-1])[0] in self._known:
            return release
        paths = manifest_paths(self._name)
        text = self._remote.read(commit, paths)
        if text is None:
            raise CodemodsError(f"{self._name} has no {paths[0]} at {names[-1]}")
        return release | Manifest.read(text, f"{self._name}@{names[-1]}").as_data()
