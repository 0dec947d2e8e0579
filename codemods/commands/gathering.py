"""What the reader of each kind of file fills in: its jobs, and the text that is never run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from codemods.commands.command import Command
from codemods.commands.nested import inner_host
from codemods.commands.text_host import TextHost
from codemods.languages import shell
from codemods.model.edits import line_number
from codemods.model.file import File
from codemods.pipelines.scripts import System
from codemods.services import SERVICES

Span = tuple[int, int]
UNIX = frozenset[System](["linux"])
ANY_SYSTEM = frozenset[System](["unknown"])
WINDOWS = frozenset[System](["windows"])


@cache
def places() -> dict[str, str]:
    """A script may be run by any service, and use its variables for folders."""
    return {pattern: folder for each in SERVICES for pattern, folder in each.conventions.places.items()}


@dataclass(frozen=True, eq=False)
class JobCommands:
    """Commands that run in order on one machine, which has one of the `systems`. `span` is in the file."""

    commands: list[Command]
    systems: frozenset[System]
    span: Span
    variables: Sequence[tuple[str, str]]  # the names and values that the pipeline gives it


class UnreadScript(NamedTuple):
    """A script that could not be read."""

    line: int
    reason: str
    text: str


@dataclass
class Gathering:
    """`is_flags` tells the names that hold arguments. Only commands that match `sought` must be read."""

    file: File
    is_flags: Callable[[str], bool]
    sought: str = ""
    jobs: list[JobCommands] = field(default_factory=list)
    inert: list[Span] = field(default_factory=list)  # messages, titles, and code that is no string
    understood: list[Span] = field(default_factory=list)  # what the commands cover
    faults: list[UnreadScript] = field(default_factory=list)

    def script(self, host: TextHost) -> list[Command]:
        """Every statement of a script, with those of the scripts that it gives to other shells."""
        try:
            statements = host.script.statements
        except shell.Unreadable as error:
            self.faults.append(UnreadScript(self._line(host, error.offset), error.reason, host.text))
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
        command.places = places()
        return command

    def with_inner(self, command: Command) -> list[Command]:
        command.places = places()
        host = inner_host(command)
        inner = self.script(host) if host else []
        if not inner:
            command.scripts.clear()
        for each in inner:
            each.outer = each.outer or command
        return [command, *inner]

    def add_job(
        self,
        commands: list[Command],
        systems: frozenset[System],
        span: Span | None = None,
        variables: Sequence[tuple[str, str]] = (),
    ) -> None:
        for command in commands:
            command.job = len(self.jobs)
        self.jobs.append(JobCommands(commands, systems, span or (0, len(self.file.text)), variables))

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
