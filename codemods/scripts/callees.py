"""One hop of the trace: the code that a command starts, and where that cannot be told.

A script or task runner counts wherever it is named among the words, since a program that we do not know
may run its arguments. That errs towards finding too much.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from codemods.languages.shell import Word
from codemods.languages.shell.syntax import Redirect
from codemods.model.errors import CodemodsError, place
from codemods.model.workspace import Workspace
from codemods.scripts import files, tasks
from codemods.scripts.call import Call
from codemods.scripts.code import Code, paths_by_name
from codemods.scripts.shells import DIALECTS, shell_of_file, shell_of_program
from codemods.scripts.wrappers import program_name

GapKind = Literal["unreadable", "missing", "computed"]
"""A file of the tree that cannot be read, a script from outside it, or a program that only a run knows."""

# A word is "given" to an interpreter, is the "program" or Python's "module", or is only "named".
_Role = Literal["given", "program", "module", "named"]
_SHELL_OPTION = re.compile(r"-[abeilosuvxE]*c?[elux]*|pipefail|--(?:login|noprofile|norc)")
_EXPANSION = re.compile(r"\$\{\{.*?\}\}|\$\((?:[^()]|\([^()]*\))*\)|\$\{[^}]*\}|\$[\w:@*?]+|%~\w+|%\w+%")
_WORD = re.compile(r"\w+://\S+|[\w./:=*@+-]*[\w.*]|[;&|]")


class Gap(NamedTuple):
    """A place where the following had to stop. `subject` is the file or the word that it stopped at."""

    kind: GapKind
    subject: str
    reason: str


def words_in(text: str) -> list[str]:
    """The words of a line in any language, with `*` for each expansion."""
    return _WORD.findall(_EXPANSION.sub("*", text).replace("\\", "/"))


def script_given(call: Call) -> Word | Redirect | None:
    """The script that stands right in a call of a POSIX shell: after `-c`, or as a heredoc."""
    if DIALECTS.get(shell_of_program(call.name)) != "sh":
        return None
    options = [word for word in call.arguments if _SHELL_OPTION.fullmatch(word.text)]
    rest = call.arguments[len(options) :]
    if list(call.arguments[: len(options)]) != options:
        return None
    if any(re.fullmatch(r"-\w*c\w*", word.text) for word in options):
        return rest[0] if rest else None
    heredocs = [each for each in call.statement.redirects if each.body] if call.statement else []
    return heredocs[0] if len(heredocs) == 1 and not rest else None


def callees(workspace: Workspace, call: Call, words: Sequence[str], *, guess: bool) -> Iterator[Code | Gap]:
    """`words` are those of the call from its program on, or those of a line that was not parsed."""
    if _reads_script_from_pipe(call):
        yield Gap("missing", "", f"{_place_of(call)} pipes a script into {call.name}")
    names, before = workspace.cached(paths_by_name), ""
    for index, word in enumerate(words):
        role, name = _role_at(words, index, before, call), program_name(word.rpartition("=")[2])
        before = before if word.startswith("-") else word
        try:
            if tasks.RUNNER.fullmatch(name) and "=" not in word and words[0] not in ("import", "from"):
                arguments = takewhile(lambda each: each not in ";&|", words[index + 1 :])
                yield from tasks.code_run_by(workspace, [name, *arguments], call.folder, guess=guess)
            elif role == "module":
                for ending in (".py", "/__main__.py"):
                    yield from _scripts(workspace, call, word.replace(".", "/") + ending, role, guess)
            elif name.lower() in names or (role != "named" and not word.startswith("-")):
                yield from _scripts(workspace, call, word.rpartition("=")[2], role, guess)
        except CodemodsError as error:
            path = error.path or word
            yield Gap("unreadable", path, f"{path} cannot be read: {error.reason}")


def _role_at(words: Sequence[str], index: int, before: str, call: Call) -> _Role:
    """`before` is the last word that is no option."""
    if index == 0:
        return "program" if call.program else "named"
    if before.startswith("python") and words[index - 1] == "-m":
        return "module"
    is_sourced = before in ("source", "eval") or (before == "." and index == 1)
    return "given" if is_sourced or _is_interpreter(before) else "named"


def _reads_script_from_pipe(call: Call) -> bool:
    is_piped = call.statement is not None and call.statement in call.statement.pipeline.calls[1:]
    has_input = not call.arguments or call.arguments[0].text in ("-", "-s")
    return is_piped and has_input and _is_interpreter(call.name)


def _place_of(call: Call) -> str:
    return place(call.path, call.line) if call.path else "the step"


def _is_interpreter(word: str) -> bool:
    return shell_of_program(word) != "unknown"


def _scripts(workspace: Workspace, call: Call, word: str, role: _Role, guess: bool) -> Iterator[Code | Gap]:
    name = posixpath.basename(word)
    is_run = role in ("given", "program") and call.program is not None
    paths = files.paths_named(workspace, word, call) if is_run or "*" not in name else []
    if role == "module":
        paths = [path for path in paths if f"/{path}".endswith(f"/{word}")]
    # A name such as `__init__.py`, in passing, stands for none of the many files that have it.
    is_in_passing = role == "named" and shell_of_file(name) not in DIALECTS
    if len(paths) > 1 and "*" not in name and (is_in_passing or not guess):
        beside = [path for path in paths if posixpath.dirname(path) == posixpath.dirname(call.path)]
        paths = beside if beside or is_in_passing else paths
    for path in paths:
        if (is_run and role == "given") or files.is_script(workspace, path):
            yield workspace.remember(files.code_of, path)
    if is_run and not paths:
        yield from _gaps(call, name)


def _gaps(call: Call, name: str) -> Iterator[Gap]:
    """Any other program from outside the tree is taken at its word."""
    if not name.strip("*"):
        yield Gap("computed", call.text, f"{_place_of(call)} runs a program that only a run knows")
    elif shell_of_file(name) != "unknown" or call.name in ("source", "."):
        yield Gap("missing", name, f"{name}, which {_place_of(call)} runs, is not in the tree")
