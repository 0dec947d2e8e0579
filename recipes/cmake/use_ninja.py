import re

from codemods import Decline, File, Retired, commands, param
from codemods.commands import Command
from codemods.commands.reading import kind_by_name, report
from codemods.model.workspace import MAX_FILE_BYTES, rough_text

from ._artifacts import check_artifacts
from ._callers import callers_of, check_callers
from ._existing import check_is_new
from ._flags import HOLDERS_HELP, dismiss_understood, generator_of, retired_calls, surely_configures
from ._make import TIES, in_the_way, is_make
from ._ninja import add_generator, check_generator, uses_ninja
from ._reading import Reading, reading_of
from ._settings import is_read_in_tree
from ._strays import Strays
from ._surroundings import Surroundings, check_system
from ._trees import (
    Build,
    Uses,
    has_computed_prefix,
    in_repository,
    starts_build,
    tree_of,
    whole,
)

# Parsing Python is slow, so a file must look as if it ran CMake.
_IN_PYTHON = re.compile(r"""cmake3?(?:["']| +[-.$%{])""")
_ELSEWHERE = re.compile(r"(?i)cmake|(?:build|setup|config)\w*(?:args|flags|options)")
_RUN_BY_OTHERS = Retired(
    r"(?<=uses: )[\w-]+/(?:run-cmake|(?:action-)?cmake-(?:build|action)[\w-]*)@|%cmake(?=\s)"
    r"|dh_auto_configure(?=.*(?:\\\n.*)?\s-D)|--buildsystem[= ]cmake(?!\+)",
    "an action or packaging tool that runs CMake",
    regex=True,
    unless=r"(?:uses:|%cmake|dh_auto_configure|--buildsystem)(?:.*\n(?!\s*- +[\w-]+:)){0,20}?.*[Nn]inja",
    advice="switch it by hand",
    reason="that makes the call itself",
    also_in="code",
)


class UseNinja(commands.CommandRecipe):
    """Configure CMake builds with `-GNinja`, and turn the `make` calls on them into `ninja`.

    A build is switched only if all that uses its folder is understood: in its job, in other jobs and Docker
    stages, and in the scripts and tasks of the tree. A `make` is converted where its folder and all its
    arguments are certain (`-j`, `-l`, `-k`, `-C`, targets, `DESTDIR`, `VERBOSE=1`). Otherwise the build is
    declined, and what stands in the way is named. So is a build that may run on Windows. Installing Ninja is
    left to you.
    """

    later_steps: bool = param("Also convert make in later steps of a pipeline's job.", default=True)
    holders: list[str] = param(HOLDERS_HELP, default=[])

    def looks_for(self) -> str:
        return "a call of cmake"

    def retires(self) -> list[Retired]:
        return [retired_calls("Ninja", unless="Ninja"), _RUN_BY_OTHERS]

    def may_concern(self, path: str, data: bytes) -> bool:
        """A script that configures nothing needs no edit, and its makes are seen in any encoding."""
        text = rough_text(data)
        is_script = (
            kind_by_name(path, text) in ("script", "make")
            and len(data) <= MAX_FILE_BYTES
            and b"\0" not in data
        )
        return super().may_concern(path, data) and (not is_script or "cmake" in text)

    def is_mentioned_in(self, text: str) -> bool:
        return "make" in text.lower() and bool(re.search(rf"\bcmake3?\b|{TIES}|--build\b", text))

    def visit(self, file: File) -> None:
        is_python = file.path.endswith(".py")
        if not (self.holders or (_IN_PYTHON if is_python else _ELSEWHERE).search(file.text)):
            return
        reading = reading_of(file.workspace, (file.path, tuple(self.holders)))
        found = reading.found
        report(file, found, r"\bcmake3?\s")
        every = [each for job in found.jobs for each in job.commands if not each.original]
        if any(map(_may_start_build, every)):
            switcher = _Switcher(file, reading, later_steps=self.later_steps)
            switcher.switch_all()
            switcher.decline_loose_flags(every)
        dismiss_understood(file, every)


def _may_start_build(command: Command) -> bool:
    is_passed_on = bool(command.holder and command.step)
    return surely_configures(command) or is_passed_on or has_computed_prefix(command)


class _Switcher:
    def __init__(self, file: File, reading: Reading, *, later_steps: bool) -> None:
        self._file, self._jobs, self._later_steps = file, reading.jobs, later_steps
        self._surroundings = Surroundings(reading.found, self._jobs)
        self._strays = Strays(file, self._jobs)
        self._twins: dict[Command, list[Command]] = {}
        for command in (each for uses in self._jobs for each in uses.job.commands):
            if command.receiver or not command.holder or starts_build(command):
                self._twins.setdefault(command.original or command, []).append(command)

    def switch_all(self) -> None:
        # The jobs that run one script switch together.
        shared: dict[Command, list[tuple[Build, Uses]]] = {}
        for uses in self._jobs:
            for build in uses.builds:
                if first := next((call for call in build.calls if call.is_own), None):
                    shared.setdefault(first.original or first, []).append((build, uses))
        lacking: dict[Uses, Command] = {}
        for first, builds in shared.items():
            with commands.change(self._file, "Build with Ninja", first) as edit:
                self._check_shared([each for pair in builds for each in self._switch(edit, *pair)])
                if edit.wishes and self._may_lack_ninja([uses for _, uses in builds]):
                    lacking.setdefault(builds[0][1], first)
        for first in lacking.values():
            self._file.note(first.line, "see that Ninja is installed: the job sets up its tools without it")

    def _may_lack_ninja(self, jobs: list[Uses]) -> bool:
        return any(
            uses.may_lack_ninja for uses in [*jobs, *callers_of(self._file.workspace, self._file.path)]
        )

    def decline_loose_flags(self, every: list[Command]) -> None:
        """Flags that something reads are answered for where it does."""
        for flags in every:
            is_loose = flags.holder and not flags.statement and flags not in self._twins
            if not is_loose or not surely_configures(flags) or uses_ninja(flags):
                continue
            if not self._file.workspace.remember(is_read_in_tree, flags.holder):
                why = f"the build that {flags.holder} goes to cannot be seen"
                self._file.decline(flags.line, why, "switch it by hand")

    def _switch(self, edit: commands.Editor, build: Build, uses: Uses) -> list[Command]:
        """Gives the commands that it edits."""
        if all(uses.settings.choose_ninja(whole(call)) for call in build.calls):
            return []
        for call in build.calls:
            _check_call(self._file, call)
            check_generator(whole(call), uses.settings)
            check_system(uses, call)
            if preset := uses.settings.preset_of(whole(call)):
                for targets in preset.targets:
                    uses.rewriter.check_targets(call, targets)
            add_generator(edit, call)
        builders = list(uses.builders_on(build))
        check_is_new(build, uses, builders)
        for builder in builders:
            if is_make(builder) and not self._later_steps and builder.step is not build.calls[0].step:
                raise in_the_way(builder, "runs make on this build")
            uses.rewriter.rewrite(edit, builder)
        self._surroundings.check(build, uses)
        check_callers(self._file, build)
        self._strays.check(build, uses)
        check_artifacts(build, uses)
        return [*build.calls, *filter(is_make, builders)]

    def _check_shared(self, edited: list[Command]) -> None:
        """A command that several jobs run must be right for each of them."""
        for twin in (twin for each in edited for twin in self._twins[each.original or each]):
            if twin not in edited:
                raise in_the_way(twin, "is shared with a job that works on another build")


def _check_call(file: File, call: Command) -> None:
    completed = whole(call)
    if not call.is_own:
        raise in_the_way(call, "configures this build too")
    if uses_ninja(completed):
        raise in_the_way(call, "uses Ninja already, so the calls without it may be a fallback")
    if completed.is_partial:
        raise Decline(
            "the command is stored or joined to more, so its generator cannot be seen", "switch it by hand"
        )
    if generator_of(completed) and not generator_of(call):
        raise Decline(f"{completed.path}:{completed.line} names a generator", "switch it there")
    if call.host.is_rule and in_repository(file, tree_of(file.workspace, completed), "CMakeLists.txt"):
        raise Decline("it writes over a Makefile of the tree, which may count on that", "switch it by hand")
