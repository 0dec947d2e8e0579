import re

from codemods import File, Regex, Retired, commands, param
from codemods.commands import Command, editor
from codemods.scripts.wrappers import TOOLS

from ._mentions import UNREAD, as_program, commands_near, is_spelled

_LAUNCHERS = ("ccache", "sccache", "distcc", "icecc")


class RemoveCommand(commands.CommandRecipe):
    """Remove the calls of a program or function. A pipeline step that runs nothing else goes with them.

    A function's definition stays. A call whose output or status is used is declined.
    """

    name: str = param("The program or function. A `sudo` before it is passed over.")
    matching: Regex | None = param(
        "Only calls whose arguments, joined by spaces, have a match of this.", default=None
    )

    def looks_for(self) -> str:
        return f"a call of {self.name}"

    def retires(self) -> list[Retired]:
        return [
            Retired(
                as_program(self.name),
                self.name,
                regex=True,
                advice="remove it by hand",
                reason=UNREAD,
                also_in="scripts",
            )
        ]

    def visit(self, file: File) -> None:
        every = commands_near(file, self.name)
        calls = [command for command in every if self._is_chosen(file, command)]
        obstacles = dict.fromkeys(filter(_launches, calls), "it runs a compiler, which would go with it")
        obstacles |= editor.obstacles([call for call in calls if call not in obstacles])
        scripts: dict[object, list[Command]] = {}
        for call in calls:
            if call in obstacles:
                file.decline(call.line, obstacles[call], "remove it by hand")
            else:
                # The calls of one script go together, so that it can be seen to end up empty.
                scripts.setdefault(call.host, []).append(call)
        for own in scripts.values():
            with commands.change(file, f"Remove {self.name}", own[0]) as edit:
                for call in own:
                    edit.remove_command(call)

    def _is_chosen(self, file: File, command: Command) -> bool:
        # `docker run` is a call of docker, while `sudo` alone is no call that could go.
        runners = [word for word in command.wrappers if word.text == self.name in TOOLS]
        texts = (command.name, command.program.text) if command.program else ()
        is_named = any(is_spelled(command, text, self.name) for text in texts)
        program = runners[0] if runners else command.program if is_named else None
        if program is None:
            return False
        commands.dismiss(file, command)
        arguments = command.words[command.words.index(program) + 1 :]
        return bool(re.search(self.matching or "", " ".join(word.text for word in arguments)))


def _launches(call: Command) -> bool:
    return call.name in _LAUNCHERS and any(not word.text.startswith("-") for word in call.arguments[:1])
