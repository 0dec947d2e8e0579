"""The branches and tags that a target's patterns select."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from codemods.branches.model import Target, fields_in, filled
from codemods.model.errors import CodemodsError, did_you_mean
from codemods.storage.git import GitError, Repository

_DEFAULT = ":default"  # No branch can have this name.


class Start(NamedTuple):
    """A branch or tag to start from, with the fields that its name gives."""

    name: str
    commit: str
    fields: dict[str, str]
    is_tag: bool = False


def starts(git: Repository, target: Target) -> list[Start]:
    """Raise CodemodsError if a pattern matches nothing."""
    if target.tags and not target.new_branch:
        raise CodemodsError("a tag cannot take a commit; name a new branch, as in --new-branch 'fix/{tag}'")
    return [*_branches(git, target), *_tags(git, target)]


def _branches(git: Repository, target: Target) -> Iterator[Start]:
    heads = git.refs(f"refs/remotes/{target.remote}/" if target.remote else "refs/heads/")
    matches: dict[str, dict[str, str]] = {}
    for given in target.patterns:
        pattern = _default_branch(git, target, heads) if given == _DEFAULT else given
        if not (found := _matching(pattern, heads)):
            hint = _elsewhere(git, pattern) or did_you_mean(pattern, heads)
            raise CodemodsError(f"no branch matches {pattern}.{hint}", str(target.folder))
        matches = found | matches
    # The pattern may happen to match the new branches of an earlier run.
    made = {new for name, fields in matches.items() if (new := filled(target.new_branch, fields)) != name}
    return (Start(name, heads[name], matches[name]) for name in sorted(matches) if name not in made)


def _default_branch(git: Repository, target: Target, heads: Mapping[str, str]) -> str:
    """Return the remote's, as the clone recorded it. In a work tree, HEAD is only what is checked out."""
    remote = f"refs/remotes/{target.remote or 'origin'}/"
    with suppress(GitError):
        return git.text("symbolic-ref", f"{remote}HEAD").removeprefix(remote)
    if git.enabled("core.bare") and not target.remote:
        return git.text("symbolic-ref", "HEAD").removeprefix("refs/heads/")
    usual = [name for name in ("main", "master") if name in heads]
    if len(usual) == 1 and not git.refs("refs/remotes/"):
        return usual[0]
    advice = f"run `git remote set-head {target.remote or 'origin'} --auto`, or name the branch"
    raise CodemodsError(f"its default branch is not recorded; {advice}", str(target.folder))


def _tags(git: Repository, target: Target) -> Iterator[Start]:
    tags = git.refs("refs/tags/") if target.tags else {}
    matches: dict[str, dict[str, str]] = {}
    for pattern in target.tags:
        if not (found := _matching(pattern, tags)):
            raise CodemodsError(f"no tag matches {pattern}.{did_you_mean(pattern, tags)}", str(target.folder))
        matches = found | matches
    for name, fields in sorted(matches.items()):
        yield Start(name, git.commit_id(f"refs/tags/{name}"), {"tag": name, **fields}, is_tag=True)


def _matching(pattern: str, refs: Mapping[str, str]) -> dict[str, dict[str, str]]:
    return {name: fields for name in refs if (fields := fields_in(pattern, name))}


def _elsewhere(git: Repository, pattern: str) -> str:
    """Return a hint for a pattern that matches something other than what was searched."""
    for remote, _, name in (ref.partition("/") for ref in git.refs("refs/remotes/")):
        if fields_in(pattern, name):
            return f" {remote} has one: start from it with --remote {remote}."
        if fields_in(pattern, f"{remote}/{name}"):
            return f" Leave {remote}/ out, and give --remote {remote}."
    return " A tag does: start from it with --tag." if _matching(pattern, git.refs("refs/tags/")) else ""
