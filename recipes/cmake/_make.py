"""Calls of make, and what Ninja would be given in their place."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from codemods import Decline, Workspace, commands
from codemods.commands import Command, Word
from codemods.languages.holes import HOLE
from codemods.scripts.folders import UNKNOWN
from codemods.scripts.wrappers import REPEATERS

from ._flags import is_cmake
from ._project import TARGET, project_in
from ._settings import Settings

# What works only with the files or the settings of another generator.
TIES = (
    r"(?<![\w.-])(?:[gn]|mingw32-|em)?make(?![\w/-]|\.(?!exe)\w| (?:sure|an?|the|it)\b)"
    r"|\$[{(]?MAKE(?:_?CMD)?\b"
    # To ask for a job on each core is what Ninja does by itself.
    r"""|\b(?:GNU)?MAKEFLAGS\b(?![=:] ?["']?-j ?\$(?:\([^()]*\)|\{\w+\}|\w+)["']?\s*(?m:$))"""
    r"|\bMakefile\b(?!\.)|\b(?:flags|build)\.make\b|\blink\.txt\b|\bcheckinstall\b"
    r"|(?i:\b(?:msbuild|vsbuild|xcodebuild|devenv)\b)|\.(?:sln|vcxproj|xcodeproj)\b"
    r"|coverity-scan-action(?!(?s:.{0,800})command:)"  # Its default command is make.
    r"|Unix Makefiles|Built target|\bCMAKE_(?:GENERATOR\w*|MAKE_PROGRAM)\b(?![=:][ \"']*Ninja[\"']?(?! *M))"
)
BY_HAND = "switch this build by hand"
_PROGRAM = re.compile(r"g?make|mingw32-make|\$[{(]?MAKE[})]?")
# To Ninja, a -j with nothing after it is an error. conda always sets CPU_COUNT.
_COUNT = re.compile(
    HOLE + r"|\d+(?:\.\d+)?|\$?\$\((?:nproc\b|\w+ |\().*\)|`.+`|\$\{?CPU_COUNT\}?"
    r"|\$\{\.\.\.\}|[\U000f0000-\U000fffff]+"
)
_LIMIT = re.compile(r"^(?:-[jl]|--(?:jobs|load-average|max-load)(?:=|$))")
_VERBOSE = re.compile(r"VERBOSE=(?i:1|on|true|yes)")
# Ninja prints no commands and keeps each one's output together. V means nothing to CMake.
_ONLY_FOR_LOG = re.compile(r"-[sw]|--silent|--quiet|--no-print-directory|-O[a-z]*|--output-sync\S*|V=[01]")
_SHARED_OPTIONS = re.compile(rf"(?<!\S)-[jl] ?(?:{_COUNT.pattern})(?!\S)")
_NAMES_COUNT = re.compile(r"(?i)job|proc|core|cpu|thread|parallel|num|\b[nj]\b")
_UNKNOWN = re.compile(r"(?<!\S)\$|[\U000f0000-\U000fffff]")
_MORE_ARGUMENTS = re.compile(r"\$\{?[@*]|(?<![\w-])--(?![\w-])")
# make passes these on to the programs that read them.
_FOR_ENVIRONMENT = re.compile(r"(?:DESTDIR|CTEST_\w+)=")
_BUILD_OPTIONS_WITH_VALUE = ("--build", "--config", "--parallel", "-j", "--preset", "--target", "-t")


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
    if not is_make(command) and any(text.startswith("--preset") for text in texts):
        return UNKNOWN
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
        """`cmake --build` hands its targets, and what follows `--`, to the build tool."""
        words, targets = list(command.arguments), []
        if is_make(command):
            _replace_program(edit, command)
        elif command.is_partial:
            raise in_the_way(command, "is stored or joined to more, which may be options of make")
        else:
            _check_errors(command)
            own = list(takewhile(lambda word: word.text != "--", words))
            targets, words = self._own_targets(command, own), words[len(own) + 1 :]
        while words:
            if _LIMIT.match(words[0].text):
                self._convert_limit(edit, command, words)
            elif re.match(r"-|\w+=", words[0].text):
                _convert(edit, command, words)
            else:
                targets += self._targets_in(command, words.pop(0))
        self.check_targets(command, targets)
        _remove_lone_dashes(edit, command)

    def refuse_edits(self, command: Command, why: str) -> None:
        """Raise Decline unless the command would work with Ninja as it is."""
        edit = commands.Editor()
        if not is_make(command):
            self.rewrite(edit, command)
        if is_make(command) or edit.wishes:
            raise in_the_way(command, why)

    def _own_targets(self, command: Command, words: Sequence[Word]) -> list[str]:
        targets, option, before = [], "", ""
        for word in words:
            values = self._settings.values(word.text)
            is_hidden = before not in _BUILD_OPTIONS_WITH_VALUE and any(map(_UNKNOWN.search, values))
            is_one_word = re.fullmatch(r'"[^@]*"', word.source)
            has_more = not is_one_word and any(map(_MORE_ARGUMENTS.search, values))
            if word.is_opaque and (is_hidden or has_more):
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
            self.check_targets(command, targets)
        return max(values, key=len)

    def check_targets(self, command: Command, targets: Sequence[str]) -> None:
        for target in targets:
            if not re.fullmatch(TARGET, target):
                raise in_the_way(command, f"has {target}, for which Ninja has no certain equivalent")
        if "test" in targets and self._settings.exports("ARGS"):
            raise in_the_way(command, "gives $ARGS to ctest, which only Makefiles do")
        # `install` and `package` depend on `all`, so they wait for it in any tool.
        is_one_goal = len(targets) < 2 or list(targets) in (["all", "install"], ["all", "package"])
        if not is_one_goal and not {"all", *self._workspace.cached(project_in).compiled}.issuperset(targets):
            raise in_the_way(command, "builds its targets in order, and Ninja would build them at once")

    def _convert_limit(self, edit: commands.Editor, command: Command, words: list[Word]) -> None:
        """Take -j or -l off the words, with its value. To make, an empty value means no limit."""
        word = words[0]
        option = "".join(_LIMIT.findall(word.text))
        short, count = "-j" if "j" in option else "-l", word.text.removeprefix(option)
        if not count and not _has_count(words):
            edit.remove(command, words.pop(0))  # Ninja builds in parallel by itself.
            return
        edit.set_part(command, words.pop(0), 0, len(option), short)
        if not all(map(_COUNT.fullmatch, self._settings.values(count or words[0].text))):
            if not count and not _NAMES_COUNT.search(words[0].text):
                raise in_the_way(command, f"has {words[0].text} after {short}, which may be a target")
            raise in_the_way(command, f"has a {short} whose value may be empty, which Ninja rejects")
        if not count:
            words.pop(0)


def _has_count(words: Sequence[Word]) -> bool:
    return len(words) > 1 and (words[1].text.isdecimal() or not words[1].is_literal)


def _is_name_or_path(text: str) -> bool:
    return "/" in text or "$" not in text


def _replace_program(edit: commands.Editor, command: Command) -> None:
    program = command.program
    is_plain = program is not None and program.text == command.name
    is_plain = is_plain and (command.host.is_rule or "$" not in command.name)
    has_more = command.is_partial or any(word.text in REPEATERS for word in command.wrappers)
    if program is None or not is_plain or has_more or not command.is_own:
        raise in_the_way(command, "runs make on this build")
    _check_output(command)
    if sum(word.text.startswith(("-C", "--directory")) for word in command.arguments) > 1:
        raise in_the_way(command, "has more than one -C, and Ninja takes only the last")
    edit.set_word(command, program, "ninja")
    for word in command.words[: command.words.index(program)]:
        if word.text == "VERBOSE=1":
            edit.remove(command, word)
            edit.add(command, command.words[-1], "-v")
        elif re.match(r"VERBOSE=|\w*MAKE\w*=", word.text):
            raise in_the_way(command, f"sets {word.source}, which Ninja does not read")


def _check_output(command: Command) -> None:
    statement = command.statement
    if command.output_is_read:
        raise in_the_way(command, "has its output read, and Ninja's is different")
    if statement and statement.pipeline.chain.is_background:
        raise in_the_way(command, "runs in the background, and two Ninjas cannot share a folder")
    _check_errors(command)


def _check_errors(command: Command) -> None:
    pipelines = command.statement.pipelines if command.statement else []
    redirects = (redirect for pipeline in pipelines for redirect in pipeline.redirects)
    if any(each.keeps_output and each.operator.startswith("2") for each in redirects):
        raise in_the_way(command, "keeps its errors apart, and Ninja prints a compiler's with its output")


def _convert(edit: commands.Editor, command: Command, words: list[Word]) -> None:
    """A `cmake --build` gets only edits that make would take too, as it may work on another build."""
    word = words.pop(0)
    if _ONLY_FOR_LOG.fullmatch(word.text):
        edit.remove(command, word)
    elif not is_make(command):
        if not _VERBOSE.fullmatch(word.text):
            raise in_the_way(command, f"gives {word.source} to make, and Ninja may not take it")
        edit.remove(command, word)
        texts = [each.text for each in command.words]
        if {"-v", "--verbose"}.isdisjoint(texts):
            edit.add(command, command.words[texts.index("--") - 1], "--verbose")
    elif word.text in ("-C", "--directory") and words:
        edit.set_word(command, word, "-C")
        words.pop(0)
    elif re.match(r"--directory=.", word.text):
        edit.set_part(command, word, 0, len("--directory="), "-C")
    elif _VERBOSE.fullmatch(word.text):
        edit.set_word(command, word, "-v")
    elif word.text in ("-k", "--keep-going"):
        edit.set_word(command, word, "-k0")
    elif _FOR_ENVIRONMENT.match(word.text):
        _set_in_environment(edit, command, word)
    elif not word.text.startswith("-C"):
        raise in_the_way(command, f"has {word.source}, for which Ninja has no certain equivalent")


def _remove_lone_dashes(edit: commands.Editor, command: Command) -> None:
    wishes = edit.wishes.get(command.host, {}).get(command.original or command)
    kept = [word for word in command.arguments if not wishes or word not in wishes.removals]
    if wishes and kept and kept[-1].text == "--":
        edit.remove(command, kept[-1])


def _set_in_environment(edit: commands.Editor, command: Command, word: Word) -> None:
    is_posix = command.statement is not None and command.statement.dialect == "sh"
    if not (is_posix and command.program and _FOR_ENVIRONMENT.match(word.source)):
        name = word.text.partition("=")[0]
        raise in_the_way(command, f"sets {name}, which Ninja reads only from the environment")
    edit.remove(command, word)
    needs_env = command.wrappers and command.wrappers[-1].text != "env"
    edit.prefix(command, command.program, f"env {word.source} " if needs_env else f"{word.source} ")
