"""The generator of a call that configures."""

import re

from codemods import Decline, commands
from codemods.commands import Command, Word

from ._flags import add_option, generator_of, names_folder, operands, options
from ._settings import Settings, has_unknown_alternative

_FOLDERS = ("-S", "-H", "-B")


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
    preset = settings.preset_of(command)
    generator = generator_of(command) or (preset and preset.generator) or None
    if generator not in (None, "Unix Makefiles"):
        raise Decline(f"it names the generator {generator}", "switch it by hand")
    for option in options(command):
        is_setting = option.name == "-D" and re.match(r"CMAKE_(?:MAKE_PROGRAM|GENERATOR)", option.value)
        is_tying_preset = option.name == "--preset" and not (preset and preset.is_plain)
        if is_setting or is_tying_preset or option.name in ("-A", "-T"):
            shown = option.words[-1 if is_setting else 0].source
            raise Decline(f"{shown} ties it to a generator", "switch it by hand")
    for word in _open_words(command):
        if has_unknown_alternative(word) or not settings.hold_only_flags(word):
            raise Decline(f"{word.source} may hold a generator already", "switch it where that is set")


def _open_words(command: Command) -> list[Word]:
    """Return the words whose expansions may bring options that are not written in the call."""
    words = [command.program] if command.program and command.program.is_opaque else []
    given, loose = list(options(command)), operands(command)
    for option in given:
        is_folder = option.name in _FOLDERS and (option.value[:1] == "$" or names_folder(option.words[-1]))
        if option.words[-1].may_run_on and not is_folder:
            words.append(option.words[-1])
    has_folder = any(option.name in _FOLDERS for option in given)
    if len(loose) == 1 and not has_folder and re.fullmatch(r'"[^@*]*"', loose[0].source):
        return words  # It can only be the source folder.
    unknown = (word for word in loose if word.is_opaque and not names_folder(word))
    return [*words, *unknown, *filter(has_unknown_alternative, loose)]
