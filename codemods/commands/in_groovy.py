"""The commands in a Jenkinsfile's strings."""

import re
from collections.abc import Iterator, Sequence

from codemods.commands.command import Command
from codemods.commands.gathering import UNIX, WINDOWS, Gathering
from codemods.commands.joined import StringPart, joined, unknown_piece
from codemods.commands.text_host import TextHost
from codemods.languages import groovy
from codemods.languages.groovy.forms import CONTINUATION
from codemods.languages.shell import Dialect
from codemods.model.change import Change
from codemods.model.edits import Edit
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.scripts.folders import SOURCES, UNKNOWN, within
from codemods.scripts.moves import follow_folders
from codemods.scripts.shells import dialect_named

_SCRIPT_STEPS = ("sh", "bat", "powershell", "pwsh")
_HOLDS_SCRIPT = re.compile(r"cmd|command|script", re.IGNORECASE)
_ONLY_GROOVY = re.compile(r"\$\{\w+[.(][^{}]*\}")  # such as ${env.WORKSPACE}, which no shell reads
_PRINTS = ("echo", "println", "print", "error", "stage")
_RUNS_CMAKE = re.compile(r"(?:^|[\n;&|])\s*(?:\S+/)?cmake\s+[-.\"$\U000f0000-\U000fffff]")
_PLUS = re.compile(r"\s*\+\s*(?P<value>[\w.]+(?:\(\))?\s*\+\s*)?")
_GOES_ON = re.compile(r"\s*(?:\+|<<|\.(?!(?:stripIndent|trim|toString)\(\)(?!\s*[+.])))")


def gather(found: Gathering) -> None:
    strings = groovy.read(found.file).strings
    found.keep_only([(each.start, each.end) for each in strings if not _is_message(each)])
    commands: list[Command] = []
    on_windows: list[Command] = []
    for run in _runs([each for each in strings if not _is_message(each)]):
        new = _commands(found, run)
        for command in new:
            command.stages = run[0].stages
        (commands if _dialect_of(run[0]) == "sh" else on_windows).extend(new)
    found.add_job(commands, UNIX)
    found.add_job(on_windows, WINDOWS)


def _dialect_of(string: groovy.String) -> Dialect:
    return dialect_named(string.call or "") or "sh"


def _is_message(string: groovy.String) -> bool:
    return string.call in _PRINTS or string.argument in ("description", "label")


def _runs(strings: Sequence[groovy.String]) -> Iterator[list[groovy.String]]:
    """The strings that `+` joins, with at most a name between two of them."""
    run: list[groovy.String] = []
    for string in strings:
        if run and not _PLUS.fullmatch(string.document, run[-1].end, string.start):
            yield run
            run = []
        run.append(string)
    yield from [run] if run else []


def _commands(found: Gathering, run: Sequence[groovy.String]) -> list[Command]:
    first, text = run[0], "".join(each.text for each in run)
    name = first.argument or first.variable or ""
    is_script = first.call in _SCRIPT_STEPS and first.argument in (None, "script")
    if is_script or _RUNS_CMAKE.search(text) or (_HOLDS_SCRIPT.search(name) and not found.is_flags(name)):
        host = _host(run, _dialect_of(first))
        call = next((each for each in first.ancestors() if each.name in _SCRIPT_STEPS), None)
        returns = call and (call.argument("returnStdout") or call.argument("returnStatus"))
        host.result_is_used = bool(returns) or not is_script
        new = found.script(host)
    elif found.is_flags(name) and "-" in text:
        new = [found.flags(_host(run, "flags"), name)]
    else:
        return []
    # A string that is only stored may be run anywhere, and with more words.
    follow_folders(new, _folder_of(first, SOURCES) if is_script else UNKNOWN)
    for command in new:
        command.is_partial = not is_script
    return new


def _folder_of(string: groovy.String, folder: str) -> str:
    for call in reversed(list(string.ancestors())):
        if call.name in ("dir", "ws") and call.arguments:
            value = call.arguments[0].value
            folder = within(folder, value.string.show() if value.string else f"${{{value.source}}}")
    return folder


def _host(run: Sequence[groovy.String], dialect: Dialect) -> TextHost:
    first, last, document = run[0], run[-1], run[0].document
    is_added = document[max(0, first.start - 200) : first.start].rstrip().endswith(("+", "<<"))
    pieces = [unknown_piece(first.start)] if is_added else []
    for string in run:
        pieces.append(_piece(string))
        plus = _PLUS.match(document, string.end)
        if _GOES_ON.match(document, string.end) if string is last else plus and plus["value"]:
            pieces.append(unknown_piece(string.end))
    host = joined(pieces, dialect)
    if len(pieces) == 1:
        host.gap = lambda start, end: _continued(first, start, end)
    host.spell = lambda raw: _spelled(run, raw)
    return host


def _piece(string: groovy.String) -> StringPart:
    def write(file: File, change: Change, edits: list[Edit]) -> None:
        groovy.Editor(file, change).edit_text(string, *edits)

    def locate(offset: int) -> int:
        return string.span(offset, offset + 1)[0] if 0 <= offset < len(string.text) else string.start

    return StringPart(string.text, locate, write)


def _spelled(run: Sequence[groovy.String], raw: str) -> str:
    string, found = run[0], _ONLY_GROOVY.search(raw)
    if found and len(run) > 1:
        raise Decline("the string is joined to more text", "edit it by hand")
    if found and not string.form.interpolates:
        raise Decline(f"a {string.quote} string does not expand {found[0]}", 'put it between "')
    return _ONLY_GROOVY.sub(lambda each: string.placeholder_for(each[0]), raw)


def _continued(string: groovy.String, start: int, end: int) -> str | None:
    breaks = [at for at in string.continuations if start <= at <= end and start < end]
    if not breaks:
        return None
    return string.text[start : breaks[0]] + CONTINUATION + string.text[breaks[-1] : end]
