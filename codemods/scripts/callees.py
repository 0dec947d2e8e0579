"""One hop of the trace: the code that a command starts, and where that cannot be told.

A script or task runner counts wherever it is named among the words, since a program that we do not know
may run its arguments. That errs towards finding too much.
"""

import posixpath
import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Literal, NamedTuple

from codemods.languages.holes import HOLE
from codemods.languages.shell import Word
from codemods.languages.shell.syntax import Redirect
from codemods.model.errors import CodemodsError, place
from codemods.model.workspace import Workspace
from codemods.scripts import files, tasks
from codemods.scripts.call import Call
from codemods.scripts.code import Code, paths_by_name
from codemods.scripts.folders import in_tree
from codemods.scripts.shells import DIALECTS, shell_of_file, shell_of_program
from codemods.scripts.wrappers import program_name

GapKind = Literal["unreadable", "missing", "computed"]
"""A file of the tree that cannot be read, a script from outside it, or a program that only a run knows."""

# A word is "given" to an interpreter, is the "program" or Python's "module", or is only "named".
_Role = Literal["given", "program", "module", "named"]
_SHELL_OPTION = re.compile(r"-[abeilosuvxE]*c?[elux]*|pipefail|--(?:login|noprofile|norc)")
_EXPANSION = re.compile(HOLE + r"|\$\((?:[^()]|\([^()]*\))*\)|\$\{[^}]*\}|\$[\w:@*?]+|%~\w+|%\w+%")
_SCRIPT_FOLDER = re.compile(r"(?:scripts?|\.?ci|\.github|hack)/")
_WORD = re.compile(r"\w+://\S+|[\w./:=*@+-]*[\w.*]|[;&|]")


class Gap(NamedTuple):
    """A place where the following had to stop. `subject` is the file or the word that it stopped at."""

    kind: GapKind
    subject: str
    reason: str


@lru_cache(maxsize=1 << 16)
def words_in(text: str) -> tuple[str, ...]:
    """The words of a line in any language, with `*` for each expansion."""
    return tuple(_WORD.findall(_EXPANSION.sub("*", text).replace("\\", "/")))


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
        path = word.replace(":", "=").rpartition("=")[2]
        role, name = _role_at(words, index, before, call), program_name(path)
        before = before if word.startswith("-") else word
        try:
            if tasks.RUNNER.fullmatch(name) and path == word and words[0] not in ("import", "from"):
                arguments = takewhile(lambda each: each not in ";&|", words[index + 1 :])
                yield from tasks.code_run_by(workspace, [name, *arguments], call.folder, guess=guess)
            elif role == "module":
                for ending in (".py", "/__main__.py"):
                    yield from _scripts(workspace, call, word.replace(".", "/") + ending, role, guess)
            elif endings := _endings_left_off(path, role, call, names):
                for ending in endings:
                    yield from _scripts(workspace, call, path + ending, role, guess)
            elif name.lower() in names or (role != "named" and not word.startswith("-")):
                yield from _scripts(workspace, call, path, role, guess)
        except CodemodsError as error:
            path = error.path or path
            yield Gap("unreadable", path, f"{path} cannot be read: {error.reason}")


def may_name_code(words: Sequence[str], names: Container[str]) -> bool:
    """A quick look at a line that was not parsed. If it is false, the line has no callees."""
    return any(is_telling or name in names for name, is_telling in map(_name_in, words))


@lru_cache(maxsize=1 << 16)
def _name_in(word: str) -> tuple[str, bool]:
    """The name of the file that a word may stand for, and whether it may start code all the same."""
    name = program_name(word.replace(":", "=").rpartition("=")[2])
    return name.lower(), bool(
        tasks.RUNNER.fullmatch(name)
        or _is_interpreter(word)
        or word.startswith(("./", "python"))
        or word in ("source", "eval", ".")
    )


def _role_at(words: Sequence[str], index: int, before: str, call: Call) -> _Role:
    """`before` is the last word that is no option."""
    if index == 0:
        return "program" if call.program else "named"
    if before.startswith("python") and words[index - 1] == "-m":
        return "module"
    is_sourced = before in ("source", "eval") or (before == "." and index == 1)
    return "given" if is_sourced or _is_interpreter(before) else "named"


def _endings_left_off(word: str, role: _Role, call: Call, names: Container[str]) -> list[str]:
    """PowerShell, cmd and node add a script's suffix themselves."""
    is_for_cmd = call.statement is not None and call.statement.dialect == "cmd"
    is_run = role == "given" or (role == "program" and ("/" in word or is_for_cmd))
    if not (is_run or (not call.words and word.startswith("./"))):
        return []
    name = posixpath.basename(word).lower()
    endings = [ending for ending in (".ps1", ".cmd", ".bat", ".js") if name + ending in names]
    return ["", *endings] if endings else []


def _reads_script_from_pipe(call: Call) -> bool:
    is_piped = call.statement is not None and call.statement in call.statement.pipeline.calls[1:]
    has_input = not call.arguments or call.arguments[0].text in ("-", "-s")
    return is_piped and has_input and _is_interpreter(call.name)


def _place_of(call: Call) -> str:
    return place(call.path, call.line) if call.path else "the step"


def _is_interpreter(word: str) -> bool:
    return shell_of_program(word) != "unknown"


def _scripts(workspace: Workspace, call: Call, word: str, role: _Role, guess: bool) -> Iterator[Code | Gap]:
    is_run = role in ("given", "program") and call.program is not None
    if "*" in posixpath.basename(word):
        paths = files.paths_named(workspace, word, call) if is_run else []
    else:
        paths = _meant(files.paths_named(workspace, word, call), call, word, role, guess)
    for path in paths:
        if (is_run and role == "given") or files.is_script(workspace, path):
            yield workspace.remember(files.code_of, path)
    if is_run and not paths and word not in (".", "source"):
        yield from _gaps(workspace, call, word, role)


def _meant(paths: list[str], call: Call, word: str, role: _Role, guess: bool) -> list[str]:
    """Return those of the files with a word's name that it may stand for."""
    if role == "module":
        return [path for path in paths if f"/{path}".endswith(f"/{word}")]
    if role == "named" and _is_mere_word(word, call, guess):
        return [path for path in paths if path == in_tree(call.path_to(word))]  # It may be any word.
    return _likely(paths, call, role, guess) if len(paths) > 1 else paths


def _is_mere_word(word: str, call: Call, guess: bool) -> bool:
    """Text of a pipeline's file that is no script, such as an action's input, is mostly plain words."""
    is_setting = not call.words and call.path.endswith((".yml", ".yaml"))
    return word.isalpha() and (is_setting or not guess)


def _likely(namesakes: list[str], call: Call, role: _Role, guess: bool) -> list[str]:
    """A name such as `__init__.py` that a program has in passing stands only for the one beside it."""
    beside = [path for path in namesakes if posixpath.dirname(path) == posixpath.dirname(call.path)]
    is_in_passing = role == "named" and shell_of_file(namesakes[0]) not in DIALECTS
    if is_in_passing and (not guess or shell_of_file(call.path) == "other"):
        return beside
    return namesakes if guess else beside or namesakes


def _gaps(workspace: Workspace, call: Call, word: str, role: _Role) -> Iterator[Gap]:
    """Any other program from outside the tree is taken at its word."""
    name = posixpath.basename(word)
    if not name.strip("*"):
        yield Gap("computed", call.text, f"{_place_of(call)} runs a program that only a run knows")
    elif _is_meant_as_script(workspace, call, word, role):
        yield Gap("missing", name, f"{name}, which {_place_of(call)} runs, is not in the tree")


def _is_meant_as_script(workspace: Workspace, call: Call, word: str, role: _Role) -> bool:
    """Without a script's suffix, it is told by what runs it or by where it lies."""
    if shell_of_file(word) != "unknown" or call.name in ("source", "."):
        return True
    if role == "given":
        is_first = [each.text for each in call.arguments[:1]] == [word]
        return is_first and DIALECTS.get(shell_of_program(call.name)) == "sh"
    path = in_tree(call.path_to(word)) if "/" in word else None
    return bool(path and (_SCRIPT_FOLDER.match(path) or path.startswith(workspace.cached(submodules_of))))


def submodules_of(workspace: Workspace) -> tuple[str, ...]:
    paths = re.findall(r"(?m)^\s*path *= *(\S+)", workspace.searchable_text(".gitmodules"))
    return tuple(f"{path}/" for path in paths)
