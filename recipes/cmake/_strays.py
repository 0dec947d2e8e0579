"""The makes of other jobs and files on folders that they did not configure, which may be this build's."""

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from codemods import File
from codemods.commands import Command
from codemods.scripts.folders import SOURCES, relation

from ._make import folder_of, is_make
from ._reading import jobs_of_tree
from ._trees import Build, Uses, in_repository

_CONFIGURES = re.compile(r"(?i)\bcmake3?[ \t]+(?!--build|--install|-E)[-.$\"]|/configure\b")

_WHY = "may run make on this build"


class Strays:
    """These are the strays around the jobs of one file."""

    def __init__(self, file: File, jobs: Sequence[Uses]) -> None:
        self._file, self._jobs = file, jobs
        self._near = [(uses, command) for uses in jobs for command in _strays_of(uses)]

    def check(self, build: Build, uses: Uses) -> None:
        """Raise Decline if one may work on the build, and would need an edit."""
        for other, command in self._near:
            if other is not uses and (other.receives_files or _may_be_on(command, build)):
                other.rewriter.refuse_edits(command, _WHY)
        # In another file, the name of a variable proves little, but the last name of a path still tells.
        names = _names_of(build, uses)
        for other, command in self._far:
            is_in_container = command.is_in_container or "compose" in command.path
            is_in_image = is_in_container and "ockerfile" in self._file.path
            if is_in_image or _is_on(command, build, other) or _is_namesake(command, build, names):
                other.rewriter.refuse_edits(command, _WHY)

    @cached_property
    def _far(self) -> list[tuple[Uses, Command]]:
        """Those of other files, but for the files that this one runs, whose commands are among its own."""
        path, called = self._file.path, {path for uses in self._jobs for path in uses.paths}
        found: list[tuple[Uses, Command]] = []
        for other in self._file.workspace.cached(jobs_of_tree):
            if other.file.path != path and (path in other.paths or other.file.path not in called):
                found += ((other, command) for command in _strays_of(other) if command.path != path)
        return found


def _strays_of(uses: Uses) -> list[Command]:
    """A job of a pipeline that configures in a way that we did not read is taken to build just that."""
    if not uses.strays or uses.job.systems == {"windows"}:
        return []
    is_own_machine = uses.file.path.endswith((".yml", ".yaml")) and not uses.receives_files
    if is_own_machine and uses.mentions(_CONFIGURES):
        return [each for each in uses.strays if each.is_in_container]
    return uses.strays


def _may_be_on(command: Command, build: Build) -> bool:
    """A folder can be handed to another job as an artifact, and be put elsewhere."""
    folder = folder_of(command)
    is_namesake = posixpath.basename(folder) == posixpath.basename(build.tree)
    return is_namesake or relation(folder, build.tree) != "apart"


def _is_on(command: Command, build: Build, other: Uses) -> bool:
    folder = folder_of(command)
    if "$" in build.tree:  # Both may take the folder from the environment.
        names = re.findall(r"\$(?!PWD_IN_)([A-Za-z_]\w*)", build.tree)
        return folder == build.tree and bool(names) and not any(map(other.job.trace.variables.given, names))
    # A build among the sources has a Makefile only beside each CMakeLists.txt.
    is_generated = build.tree != SOURCES or in_repository(other.file, folder, "CMakeLists.txt")
    return relation(folder, build.tree) in (("same", "inside") if is_generated else ("same",))


def _names_of(build: Build, uses: Uses) -> set[str]:
    """Return the last names that the build's folder may have, with what callers may pass in their place."""
    paths = uses.settings.values(build.tree)
    every = (each for other in uses.file.workspace.cached(jobs_of_tree) for each in other.job.commands)
    if build.calls[0].host.is_rule:
        paths += [word.text.partition("=")[2] for each in filter(is_make, every) for word in each.arguments]
    elif any(re.search(r"\$\{?\d[^/]*/?$|^\$\{\d.*\}$", path) for path in paths):
        script = posixpath.basename(uses.file.path)
        paths += [default for path in paths for default in re.findall(r"[-/]([\w.-]+)\}", path)]
        paths += [word.text for each in every if script in each.text for word in each.arguments]
    names = {posixpath.basename(path.rstrip("/")) for path in paths}
    return {name for name in names if name and "$" not in name}


def _is_namesake(command: Command, build: Build, names: set[str]) -> bool:
    """Whether two folders end alike, where a variable or a container hides how they start."""
    folder = folder_of(command)
    is_hidden = "$" in build.tree or "$" in folder or command.is_in_container or build.calls[0].host.is_rule
    parents = {
        posixpath.basename(posixpath.dirname(each.removeprefix(SOURCES))) for each in (folder, build.tree)
    }
    differ = len(parents) == 2 and all(re.fullmatch(r"\w[\w.-]*", each) for each in parents)
    return is_hidden and build.tree != SOURCES and posixpath.basename(folder) in names and not differ
