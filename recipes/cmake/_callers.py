"""The jobs of other files that run a build's script, and what they do with its folder."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from codemods import Decline, File, Workspace
from codemods.commands import Command
from codemods.model.workspace import remembered
from codemods.scripts.callees import words_in
from codemods.scripts.variables import assignments_in

from ._make import BY_HAND, in_the_way
from ._reading import jobs_of_tree
from ._trees import Build, Uses, starts_build

ON_WINDOWS = "on Windows, Ninja would also change the compiler and ignore --config"


@remembered
def callers_of(workspace: Workspace, path: str) -> list[Uses]:
    return [each for each in workspace.cached(jobs_of_tree) if path in each.paths and each.file.path != path]


def check_callers(file: File, build: Build) -> None:
    """Raise Decline if one of them runs on Windows, or builds or configures the folder itself."""
    for job in callers_of(file.workspace, file.path):
        caller = _without_unrelated(job, build)
        for called in caller.builds:
            if not any(each.path == file.path and _is_among(each, build.calls) for each in called.calls):
                continue
            if "windows" in caller.job.systems:
                raise Decline(ON_WINDOWS, BY_HAND)
            if others := [each for each in called.calls if each.path != file.path]:
                raise in_the_way(others[0], "works on this build too")
            caller.refuse_edits(called, outside=file.path)


def _is_among(call: Command, own: Sequence[Command]) -> bool:
    """The trace counts the lines of a folded scalar as one."""
    return any(call.line == each.line or call.text == each.text for each in own)


def _without_unrelated(caller: Uses, build: Build) -> Uses:
    """Leave out the scripts that only seem to share the build's folder."""
    path = build.calls[0].path
    others = {*_alternatives(caller, path), *_with_own_folder(caller, build), *_starting_anew(caller, build)}
    others -= {path, caller.file.path}
    if not others:
        return caller
    kept = [each for each in caller.job.commands if each.path not in others]
    return Uses(replace(caller.job, commands=kept), caller.file)


def _alternatives(caller: Uses, path: str) -> Iterator[str]:
    """Of the scripts that fit a name such as `./build-$CC.sh`, a job runs one, unless it loops."""
    for command in caller.job.commands:
        if "$" in command.name and command.statement and command.statement.block.kind == "script":
            pattern = "*/" + "".join(words_in(command.name)[:1])
            if pattern.strip("*/") and fnmatchcase(f"/{path}", pattern):
                yield from (each for each in caller.paths if fnmatchcase(f"/{each}", pattern))


def _with_own_folder(caller: Uses, build: Build) -> Iterator[str]:
    """Yield the scripts that configure a folder in a variable of the same name, but with another value."""
    names = re.findall(r"\$(\w+)", build.tree)

    def values_in(path: str) -> set[str]:
        own = [each for each in caller.job.commands if each.path == path]
        return {value for name, value in assignments_in(own) if name in names}

    ours = values_in(build.calls[0].path) if names else set()
    for other in caller.builds:
        if ours and other.tree == build.tree:
            for path in {each.path for each in other.calls}:
                if (theirs := values_in(path)) and theirs.isdisjoint(ours):
                    yield path


def _starting_anew(caller: Uses, build: Build) -> set[str]:
    """Scripts share nothing if each of them removes the folder before it configures that."""
    removed, fresh, used = set(), set(), set()
    for command in caller.job.commands:
        is_sure = command.statement is not None and command.statement.block.kind == "script"
        if command.name == "rm" and is_sure:
            if any(command.path_to(word.text) == build.tree for word in command.arguments):
                removed.add(command.path)
        elif starts_build(command) and command.path not in used:
            used.add(command.path)
            fresh |= removed & {command.path}
    return fresh if build.calls[0].path in fresh else set()
