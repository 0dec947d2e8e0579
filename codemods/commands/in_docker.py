"""The commands of a Dockerfile's RUN, CMD and ENTRYPOINT, and flags in its ARG and ENV."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from codemods.commands.command import Command
from codemods.commands.gathering import UNIX, WINDOWS, Gathering, Span, UnreadScript
from codemods.commands.text_host import TextHost
from codemods.languages.shell import Dialect
from codemods.model.change import Change
from codemods.model.edits import Edit, next_line_start, splice
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.scripts.folders import SOURCES, within
from codemods.scripts.moves import follow_folders
from codemods.scripts.shells import dialect_named, interpreter_of

# Docker drops comment lines and blank lines from a continued instruction before the shell sees it.
_BREAK = r"\\[ \t]*\r?\n(?:[ \t]*(?:#[^\n]*)?\r?\n)*"
_SPACE = rf"(?:[ \t]|{_BREAK})+"
_OPTIONS = rf"(?:--[\w-]+(?:=[^\s\\]+)?{_SPACE})*"
_INSTRUCTION = re.compile(
    rf"^[ \t]*(?i:(?:ONBUILD|HEALTHCHECK){_SPACE}{_OPTIONS})?(?P<word>[A-Za-z]+){_SPACE}{_OPTIONS}"
    rf"(?P<body>(?:{_BREAK}|[^\r\n])*+)",
    re.MULTILINE,
)
_HEREDOC = re.compile(r"""'[^'\n]*'|"[^"\n]*"|(?<![^\s\d])<<(-?)["']?([A-Za-z_][\w.-]*)["']?""")
# To any other ENTRYPOINT, a CMD is only more arguments.
_RUNS_CMD = re.compile(r'\[\s*\]|(?:entry[-_]?point[\w.-]*|tini|dumb-init|/env|"--)"\s*\]')


class _Instruction(NamedTuple):
    word: str
    body: Span
    whole: Span
    heredocs: list[Span]


@dataclass
class _Stage:
    """`dialect` is None under a SHELL that we do not read."""

    start: int
    folder: str
    dialect: Dialect | None = "sh"
    commands: list[Command] = field(default_factory=list)


def gather(found: Gathering) -> None:
    text = found.file.text
    if re.match(r"(?:#.*\n)*?#\s*escape\s*=\s*`", text, re.IGNORECASE):
        found.faults.append(UnreadScript(1, "the Dockerfile continues its lines with a backtick", text))
        return
    stages = [_Stage(0, SOURCES)]
    named: dict[str, _Stage] = {}
    instructions = list(_instructions(text))
    entry_points = (text[slice(*each.body)] for each in instructions if each.word == "ENTRYPOINT")
    takes_arguments = not all(map(_RUNS_CMD.search, entry_points))
    for instruction in instructions:
        stage, body = stages[-1], text[slice(*instruction.body)]
        if instruction.word == "FROM":
            stages.append(_stage(body, instruction.whole[0], named))
        elif instruction.word == "WORKDIR":
            stage.folder = within(stage.folder, body.strip().strip('"'))
        elif instruction.word == "SHELL":
            program = re.search(r'(\w+)(?:\.exe)?"', body)
            stage.dialect = dialect_named(program[1]) if program else None
        elif instruction.word != "CMD" or not takes_arguments:
            new = _commands(found, instruction, stage.dialect)
            follow_folders(new, stage.folder)
            stage.commands += new
        if instruction.word in ("FROM", "WORKDIR", "LABEL", "USER"):
            found.inert.append(instruction.whole)
    for stage, end in zip(stages, [*(each.start for each in stages[1:]), len(text)], strict=True):
        found.add_job(stage.commands, UNIX if stage.dialect == "sh" else WINDOWS, (stage.start, end))


def _stage(body: str, start: int, named: dict[str, _Stage]) -> _Stage:
    """A stage that starts from another has run all that one's commands."""
    image, *rest = body.lower().split() or [""]
    if base := named.get(image):
        inherited = [replace(each, original=each.original or each) for each in base.commands]
        stage = _Stage(start, base.folder, base.dialect, inherited)
    else:
        stage = _Stage(start, SOURCES, "cmd" if re.search("windows|nanoserver|servercore", image) else "sh")
    if rest:
        named[rest[-1]] = stage
    return stage


def _instructions(text: str) -> Iterator[_Instruction]:
    position = 0
    while found := _INSTRUCTION.search(text, position):
        word, position, heredocs = found["word"].upper(), next_line_start(text, found.end()), []
        markers = _HEREDOC.findall(found["body"]) if word in ("RUN", "COPY", "ADD") else []
        for indent, name in markers:
            marker = ("^\t*" if indent else "^") + re.escape(name) + r"\r?$"
            if name and (closing := re.compile(marker, re.MULTILINE).search(text, position)):
                heredocs.append((position, closing.start()))
                position = next_line_start(text, closing.end())
        yield _Instruction(word, found.span("body"), (found.start(), position), heredocs)


def _commands(found: Gathering, instruction: _Instruction, dialect: Dialect | None) -> list[Command]:
    text, (start, end) = found.file.text, instruction.body
    body = text[start:end]
    if instruction.word in ("ARG", "ENV"):
        if spaced := re.match(rf"(\w+){_SPACE}", body):
            host = _host(text, (start + spaced.end(), end), "split")
            return [found.flags(host, spaced[1])] if found.is_flags(spaced[1]) else []
        return found.script(_host(text, (start, end), "sh"))
    if instruction.word not in ("RUN", "CMD", "ENTRYPOINT"):
        return []
    if _is_list(body):
        return found.with_inner(found.flags(_host(text, (start, end), "json"), ""))
    if dialect is None:
        return []
    whole = instruction.whole if instruction.word == "RUN" else None
    if not instruction.heredocs:
        return found.script(_host(text, (start, end), dialect, whole))
    if not _HEREDOC.fullmatch(body.strip()):
        return found.script(_host(text, (start, instruction.whole[1]), dialect, whole, continued_to=end))
    script = instruction.heredocs[0]
    if dialect_named(interpreter_of(text[slice(*script)]) or "sh") != "sh":
        return []
    return found.script(_host(text, script, dialect, whole, continued_to=script[0]))


def _is_list(body: str) -> bool:
    try:
        value = json.loads(re.sub(_BREAK, "", body))
    except (ValueError, RecursionError):
        return False
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _host(
    document: str, span: Span, dialect: Dialect, whole: Span | None = None, continued_to: int | None = None
) -> TextHost:
    """Docker joins the lines up to `continued_to`. `whole` is what goes with the last command."""
    start, source = span[0], document[slice(*span)]
    limit = len(source) if continued_to is None else continued_to - start
    breaks = [each.span() for each in re.compile(_BREAK).finditer(source, 0, limit)]
    mark = {"pwsh": "`", "cmd": "^"}.get(dialect, "\\")
    odd = [
        (first, last)
        for first, last in breaks
        if not re.fullmatch(rf"{re.escape(mark)}\r?\n", source[first:last])
    ]
    text = splice(source, [Edit(first, last, f"{mark}\n".ljust(last - first)) for first, last in odd])

    def write(file: File, change: Change, edits: list[Edit]) -> None:
        if dialect == "split" and not splice(text, edits).replace("\\", "").strip():
            raise Decline("the instruction would have no value", "edit it by hand")
        placed = (_past_comments(source, edit, odd) for edit in edits)
        file.edit(change, *(Edit(start + each.start, start + each.end, each.text) for each in placed))

    def gap(first: int, last: int) -> str | None:
        lines = source[first:last].split("\n")
        return f"{lines[0]}\n{lines[-1]}" if len(lines) > 1 else None

    def remove(file: File, change: Change) -> None:
        if not whole:
            raise Decline("it is all that the container runs", "remove the instruction by hand")
        file.edit(change, Edit(*whole, ""))

    return TextHost(text, (dialect,), write, lambda offset: start + offset, gap=gap, remove=remove)


def _past_comments(source: str, edit: Edit, breaks: list[Span]) -> Edit:
    """The shell's text has blanks where these line breaks hold comments, which must stay."""
    for first, last in breaks:
        if edit.start == edit.end and first < edit.start < last:
            return Edit(last, last, edit.text)
        if edit.start < last and first < edit.end and "#" in source[first:last]:
            rest = re.compile(r"[ \t]*\\[ \t]*\r?\n").match(source, edit.end)
            if edit.text or not rest or source[edit.start : first].strip() or "#" in source[last : edit.end]:
                raise Decline("a comment stands in the way", "edit it by hand")
            return Edit(last, rest.end(), "")
    return edit
