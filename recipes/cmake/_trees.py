"""The build folders of a job, and the commands that work on each."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from codemods import File, Workspace, commands
from codemods.commands import Command

from ._flags import configures, is_cmake, operands, options, surely_configures
from ._make import TIES, check_build_call, context_of, folder_of, in_the_way, is_build_call, is_make

# Other programs that write build files into the folder where they run.
_OTHER_GENERATORS = re.compile(r"[Cc]onfigure|config|bootstrap(?:\.sh)?|autogen\.sh|qmake\d?|meson")
# Scripts from outside the tree that are known to set variables and stay in their folder.
_ENVIRONMENTS = re.compile(
    r"activate|enable|(?:set)?vars\.sh|conda\.sh|emsdk_env\.sh|setup-env\.sh|(?:local_)?setup\.(?:ba)?sh"
    r"|conan(?:build|run)\.sh|os-release|lsb-release|\.?env|\.?profile|\.bashrc|\.bash_profile"
)
_MAKEFILES = ("Makefile", "GNUmakefile", "makefile")


@dataclass(eq=False)
class Build:
    """A folder, and the calls that configure it."""

    tree: str
    calls: list[Command]


def whole(command: Command) -> Command:
    """The call that a template makes of these arguments, or else the command itself."""
    return (command.holder and command.completed()) or command


def starts_build(command: Command) -> bool:
    """Stored flags do not: they may reach any call."""
    if whole(command) is not command:
        return configures(whole(command))
    return surely_configures(command) and not (command.holder and (command.is_partial or command.statement))


def tree_of(command: Command) -> str:
    """The folder that a configuring call builds in."""
    given = [option.value for option in options(command) if option.name == "-B"]
    return command.path_to(given[-1]) if given else command.folder


def named_folder(command: Command) -> str | None:
    """The folder that a call without -S and -B is given: its sources, or a build to configure again."""
    loose = operands(command)
    has_options = any(option.name in ("-S", "-B") for option in options(command))
    return command.path_to(loose[-1].text) if loose and not has_options else None


def builds_in(job: Sequence[Command]) -> list[Build]:
    builds: dict[str, Build] = {}
    for command in filter(starts_build, job):
        call = whole(command)
        if not _configures_again(call, builds):
            builds.setdefault(tree_of(call), Build(tree_of(call), [])).calls.append(command)
    return list(builds.values())


def _configures_again(call: Command, builds: dict[str, Build]) -> bool:
    """Whether it names a build folder in place of sources. It then keeps the generator of that folder."""
    folder = named_folder(call) or ""
    if folder not in builds or any(option.name == "-G" for option in options(call)):
        return False
    return folder not in (commands.ROOT, named_folder(whole(builds[folder].calls[0])))


def in_repository(file: File, folder: str, *names: str) -> bool:
    """Whether the tree has one of these files in a folder."""
    path = posixpath.relpath(folder, commands.ROOT) if folder.startswith(commands.ROOT) else None
    return path is not None and any(file.workspace.exists(posixpath.join(path, name)) for name in names)


class Uses:
    """What one job does with build folders. It is indexed, since a script may hold thousands of builds."""

    def __init__(self, job: Sequence[Command], file: File) -> None:
        self._job, self._file = job, file
        self._places = {command: index for index, command in enumerate(job)}
        self.builds = builds_in(job)
        self._generated = {build.tree for build in self.builds}
        self._rivals = {each.folder: each for each in job if _OTHER_GENERATORS.fullmatch(each.name)}
        self._generated |= self._rivals.keys()
        self._builders: dict[str, list[Command]] = {}
        bystanders = []
        for command in job:
            if is_make(command) or is_build_call(command):
                self._builders.setdefault(folder_of(command), []).append(command)
            elif not (command.is_message or starts_build(command)):  # each build checks its own calls
                bystanders.append(command)
        self._ties = [(each, tie) for each in bystanders if (tie := _tie_in(each))]
        self._probes = [each for each in bystanders if each.is_own and _asks_for_ninja(each)]
        self._computed = list(filter(_is_computed, bystanders))
        self._moved = {folder for each in bystanders for folder in _moved_by(each)}
        # A sourced script that changes the folder does so for its caller, which we do not follow.
        sources = [each for each in job if each.name in ("source", ".") and each.arguments]
        self._is_adrift = bool(sources) and any(
            each.name in ("cd", "pushd") and not (each.is_own or each.function) for each in job
        )
        self._moving_sources = [each for each in sources if self._is_adrift or _is_unseen(file, each)]
        self._unowned = [
            folder
            for folder in self._builders
            if folder not in self._generated and not in_repository(file, folder, *_MAKEFILES)
        ]

    @cached_property
    def strays(self) -> list[Command]:
        """The calls of make and `cmake --build` on folders that come from outside the job."""
        return [
            command
            for folder in self._unowned
            if not any(commands.relation(folder, tree) == "inside" for tree in self._generated)
            for command in self._builders[folder]
        ]

    def makes_on(self, build: Build) -> Iterator[Command]:
        """The calls of make that surely work on the build. Declines all else that may need Makefiles."""
        self._check_bystanders(build)
        first = build.calls[0]
        for folder in dict.fromkeys([build.tree, *self._unowned]):
            for command in self._builders.get(folder, ()):
                found = self._relation(folder, command, build)
                # A function may be called at any time.
                is_earlier = self._places[command] < self._places[first] and not (
                    command.function or first.function
                )
                is_apart = found == "apart" and build.tree not in self._moved
                source = self._source_between(first, command)
                # In a branch or a loop, an earlier make may work on the build of another run.
                is_elsewhere = found == "apart" or (found != "same" and not _share_branching(command, first))
                if (is_earlier and is_elsewhere) or (is_apart and not source):
                    continue
                if is_build_call(command) and found != "inside":
                    check_build_call(command, context_of(self._file))
                elif is_build_call(command):
                    raise in_the_way(command, "builds a subfolder, which only Makefiles allow")
                elif source:
                    raise in_the_way(source, "may change the folder in which make runs")
                elif found != "same" or is_earlier:
                    raise in_the_way(command, "may run make on this build")
                else:
                    yield command

    def _check_bystanders(self, build: Build) -> None:
        if rival := self._rivals.get(build.tree):
            raise in_the_way(rival, "writes build files into the same folder")
        for command, tie in self._ties:
            raise in_the_way(command, f"has {tie}, which may tie this build to its generator")
        for command in self._probes:
            raise in_the_way(command, "asks for Ninja, so make may be the fallback")
        for command in self._computed:
            named = [command.path_to(word.text) for word in command.arguments]
            if build.tree in named or command.folder == build.tree != commands.ROOT:
                raise in_the_way(command, "runs a computed program on this build")

    def _relation(self, folder: str, command: Command, build: Build) -> commands.Relation:
        found = commands.relation(folder, build.tree)
        if found == "apart" and self._is_adrift:
            return "unknown"
        if found == "apart" and folder.startswith(commands.ROOT) != build.tree.startswith(commands.ROOT):
            # We do not know the absolute path of the checkout.
            return "unknown" if posixpath.basename(folder) == posixpath.basename(build.tree) else found
        names = re.findall(r"\$(\w+)", folder) if found == "same" else ()
        return found if all(self._keeps_value(name, command, build) for name in names) else "unknown"

    def _source_between(self, one: Command, other: Command) -> Command | None:
        """A sourced script that may move one of two commands to another folder, and not the other."""
        before_one, before_other = self._sources_before(one), self._sources_before(other)
        differing = sorted(before_one.keys() ^ before_other.keys())
        return (before_one | before_other)[differing[0]] if differing else None

    def _sources_before(self, command: Command) -> dict[str, Command]:
        hosts = (command.host, command.outer and command.outer.host)
        return {
            each.arguments[0].text: each
            for each in self._moving_sources
            if each.host in hosts and self._places[each] < self._places[command]
        }

    def _keeps_value(self, name: str, command: Command, build: Build) -> bool:
        """Whether a variable holds at the command what it held where the build was configured."""
        sets = re.compile(rf"(?<![\w-]){name}=|\b(?:for|read) .*?(?<![$\w{{]){name}\b")
        end = self._places[command]
        starts = [self._places[call] for call in build.calls if call.function == command.function]
        if start := max((place + 1 for place in starts if place < end), default=0):
            return not any(sets.search(each.text) for each in self._job[start:end])
        return not name.isdigit() and sum(bool(sets.search(each.text)) for each in self._job) <= 1


def _share_branching(one: Command, other: Command) -> bool:
    """Whether both stand in one `if`, `case` or loop."""
    owners = [
        {block.owner for block in each.statement.block.outward() if block.kind in ("branch", "case")}
        for each in (one, other)
        if each.statement
    ]
    return len(owners) == 2 and bool(owners[0] & owners[1])


def _is_unseen(file: File, source: Command) -> bool:
    name = posixpath.basename(source.arguments[0].text)
    return not _ENVIRONMENTS.fullmatch(name) and name not in file.workspace.cached(_file_names)


def _file_names(workspace: Workspace) -> set[str]:
    return set(map(posixpath.basename, workspace.paths()))


def _tie_in(command: Command) -> str:
    """To install make, or to look for it, is not to run it."""
    only_looks = command.name in ("which", "type") or [word.text for word in command.words[:2]] == [
        "command",
        "-v",
    ]
    ties = (found[0] for found in re.finditer(TIES, command.text))
    return next((tie for tie in ties if tie != "make" or not (only_looks or command.runs_nothing)), "")


def _asks_for_ninja(command: Command) -> bool:
    if not command.statement or "ninja" not in command.text.lower() or command.runs_nothing:
        return False
    is_tested = command.statement.block.kind == "condition" or command.statement.pipeline.chain.has_or
    is_build = command.name == "ninja" and "--version" not in command.text
    return not is_build and (
        is_tested or command.name in ("which", "type", "hash") or "command -v" in command.text
    )


def _is_computed(command: Command) -> bool:
    is_variable = command.program is not None and command.program.is_opaque
    return command.name == "eval" or (is_variable and not is_cmake(command))


def _moved_by(command: Command) -> list[str]:
    sources = command.arguments[:-1] if command.name in ("mv", "cp", "ln", "rsync") else ()
    return [command.path_to(word.text) for word in sources]
