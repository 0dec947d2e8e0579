"""The generator of a call that configures."""

import re

from codemods import Decline, commands
from codemods.commands import Command

from ._flags import add_option, generator_of, names_folder, operands, options
from ._settings import Settings, has_unknown_alternative


def uses_ninja(command: Command) -> bool:
    return (generator_of(command) or "").startswith("Ninja")


def add_generator(edit: commands.Editor, command: Command) -> None:
    given = [option for option in options(command) if option.name == "-G"]
    for option in given:
        edit.set_word(command, option.words[-1], "Ninja", keep=option.start)
    if not given:
        add_option(edit, command, "-GNinja")


def check_generator(command: Command, settings: Settings) -> None:
    """Raise Decline if the call has, or may be given, a generator that is not plain Make."""
    generator = generator_of(command)
    if generator not in (None, "Unix Makefiles"):
        raise Decline(f"it names the generator {generator}", "switch it by hand")
    program = command.program
    if program and program.is_opaque and not settings.hold_only_flags(program):
        raise Decline(f"{program.source} may hold a generator already", "switch it where that is set")
    for option in options(command):
        is_setting = option.name == "-D" and re.match(r"CMAKE_(?:MAKE_PROGRAM|GENERATOR)", option.value)
        if is_setting or option.name in ("--preset", "-A", "-T"):
            raise Decline(
                f"{option.words[-1 if is_setting else 0].source} ties it to a generator", "switch it by hand"
            )
        is_folder = option.name in ("-S", "-H", "-B") and (
            option.value[:1] == "$" or names_folder(option.words[-1])
        )
        if option.words[-1].may_run_on and not is_folder and not settings.hold_only_flags(option.words[-1]):
            raise Decline(f"{option.words[-1].source} may hold a generator already", "switch it by hand")
    loose = operands(command)
    has_folder = any(option.name in ("-S", "-H", "-B") for option in options(command))
    if len(loose) == 1 and not has_folder and re.fullmatch(r'"[^@*]*"', loose[0].source):
        return  # it can only be the source folder
    for word in loose:
        is_unknown = word.is_opaque and not names_folder(word) and not settings.hold_only_flags(word)
        if is_unknown or has_unknown_alternative(word):
            raise Decline(f"{word.source} may hold a generator already", "switch it where that is set")
