"""Which shell a program is, and which one reads a file or a text."""

import posixpath
import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Literal

from codemods.languages.shell import Dialect
from codemods.scripts.wrappers import program_name

Shell = Literal["bash", "sh", "pwsh", "cmd", "other", "unknown"]
"""A language that is no shell, such as Python, is "other"."""

_PROGRAMS: dict[Shell, str] = {
    "bash": "bash|zsh",
    "sh": "sh|ash|dash|ksh",
    "pwsh": "pwsh|powershell",
    "cmd": "cmd",
    "other": r"python[\d.]*|node|perl|ruby|rscript|julia|deno",
}
# What pipelines call them besides. A program of such a name is something else.
_LABELS: dict[str, Shell] = {"msys2": "bash", "ps": "pwsh", "pscore": "pwsh", "bat": "cmd", "batch": "cmd"}
_SUFFIXES: dict[Shell, tuple[str, ...]] = {
    "bash": (".sh", ".bash"),
    "pwsh": (".ps1", ".psm1"),
    "cmd": (".bat", ".cmd"),
    "other": (".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb", ".pl", ".r"),
}
DIALECTS: dict[Shell, Dialect] = {"bash": "sh", "sh": "sh", "pwsh": "pwsh", "cmd": "cmd"}
"""The grammar that reads each shell."""
# What only one of the shells would run.
_SIGNS: dict[Dialect, re.Pattern[str]] = {
    "sh": re.compile(
        r"(?m)\s\\\r?$|^#!|<<|(?:^|[;&|])\s*(?:fi|done|esac|export|source|sudo|apt(?:-get)?|set -\w+)(?!\S)"
    ),
    "pwsh": re.compile(r"(?m)\s`\r?$|\$[Ee]nv:|\$LASTEXITCODE|^\s*(?:\$\w+ *=|[A-Z][a-z]+-[A-Z]\w+)"),
    "cmd": re.compile(r"(?mi)\s\^\r?$|%[a-z_]\w+%|^\s*(?:@echo|call|rem|if (?:not )?exist) "),
}


@lru_cache(maxsize=4096)
def shell_of_program(program: str) -> Shell:
    name = program_name(program).lower()
    return next((shell for shell, names in _PROGRAMS.items() if re.fullmatch(names, name)), "unknown")


def shell_named(name: str) -> Shell:
    """The shell that a pipeline means by this name or program."""
    return _LABELS.get(name.lower()) or shell_of_program(name)


def dialect_named(name: str) -> Dialect | None:
    """Return None for a program that is no shell."""
    return DIALECTS.get(shell_named(name))


def interpreter_of(text: str) -> str:
    """The program on a script's `#!` line, if it has one."""
    shebang = re.match(r"#! *(?:\S*/env +(?:-S +)?)?(\S+)", text)
    return posixpath.basename(shebang[1]) if shebang else ""


def shell_of_file(path: str, text: str = "") -> Shell:
    """Tell the shell by the file's suffix, or else by its `#!` line."""
    suffixed = (shell for shell, suffixes in _SUFFIXES.items() if path.lower().endswith(suffixes))
    return next(suffixed, None) or shell_of_program(interpreter_of(text))


def likely_dialects(text: str) -> Sequence[Dialect]:
    """The shells that may be meant by a script for which none is named."""
    if shown := [dialect for dialect, sign in _SIGNS.items() if sign.search(text)]:
        return shown[:1]
    return ("sh", "pwsh") if re.search(r";\s|'|\$(?!\([\w.]+\)|\{\{)|#", text) else ("sh", "pwsh", "cmd")


def dialects_of(text: str, shells: Collection[Shell]) -> Sequence[Dialect]:
    """How to read a text that one of these shells runs, the likeliest first. Empty if it is no shell's."""
    if "other" in shells:
        return ()
    named = [dialect for name, dialect in DIALECTS.items() if name in shells]
    if len(set(named)) == 1 and "unknown" not in shells:
        return named[:1]
    # Of several shells, the text itself may show which one it is run by.
    likely = [each for each in likely_dialects(text) if each in named or "unknown" in shells]
    return likely or list(dict.fromkeys(named))
