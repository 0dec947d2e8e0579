"""Which files are GitLab's, and which pipeline each is part of. It is a quick look that compiles nothing."""

import posixpath
import re
from collections.abc import Collection, Iterator
from functools import partial
from typing import NamedTuple

from codemods.languages.yaml import Node
from codemods.languages.yaml.resolving import entries_of, items_of, text_at, value_at
from codemods.model.errors import CodemodsError
from codemods.model.grouping import closure
from codemods.model.workspace import Workspace, remembered
from codemods.pipelines.files import load

_NAMED = re.compile(r"\.gitlab-ci\.ya?ml$|(?:^|/)\.gitlab/ci/.*\.ya?ml$")
_INCLUDES = re.compile(r"^include\s*:", re.MULTILINE)
_WILDCARDS = {"**": ".*", "*": "[^/]*"}
_FILLED_IN = re.compile(r"\$\[\[.*?\]\]|\$\{?\w+\}?")


class Root(NamedTuple):
    """The file that a pipeline starts from. `top` is the folder in which the paths of its includes start.

    A child pipeline is one that a `trigger` starts. It is a `part` if that trigger merges it with other
    files or gives it inputs, so that it cannot be compiled alone.
    """

    path: str
    top: str = ""
    is_child: bool = False
    is_part: bool = False


def owns(workspace: Workspace, path: str) -> bool:
    return _NAMED.search(path) is not None or path in workspace.cached(_roots_by_file)


def roots_of(workspace: Workspace, path: str) -> list[Root]:
    """List the pipelines that may read the file. One that none includes is a pipeline itself."""
    return workspace.cached(_roots_by_file).get(path, [])


def all_roots(workspace: Workspace) -> list[Root]:
    return list(dict.fromkeys(root for roots in workspace.cached(_roots_by_file).values() for root in roots))


def document_of(workspace: Workspace, path: str) -> Node | None:
    """Return the last, since a `spec` may stand before it. A file that is not YAML has none."""
    try:
        file = load(workspace, path)
    except CodemodsError:
        return None
    return file.documents[-1] if file and file.documents else None


def matching(workspace: Workspace, pattern: str) -> list[str]:
    """Return the files of a local include, in the order of git's tree, which is the one that GitLab uses."""
    if "*" not in pattern:
        return [posixpath.normpath(pattern)]
    parts = re.split(r"(\*\*?)", posixpath.normpath(pattern))
    wanted = re.compile("".join(_WILDCARDS.get(part) or re.escape(part) for part in parts))
    return [path for path in workspace.paths() if wanted.fullmatch(path)]


def _roots_by_file(workspace: Workspace) -> dict[str, list[Root]]:
    named = [path for path in workspace.paths() if _NAMED.search(path)]
    found: dict[str, list[Root]] = {}
    _add_roots(workspace, [Root(path) for path in named if path == ".gitlab-ci.yml"], found)
    nested = [Root(path, posixpath.dirname(path)) for path in named if path.endswith("/.gitlab-ci.yml")]
    _add_roots(workspace, nested, found)
    _add_roots(workspace, [Root(path) for path in named], found)
    if found:
        _add_roots(workspace, list(_sharing(workspace, found)), found)
    return found


def _sharing(workspace: Workspace, known: Collection[str]) -> Iterator[Root]:
    """A project can name any file as its pipeline. One that includes a known file is recognised by that."""
    for path in workspace.paths():
        is_free = path.endswith((".yml", ".yaml")) and path not in known
        includes = is_free and _INCLUDES.search(workspace.searchable_text(path))
        if includes and any(each in known for each in files_of(workspace, Root(path))):
            yield Root(path)


def _add_roots(workspace: Workspace, roots: list[Root], found: dict[str, list[Root]]) -> None:
    """One that includes more comes first, so that what it includes is not taken for a pipeline."""
    left = [root for root in roots if root.path not in found]
    for root in sorted(left, key=lambda root: -len(files_of(workspace, root))):
        if root.path in found:
            continue
        for each in closure(root, partial(_children, workspace)):
            if each not in found.get(each.path, ()):
                for path in files_of(workspace, each):
                    found.setdefault(path, []).append(each)


def _children(workspace: Workspace, root: Root) -> Iterator[Root]:
    documents = (document_of(workspace, path) for path in files_of(workspace, root))
    for job in (job for document in documents for job in entries_of(document).values()):
        items = items_of(value_at(job, "trigger", "include"))
        for item in items:
            files = _local_files(workspace, item, root.top)
            is_part = len(items) > 1 or len(files) > 1 or value_at(item, "inputs") is not None
            yield from (Root(each, root.top, is_child=True, is_part=is_part) for each in files)


@remembered
def files_of(workspace: Workspace, root: Root) -> list[str]:
    """List the root and the local files that it may include, under any rules and with any variables."""

    def read_for(path: str) -> Iterator[str]:
        yield workspace.resolve(path) or path
        for item in items_of(value_at(document_of(workspace, path), "include")):
            yield from _local_files(workspace, item, root.top)

    return closure(root.path, read_for)


def _local_files(workspace: Workspace, item: Node, top: str) -> list[str]:
    local = text_at(item, "local") if entries_of(item) else item.text
    pattern = _FILLED_IN.sub("**", local).lstrip("/")
    # A path that is all variables could be any YAML file, and most are not GitLab's.
    if "://" in local or (pattern != local.lstrip("/") and re.fullmatch(r"[*/]*(\.ya?ml)?", pattern)):
        return []
    paths = matching(workspace, posixpath.join(top, pattern)) if pattern else []
    return [path for path in paths if path.endswith((".yml", ".yaml"))]
