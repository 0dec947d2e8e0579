"""CMake's command line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codemods import CodemodsError, Decline, File, Retired, commands
from codemods.commands import Command, Word

from ..shell._mentions import UNREAD, dismiss_names, starting_word

HOLDERS_HELP = "More names of variables, keys or arguments that hold CMake's flags."
_OTHER_MODE = re.compile(
    r"--(?:build|install|open|workflow|version|help.*|usage|find-package|list-presets|system-information)"
    r"|--print-config-dir|-[EPNh]"
)
_ASKS_FOR_HELP = ("-version", "/V", "-help", "-usage", "/?")
_TAKES_VALUE = re.compile(
    r"-[DUGSBCTAP]|--(?:preset|toolchain|install-prefix|graphviz|log-level|loglevel|project-file)"
    r"|--(?:trace-(?:format|source|redirect)|profiling-(?:format|output)|debug-find-(?:pkg|var))"
    r"|--debugger-(?:pipe|dap-log)|--sarif-output"
)
_STANDS_ALONE = re.compile(
    r"-[WLH]|--(?:fresh|trace|trace-expand|log-context|debug-(?:trycompile|output|find)|debugger)"
    r"|--(?:warn-uninitialized|warn-unused-vars|no-warn-unused-cli|check-system-vars)"
    r"|--(?:compile|link)-no-warning-as-error"
)
_PROGRAM = re.compile(
    r"cmake3?|\$\{\w+:?-cmake3?\}|\$[{(]?cmake(?:_?(?:exe|bin|cmd|command))?[})]?", re.IGNORECASE
)
_DEFINITION = re.compile(r"([^=:\s]+)(?::\w+)?=")
# Programs with a -D of their own.
_NOT_CMAKE = re.compile(
    r"(?:.*-)?(?:g?cc|[gc]\+\+|clang(?:\+\+)?|nvcc|hipcc|gfortran|cl)(?:-\d+)?|java|mvnw?|gradlew?|ant|meson"
)
# No command line starts with a label or a capitalized word. What a logging function gets may start any way.
_PROSE = re.compile(r"(?:[\w/+-]+:|[A-Z][a-z]+) ")
_WORDS = re.compile(r"(?![cg]?make |sudo )[\w/+-]+:? ")
_SHOWS_TEXT = re.compile(r"(?:(?:log|print)_)?(?:msg|message|info|warn|warning|error|die|fatal)")
_RUNS_MORE = re.compile(r"[;&|`\n]|\$\(")
# The look-behinds follow the word, which lets the search skip ahead to it.
_CMAKE = r"cmake(?<![\w.$%-]cmake)(?<!\s\./cmake)"
_IN_VARIABLE = r"""\$[({]?CMAKE(?:_?(?:EXE|BIN|CMD))?[)}]?(?=["']?[ \t])"""
# These are a folder among paths, a message of CMake, a comment, and a call that is shown after a prompt.
_NO_CALL = (
    r"""(?<!bin)/cmake["']?\s+["']?\$|\bmessage ?\((?:"(?:[^"\\]|\\.)*+"|[^()"])*+\)"""
    r"|^[ \t]*(?:#|//|\*\s).*|\$ cmake.*"
)
_ARGUMENTS = r"""3?(?:\.exe)?["']?[\s,\\`^]+["']?(?:-[SBDGH]|--preset|\.\.?(?!\w)|\$)"""
# In Python, a list to which later statements add the arguments.
_ONLY_ITEM = r"""(?:(?<=cmd = \[.cmake)|(?<=command = \[.cmake)|(?<=args = \[.cmake))(?=["']\])"""


class Option(NamedTuple):
    """`-DX=1` or `-D X=1`. The value is the last word's text from `start` on."""

    name: str
    words: tuple[Word, ...]
    start: int

    @property
    def value(self) -> str:
        return self.words[-1].text[self.start :]


def is_cmake(command: Command) -> bool:
    return bool(command.holder) or _PROGRAM.fullmatch(command.name) is not None


def configures(command: Command) -> bool:
    if not is_cmake(command) or any(word.text in _ASKS_FOR_HELP for word in command.arguments):
        return False
    names = [option.name for option in options(command)]
    if "--config" in names and command.arguments[0].is_opaque:
        return False  # The first word holds --build or --install, as no other mode has that option.
    return not any(map(_OTHER_MODE.fullmatch, names))


def surely_configures(command: Command) -> bool:
    """A value such as `build_flags` may be a compiler's. Its name or a flag must speak of CMake."""
    is_for_cmake = "cmake" in command.holder.lower() or any("-DCMAKE_" in word.text for word in command.words)
    return configures(command) and bool(command.arguments) and (not command.holder or is_for_cmake)


def options(command: Command) -> Iterator[Option]:
    words = iter(command.arguments)
    for word in words:
        if _TAKES_VALUE.fullmatch(word.text) and (value := next(words, None)):
            yield Option(word.text, (word, value), 0)
        elif word.text.startswith("--"):
            name = word.text.partition("=")[0]
            yield Option(name, (word,), len(name) + 1)
        elif word.text.startswith("-"):
            yield Option(word.text[:2], (word,), 3 if word.text[2:3] == "=" else 2)


def operands(command: Command) -> list[Word]:
    """The words that belong to no option: a folder, or expansions that may hold anything."""
    taken = {word for option in options(command) for word in option.words}
    return [word for word in command.arguments if word not in taken]


def generator_of(command: Command) -> str | None:
    for option in reversed(list(options(command))):
        if option.name == "-G":
            return option.value
        if option.name == "-D" and re.match(r"CMAKE_GENERATOR[:=]", option.value):
            return option.value.partition("=")[2]
    return None


def definitions(command: Command, name: str) -> Iterator[tuple[Option, int]]:
    """Each `-D` of this variable, with the length of its word's text up to the value."""
    if not configures(command):
        return
    for option in options(command):
        found = _DEFINITION.match(option.value) if option.name == "-D" else None
        if found and found[1] == name:
            yield option, option.start + found.end()


def check_value(option: Option) -> None:
    """Raise Decline if dropping the value could drop other flags."""
    if option.words[-1].may_run_on:
        raise Decline("its value is joined to an expansion, which may hold more flags", "edit it by hand")
    if not option.words[-1].is_literal and re.search(r"\$\{\w+:?=", option.value):
        raise Decline("its value also sets a variable", "edit it by hand")
    name, _, value = option.value.partition("=")
    has_flags = re.search(r"\s-D\w+(?::\w+)?=", value) and not re.search("FLAGS|ARGS|DEF|OPT", name)
    if has_flags or re.fullmatch(r"[^\\]*\\", value):
        raise Decline("its value may be split again, so its end is not certain", "edit it by hand")


def add_option(
    edit: commands.Editor, command: Command, prefix: str, text: str = "", *, raw: bool = False
) -> None:
    """Add it after the last option, so that the source folder stays last."""
    given = list(options(command))
    for option in given:
        if not (_TAKES_VALUE.fullmatch(option.name) or _STANDS_ALONE.fullmatch(option.name)):
            raise Decline(f"{option.name} is no option of CMake that we know", "edit it by hand")
        if _TAKES_VALUE.fullmatch(option.words[-1].text):
            raise Decline(f"the value of {option.name} cannot be seen", "edit it by hand")
    if not (given or command.holder) and _may_hide_mode(command.arguments):
        raise Decline("its arguments are computed, so it may be no call that configures", "edit it by hand")
    edit.add(command, given[-1].words[-1] if given else command.program, text, prefix=prefix, raw=raw)


def _may_hide_mode(words: Sequence[Word]) -> bool:
    """A mode such as --build comes first, where it may stand in a variable."""
    unknown = [word for word in words if word.is_opaque and not names_folder(word)]
    if len(unknown) == len(words):
        return True
    names_flags = re.search(r"(?i)flag|arg|opt|def|param|extra", words[0].text)
    return words[0] in unknown and not names_flags and not words[-1].text.startswith("..")


def names_folder(word: Word) -> bool:
    """Whether an expansion's name says that it holds a folder."""
    is_folder = re.search(r"(?i)dir|src|source|path|root|home|workspace|pwd", word.text)
    return bool(is_folder) and not re.search(r"(?i)flag|arg|opt|param(?!eters\.)", word.text)


def sentences(command: Command) -> list[Word]:
    """The arguments that are text for a person, as in `msg "build: make, gcc"`, and so are no command."""
    start = _WORDS if _SHOWS_TEXT.fullmatch(command.name) else _PROSE
    quoted = (word for word in command.arguments if word.source[:1] in "'\"")
    return [word for word in quoted if start.match(word.text) and not _RUNS_MORE.search(word.text)]


def retired_flag(name: str, unless: str = "") -> Retired:
    flag = rf"""{starting_word("-D")}[\s"',\\]*{re.escape(name)}(?::\w+)?(?=["'\\]*=)"""
    return Retired(
        flag, f"-D{name}", regex=True, unless=unless and flag + unless, reason=UNREAD, also_in="code"
    )


def retired_calls(lacking: str, unless: str) -> Retired:
    """The calls that seem to configure, but for those with a match of `unless` on their line."""
    call = f"(?:{_CMAKE}|{_IN_VARIABLE})(?:{_ARGUMENTS}|{_ONLY_ITEM})"
    return Retired(
        call,
        f"a call of cmake without {lacking}",
        regex=True,
        unless=rf"(?:cmake|\$[({{]?CMAKE).*{unless}|{_NO_CALL}",
        reason=UNREAD,
        also_in="code",
    )


def dismiss_understood(file: File, every: Sequence[Command]) -> None:
    """Dismiss what each recipe answers for itself, and the `-D` of other programs."""
    dismiss_names(file, every)
    for command in every:
        if words := list(_understood(command)):
            commands.dismiss(file, command, *words)


def _understood(command: Command) -> Iterable[Word]:
    if _NOT_CMAKE.fullmatch(command.name) or command.name in ("cp", "mv", "rm", "ln"):
        return command.arguments
    if not is_cmake(command):
        return sentences(command)
    given = list(options(command))
    # `cmake -E env` runs another program, and a value such as CMAKE_ARGS="-DX=1" goes to another cmake.
    flags = [] if any(option.name == "-E" for option in given) else given
    defining = (each for each in flags if each.name == "-D" and _DEFINITION.match(each.value))
    own = [each for each in defining if not re.match(r"\w*ARGS\b", each.value)]
    return filter(None, (command.program, *(word for option in own for word in option.words)))


def checked_name(name: str) -> str:
    if not re.fullmatch(r"[\w./+-]+", name := name.removeprefix("-D")):
        raise CodemodsError(f"{name!r} is not the name of a CMake variable")
    return name
