import re

from codemods import Decline, File, Retired, commands, param
from codemods.commands import Command

from ._flags import (
    HOLDERS_HELP,
    checked_name,
    definitions,
    dismiss_understood,
    retired_flag,
)
from ._stored import check_holder, users_of_flags


class RenameFlag(commands.CommandRecipe):
    """Rename a `-D` flag of CMake, and keep its type and value."""

    name: str = param("The variable, without -D.")
    to: str = param("Its new name.")
    stage: str = param("In a Jenkinsfile, only inside the stage of this name.", default="")
    holders: list[str] = param(HOLDERS_HELP, default=[])

    def validate(self) -> None:
        self.name, self.to = checked_name(self.name), checked_name(self.to)

    def looks_for(self) -> str:
        return f"-D{self.name}"

    def retires(self) -> list[Retired]:
        pattern = rf"""(?<![\w-])-U[ "']*{re.escape(self.name)}(?![\w-])"""
        unset = Retired(pattern, f"-U{self.name}", regex=True)
        return [] if self.to == self.name else [retired_flag(self.name), unset]

    def visit(self, file: File) -> None:
        every = commands.read(file, re.escape(self.name), self.holders, self.stage)
        dismiss_understood(file, every)
        for command in every:
            if found := list(definitions(command, self.name)):
                with commands.change(file, f"Rename -D{self.name} to -D{self.to}", command) as edit:
                    check_holder(command, every, self.holders)
                    if self.to != self.name and self._meets_new_name(command, every):
                        raise Decline(f"the call sets {self.to} already", "use cmake.remove-flag")
                    for option, _ in found:
                        edit.set_part(
                            command, option.words[-1], option.start, option.start + len(self.name), self.to
                        )

    def _meets_new_name(self, command: Command, every: list[Command]) -> bool:
        """Look in the command's words, in stored flags that it expands, and in a call that expands it."""
        return any(
            each is command or users_of_flags(each, [command]) or users_of_flags(command, [each])
            for each in every
            if any(definitions(each, self.to))
        )
