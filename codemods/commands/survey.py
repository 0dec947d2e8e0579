"""All that a file runs, job by job, with the scripts of the tree that it calls."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from codemods.commands.command import Command
from codemods.commands.gathering import Gathering, Job
from codemods.commands.reading import gather, kind_of, report
from codemods.languages.comments import comment_spans
from codemods.model.edits import line_number
from codemods.model.errors import CodemodsError
from codemods.model.file import File
from codemods.model.workspace import Workspace
from codemods.scripts.folders import SOURCES

_INTERPRETERS = re.compile(r"(?:ba|da|a)?sh|source|\.|python[\d.]*|pwsh|powershell")
_MAX_DEPTH = 4


class Survey:
    """`jobs` have every statement, also assignments. Those of a called script follow the call.

    `texts` has the text of the file and of each that it calls, by path.
    """

    def __init__(self, file: File, holders: Collection[str] = ()) -> None:
        self._own = gather(file, holders)
        self._called: list[tuple[Job, Gathering]] = []
        self.texts = {file.path: file.text}
        self.jobs: Sequence[Job] = [replace(job, commands=[]) for job in self._own.jobs]
        for job, own in zip(self.jobs, self._own.jobs, strict=True):
            job.commands.extend(self._with_called(job, own.commands, (file.path,)))

    def report(self, pattern: str) -> None:
        """Dismiss the text that is never run, and decline each script with a match that cannot be read."""
        report(self._own, pattern)

    def unread(self, pattern: str) -> Iterator[tuple[Job | None, str, int, str]]:
        """The matches that are in no command, comment or message: job, path, line and text of each."""
        for offset, text in _unread(self._own, pattern):
            around = [job for job in self.jobs if job.span[0] <= offset < job.span[1]]
            job = min(around, key=lambda job: job.span[1] - job.span[0], default=None)
            yield job, self._own.file.path, line_number(self._own.file.text, offset), text
        for job, called in self._called:
            for offset, text in _unread(called, pattern):
                yield job, called.file.path, line_number(called.file.text, offset), text

    def _with_called(
        self, job: Job, commands: Sequence[Command], chain: tuple[str, ...]
    ) -> Iterator[Command]:
        for command in commands:
            yield command
            for path in _called_by(self._own.file.workspace, command) if len(chain) <= _MAX_DEPTH else ():
                if path not in chain and (called := self._read(path, command)):
                    self._called.append((job, called))
                    yield from self._with_called(job, _run_in(called, commands), (*chain, path))

    def _read(self, path: str, caller: Command) -> Gathering | None:
        with suppress(CodemodsError):  # a program that is no text
            file = self._own.file.open(path)
            if kind_of(file) in ("script", "python", "unread"):
                self.texts[path] = file.text
                return gather(file, start=caller.folder)
        return None


def _run_in(called: Gathering, callers: Sequence[Command]) -> list[Command]:
    """Its commands, without the functions that nothing calls."""
    commands = [command for job in called.jobs for command in job.commands]
    used = {word.text for each in (*callers, *commands) for word in each.words}
    for command in commands:
        command.is_own = False
    return [each for each in commands if not each.function or each.function in used]


def _unread(found: Gathering, pattern: str) -> Iterator[tuple[int, str]]:
    file = found.file
    if matches := list(re.finditer(pattern, file.text)):
        is_read = bytearray(len(file.text) + 1)
        for start, end in (*found.inert, *found.understood, *comment_spans(file.path, file.text)):
            is_read[start:end] = b"\1" * (end - start)
        yield from ((each.start(), each[0]) for each in matches if not is_read[each.start()])


def _called_by(workspace: Workspace, command: Command) -> list[str]:
    """The files of the tree that a command may run. Where its folder is in doubt, all that have the name."""
    word = command.program
    if _INTERPRETERS.fullmatch(command.name):
        word = next((each for each in command.arguments if not each.text.startswith("-")), None)
    elif word and not re.search(r"[/\\.]", word.text):
        return []
    if word is None:
        return []
    path = command.path_to(word.text)
    named = workspace.cached(_by_name).get(posixpath.basename(path), [])
    exact = [each for each in named if f"{SOURCES}/{each}" == path]
    beside = [each for each in named if posixpath.dirname(each) == posixpath.dirname(command.path)]
    return exact or beside or named


def _by_name(workspace: Workspace) -> dict[str, list[str]]:
    paths: dict[str, list[str]] = {}
    for path in workspace.paths():
        paths.setdefault(posixpath.basename(path), []).append(path)
    return paths
