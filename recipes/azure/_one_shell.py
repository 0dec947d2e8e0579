"""Whether two scripts do the same in one shell, and in one step, as they do in two."""

import re
from collections.abc import Container

from codemods import Decline
from codemods.azure.compiler.expressions import BRACES
from codemods.languages import shell
from codemods.scripts.wrappers import program_indexes

_FILLED = rf"{BRACES.pattern}|\$\(\w+\.[\w.]+\)"
# Each of these changes the shell itself, or ends it. The last four are functions of well-known tools.
_LASTING = """
. alias builtin cd command declare enable eval exec exit export hash let mapfile popd pushd read readarray
readonly return set shift shopt source trap typeset ulimit umask unalias unset wait conda module nvm sdk
"""
_ASSIGNED = re.compile(r"(?<![\w-])(\w+)(?:\[.*?\])?[+:]?=|\b(?:for|printf -v) +(\w+)")
# Programs read these, so an assignment acts with no `export` and no mention.
_INHERITED = re.compile(r"\w*(?:PATH|FLAGS|HOME|DIR|PROXY|_proxy)|CC|CXX|IFS|LANG|LC_\w+|TZ")
_ADDS_TO_PATH = re.compile(r"""echo (["'])##vso\[task\.prependpath\](?:\$\(\w+\.[\w.]+\)|[\w/.-])+\1""")
# `$(name)` is a macro if a variable has that name, and else a command. These are taken for commands.
_COMMANDS = ("arch", "date", "hostname", "mktemp", "nproc", "pwd", "uname", "whoami")
_PREDEFINED = ("agent.", "build.", "common.", "environment.", "pipeline.", "resources.", "system.")
_END = "end_of_script"


def check_one_shell(earlier: str, later: str) -> None:
    """Decline unless the earlier script leaves its shell as it found it. Both end in a newline."""
    script, _ = _read(earlier + _END), _read(later)
    last_words = [word.text for statement in script.statements[-1:] for word in statement.words]
    if last_words != [_END] or re.search(r"[&|]\s*\Z", earlier):
        raise Decline("the script before leaves a command open")
    if script.functions or any(map(_may_last, script.statements)):
        raise Decline("the script before may change its shell, as cd, export, exit and functions do")
    for name in (found[1] or found[2] for found in _ASSIGNED.finditer(earlier)):
        if _INHERITED.fullmatch(name) or re.search(rf"\b{name}\b(?!=)", later):
            raise Decline("the script before sets a shell variable that would reach it")


def check_nothing_handed_on(earlier: str, later: str, known_variables: Container[str]) -> None:
    """`earlier` comes with the scripts that it calls, and the known names are in lower case."""
    # A program can set one too, unseen.
    macros = (name.lower() for name in re.findall(r"\$\((\w[\w.]*)\)", later) if name not in _COMMANDS)
    is_unknown = any(name not in known_variables and not name.startswith(_PREDEFINED) for name in macros)
    sets = re.search(r"##vso\[task\.(?:set|prependpath)", earlier, re.IGNORECASE)
    if is_unknown or (sets and _ADDS_TO_PATH.sub("", later).strip()):
        raise Decline("the script before may set a variable or the path, which only later steps see")


def _read(text: str) -> shell.Script:
    try:
        return shell.parse(text, "sh", _FILLED)
    except shell.Unreadable:
        raise Decline("a script cannot be read as bash") from None


def _may_last(statement: shell.Statement) -> bool:
    words = [word.text for word in statement.words] if statement.is_call and not statement.variable else []
    # What stands behind any other wrapper runs in a process of its own.
    programs = [words[index] for index in program_indexes(words)]
    program = next((each for each in programs if each != "time"), "")
    return program in _LASTING.split() or (program.startswith("$") and "/" not in program)
