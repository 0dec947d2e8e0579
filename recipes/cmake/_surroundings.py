"""What ties a build to its generator from outside its job: the system, the rest of its file, the project."""

import re
from collections.abc import Sequence
from functools import cached_property

from codemods import Decline, File
from codemods.commands import Command
from codemods.commands.gathering import Gathering
from codemods.commands.reading import kind_of
from codemods.commands.tracing import TracedJob, unread_matches
from codemods.model.edits import line_number
from codemods.scripts.folders import is_at_or_below
from codemods.scripts.shells import shell_of_file

from ._callers import ON_WINDOWS, callers_of
from ._make import BY_HAND, TIES
from ._project import project_in
from ._reading import MAKE_IN_STRING
from ._text import bearing_text, cached_folders, is_harmless
from ._trees import Build, Uses

_ONLY_UNIX = re.compile(r"(?m)^[^#\n]*(?:\b(?:sudo|apt|yum|dnf|apk|brew|nproc|make)(?![a-z_])|/(?:usr|opt)/)")
_ASKS_FOR_WINDOWS = re.compile(
    r"""(?m)^[^#\n]*(?:(?i:mingw|msys|cygwin)\w*["']?\*|Windows_NT|(?<!SYSTEM_NAME)=~? *["']?(?i:windows))"""
)
_HAS_DRIVE = re.compile(r"(?m)^[^#\n]*\b[Cc]:\\")
_OTHER_SYSTEMS = re.compile(r"(?i)msbuild|vsbuild|xcode|devenv|nmake|sln|vcxproj")


class Surroundings:
    """These are the surroundings of one file. Each check raises Decline."""

    def __init__(self, found: Gathering, jobs: Sequence[Uses]) -> None:
        self._found, self._file, self._jobs = found, found.file, jobs
        self._sound_jobs: set[Uses] = set()
        self._cached = [
            (node, folder, self._span_at(node.start)) for node, folder in cached_folders(self._file)
        ]

    def check(self, build: Build, uses: Uses) -> None:
        if uses not in self._sound_jobs:
            self._check_unread(uses.job)
            _check_trace(uses.job)
            _check_project(uses)
            self._sound_jobs.add(uses)
        for node, folder, span in self._cached:
            if span in (None, uses.job.span) and is_at_or_below(build.tree, folder):
                raise Decline(f"the cache at line {node.line} may bring back this build's Makefiles", BY_HAND)

    def _span_at(self, offset: int) -> tuple[int, int] | None:
        """Return the span of the job that a place belongs to. A job that is handed files has none."""
        spans = (uses.job.span for uses in self._jobs if not uses.receives_files)
        return max((span for span in spans if span[0] <= offset < span[1]), default=None)

    @cached_property
    def _unread(self) -> list[tuple[re.Match[str], tuple[int, int] | None]]:
        """Each tie that is in no command, with the span of its job."""
        found, text = [], bearing_text(self._file)
        for tie in unread_matches(self._found, TIES):
            span = self._span_at(tie.start())
            is_for_other_system = not span and _OTHER_SYSTEMS.search(tie[0])
            if text[tie.start()] != " " and not (is_for_other_system or is_harmless(text, tie)):
                found.append((tie, span))
        return found

    def _check_unread(self, job: TracedJob) -> None:
        if self._file.path.endswith(".travis.yml") and not re.search(r"\bscript:", self._file.text):
            raise Decline("Travis runs make for a job that has no script", BY_HAND)
        for tie, span in self._unread:
            if span in (None, job.span):
                raise _tied_by(tie[0], self._file.path, line_number(self._file.text, tie.start()))


def check_system(uses: Uses, call: Command) -> None:
    systems = uses.job.systems
    if "unknown" in systems and call.systems:
        systems = call.systems
    is_assumed = "unknown" in systems or uses.job.span[0] == 0  # Only a pipeline's job names its system.
    has_drive = kind_of(uses.file) == "script" and uses.mentions(_HAS_DRIVE)
    if "windows" in systems or has_drive or (is_assumed and uses.mentions(_ASKS_FOR_WINDOWS)):
        raise Decline(ON_WINDOWS, BY_HAND)
    if "unknown" in systems and not uses.mentions(_ONLY_UNIX) and not _runs_where_called(uses.file):
        raise Decline("the system that it runs on cannot be told, and may be Windows", BY_HAND)


def _runs_where_called(file: File) -> bool:
    """An action or template runs where its callers do, but one at the root is for other repositories."""
    systems = {system for each in callers_of(file.workspace, file.path) for system in each.job.systems}
    return "/" in file.path and bool(systems) and "unknown" not in systems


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
