"""All that a file runs, job by job: its own commands, and those that the trace finds behind them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from codemods.commands.command import Command
from codemods.commands.gathering import UNIX, WINDOWS, Gathering, JobCommands, places
from codemods.commands.text_host import TextHost
from codemods.languages.comments import comment_spans
from codemods.model.file import File
from codemods.scripts.call import Call
from codemods.scripts.code import Code
from codemods.scripts.trace import Trace
from codemods.scripts.variables import assignments_in


@dataclass(frozen=True, eq=False)
class TracedJob(JobCommands):
    """Its `commands` take in those of other files, which cannot be edited."""

    trace: Trace


def traced_jobs(found: Gathering) -> Iterator[TracedJob]:
    """A job whose steps differ between Windows and other systems counts as two."""
    for job in found.jobs:
        others = job.systems - WINDOWS
        is_split = others and others != job.systems and any(each.systems for each in job.commands)
        for systems in (others, WINDOWS) if is_split else (job.systems,):
            own = [
                each for each in job.commands if not each.systems or each.systems & systems or not is_split
            ]
            if is_split and systems == WINDOWS:
                own = [replace(each, original=each.original or each) for each in own]
            trace = Trace(found.file.workspace, guess=False)
            trace.variables.add([*job.variables, *assignments_in(own)])
            yield TracedJob(list(_followed(own, trace)), systems, job.span, job.variables, trace)


def gather_code(file: File, code: Sequence[Code]) -> Gathering:
    """A file that holds no commands that can be edited, as one job that runs this code."""
    found = Gathering(file, lambda _: False)
    host = TextHost("", ("sh",), lambda *_: None, lambda _: 0)
    found.add_job([Command((), file.path, 1, host, code=lambda: code, places=places())], UNIX)
    return found


def _followed(commands: list[Command], trace: Trace) -> Iterator[Command]:
    passed = [each for each in commands if each.holder and each.is_partial and not each.statement]
    for command in commands:
        if not command.code:
            yield command
            if not (command.scripts or command.holder):
                yield from _foreign(trace.follow(command), command)
            continue
        for inner in _foreign(
            (call for code in command.code() for call in trace.run(code, command)), command
        ):
            # Arguments of a template call stand in the place of the command that they become a part of.
            givers = [each for each in passed if each.step is command.step and _is_part_of(each, inner)]
            yield replace(givers[0], original=givers[0], receiver=inner) if givers else inner


def _foreign(calls: Iterable[Call], caller: Command) -> Iterator[Command]:
    for call in calls:
        # The job has each rule of its Makefile already.
        if call.is_message or (caller.host.is_rule and call.path == caller.path):
            continue
        command = Command(call.words, call.path, call.line, caller.host, is_own=False, step=caller.step)
        vars(command).update(vars(call))  # It takes what the call has worked out, too.
        yield command


def _is_part_of(flags: Command, command: Command) -> bool:
    part, whole = ("\0".join(["", *(word.text for word in each.arguments), ""]) for each in (flags, command))
    return bool(flags.words) and part in whole


def unread_matches(found: Gathering, pattern: str) -> list[re.Match[str]]:
    """Return the matches in the file that are in no command, comment or message."""
    file = found.file
    is_read = bytearray(len(file.text) + 1)
    for start, end in (*found.inert, *found.understood, *comment_spans(file.path, file.text)):
        is_read[start:end] = b"\1" * (end - start)
    return [each for each in re.finditer(pattern, file.text) if not is_read[each.start()]]
