"""Signs that a build's folder is configured before its first call. CMake takes no other generator then."""

import posixpath
import re
from collections.abc import Sequence

from codemods import Decline
from codemods.commands import Command
from codemods.commands.reading import kind_of
from codemods.scripts.folders import is_at_or_below, relation

from ._callers import callers_of
from ._flags import options
from ._make import in_the_way
from ._trees import Build, Uses, in_repository, named_cache, named_folder, whole


def check_is_new(build: Build, uses: Uses, builders: Sequence[Command]) -> None:
    """Raise Decline if there is such a sign. `builders` are the commands that build in the folder."""
    calls = [whole(call) for call in build.calls]
    if any(_names_build(uses, call) for call in calls):
        raise Decline("it seems to configure a build that was made elsewhere", "switch it there")
    if not builders and all(map(_only_lists, calls)):
        raise Decline("it only lists the settings of a build, which may exist already", "leave it as it is")
    if build.tree in uses.renewed:
        return
    for command in uses.cache_readers:
        if uses.runs_before(command, build.calls[0]) and _may_find(command, build.tree):
            raise in_the_way(command, "looks for a build that exists already")
    if builders and _cleans(builders[0]) and _is_given_folder(build, uses):
        raise in_the_way(builders[0], "cleans a folder that the script does not make, so it may be a build")


def _names_build(uses: Uses, call: Command) -> bool:
    folder = named_folder(call) or ""
    is_build = re.fullmatch(r"_?build[\w-]*|CMakeCache\.txt", posixpath.basename(folder))
    return bool(is_build) and not in_repository(uses.file, folder, "CMakeLists.txt")


def _only_lists(call: Command) -> bool:
    names = {option.name for option in options(call)}
    return "-L" in names and "-D" not in names


def _may_find(command: Command, tree: str) -> bool:
    folder = posixpath.dirname(named_cache(command))
    return command.name == "find" or "*" in folder or relation(folder, tree) in ("same", "unknown")


def _cleans(builder: Command) -> bool:
    return any(word.text in ("clean", "--target=clean", "--clean-first") for word in builder.arguments)


def _is_given_folder(build: Build, uses: Uses) -> bool:
    """Whether a person runs it in a folder of their own. A pipeline or an image starts with none."""
    jobs = [uses, *callers_of(uses.file.workspace, uses.file.path)]
    if any(kind_of(job.file) in ("yaml", "docker", "groovy") for job in jobs):
        return False
    if any(option.name in ("-B", "--preset", "--fresh") for option in options(build.calls[0])):
        return False
    if any(is_at_or_below(build.tree, clone) for clone in uses.clones):
        return False
    made = (each for each in uses.job.commands if each.name == "mkdir")
    return all(each.path_to(word.text) != build.tree for each in made for word in each.arguments)
