"""The commands of a job that neither configure nor build, and may still bear on a build."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from codemods import File
from codemods.commands import Command
from codemods.model.grouping import grouped
from codemods.scripts.code import paths_by_name
from codemods.scripts.folders import SOURCES, relation

from ._flags import is_cmake, sentences
from ._make import TIES, in_the_way
from ._settings import Settings

# Scripts from outside the tree that are known to set variables and stay in their folder.
_ENVIRONMENTS = re.compile(
    r"activate|enable|(?:set)?vars\.sh|conda\.sh|emsdk_env\.sh|setup-env\.sh|(?:local_)?setup\.(?:ba)?sh"
    r"|conan(?:build|run)\.sh|os-release|lsb-release|\.?env|\.?profile|\.bashrc|\.bash_profile"
)
_ties_in = lru_cache(maxsize=4096)(re.compile(TIES).findall)  # Many jobs run the same lines.
# A command may name another folder for make, or keep make for later.
_REACHES_OUT = re.compile(r"\b(?:cd|pushd)\s|make\b(?s:.*)\s(?:-[Cf]|--directory)|^\s*(?:alias|export|\w+=)")
_PACKAGES = re.compile(r"(?i)\w*(?:packages|pkgs|deps)\w*\+?=")
_ONLY_LOOKS = re.compile(r"(?:which|type|hash|command -v) |g?make (?:--version|-v)$")
_BUILDS_NOTHING = re.compile(
    r"(?i).*(?:python|pip|pkg_?config|ctest|cpack)\w*[})]?|\$[{(]?(?:CC|CXX|GIT|SED)[})]?"
)


class Bystanders:
    """`places` has the position of each in its job."""

    def __init__(
        self, commands: Sequence[Command], places: Mapping[Command, int], settings: Settings, file: File
    ) -> None:
        others = [(places[each], each) for each in commands]
        self.moved = {folder for each in commands for folder in _moved_by(each)}
        self.moving = [each for each in commands if each.moves or _sources_unseen(file, each)]
        functions = grouped(places, lambda each: each.function)
        self._ties = [(place, each, tie) for place, each in others if (tie := _tie_in(each, functions))]
        self._probes = [each for each in commands if each.is_own and _asks_for_ninja(each)]
        self._computed = [(place, each) for place, each in others if _may_build(each, settings)]

    def check(self, tree: str, start: int, is_in_other_build: Callable[[Command, str], bool]) -> None:
        """`start` is the place of the build's first call. Ties in other files count if they may reach it."""
        for place, command, tie in self._ties:
            if tie == "make" and is_in_other_build(command, tree) and not _REACHES_OUT.search(command.text):
                continue
            is_setting = re.match("CMAKE_|.*FLAGS", tie) and command.name in ("export", "echo")
            is_later = place > start or command.runs_any_time
            is_near = command.is_own and not _runs_make_apart(command, tree)
            if is_near or is_setting or (is_later and _may_concern(command, tree)):
                raise in_the_way(command, f"has {tie}, which may tie this build to its generator")
        if self._probes:
            raise in_the_way(self._probes[0], "asks for Ninja, so make may be the fallback")
        self._check_computed(tree, start, is_in_other_build)

    def _check_computed(
        self, tree: str, start: int, is_in_other_build: Callable[[Command, str], bool]
    ) -> None:
        for place, command in self._computed:
            named = [command.path_to(word.text) for word in command.arguments]
            is_alike = from_root(command.folder) == from_root(tree) != SOURCES
            is_there = tree in named or command.folder == tree != SOURCES
            is_there |= is_alike and not is_in_other_build(command, tree)
            if is_there and (place > start or command.runs_any_time):
                raise in_the_way(command, "runs a computed program on this build")


def from_root(folder: str) -> str:
    """Functions that are called from outside may all start in one folder, such as the root."""
    return re.sub(r"^\$PWD_IN_[^/]+", SOURCES, folder)


def _runs_make_apart(command: Command, tree: str) -> bool:
    """Whether a Makefile's rule, or an unknown wrapper of make, has nothing to do with the build's folder."""
    is_wrapped = command.host.is_rule or any(word.text in ("make", "gmake") for word in command.arguments)
    is_named = any(posixpath.basename(tree) in word.text for word in command.arguments)
    return is_wrapped and relation(command.folder, tree) == "apart" and not is_named


def _may_concern(command: Command, tree: str) -> bool:
    """Where its folder is in doubt, it must have make for an argument, as an unknown wrapper does."""
    folders = [command.folder, *(command.path_to(word.text) for word in command.arguments)]
    relations = {relation(folder, tree) for folder in folders}
    has_make = any(word.text in ("make", "gmake") for word in command.arguments)
    is_named = f"{posixpath.basename(tree)}/" in command.text
    return is_named or bool(relations - {"apart", "unknown"}) or (has_make and "unknown" in relations)


def _sources_unseen(file: File, command: Command) -> bool:
    if command.name not in ("source", ".") or not command.arguments:
        return False
    name = posixpath.basename(command.arguments[0].text)
    return not _ENVIRONMENTS.fullmatch(name) and name.lower() not in file.workspace.cached(paths_by_name)


def _tie_in(command: Command, functions: Mapping[str, Sequence[Command]]) -> str:
    """To install make, or to look for it, is not to run it."""
    ties = _ties_in(command.text)
    if ties and (_only_names_programs(command, functions) or _only_speaks_of_make(command)):
        ties = [tie for tie in ties if tie not in ("make", "gmake")]
    if ties and re.match(r"rm -r?f", command.text):
        return ""
    return ties[0] if ties else ""


def _only_speaks_of_make(command: Command) -> bool:
    said = sum(word.text.count("make") for word in sentences(command))
    return said == command.text.count("make")


def _only_names_programs(command: Command, functions: Mapping[str, Sequence[Command]]) -> bool:
    if command.name and command.name in functions:
        takers = [each for each in functions[command.name] if re.search(r"\$\{?[@*\d]", each.text)]
        return all(each.is_message or _only_names_programs(each, {}) for each in takers)
    is_stored_list = not command.program and _PACKAGES.match(command.text)
    is_list = is_stored_list or {"cmake", "make"} <= {word.text for word in command.words}
    return bool(command.runs_nothing or is_list or _ONLY_LOOKS.match(command.text))


def _asks_for_ninja(command: Command) -> bool:
    if not command.statement or "ninja" not in command.text.lower() or command.runs_nothing:
        return False
    is_tested = command.statement.block.kind == "condition" or command.statement.pipeline.chain.has_or
    is_build = command.name == "ninja" and "--version" not in command.text
    return not is_build and (
        is_tested or command.name in ("which", "type", "hash") or "command -v" in command.text
    )


def _may_build(command: Command, settings: Settings) -> bool:
    """Whether its program is computed, and is not seen to be something other than make."""
    if command.name == "eval":
        return True
    if not (command.program and command.program.is_opaque) or is_cmake(command):
        return False
    if any(word.text in ("ctest", "cpack") for word in command.arguments[:1]):
        return False  # What is computed is a wrapper or a setting for that program.
    programs = [(value.split() or ["$?"])[0] for value in settings.values(command.program.text)]
    # The name of a tool's variable tells what its unknown values are.
    doubt = r"make\b" if _BUILDS_NOTHING.fullmatch(command.program.text) else r"make\b|[$`][^/]*$"
    return any(re.search(doubt, each) and not _BUILDS_NOTHING.fullmatch(each) for each in programs)


def _moved_by(command: Command) -> list[str]:
    sources = command.arguments[:-1] if command.name in ("mv", "cp", "ln", "rsync") else ()
    return [command.path_to(word.text) for word in sources]
