"""A piece of code that may run, and how it is read: as a shell's commands, or else as plain lines."""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from codemods.languages import shell
from codemods.languages.shell.syntax import Block
from codemods.model.edits import line_number
from codemods.model.errors import CodemodsError
from codemods.model.grouping import grouped
from codemods.model.workspace import Workspace
from codemods.scripts.call import FOR_AGENT, Call
from codemods.scripts.variables import assignments_in

_COMMENT = re.compile(r"""(?m)^[ \t]*(?:#(?!#vso)|//|\.PHONY).*|^[^"'\n]*?([ \t]# .*)""")
_MESSAGE = re.compile(r"(?m)^[ \t]*@?echo (?:[^\n$`|;&>]|\$(?!\())*$")
_CONTINUATION = re.compile(r"\\\r?\n")


class Code(NamedTuple):
    """Text that starts at `line` of a file. Without a `dialect`, it is in a language that we do not parse.

    It starts in `folder`, or else where its caller is. `variables` are the names and values that it is
    given, and matches of `filled` are what a service fills in before it runs.
    """

    text: str
    path: str = ""
    line: int = 1
    dialect: shell.Dialect | None = None
    folder: str = ""
    variables: tuple[tuple[str, str], ...] = ()
    filled: str = ""

    def line_at(self, offset: int) -> int:
        return self.line + line_number(self.text, offset) - 1


class Body(NamedTuple):
    """A function, or all the code outside functions. `calls` is None if it could not be parsed.

    `text` stands at `start` in the code. It has blanks for comments, messages and continued lines' breaks.
    """

    code: Code
    text: str
    start: int = 0
    calls: tuple[Call, ...] | None = None
    assignments: tuple[tuple[str, str], ...] = ()


def bodies_of(_: Workspace, code: Code) -> dict[str, list[Body]]:
    """Group the bodies by function name in lower case, as PowerShell ignores case. The rest has no name."""
    try:
        script = shell.parse(code.text, code.dialect, code.filled) if code.dialect else None
    except (shell.Unreadable, CodemodsError):
        script = None
    if script is None:
        inert = [each.span(each.lastindex or 0) for each in _COMMENT.finditer(code.text)]
        inert += (each.span() for each in _MESSAGE.finditer(code.text) if not FOR_AGENT.search(each[0]))
        return {"": [Body(code, _blanked(code.text, inert))]}
    by_function: dict[Block | None, list[Call]] = {None: []}
    inert = list(script.comments)
    for each in (each for each in script.statements if not each.variable):
        call = Call(each.words, code.path, code.line_at(each.start), statement=each, script=code.text)
        outermost = list(each.block.outward())[-1]
        by_function.setdefault(outermost if each.function else None, []).append(call)
        if call.is_message:
            inert += each.own_spans
    text = _blanked(code.text, inert)
    spans = {block: (block.start, block.chains[-1].end) for block in by_function if block}
    bodies = {"": [_parsed_body(code, _blanked(text, spans.values()), 0, by_function[None])]}
    for block, (start, end) in spans.items():
        body = _parsed_body(code, text[start:end], start, by_function[block])
        bodies.setdefault(block.function.lower(), []).append(body)
    return bodies


def _parsed_body(code: Code, text: str, start: int, calls: list[Call]) -> Body:
    return Body(code, text, start, tuple(calls), tuple(assignments_in(calls)))


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    characters = list(text)
    for start, end in (*spans, *(each.span() for each in _CONTINUATION.finditer(text))):
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def paths_by_name(workspace: Workspace) -> dict[str, list[str]]:
    """The names are in lower case, as Windows ignores case."""
    return grouped(workspace.paths(), lambda path: posixpath.basename(path).lower())
