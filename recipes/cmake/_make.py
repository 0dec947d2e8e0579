"""Calls of make, and what Ninja would be given in their place."""

import re
from collections.abc import Sequence
from itertools import pairwise

from codemods import Decline, Workspace, commands
from codemods.commands import Command, Word
from codemods.languages.holes import HOLE
from codemods.scripts.wrappers import REPEATERS

from ._flags import is_cmake
from ._project import project_in
from ._settings import Settings

# What works only with the files or the settings of another generator.
TIES = (
    r"(?<![\w.-])(?:[gn]|mingw32-|em)?make(?![\w/-]|\.(?!exe)\w| (?:sure|an?|the|it)\b)"
    r"|\$[{(]?MAKE(?:_?CMD)?\b"
    # To ask for a job on each core is what Ninja does by itself.
    r"""|\b(?:GNU)?MAKEFLAGS\b(?![=:] ?["']?-j ?\$(?:\([^()]*\)|\{\w+\}|\w+)["']?\s*(?m:$))"""
    r"|\bMakefile\b(?!\.)|\b(?:flags|build)\.make\b|\blink\.txt\b|\bcheckinstall\b"
    r"|(?i:\b(?:msbuild|vsbuild|xcodebuild|devenv)\b)|\.(?:sln|vcxproj|xcodeproj)\b"
    r"|Unix Makefiles|Built target|\bCMAKE_(?:GENERATOR\w*|MAKE_PROGRAM)\b"
)
BY_HAND = "switch this build by hand"
_PROGRAM = re.compile(r"g?make|mingw32-make|\$[{(]?MAKE[})]?")
# To Ninja, a -j with nothing after it is an error.
_COUNT = re.compile(HOLE + r"|\d+|\$?\$\((?:nproc\b|\w+ |\().*\)|`.+`|\$\{\.\.\.\}|[\U000f0000-\U000fffff]+")
_RENAMED = {"VERBOSE=1": "-v", "-k": "-k0", "--keep-going": "-k0"}
_ONLY_QUIETER = ("-s", "--silent", "--quiet", "--no-print-directory")  # Ninja prints no commands anyway.
_LOAD = re.compile(r"-l\d+(?:\.\d+)?")
_SHARED_OPTIONS = re.compile(rf"(?<!\S)(?:-j ?(?:{_COUNT.pattern})|{_LOAD.pattern})(?!\S)")
_NAMES_COUNT = re.compile(r"(?i)job|proc|core|cpu|thread|parallel|num|\b[nj]\b")
_UNKNOWN = re.compile(r"(?<!\S)\$|[\U000f0000-\U000fffff]")
_MORE_ARGUMENTS = re.compile(r"\$\{?[@*]|(?<![\w-])--(?![\w-])")
# make passes these on to the programs that read them.
_FOR_ENVIRONMENT = re.compile(r"(?:DESTDIR|CTEST_\w+)=")
_BUILD_OPTIONS_WITH_VALUE = ("--build", "--config", "--parallel", "-j", "--preset", "--target", "-t")
# CMake writes the others only into Makefiles.
_TARGET = re.compile(
    r"(?!(?:preinstall|depend|help|default_target)$)\w[\w+.-]*(?<!\.[ois])|install/(?:strip|local)"
)


def is_make(command: Command) -> bool:
    asks_version = [word.text for word in command.arguments] in (["--version"], ["-v"])
    return _PROGRAM.fullmatch(command.name) is not None and not asks_version


def is_build_call(command: Command) -> bool:
    return is_cmake(command) and any(word.text == "--build" for word in command.arguments)


def runs_build(command: Command) -> bool:
    """A make that is given a file of another name has nothing to do with CMake."""
    texts = [word.text for word in command.arguments]
    has_own_file = any(text == "-f" and name.endswith(".mk") for text, name in pairwise(texts))
    return (is_make(command) and not has_own_file) or is_build_call(command)


def folder_of(command: Command) -> str:
    """Where a call of make, or of `cmake --build`, builds."""
    folder, texts = command.folder, [word.text for word in command.arguments]
    for text, following in zip(texts, [*texts[1:], ""], strict=False):
        if text in ("-C", "--directory", "--build"):
            folder = command.path_to(following, folder)
        elif text.startswith(("-C", "--directory=")):
            folder = command.path_to(text.removeprefix("--directory=").removeprefix("-C"), folder)
    return folder


def in_the_way(command: Command, why: str) -> Decline:
    shown = " ".join(" ".join(word.source for word in command.words).split())[:60] or "the script"
    reason = f"`{shown}` at {command.path}:{command.line} {why}"
    return Decline(re.sub("[\U000f0000-\U000fffff]+", "${...}", reason), BY_HAND)


class Rewriter:
    """Turns the calls that build into ones that Ninja takes. Its methods raise Decline for any in doubt."""

    def __init__(self, settings: Settings, workspace: Workspace) -> None:
        self._settings, self._workspace = settings, workspace

    def rewrite(self, edit: commands.Editor, command: Command) -> None:
        if is_make(command):
            self._to_ninja(edit, command)
        elif unfit := self.unfit_words(command):
            edit.remove(command, *unfit)

    def unfit_words(self, command: Command) -> list[Word]:
        """`cmake --build` hands its targets, and what follows `--`, to the build tool. A bare -j must go."""
        if command.is_partial:
            raise in_the_way(command, "is stored or joined to more, which may be options of make")
        texts = [word.text for word in command.arguments]
        own_count = texts.index("--") if "--" in texts else len(texts)
        targets = self._own_targets(command, command.arguments[:own_count])
        native, unfit = list(command.arguments[own_count + 1 :]), []
        while native:
            word = native[0]
            if word.text == "-j" and not _has_count(native):
                unfit.append(native.pop(0))
            elif word.text.startswith("-j"):
                self._take_count(command, native)
            elif word.text.startswith("-") and not _LOAD.fullmatch(word.text):
                raise in_the_way(command, f"gives {word.source} to make, and Ninja may not take it")
            else:
                targets += self._targets_in(command, native.pop(0))
        self._check_targets(command, targets)
        return list(command.arguments[own_count:]) if len(unfit) == len(texts) - own_count - 1 > 0 else unfit

    def _own_targets(self, command: Command, words: Sequence[Word]) -> list[str]:
        targets, option, before = [], "", ""
        for word in words:
            values = self._settings.values(word.text)
            is_hidden = before not in _BUILD_OPTIONS_WITH_VALUE and any(map(_UNKNOWN.search, values))
            if word.is_opaque and (is_hidden or any(map(_MORE_ARGUMENTS.search, values))):
                raise in_the_way(command, f"may give make the options in {word.source}")
            if word.text.startswith("-"):
                option, _, value = word.text.partition("=")
                targets += [value] if option == "--target" and value else []
            elif option in ("--target", "-t"):
                targets += (
                    each
                    for each in re.sub(HOLE, "$?", max(values, key=len)).split()
                    if _is_name_or_path(each)
                )
            before = word.text
        return targets

    def _targets_in(self, command: Command, word: Word) -> list[str]:
        """A variable may also hold the options that both tools read alike."""
        values = [_SHARED_OPTIONS.sub("", value).split() for value in self._settings.values(word.text)]
        for targets in values:
            self._check_targets(command, targets)
        return max(values, key=len)

    def _check_targets(self, command: Command, targets: Sequence[str]) -> None:
        for target in targets:
            if not _TARGET.fullmatch(target):
                raise in_the_way(command, f"has {target}, for which Ninja has no certain equivalent")
        # `install` and `package` depend on `all`, so they wait for it in any tool.
        is_one_goal = len(targets) < 2 or list(targets) in (["all", "install"], ["all", "package"])
        if not is_one_goal and not {"all", *self._workspace.cached(project_in).compiled}.issuperset(targets):
            raise in_the_way(command, "builds its targets in order, and Ninja would build them at once")

    def _take_count(self, command: Command, words: list[Word]) -> None:
        """Take -j and its value off the words. To make, an empty value means no limit."""
        count = words.pop(0).text.removeprefix("--jobs").removeprefix("-j") or words.pop(0).text
        values = self._settings.values(count)
        if not all(map(_COUNT.fullmatch, values)):
            is_target = count == command.words[-len(words) - 1].text and not _NAMES_COUNT.search(count)
            if is_target:
                raise in_the_way(command, f"has {count} after -j, which may be a target")
            raise in_the_way(command, "has a -j whose value may be empty, which Ninja rejects")

    def _to_ninja(self, edit: commands.Editor, command: Command) -> None:
        program = _replaceable_program(command)
        edit.set_word(command, program, "ninja")
        for word in command.words[: command.words.index(program)]:
            if word.text == "VERBOSE=1":
                edit.remove(command, word)
                edit.add(command, command.words[-1], "-v")
            elif re.match(r"VERBOSE=|\w*MAKE\w*=", word.text):
                raise in_the_way(command, f"sets {word.source}, which Ninja does not read")
        words, targets = list(command.arguments), []
        if sum(word.text.startswith(("-C", "--directory")) for word in words) > 1:
            raise in_the_way(command, "has more than one -C, and Ninja takes only the last")
        while words:
            text = words[0].text
            if text in ("-j", "--jobs") and not _has_count(words):
                edit.remove(command, words.pop(0))  # Ninja builds in parallel by itself.
            elif text.startswith("-j") or text == "--jobs":
                edit.set_part(command, words[0], 0, len("--jobs") if text == "--jobs" else 2, "-j")
                self._take_count(command, words)
            elif re.match(r"-|\w+=", text):
                _convert(edit, command, words)
            else:
                targets += self._targets_in(command, words.pop(0))
        self._check_targets(command, targets)


def _has_count(words: Sequence[Word]) -> bool:
    return len(words) > 1 and (words[1].text.isdecimal() or not words[1].is_literal)


def _is_name_or_path(text: str) -> bool:
    return "/" in text or "$" not in text


def _replaceable_program(command: Command) -> Word:
    program, statement = command.program, command.statement
    is_plain = program is not None and program.text == command.name
    is_plain = is_plain and (command.host.is_rule or "$" not in command.name)
    has_more = command.is_partial or any(word.text in REPEATERS for word in command.wrappers)
    if program is None or not is_plain or has_more or not command.is_own:
        raise in_the_way(command, "runs make on this build")
    if command.output_is_read:
        raise in_the_way(command, "has its output read, and Ninja's is different")
    if statement and statement.pipeline.chain.is_background:
        raise in_the_way(command, "runs in the background, and two Ninjas cannot share a folder")
    if statement and any(each.keeps_output and each.operator.startswith("2") for each in statement.redirects):
        raise in_the_way(command, "keeps its errors apart, and Ninja prints a compiler's with its output")
    return program


def _convert(edit: commands.Editor, command: Command, words: list[Word]) -> None:
    word = words.pop(0)
    text = word.text
    if text in ("-C", "--directory") and words:
        edit.set_word(command, word, "-C")
        words.pop(0)
    elif re.fullmatch(r"--jobs=\d+", text):
        edit.set_word(command, word, "-j" + text.partition("=")[2])
    elif re.match(r"--directory=[\w./]", text):
        edit.set_part(command, word, 0, len("--directory="), "-C")
    elif text in _RENAMED:
        edit.set_word(command, word, _RENAMED[text])
    elif text in _ONLY_QUIETER:
        edit.remove(command, word)
    elif _FOR_ENVIRONMENT.match(text):
        _set_in_environment(edit, command, word)
    elif not (text.startswith("-C") or _LOAD.fullmatch(text)):
        raise in_the_way(command, f"has {word.source}, for which Ninja has no certain equivalent")


def _set_in_environment(edit: commands.Editor, command: Command, word: Word) -> None:
    is_posix = command.statement is not None and command.statement.dialect == "sh"
    if not (is_posix and command.program and _FOR_ENVIRONMENT.match(word.source)):
        name = word.text.partition("=")[0]
        raise in_the_way(command, f"sets {name}, which Ninja reads only from the environment")
    edit.remove(command, word)
    needs_env = command.wrappers and command.wrappers[-1].text != "env"
    edit.prefix(command, command.program, f"env {word.source} " if needs_env else f"{word.source} ")
