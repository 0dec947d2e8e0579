"""Calls that run code from a folder whose files are not the tree's: a submodule, or another checkout."""

import posixpath
from collections.abc import Iterator, Mapping

from codemods.model.workspace import Workspace
from codemods.scripts import tasks
from codemods.scripts.call import Call
from codemods.scripts.callees import Gap, submodules_of
from codemods.scripts.folders import SOURCES, within
from codemods.scripts.shells import shell_of_file
from codemods.scripts.trace import Trace
from codemods.scripts.unseen import run_by


def unread_in(
    workspace: Workspace, trace: Trace, checkouts: Mapping[str, str], pipeline: str
) -> Iterator[Gap]:
    """`checkouts` names what was checked out in each folder, with an empty name for the tree itself.

    `pipeline` is the file of the traced step, which is read whatever was checked out.
    """
    holdings = dict(checkouts or {SOURCES: ""})
    own = [folder for folder, name in holdings.items() if not name]
    for path in workspace.cached(_empty_submodules):
        for folder in own:
            holdings.setdefault(within(folder, path), f"the submodule {path}")
    if not any(holdings.values()):
        return
    for call in trace.calls:
        for subject, path in _sources(call, trace):
            around = [folder for folder in holdings if f"{path}/".startswith(f"{folder}/")]
            if around and holdings[max(around, key=len)]:
                yield _gap(subject, holdings[max(around, key=len)])
    if not own:
        # With no checkout of the tree, each file that the trace took from it stands for another.
        for body in trace.bodies:
            if body.code.path != pipeline:
                yield _gap(body.code.path, next(iter(holdings.values())))


def _gap(subject: str, holding: str) -> Gap:
    return Gap("missing", subject, f"{subject} runs code of {holding}, which is not read")


def _empty_submodules(workspace: Workspace) -> list[str]:
    folders = workspace.cached(submodules_of)
    empty = (folder for folder in folders if not any(path.startswith(folder) for path in workspace.paths()))
    return list(map(posixpath.normpath, empty))


def _sources(call: Call, trace: Trace) -> Iterator[tuple[str, str]]:
    """Yield each script that the call runs with its path, and each runner with the folder of its tasks."""
    if call.is_message or (call.runs_nothing and not tasks.RUNNER.fullmatch(call.name)):
        return
    for value in run_by(call, trace, ()):
        if " " not in value and ("/" in value or shell_of_file(value) != "unknown"):
            yield f"`{value}`", call.path_to(value)
    words = [call.name, *(trace.variables.values(word.text)[0] for word in call.arguments)]
    for index, word in enumerate(words):
        if tasks.RUNNER.fullmatch(word) and (request := tasks.request_in(words[index:], call.folder)):
            yield f"`{word}`", request.place
