"""What the reader of each kind of file fills in: its jobs, and the text that is never run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from codemods.commands.command import Command
from codemods.commands.nested import inner_host
from codemods.commands.text_host import TextHost
from codemods.languages import shell
from codemods.model.edits import line_number
from codemods.model.file import File
from codemods.pipelines.scripts import System
from codemods.scripts.folders import SOURCES

PLACES = {
    r"\$\((?:Build\.SourcesDirectory|System\.DefaultWorkingDirectory)\)": SOURCES,
    r"\$\(Build\.Repository\.LocalPath\)": SOURCES,
    r"\$\{\{\s*github\.workspace\s*\}\}": SOURCES,
    r"\$(?:env:)?(?:GITHUB_WORKSPACE|CI_PROJECT_DIR|BUILD_SOURCESDIRECTORY)\b": SOURCES,
    r"\$\((?:Pipeline\.Workspace|Agent\.BuildDirectory)\)": "/.work",
    r"\$\(Build\.BinariesDirectory\)": "/.work/b",
}
Span = tuple[int, int]
UNIX = frozenset[System](["linux"])
WINDOWS = frozenset[System](["windows"])


@dataclass(frozen=True, eq=False)
class Job:
    """Commands that run in order on one machine, which has one of the `systems`. `span` is in the file."""

    commands: list[Command]
    systems: frozenset[System]
    span: Span


class Fault(NamedTuple):
    """A script that could not be read."""

    line: int
    reason: str
    text: str


@dataclass
class Gathering:
    """`is_flags` tells the names that hold arguments. `start` is the folder in which the file is run."""

    file: File
    is_flags: Callable[[str], bool]
    start: str = SOURCES
    jobs: list[Job] = field(default_factory=list)
    inert: list[Span] = field(default_factory=list)  # messages, titles, and code that is no string
    understood: list[Span] = field(default_factory=list)  # what the commands cover
    faults: list[Fault] = field(default_factory=list)

    def script(self, host: TextHost) -> list[Command]:
        """Every statement of a script, with those of the scripts that it gives to other shells."""
        try:
            statements = host.script.statements
        except shell.Unreadable as error:
            self.faults.append(Fault(self._line(host, error.offset), error.reason, host.text))
            return []
        self.inert += (self._located(host, span) for span in host.script.comments)
        commands: list[Command] = []
        for each in statements:
            if not each.variable or self.is_flags(each.variable):
                line = self._line(host, each.start)
                command = Command(each.words, self.file.path, line, host, each.variable, statement=each)
                commands += self.with_inner(command)
                spans = [self._located(host, span) for span in each.own_spans if span[0] < span[1]]
                self.understood += spans
                self.inert += spans if command.is_message else ()
        return commands

    def flags(self, host: TextHost, holder: str) -> Command:
        """Text that holds only arguments or, with no `holder`, a program and its arguments."""
        self.understood.append(self._located(host, (0, len(host.text))))
        command = host.flags(self.file.path, self._line(host, 0), holder)
        command.places = PLACES
        return command

    def with_inner(self, command: Command) -> list[Command]:
        command.places = PLACES
        host = inner_host(command)
        inner = self.script(host) if host else []
        if not inner:
            command.scripts.clear()
        for each in inner:
            each.outer = each.outer or command
        return [command, *inner]

    def add_job(self, commands: list[Command], systems: frozenset[System], span: Span | None = None) -> None:
        for command in commands:
            command.job = len(self.jobs)
        self.jobs.append(Job(commands, systems, span or (0, len(self.file.text))))

    def keep_only(self, spans: Sequence[Span]) -> None:
        """Mark as inert all that lies outside these spans."""
        position = 0
        for start, end in sorted(spans):
            self.inert.append((position, max(position, start)))
            position = max(position, end)
        self.inert.append((position, len(self.file.text)))

    def _line(self, host: TextHost, offset: int) -> int:
        return line_number(self.file.text, host.locate(max(0, min(offset, len(host.text) - 1))))

    def _located(self, host: TextHost, span: Span) -> Span:
        return host.locate(span[0]), host.locate(span[1] - 1) + 1
