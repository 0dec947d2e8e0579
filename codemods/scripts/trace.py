"""What code runs, followed to its end: through functions, variables, called scripts and task runners."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from codemods.languages.shell import Word
from codemods.model.workspace import Workspace
from codemods.scripts import files
from codemods.scripts.call import Call
from codemods.scripts.callees import Gap, GapKind, callees, script_given, words_in
from codemods.scripts.code import Body, Code, bodies_of
from codemods.scripts.folders import SOURCES, UNKNOWN
from codemods.scripts.moves import follow_body
from codemods.scripts.variables import Variables, assignments_in

_MOST_FOLDERS = 8  # Code that is called from more folders is followed once more, from an unknown one.


class Mention(NamedTuple):
    match: re.Match[str]
    path: str
    line: int


class Answer(NamedTuple):
    """What was `found`, or else the `gap` for which it is unknown. With neither, it is shown absent."""

    found: Mention | None
    gap: Gap | None

    @property
    def is_absent(self) -> bool:
        return not (self.found or self.gap)


class _Visit(NamedTuple):
    body: Body
    caller: Call


class Trace:
    """`calls` are the shell commands that may run, each followed by those that it starts.

    `bodies` are all the code that may run, in any language, and `gaps` the places where following stopped.
    A function counts once something names it. With `guess`, a task runner whose folder has no file of tasks
    is taken to run those of every folder, which is the safe side for showing that something is absent.
    """

    def __init__(self, workspace: Workspace, code: Iterable[Code] = (), *, guess: bool = True) -> None:
        self.calls: list[Call] = []
        self.bodies: list[Body] = []
        self.gaps: list[Gap] = []
        self.variables = Variables()
        self._workspace, self._guess = workspace, guess
        self._functions: dict[str, list[Body]] = {}
        self._folders: dict[tuple[Code, int], set[str]] = {}
        for each in code:
            self.run(each, Call((), "", 0, folder=SOURCES))

    def run(self, code: Code, caller: Call) -> list[Call]:
        """Follow code that starts where `caller` runs, and give the calls that this adds."""
        return self._walk(self._start(code, caller))

    def follow(self, call: Call) -> list[Call]:
        """Follow a call that was read elsewhere, and give the calls that it starts."""
        return self._walk(self._started_by(call))

    def mentions(self, pattern: str | re.Pattern[str]) -> Iterator[Mention]:
        """Each match outside comments and messages. A command is also tried with its variables' values."""
        compiled = re.compile(pattern)
        for body in self.bodies:
            for found in compiled.finditer(body.text):
                yield Mention(found, body.code.path, body.code.line_at(body.start + found.start()))
        for call in self.calls:
            if "$" in call.text and not call.is_message and not compiled.search(call.text):
                for line in self.variables.values(" ".join(word.text for word in call.words)):
                    yield from (Mention(found, call.path, call.line) for found in compiled.finditer(line))

    def search(self, pattern: str | re.Pattern[str], despite: Collection[GapKind] = ()) -> Answer:
        """Gaps of the kinds in `despite` do not make the answer unknown."""
        found = next(self.mentions(pattern), None)
        return Answer(found, None if found else self.gap(despite))

    def gap(self, despite: Collection[GapKind] = ()) -> Gap | None:
        """The first that is of another kind than these."""
        return next((gap for gap in self.gaps if gap.kind not in despite), None)

    def _walk(self, first: Iterator[_Visit]) -> list[Call]:
        """It goes depth first with a stack of its own, so that no chain of scripts is too long."""
        count, stack = len(self.calls), [first]
        while stack:
            if visit := next(stack[-1], None):
                stack.append(self._enter(*visit))
            else:
                stack.pop()
        return self.calls[count:]

    def _start(self, code: Code, caller: Call) -> Iterator[_Visit]:
        bodies = self._workspace.remember(bodies_of, code)
        if (code, 0) not in self._folders:
            self.variables.add(code.variables)
            for name in filter(None, bodies):
                self._functions.setdefault(name, []).extend(bodies[name])
        yield _Visit(bodies[""][0], replace(caller, folder=code.folder) if code.folder else caller)

    def _enter(self, body: Body, caller: Call) -> Iterator[_Visit]:
        folders = self._folders.setdefault((body.code, body.start), set())
        folder = UNKNOWN if body.calls is None or len(folders) >= _MOST_FOLDERS else caller.folder
        if folder in folders:
            return
        if not folders:
            self.bodies.append(body)
            self.variables.add(assignments_in(body.calls or ()))
        folders.add(folder)
        if body.calls is None:
            for code in self._workspace.remember(_named_in_text, (body, self._guess)):
                yield from self._reach(code, caller)
            yield from self._functions_among(words_in(body.text) if self._functions else (), caller)
            return
        calls = [replace(each, places=caller.places) for each in body.calls]
        is_same_shell = body.start > 0 or caller.name in ("source", ".")
        caller.moves |= follow_body(calls, folder) != folder and is_same_shell
        for call in calls:
            self.calls.append(call)
            yield from self._started_by(call)

    def _started_by(self, call: Call) -> Iterator[_Visit]:
        if call.runs_nothing or call.is_message:
            return
        if given := script_given(call):
            text = given.text if isinstance(given, Word) else call.script[slice(*given.body or (0, 0))]
            yield from self._start(Code(text, call.path, call.line, "sh"), call)
            return
        own = call.words[len(call.words) - len(call.arguments) - 1 :] if call.program else call.words
        values = [self.variables.values(word.text) for word in own]
        heredocs = [each.body for each in call.statement.redirects if each.body] if call.statement else []
        rest = words_in(" ".join(value for each in values[1:] for value in each))
        for first in values[0] if values else ():
            words = [*words_in(first), *rest]
            yield from self._functions_among(words, call)
            for code in callees(self._workspace, call, words, guess=self._guess):
                yield from self._reach(code, call)
        for start, end in heredocs:
            yield from self._start(Code(call.script[start:end], call.path, call.line + 1), call)

    def _reach(self, code: Code | Gap, caller: Call) -> Iterator[_Visit]:
        if isinstance(code, Code):
            yield from self._start(code, caller)
        elif code not in self.gaps:
            self.gaps.append(code)

    def _functions_among(self, words: Sequence[str], caller: Call) -> Iterator[_Visit]:
        """A computed program may be any function that fits."""
        names = [word.lower() for word in words]
        if caller.program and names and "*" in names[0]:
            names += [name for name in self._functions if fnmatchcase(name, names[0])]
        for name in names:
            yield from (_Visit(body, caller) for body in self._functions.get(name, ()))


def _named_in_text(workspace: Workspace, key: tuple[Body, bool]) -> list[Code | Gap]:
    """What code that was not parsed may start, from whichever folder."""
    body, guess = key
    anywhere = Call((), body.code.path, body.code.line, folder=UNKNOWN)
    lines = [*body.text.splitlines(), *files.imported_by(workspace, body.code)]
    found = (each for line in lines for each in callees(workspace, anywhere, words_in(line), guess=guess))
    return list(dict.fromkeys(found))
