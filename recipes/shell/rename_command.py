import re
import shlex

from codemods import CodemodsError, Decline, File, Retired, commands, param
from codemods.commands import Command, Word

from ._mentions import UNREAD, as_program, commands_near, dismiss_definitions, is_spelled


class RenameCommand(commands.CommandRecipe):
    """Call another program or function in place of one. A function's definition stays as it is.

    So do the calls inside a function that has the new name, which would otherwise call itself.
    """

    name: str = param("The program or function.")
    to: str = param("What to call instead. It may be several words, such as `docker compose`.")

    def validate(self) -> None:
        try:
            self._new = shlex.split(self.to) if " " in self.to else [self.to]
        except ValueError as error:
            raise CodemodsError(f"`to` cannot be split into words: {error}") from error
        if not (self.name and self._new and self._new[0]):
            raise CodemodsError("`name` and `to` cannot be empty")

    def looks_for(self) -> str:
        return f"a call of {self.name}"

    def retires(self) -> list[Retired]:
        new = r"""[\s\\"',]+""".join(map(re.escape, self._new))
        return [
            Retired(
                as_program(self.name), self.name, regex=True, unless=new, reason=UNREAD, also_in="scripts"
            )
        ]

    def visit(self, file: File) -> None:
        every = commands_near(file, self.name)
        is_function = bool(every) and dismiss_definitions(file, self._new[0])
        is_wrapped = any(map(self._wraps, every))
        for command in every:
            for word in filter(None, (*command.wrappers, command.program)):
                if is_spelled(command, word.text, self.name):
                    commands.dismiss(file, command, word)
                    if is_wrapped and command.function != self.name:
                        why = f"the file wraps {self.name}, and a call of {self.to} would go around that"
                        file.decline(command.line, why, "edit it by hand")
                    else:
                        self._rename(file, command, word, is_function=is_function)
                elif word is command.program and is_spelled(command, command.name, self.name):
                    self._decline_file(file, command, word)

    def _wraps(self, command: Command) -> bool:
        """Whether it makes the name an alias, or calls the program from a function of the same name."""
        if command.name == "alias":
            return any(word.text.startswith(f"{self.name}=") for word in command.arguments)
        return command.function == self.name and command.name in (self.name, self._new[0])

    def _decline_file(self, file: File, command: Command, word: Word) -> None:
        if word.text != self._new[0]:
            commands.dismiss(file, command, word)
            why = f"{self.name} is called with a folder or .exe, which may not be right for {self.to}"
            file.decline(command.line, why, "edit it by hand")

    def _rename(self, file: File, command: Command, word: Word, *, is_function: bool) -> None:
        index = command.words.index(word)
        following = [each.text for each in command.words[index : index + len(self._new)]]
        if following == self._new or command.function == self._new[0]:
            file.mark_matched()
            return
        with commands.change(file, f"Call {self.to} in place of {self.name}", command) as edit:
            runners = [each for each in command.wrappers if each.start < word.start and each.text != "time"]
            if is_function and (runners or command.outer):
                raise Decline(f"another program runs it, and cannot call the function {self._new[0]}")
            if command.wrappers and word is not command.program and len(self._new) > 1:
                raise Decline(f"{self.name} runs another program here", "edit it by hand")
            edit.set_word(command, word, self._new[0])
            for text in self._new[1:]:
                edit.add(command, word, text)
