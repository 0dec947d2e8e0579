"""The build folders of a job, and the commands that work on each."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from codemods import File, Workspace
from codemods.commands import Command
from codemods.commands.tracing import TracedJob
from codemods.languages import yaml
from codemods.model.grouping import grouped
from codemods.scripts.folders import SOURCES, Relation, in_tree, relation

from ._bystanders import Bystanders, from_root
from ._flags import configures, is_cmake, operands, options, surely_configures
from ._make import Rewriter, folder_of, in_the_way, is_build_call, is_make, runs_build
from ._presets import preset_of
from ._settings import Settings

# Other programs that write build files into the folder where they run.
_OTHER_GENERATORS = re.compile(r"[Cc]onfigure|config|bootstrap(?:\.sh)?|autogen\.sh|qmake\d?")
DOWNLOADS = re.compile(r"(?i)download-?\w*artifact|\bdownload:|\bgh run download\b")
_RECEIVES = re.compile(rf"{DOWNLOADS.pattern}|\bfrom=|\bunstash\b|attach_workspace")
_HAS_IMAGE = re.compile(r"(?m)^FROM |\b(?:container|image):|\bdocker run |vmactions/|run-on-arch")
_MAKEFILES = ("Makefile", "GNUmakefile", "makefile")


@dataclass(eq=False)
class Build:
    """A folder, and the calls that configure it."""

    tree: str
    calls: list[Command]


def whole(command: Command) -> Command:
    """The call that a template makes of these arguments, or else the command itself."""
    return command.receiver or command


def starts_build(command: Command) -> bool:
    """Stored flags do not: they may reach any call."""
    if whole(command) is not command:
        return configures(whole(command))
    return surely_configures(command) and not (command.holder and (command.is_partial or command.statement))


def tree_of(workspace: Workspace, command: Command) -> str:
    """The folder that a configuring call builds in."""
    given = [option.value for option in options(command) if option.name == "-B"]
    if given:
        return command.path_to(given[-1])
    preset = preset_of(workspace, command)
    return preset.folder if preset and preset.folder else command.folder


def named_folder(command: Command) -> str | None:
    """The folder that a call without -S and -B is given: its sources, or a build to configure again."""
    loose = operands(command)
    has_options = any(option.name in ("-S", "-B") for option in options(command))
    return command.path_to(loose[-1].text) if loose and not has_options else None


def named_cache(command: Command) -> str:
    """The path of a CMakeCache.txt among its words, if it has one."""
    texts = (word.text for word in command.words if word.text.endswith("CMakeCache.txt"))
    return next(map(command.path_to, texts), "")


def _renewed_by(command: Command) -> list[str]:
    """The folders that hold no build after it. Without -p, mkdir fails on one that exists."""
    texts = [word.text for word in command.arguments]
    is_strict = command.name == "mkdir" and not any(text.startswith("-") for text in texts)
    if command.name != "rm" and not is_strict:
        return []
    return [re.sub(r"/(?:\*|CMakeCache\.txt)$", "", command.path_to(text)) for text in texts]


def builds_in(workspace: Workspace, job: Sequence[Command]) -> list[Build]:
    builds: dict[str, Build] = {}
    for command in filter(starts_build, job):
        call = whole(command)
        if not _configures_again(call, builds):
            tree = tree_of(workspace, call)
            builds.setdefault(tree, Build(tree, [])).calls.append(command)
    return list(builds.values())


def _configures_again(call: Command, builds: dict[str, Build]) -> bool:
    """Whether it names a build folder in place of sources. It then keeps the generator of that folder."""
    folder = named_folder(call) or ""
    if folder not in builds or any(option.name == "-G" for option in options(call)):
        return False
    return folder not in (SOURCES, named_folder(whole(builds[folder].calls[0])))


def has_computed_prefix(command: Command) -> bool:
    if not (command.program and command.program.is_opaque) or is_cmake(command):
        return False
    return any(word.text in ("cmake", "make") for word in command.arguments)


def _generates_otherwise(command: Command) -> bool:
    """A program such as `mingw64-cmake` shows by its arguments that it configures its folder."""
    texts = [word.text for word in command.arguments]
    is_like_cmake = ".." in texts and any(text.startswith("-D") for text in texts)
    is_other = not is_cmake(command) and command.name not in ("echo", "printf")
    return (is_like_cmake and is_other) or bool(_OTHER_GENERATORS.fullmatch(command.name))


def _surely_cleans(command: Command) -> bool:
    if command.name != "git" or not re.fullmatch(r"git clean(?=.*x)(?: -[dfqx]+)+", command.text):
        return False
    is_plain = command.statement is not None and command.statement.block.kind in ("script", "function")
    has_condition = isinstance(command.step, yaml.Node) and (
        command.step.get("if") or command.step.get("condition")
    )
    return is_plain and command.folder == SOURCES and not has_condition and not command.host.is_rule


def _cloned_by(command: Command) -> str:
    """Return the folder that a `git clone` makes, if it is one."""
    texts = [word.text for word in command.arguments]
    if texts[:1] != ["clone"]:
        return ""
    is_address = ":" in texts[-1]
    return command.path_to(posixpath.basename(texts[-1]).removesuffix(".git") if is_address else texts[-1])


def in_repository(file: File, folder: str, *names: str) -> bool:
    """Whether the tree has one of these files in a folder."""
    path = in_tree(folder)
    return path is not None and any(file.workspace.exists(posixpath.join(path, name)) for name in names)


class Uses:
    """What one job does with build folders. It is indexed, since a script may hold thousands of builds."""

    def __init__(self, job: TracedJob, file: File) -> None:
        self.job, self.file = job, file
        self.paths = {command.path for command in job.commands}
        for command in filter(has_computed_prefix, job.commands):
            command.look_behind(self.settings.values(command.program.text) if command.program else ())
        self.builds = builds_in(file.workspace, job.commands)
        self._mentions: dict[re.Pattern[str], bool] = {}
        self._places = {command: index for index, command in enumerate(job.commands)}
        self._rivals = {each.folder: each for each in job.commands if _generates_otherwise(each)}
        self._generated = {build.tree for build in self.builds} | self._rivals.keys()
        self._builders = grouped(filter(runs_build, job.commands), folder_of)
        self._unowned = [
            folder
            for folder in self._builders
            if folder not in self._generated and not in_repository(file, folder, *_MAKEFILES)
        ]

    @cached_property
    def settings(self) -> Settings:
        return Settings(self.file, self.job)

    @cached_property
    def rewriter(self) -> Rewriter:
        return Rewriter(self.settings, self.file.workspace)

    @cached_property
    def strays(self) -> list[Command]:
        """The calls of make and `cmake --build` on folders that come from outside the job."""
        return [
            command
            for folder in self._unowned
            if folder not in self.clones
            and not any(relation(folder, tree) == "inside" for tree in self._generated)
            for command in self._builders[folder]
        ]

    @cached_property
    def clones(self) -> set[str]:
        """The folders that the job clones."""
        return {_cloned_by(each) for each in self.job.commands if each.name == "git"} - {""}

    @cached_property
    def renewed(self) -> set[str]:
        """The folders that the job empties or makes anew."""
        return {folder for each in self.job.commands for folder in _renewed_by(each)}

    @cached_property
    def cache_readers(self) -> list[Command]:
        """The commands that name a CMakeCache.txt, and do not remove it."""
        naming = (each for each in self.job.commands if named_cache(each) and not each.is_message)
        return [each for each in naming if not re.search(r"\brm\b|-delete\b", each.text)]

    def runs_before(self, one: Command, other: Command) -> bool:
        return self._places[one] < self._places[other]

    @property
    def receives_files(self) -> bool:
        """Whether the job is handed another's files, which it may put under any name."""
        return self.mentions(_RECEIVES)

    @property
    def may_lack_ninja(self) -> bool:
        """Whether the job has its own image or installs CMake, and does not install Ninja."""
        installs = " ".join(each.text for each in self.job.commands if each.runs_nothing)
        sets_up_tools = self.mentions(_HAS_IMAGE) or re.search(r"\bcmake\b(?![-/])", installs)
        is_pipeline = self.file.path.endswith((".yml", ".yaml"))
        text = self.file.text[slice(*self.job.span)] if is_pipeline else self.file.text
        return bool(sets_up_tools) and "ninja" not in (installs + text).lower()

    def mentions(self, pattern: re.Pattern[str]) -> bool:
        """Whether the job's own text has a match."""
        if pattern not in self._mentions:
            self._mentions[pattern] = pattern.search(self.file.text[slice(*self.job.span)]) is not None
        return self._mentions[pattern]

    def refuse_edits(self, build: Build, outside: str = "") -> None:
        """Raise Decline if a switch of the build needs edits to other commands, `outside` that file."""
        for command in self.builders_on(build, outside):
            self.rewriter.refuse_edits(command, "runs make on this build")

    def builders_on(self, build: Build, outside: str = "") -> Iterator[Command]:
        """The makes that surely work on the build, and the `cmake --build`s that may. Declines any doubt."""
        self._bystanders.check(build.tree, self._places[build.calls[0]], self._is_in_other_build)
        rival = self._rivals.get(build.tree)
        cleaned = self._cleaned_before(build.calls[0])
        if (
            rival
            and self._places[rival] > cleaned
            and ("$" not in build.tree or rival.function == build.calls[0].function)
        ):
            raise in_the_way(rival, "writes build files into the same folder")
        for folder in dict.fromkeys([build.tree, *self._unowned]):
            for command in self._builders.get(folder, ()):
                is_concerned = command.path != outside and self._places[command] > cleaned
                if is_concerned and self._works_on(command, folder, build):
                    yield command

    def _is_in_other_build(self, command: Command, tree: str) -> bool:
        """Whether it runs in a folder that the job configures too, and that shares nothing with this one."""
        folder = command.folder
        if folder == tree or folder not in self._generated or from_root(folder) == folder:
            return False
        is_apart = relation(from_root(folder), from_root(tree)) == "apart"
        return is_apart or {folder, tree} <= self.renewed

    def _cleaned_before(self, call: Command) -> int:
        """Return the place of the last `git clean -x` that surely ends the builds before a call, or -1."""
        places = [self._places[each] for each in self._cleanings if each.function == call.function]
        return max((place for place in places if place < self._places[call]), default=-1)

    @cached_property
    def _cleanings(self) -> list[Command]:
        has_functions = len({each.function for each in self.job.commands if runs_build(each)}) > 1
        return [] if has_functions else list(filter(_surely_cleans, self.job.commands))

    @cached_property
    def _bystanders(self) -> Bystanders:
        others = [
            each
            for each in self.job.commands
            if not (is_make(each) or is_build_call(each) or each.is_message or starts_build(each))
        ]
        return Bystanders(others, self._places, self.settings, self.file)

    def _works_on(self, command: Command, folder: str, build: Build) -> bool:
        first, found = build.calls[0], self._relation(folder, command, build)
        is_ordered = not (command.runs_any_time or first.runs_any_time)
        is_earlier = is_ordered and self._places[command] < self._places[first]
        # In a branch or a loop, an earlier make may work on the build of another run.
        if is_earlier and (found == "apart" or (found != "same" and not _share_branching(command, first))):
            return False
        source = self._source_between(first, command)
        if found == "apart" and not source and build.tree not in self._bystanders.moved:
            return False
        if _is_behind(command, "emmake") and not _is_behind(whole(first), "emcmake"):
            raise in_the_way(command, "sets up tools for a build that emcmake did not configure")
        if is_build_call(command) and found == "inside":
            raise in_the_way(command, "builds a subfolder, which only Makefiles allow")
        if is_make(command) and source:
            raise in_the_way(source, "may change the folder in which make runs")
        if is_make(command) and (found != "same" or is_earlier):
            raise in_the_way(command, "may run make on this build")
        return True

    def _relation(self, folder: str, command: Command, build: Build) -> Relation:
        found = relation(folder, build.tree)
        if found == "unknown" and relation(command.folder, build.tree) == "apart":
            values = [command.path_to(value) for value in self.job.trace.variables.values(folder)]
            is_elsewhere = all(in_tree(each) and relation(each, build.tree) == "apart" for each in values)
            return "apart" if is_elsewhere else found
        if found == "apart" and folder.startswith(SOURCES) != build.tree.startswith(SOURCES):
            # We do not know the absolute path of the checkout.
            return "unknown" if posixpath.basename(folder) == posixpath.basename(build.tree) else found
        names = re.findall(r"\$(\w+)", folder) if found == "same" else ()
        return found if all(self._keeps_value(name, command, build) for name in names) else "unknown"

    def _source_between(self, one: Command, other: Command) -> Command | None:
        """What another file does that may move one of two commands to another folder, and not the other."""
        before_one, before_other = self._sources_before(one), self._sources_before(other)
        differing = sorted(before_one.keys() ^ before_other.keys())
        return (before_one | before_other)[differing[0]] if differing else None

    def _sources_before(self, command: Command) -> dict[str, Command]:
        hosts = (command.host, command.outer and command.outer.host)
        return {
            each.text: each
            for each in self._bystanders.moving
            if each.host in hosts and each.path == command.path and self._places[each] < self._places[command]
        }

    def _keeps_value(self, name: str, command: Command, build: Build) -> bool:
        """Whether a variable holds at the command what it held where the build was configured."""
        sets = re.compile(rf"(?<![\w-]){name}=|\b(?:for|read) .*?(?<![$\w{{]){name}\b")
        end = self._places[command]
        starts = [self._places[call] for call in build.calls if call.function == command.function]
        if start := max((place + 1 for place in starts if place < end), default=0):
            return not any(sets.search(each.text) for each in self.job.commands[start:end])
        return not name.isdigit() and sum(bool(sets.search(each.text)) for each in self.job.commands) <= 1


def _is_behind(command: Command, wrapper: str) -> bool:
    return any(word.text == wrapper for word in command.wrappers)


def _share_branching(one: Command, other: Command) -> bool:
    """Whether both stand in one `if`, `case` or loop."""
    owners = [
        {block.owner for block in each.statement.block.outward() if block.kind in ("branch", "case")}
        for each in (one, other)
        if each.statement
    ]
    return len(owners) == 2 and bool(owners[0] & owners[1])
