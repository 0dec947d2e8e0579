"""Telling another repository's branch from ours, with only the files to go by."""

import re

from codemods import Workspace
from codemods.languages import yaml
from codemods.pipelines.branches import BranchSyntax
from codemods.services import SERVICES

_REPOSITORY = r"(?P<repository>[\w.-]+/[\w.-]+?)(?:\.git)?"
_HOST = r"\w\.\w+[/:]"
# Each ends where the branch begins.
_BEFORE_BRANCH = (
    rf"(?:{_HOST}|git://|(?<![^\s'\"])){_REPOSITORY}(?P<path>/[\w./-]+)?@(?:refs/heads/)?\Z",
    rf"{_HOST}{_REPOSITORY}/(?:-/)?(?:blob|tree|raw|archive|tarball|zipball|commits)/(?:refs/heads/)?\Z",
    rf"raw\.githubusercontent\.com/{_REPOSITORY}/(?:refs/heads/)?\Z",
)
_CLONED = re.compile(rf"\bgit\s+clone\b[^;&|]*?{_HOST}{_REPOSITORY}(?![^\s'\"])")


def is_foreign_text(workspace: Workspace, before: str, after: str) -> bool:
    """Tell whether the branch between these halves of a line is in another repository's address or clone."""
    for pattern in _BEFORE_BRANCH:
        if found := re.search(pattern, before):
            path = found.groupdict().get("path") or re.split(r"[^\w./-]", after)[0]
            return _is_foreign(workspace, found["repository"], path.strip("/"))
    is_option = re.search(r"\bgit\s+clone\b[^;&|]*\s(?:-b|--branch)[ =]['\"]?\Z", before)
    cloned = _CLONED.search(before + after, is_option.start()) if is_option else None
    return cloned is not None and _is_foreign(workspace, cloned["repository"])


def is_foreign_value(workspace: Workspace, syntax: BranchSyntax, node: yaml.Node) -> bool:
    """Tell whether the value is a ref or a trigger beside the name of another repository."""
    for each in (node, *node.ancestors()):
        owner = each.parent
        if owner and re.search(r"(?i)branch|ref$|^trigger$", each.name):
            if repository := syntax.repository_of(each):
                return _is_foreign(workspace, *repository)
            for name in map(owner.text_at, ("repository", "repo", "project")):
                if "/" in name:
                    return _is_foreign(workspace, name)
    return False


def _is_foreign(workspace: Workspace, repository: str, path: str = "") -> bool:
    if "$" in repository:
        return False
    if own := workspace.cached(_own_names):
        return repository.lower() not in own
    return not (path and any(f"/{path}/" in f"/{each}/" for each in workspace.paths()))


def _own_names(workspace: Workspace) -> set[str]:
    return {name.lower() for service in SERVICES for name in service.own_names(workspace)}
