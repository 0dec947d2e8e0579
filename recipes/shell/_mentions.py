"""Telling a mention of a program from a word that only looks like one."""

import re
from collections.abc import Iterable

from codemods import File, commands
from codemods.commands import Command

UNREAD = "it stands in no command that this recipe can edit"


def starting_word(text: str, joining: str = "") -> str:
    """A pattern for the text where no letter, dash or mark of `joining` is before it, but `${NAME:-` may be.

    The look-behinds follow the text, which lets the search skip ahead to it.
    """
    word = re.escape(text)
    return rf"{word}(?<![\w{joining}]{word})(?<!(?<!:)-{word})"


def as_program(name: str) -> str:
    """A pattern for the name as a word, with a folder before it or `.exe` after it, but no image's tag."""
    return rf"{starting_word(name, '.$')}(?![\w/=-]|:\w|\.(?!exe\b)\w)"


def commands_near(file: File, name: str) -> list[Command]:
    """Return the commands of a file that mentions a program, and dismiss the mentions that call nothing."""
    # Python's commands are read as those of sh, which minds the case of a name.
    pattern = as_program(name) if file.path.endswith(".py") else f"(?i){as_program(name)}"
    if not re.search(pattern, file.text):
        return []
    every = commands.read(file, pattern)
    dismiss_names(file, every)
    dismiss_definitions(file, name)
    return every


def is_spelled(command: Command, text: str, name: str) -> bool:
    """Whether a program's text is this name. PowerShell and cmd ignore its case."""
    ignores_case = command.statement is not None and command.statement.dialect in ("pwsh", "cmd")
    return text == name or (ignores_case and text.lower() == name.lower())


def dismiss_names(file: File, every: Iterable[Command]) -> None:
    """Dismiss the names of packages and folders."""
    for command in (each for each in every if each.runs_nothing):
        literals = [word for word in command.arguments if word.is_literal and "=-" not in word.text]
        if literals:
            commands.dismiss(file, command, *literals)


def dismiss_definitions(file: File, name: str) -> bool:
    """Whether the file defines a shell function of this name."""
    word = re.escape(name)
    found = list(re.finditer(rf"(?m)^[ \t]*(?:function[ \t]+{word}(?![\w-])|{word}[ \t]*\(\))", file.text))
    for each in found:
        file.dismiss(*each.span())
    return bool(found)
