"""What ties a build to its generator from outside its job: the system, other jobs and files, the project."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property

from codemods import Decline
from codemods.commands import Command
from codemods.commands.gathering import Gathering
from codemods.commands.tracing import TracedJob, unread_matches
from codemods.languages import yaml
from codemods.model.edits import line_number
from codemods.scripts.callees import words_in
from codemods.scripts.folders import SOURCES, relation
from codemods.scripts.shells import shell_of_file
from codemods.scripts.variables import assignments_in

from ._make import BY_HAND, TIES, folder_of, in_the_way, is_make
from ._project import project_in
from ._reading import MAKE_IN_STRING, jobs_of_tree
from ._text import bearing_text, cached_folders, is_harmless
from ._trees import Build, Uses, in_repository, starts_build

_ONLY_UNIX = re.compile(r"(?m)^[^#\n]*(?:\b(?:sudo|apt|yum|dnf|apk|brew|nproc|make)(?![a-z_])|/(?:usr|opt)/)")
_ASKS_FOR_WINDOWS = re.compile(
    r"""(?m)^[^#\n]*(?:(?i:mingw|msys|cygwin)\w*["']?\*|Windows_NT|=~? *["']?(?i:windows))"""
)
_OTHER_SYSTEMS = re.compile(r"(?i)msbuild|vsbuild|xcode|devenv|nmake|sln|vcxproj")
_RECEIVES = re.compile(r"(?i)\bfrom=|download-?\w*artifact|\bdownload:|\bunstash\b|attach_workspace")
_CONFIGURES = re.compile(r"(?i)\bcmake3?[ \t]+(?!--build|--install|-E)[-.$\"]|/configure\b")


class Surroundings:
    """These are the surroundings of one file. Each check raises Decline."""

    def __init__(self, found: Gathering, jobs: Sequence[Uses]) -> None:
        self._found, self._file, self._jobs = found, found.file, jobs
        self._sound_jobs: set[Uses] = set()

    def check(self, build: Build, uses: Uses) -> None:
        if uses not in self._sound_jobs:
            self._check_unread(uses.job)
            if self._file.path.endswith(".travis.yml") and not re.search(r"\bscript:", self._file.text):
                raise Decline("Travis runs make for a job that has no script", BY_HAND)
            _check_trace(uses.job)
            _check_project(uses)
            self._sound_jobs.add(uses)
        for node, folder in self._cached:
            is_shared = all(not (each.job.span[0] <= node.start < each.job.span[1]) for each in self._jobs)
            is_own = uses.job.span[0] <= node.start < uses.job.span[1]
            if (is_own or is_shared) and relation(build.tree, folder) in ("same", "inside"):
                raise Decline(f"the cache at line {node.line} may bring back this build's Makefiles", BY_HAND)
        for other, command in self._strays:
            if other is not uses and (_receives(other) or _may_be_on(command, build)):
                other.rewriter.refuse_edits(command, "may run make on this build")
        self._check_other_files(build, uses)

    def check_system(self, uses: Uses, call: Command) -> None:
        """An action or template runs where its callers do. One at the root is for other repositories."""
        is_inner = "unknown" in uses.job.systems and "/" in self._file.path
        systems = {system for each in self.callers for system in each.job.systems} if is_inner else set()
        _check_system(uses, call, is_called_on_unix=bool(systems) and "unknown" not in systems)

    @cached_property
    def callers(self) -> list[Uses]:
        """The jobs of other files that run this one."""
        others = self._file.workspace.cached(jobs_of_tree)
        return [
            each for each in others if self._file.path in each.paths and each.file.path != self._file.path
        ]

    @cached_property
    def _cached(self) -> list[tuple[yaml.Node, str]]:
        return list(cached_folders(self._file))

    @cached_property
    def _strays(self) -> list[tuple[Uses, Command]]:
        return [(uses, command) for uses in self._jobs for command in _strays_of(uses)]

    @cached_property
    def _unread(self) -> list[tuple[re.Match[str], tuple[int, int] | None]]:
        """Each tie that is in no command, with the span of its job. A job that is handed files has none."""
        spans = [uses.job.span for uses in self._jobs if not _receives(uses)]
        found, text = [], bearing_text(self._file)
        for tie in unread_matches(self._found, TIES):
            around = [span for span in spans if span[0] <= tie.start() < span[1]]
            is_for_other_system = not around and _OTHER_SYSTEMS.search(tie[0])
            if text[tie.start()] != " " and not (is_for_other_system or is_harmless(text, tie)):
                found.append((tie, max(around, default=None)))
        return found

    def _check_unread(self, job: TracedJob) -> None:
        for tie, span in self._unread:
            if span in (None, job.span):
                raise _tied_by(tie[0], self._file.path, line_number(self._file.text, tie.start()))

    def _check_other_files(self, build: Build, uses: Uses) -> None:
        """In another file, the name of a variable proves nothing, but the last name of a path still tells."""
        others = self._file.workspace.cached(jobs_of_tree)
        names = _names_of(build, uses, others)
        for other in others:
            if other.file.path == self._file.path:
                continue
            if self._file.path in other.paths:
                _check_caller(_without_unrelated(other, build), build)
            elif any(other.file.path in each.paths for each in self._jobs):
                continue
            for command in _strays_of(other):
                is_in_container = command.is_in_container or "compose" in command.path
                is_in_image = is_in_container and "ockerfile" in self._file.path
                is_on = _is_on(command, build, other) or _is_namesake(command, build, names)
                if command.path != self._file.path and (is_in_image or is_on):
                    other.rewriter.refuse_edits(command, "may run make on this build")


def _check_system(uses: Uses, call: Command, *, is_called_on_unix: bool) -> None:
    systems = uses.job.systems
    if "unknown" in systems and call.systems:
        systems = call.systems
    is_assumed = "unknown" in systems or uses.job.span[0] == 0  # Only a pipeline's job names its system.
    if "windows" in systems or (is_assumed and uses.mentions(_ASKS_FOR_WINDOWS)):
        raise Decline("on Windows, Ninja would also change the compiler and ignore --config", BY_HAND)
    if "unknown" in systems and not is_called_on_unix and not uses.mentions(_ONLY_UNIX):
        raise Decline("the system that it runs on cannot be told, and may be Windows", BY_HAND)


def _tied_by(text: str, path: str, line: int) -> Decline:
    return Decline(f"{text} at {path}:{line} may tie this build to its generator", BY_HAND)


def _check_trace(job: TracedJob) -> None:
    """What the job runs, and could not be read as commands, must not speak of make."""
    if gap := job.trace.gap(despite=("missing", "computed")):
        raise Decline(gap.reason, BY_HAND)
    for body in (each for each in job.trace.bodies if each.calls is None):
        ties = TIES if body.code.dialect else MAKE_IN_STRING
        is_script = body.code.dialect or shell_of_file(body.code.path, body.code.text) == "other"
        if is_script and (tie := re.search(ties, body.text)):
            raise _tied_by(tie[tie.lastindex or 0], body.code.path, body.code.line_at(tie.start()))


def _check_project(uses: Uses) -> None:
    project = uses.file.workspace.cached(project_in)
    texts = [
        uses.file.text[slice(*uses.job.span)],
        *(each.text for each in uses.job.commands if not each.is_own),
    ]
    words = set(re.findall(r"[\w.+-]+", " ".join(texts))) if project.tied_targets else set()
    if ties := [*project.ties, *(why for target, why in project.tied_targets.items() if target in words)]:
        raise Decline(ties[0], BY_HAND)


def _receives(uses: Uses) -> bool:
    """Whether the job is handed another's files, which it may put under any name."""
    return uses.mentions(_RECEIVES)


def _strays_of(uses: Uses) -> list[Command]:
    """A job of a pipeline that configures in a way that we did not read is taken to build just that."""
    if not uses.strays or uses.job.systems == {"windows"}:
        return []
    is_own_machine = uses.file.path.endswith((".yml", ".yaml")) and not _receives(uses)
    if is_own_machine and uses.mentions(_CONFIGURES):
        return [each for each in uses.strays if each.is_in_container]
    return uses.strays


def _is_on(command: Command, build: Build, other: Uses) -> bool:
    """A build among the sources has a Makefile only beside each CMakeLists.txt."""
    if names := re.findall(r"\$([A-Za-z_]\w*)", build.tree):  # Both may take the folder from the environment.
        is_set_there = any(other.job.trace.variables.given(name) for name in names)
        return folder_of(command) == build.tree and not is_set_there and "PWD_IN_" not in build.tree
    if "$" in build.tree:
        return False
    found = relation(folder := folder_of(command), build.tree)
    is_generated = build.tree != SOURCES or in_repository(other.file, folder, "CMakeLists.txt")
    return found == "same" or (found == "inside" and is_generated)


def _names_of(build: Build, uses: Uses, others: Sequence[Uses]) -> set[str]:
    """The last names that the build's folder may have, with what callers pass to its script."""
    names = {posixpath.basename(value.rstrip("/")) for value in uses.settings.values(build.tree)}
    if any(re.match(r"\$\{?\d", name) for name in names):
        script = posixpath.basename(uses.file.path)
        callers = [each for other in others for each in other.job.commands if script in each.text]
        names |= {posixpath.basename(word.text.rstrip("/")) for each in callers for word in each.arguments}
        names |= {default for name in names for default in re.findall(r":?-([\w.-]+)\}", name)}
    if build.calls[0].host.is_rule:  # A caller may set the variable that holds the folder.
        makes = (each for other in others for each in other.job.commands if is_make(each))
        values = (word.text.partition("=")[2] for each in makes for word in each.arguments)
        names |= {posixpath.basename(value) for value in values if value}
    return {name for name in names if "$" not in name}


def _is_namesake(command: Command, build: Build, names: set[str]) -> bool:
    """Whether two folders end alike, where a variable or a container hides how they start."""
    folder = folder_of(command)
    is_hidden = "$" in build.tree or "$" in folder or command.is_in_container or build.calls[0].host.is_rule
    parents = {
        posixpath.basename(posixpath.dirname(each.removeprefix(SOURCES))) for each in (folder, build.tree)
    }
    differ = len(parents) == 2 and all(re.fullmatch(r"\w[\w.-]*", each) for each in parents)
    return is_hidden and build.tree != SOURCES and posixpath.basename(folder) in names and not differ


def _may_be_on(command: Command, build: Build) -> bool:
    """A folder can be handed to another job as an artifact, and be put elsewhere."""
    folder = folder_of(command)
    is_namesake = posixpath.basename(folder) == posixpath.basename(build.tree)
    return is_namesake or relation(folder, build.tree) != "apart"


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


def _check_caller(caller: Uses, build: Build) -> None:
    """A job that runs this build's script must not build or configure that folder itself."""
    path = build.calls[0].path
    for called in caller.builds:
        if any(each.path == path and _is_among(each, build.calls) for each in called.calls):
            if "windows" in caller.job.systems:
                _check_system(caller, called.calls[0], is_called_on_unix=False)
            if others := [each for each in called.calls if each.path != path]:
                raise in_the_way(others[0], "works on this build too")
            caller.refuse_edits(called, outside=path)


def _is_among(call: Command, own: Sequence[Command]) -> bool:
    """The trace counts the lines of a folded scalar as one."""
    return any(call.line == each.line or call.text == each.text for each in own)
