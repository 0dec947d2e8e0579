"""What code runs, followed to its end: through functions, variables, called scripts and task runners."""

import fnmatch
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from codemods.languages.shell import Word
from codemods.model.workspace import Workspace
from codemods.scripts import files
from codemods.scripts.call import Call
from codemods.scripts.callees import Gap, GapKind, callees, may_name_code, script_given, words_in
from codemods.scripts.code import Body, Code, bodies_of, paths_by_name
from codemods.scripts.folders import SOURCES, UNKNOWN, in_tree
from codemods.scripts.moves import follow_body
from codemods.scripts.shells import shell_of_file
from codemods.scripts.tasks import RUNNER
from codemods.scripts.variables import Variables

_MOST_FOLDERS = 8  # Code that is called from more folders is followed once more, from an unknown one.
_FROM_CALLER = re.compile(r"\$\{?[@*?\d]")
# In another language, a word such as `make` or `task` is a program only at the start of a command.
_IN_PROSE = re.compile(
    rf"(?:(?<=\w )(?<!-m )(?<!sudo )(?<!run )(?<!docker )|(?<=\.)|(?<== ))(?:{RUNNER.pattern})\b"
)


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


class Visit(NamedTuple):
    body: Body
    caller: Call
    folder: str


class Trace:
    """`calls` are the shell commands that may run, each followed by those that it starts.

    `bodies` are all the code that may run, in any language, and `gaps` the places where following stopped.
    `stopped_at` has the call of each gap.
    A function counts once something names it. With `guess`, a task runner whose folder has no file of tasks
    is taken to run those of every folder, which is the safe side for showing that something is absent.
    """

    def __init__(self, workspace: Workspace, code: Iterable[Code] = (), *, guess: bool = True) -> None:
        self.calls: list[Call] = []
        self.bodies: list[Body] = []
        self.gaps: list[Gap] = []
        self.stopped_at: dict[Gap, Call] = {}
        self.variables = Variables()
        self._workspace, self._guess = workspace, guess
        self._reached: set[tuple[Code | Gap, str]] = set()
        self._functions: dict[str, list[Body]] = {}
        self._folders: dict[tuple[Code, int], set[str]] = {}
        self._shares = True
        self._expanded: list[tuple[Call, list[str]]] | None = None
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
        matches_in = self._workspace.remember(_matcher_for, compiled)
        for body in self.bodies:
            for found in matches_in(body.text):
                yield Mention(found, body.code.path, body.code.line_at(body.start + found.start()))
        if self._expanded is None:
            computed = (call for call in self.calls if "$" in call.text and not call.is_message)
            self._expanded = [
                (call, self.variables.values(" ".join(word.text for word in call.words))) for call in computed
            ]
        for call, lines in self._expanded:
            matches = [found for line in lines for found in matches_in(line)]
            if matches and not compiled.search(call.text):
                yield from (Mention(found, call.path, call.line) for found in matches)

    def search(self, pattern: str | re.Pattern[str], despite: Collection[GapKind] = ()) -> Answer:
        """Gaps of the kinds in `despite` do not make the answer unknown."""
        found = next(self.mentions(pattern), None)
        return Answer(found, None if found else self.gap(despite))

    def gap(self, despite: Collection[GapKind] = ()) -> Gap | None:
        """The first that is of another kind than these."""
        return next((gap for gap in self.gaps if gap.kind not in despite), None)

    def _walk(self, first: Iterator[Visit]) -> list[Call]:
        """It goes depth first with a stack of its own, so that no chain of scripts is too long."""
        count, stack = len(self.calls), [first]
        self._expanded = None
        while stack:
            if visit := next(stack[-1], None):
                stack.append(self._enter(*visit))
            else:
                stack.pop()
        return self.calls[count:]

    def _start(self, code: Code, caller: Call) -> Iterator[Visit]:
        folder, code = code.folder or caller.folder, code._replace(folder="")
        bodies = self._workspace.remember(bodies_of, code)
        if (code, 0) not in self._folders:
            self.variables.add(code.variables)
            for name in filter(None, bodies):
                self._functions.setdefault(name, []).extend(bodies[name])
                self._shares = False  # What runs next may call this function.
        yield Visit(bodies[""][0], caller, folder)

    def _enter(self, body: Body, caller: Call, folder: str) -> Iterator[Visit]:
        folders = self._folders.setdefault((body.code, body.start), set())
        if body.calls is None or len(folders) >= _MOST_FOLDERS:
            folder = UNKNOWN
        elif self._guess and folder not in folders and (folders or not in_tree(folder)):
            folder = UNKNOWN  # All that it may run from any folder is then found at once.
        if folder in folders or (self._guess and UNKNOWN in folders):
            return
        if not folders:
            self.bodies.append(body)
            self.variables.add(body.assignments)
        folders.add(folder)
        if body.calls is None:
            yield from self._reach(self._workspace.remember(_named_in_text, (body, self._guess)), caller)
            yield from self._functions_among(words_in(body.text) if self._functions else (), caller)
            return
        calls = [each.among(caller.places) for each in body.calls]
        is_same_shell = body.start > 0 or caller.name in ("source", ".")
        caller.moves |= follow_body(calls, folder) != folder and is_same_shell
        for call in calls:
            self.calls.append(call)
            yield from self._started_by(call)

    def _started_by(self, call: Call) -> Iterator[Visit]:
        if not call.words or call.is_message or call.name in ("[", "[["):
            return
        if call.runs_nothing and not RUNNER.fullmatch(call.name):
            return
        if given := script_given(call):
            text = given.text if isinstance(given, Word) else call.script[slice(*given.body or (0, 0))]
            yield from self._start(Code(text, call.path, call.line, "sh"), call)
            return
        own = call.words[len(call.words) - len(call.arguments) - 1 :] if call.program else call.words
        values = [self.variables.values(word.text) for word in own]
        heredocs = [each.body for each in call.statement.redirects if each.body] if call.statement else []
        rest = words_in(" ".join(value for each in values[1:] for value in each))
        for first in values[0]:
            # The arguments need one look only, unless they name tasks.
            words = [*words_in(first), *(rest if first == values[0][0] or RUNNER.search(first) else rest[:4])]
            yield from self._functions_among(words, call)
            yield from self._functions_fitting(first, call)
            found = self._callees(call, words)
            self._take_over(found, call)
            yield from self._reach(found, call)
        for start, end in heredocs:
            yield from self._start(Code(call.script[start:end], call.path, call.line + 1), call)

    def _callees(self, call: Call, words: list[str]) -> list[Code | Gap]:
        """Many jobs reach the same line of a script, and its callees are looked up for the first only."""
        known = self._workspace.cached(_known_callees)
        key = call.statement or call, call.folder, *call.places.items(), self._guess, *words
        if key not in known:
            known[key] = list(callees(self._workspace, call, words, guess=self._guess))
        return known[key]

    def _take_over(self, found: Sequence[Code | Gap], caller: Call) -> None:
        """Add all that the code runs at once, where nothing that this trace has met could change that."""
        if not self._shares or caller.name in ("source", "."):
            return
        code = tuple(each for each in found if isinstance(each, Code))
        if all((each, 0) in self._folders for each in code):
            return
        inner = self._trace_apart(code, caller)
        if not self._folders.keys().isdisjoint(inner._folders):
            self._shares = False
            return
        self.calls += inner.calls
        self.bodies += inner.bodies
        self.gaps += inner.gaps
        self.stopped_at |= inner.stopped_at
        self.variables.add(inner.variables.assignments())
        self._reached |= inner._reached
        for name, bodies in inner._functions.items():
            self._functions.setdefault(name, []).extend(bodies)
        self._folders |= {key: set(folders) for key, folders in inner._folders.items()}

    def _trace_apart(self, code: tuple[Code, ...], caller: Call) -> "Trace":
        """It is made once for all callers that agree on the variables that it reads."""
        key = code, caller.folder, self._guess, *caller.places.items()
        known = self._workspace.cached(_known_traces).setdefault(key, [])
        for inner in known:
            if all(self.variables.given(name) == old for name, old in inner.variables.borrowed.items()):
                return inner
        inner = Trace(self._workspace, guess=self._guess)
        inner.variables, inner._shares = Variables(outer=self.variables), False
        inner._walk(inner._reach(code, caller))
        known.append(inner)
        return inner

    def _reach(self, found: Iterable[Code | Gap], caller: Call) -> Iterator[Visit]:
        for each in found:
            key = each, caller.folder if isinstance(each, Code) and not each.folder else ""
            if key not in self._reached:
                self._reached.add(key)
                if isinstance(each, Gap):
                    self.gaps.append(each)
                    self.stopped_at[each] = caller
                else:
                    yield from self._start(each, caller)

    def _functions_among(self, words: Iterable[str], caller: Call) -> Iterator[Visit]:
        for word in words:
            for body in self._functions.get(word.lower(), ()):
                yield Visit(body, caller, caller.folder)

    def _functions_fitting(self, program: str, caller: Call) -> Iterator[Visit]:
        """A computed name may be any function that fits, as in `do_$name` or a script's `"$@"`."""
        pattern = "".join(words_in(program)[:1]).lower()
        is_chosen_outside = not caller.function and _FROM_CALLER.match(program)
        if caller.program and "*" in pattern and (pattern.strip("*") or is_chosen_outside):
            yield from self._functions_among(fnmatch.filter(self._functions, pattern), caller)


def _known_callees(_: Workspace) -> dict[object, list[Code | Gap]]:
    return {}


def _known_traces(_: Workspace) -> dict[object, list[Trace]]:
    return {}


def _matcher_for(_: Workspace, pattern: re.Pattern[str]) -> Callable[[str], list[re.Match[str]]]:
    return cache(lambda text: list(pattern.finditer(text)))


def _named_in_text(workspace: Workspace, key: tuple[Body, bool]) -> list[Code | Gap]:
    """What code that was not parsed may start, from whichever folder."""
    body, guess = key
    anywhere = Call((), body.code.path, body.code.line, folder=UNKNOWN)
    is_program = shell_of_file(body.code.path, body.code.text) == "other"
    text = _IN_PROSE.sub("", body.text) if is_program else body.text
    lines = dict.fromkeys([*text.splitlines(), *files.imported_by(workspace, body.code)])
    names = workspace.cached(paths_by_name)
    telling = [words for words in map(words_in, lines) if may_name_code(words, names)]
    found = (each for words in telling for each in callees(workspace, anywhere, words, guess=guess))
    return list(dict.fromkeys(found))
