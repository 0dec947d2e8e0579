import re

from codemods import CodemodsError, File, Retired, commands, param
from codemods.commands import Command, Word

from ._mentions import UNREAD, starting_word

_PRINTS_OR_COMPARES = ("echo", "printf", "[", "test", "grep", "egrep", "fgrep")


class ReplaceArgument(commands.CommandRecipe):
    """Replace one whole argument of commands, in any file that holds them. The layout around it stays."""

    old: str = param("The argument, with or without its quotes.")
    new: str = param("What takes its place. Empty removes the argument.")
    command: str = param("Only in calls of this program.", default="")
    raw: bool = param("Write `new` without quoting it, so that it can hold expansions.", default=False)

    def validate(self) -> None:
        if not self.old:
            raise CodemodsError("`old` cannot be empty")

    def looks_for(self) -> str:
        return f"the argument {self.old}"

    def retires(self) -> list[Retired]:
        whole = rf"{starting_word(self.old, './')}(?![\w/-]|\.\w)"
        called, new = f"the argument {self.old}", re.escape(self.new)
        return [
            Retired(
                whole,
                called,
                regex=True,
                unless=new,
                reason=UNREAD,
                also_in=None if self.command else "scripts",
            )
        ]

    def visit(self, file: File) -> None:
        if self.command not in file.text:
            file.dismiss(0, len(file.text))
            return
        for command in commands.read(file, max(re.findall(r"\w+", self.old), key=len, default="")):
            if words := [word for word in self._arguments(command) if self.old in (word.text, word.source)]:
                commands.dismiss(file, command, *words)
                with commands.change(file, f"Replace the argument {self.old}", command) as edit:
                    if not self.new:
                        edit.remove(command, *words)
                        continue
                    for word in words:
                        edit.set_word(command, word, self.new, raw=self.raw)
            elif self._is_another(command):
                commands.dismiss(file, command)
            elif command.program:
                commands.dismiss(file, command, command.program)

    def _arguments(self, command: Command) -> list[Word]:
        """Without `command`, text that is only printed or compared is no argument."""
        programs = [word for word in (*command.wrappers, command.program) if word]
        if self.command:
            if command.name.startswith("python") and any(word.text == "-m" for word in command.arguments[:1]):
                programs += command.arguments[1:2]
            named = (word for word in programs if word.text == self.command)
            first = next(named, command.program if command.name == self.command else None)
            if first is None:
                return []
        elif command.name in _PRINTS_OR_COMPARES or command.is_message:
            return []
        elif programs:
            first = programs[0]
        else:
            return list(command.arguments)
        return [word for word in command.words if word.start > first.start and word not in programs]

    def _is_another(self, command: Command) -> bool:
        """Whether it plainly calls a program other than the chosen one."""
        is_plain = command.program is not None and command.program.is_literal
        is_stored = command.name in ("export", "local", "declare", "readonly", "set")
        return bool(self.command) and is_plain and not is_stored and self.command not in command.text
