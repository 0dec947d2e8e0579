"""Calls of make, and what Ninja would be given in their place."""

import re
from collections.abc import Sequence

from codemods import Decline, File, Workspace, commands
from codemods.commands import Command, Word
from codemods.scripts.wrappers import REPEATERS

from ._flags import is_cmake

# What works only with the files or the settings of another generator.
TIES = (
    r"(?<![\w.-])(?:[gn]|mingw32-|em)?make(?![\w/-]|\.(?!exe)\w| (?:sure|an?|the|it)\b)"
    r"|\$[{(]?MAKE(?:_?CMD)?\b"
    r"|\bMakefile\b(?!\.)|\b(?:GNU)?MAKEFLAGS\b|\b(?:flags|build)\.make\b|\blink\.txt\b|\bcheckinstall\b"
    r"|(?i:\b(?:msbuild|vsbuild|xcodebuild|devenv)\b)|\.(?:sln|vcxproj|xcodeproj)\b"
    r"|Unix Makefiles|Built target|\bCMAKE_(?:GENERATOR\w*|MAKE_PROGRAM)\b"
)
MENTION = rf"{TIES}|--build\b"
_PROGRAM = re.compile(r"g?make|mingw32-make|\$[{(]?MAKE[})]?")
# To Ninja, a -j with nothing after it is an error.
_COUNT = re.compile(
    r"\d+|\$\((?:nproc|getconf _NPROCESSORS_ONLN|sysctl -n hw\.\w+)[^()]*\)|`nproc`"
    r"|\$\{\w+:-\d+\}|\$\(\(.*\)\)|\$\{\.\.\.\}|[\U000f0000-\U000fffff]+"
)
_NAMES_COUNT = re.compile(r"(?i)^\d|job|proc|core|cpu|thread|parallel|num|\b[nj]\b|\(\(")
_ALL_ARGUMENTS = r"\$\{?[@*]"
_BUILD_OPTIONS_WITH_VALUE = ("--build", "--config", "--parallel", "-j", "--preset", "--target", "-t")
# CMake writes the others only into Makefiles.
_TARGET = re.compile(
    r"(?!(?:preinstall|depend|help|default_target)$)\w[\w+.-]*(?<!\.[ois])|install/(?:strip|local)"
)


def is_make(command: Command) -> bool:
    return _PROGRAM.fullmatch(command.name) is not None


def is_build_call(command: Command) -> bool:
    return is_cmake(command) and any(word.text == "--build" for word in command.arguments)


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
    return Decline(re.sub("[\U000f0000-\U000fffff]+", "${...}", reason), "switch this build by hand")


def context_of(file: File) -> str:
    """The text in which its variables may be set: its own, and what the tree's scripts export."""
    return f"{file.text}\n{file.workspace.cached(_exports)}"


def _exports(workspace: Workspace) -> str:
    scripts = (workspace.read(path) or b"" for path in workspace.paths() if path.endswith((".sh", ".bash")))
    lines = (line for script in scripts for line in re.findall(rb"(?m)^[ \t]*export \w+=.*", script))
    return b"\n".join(lines).decode(errors="replace")


def check_build_call(command: Command, context: str) -> None:
    """`cmake --build` hands its targets, and what follows `--`, to the build tool."""
    texts = [word.text for word in command.arguments]
    own_count = texts.index("--") if "--" in texts else len(texts)
    targets, option = [], ""
    if command.is_partial:
        raise in_the_way(command, "is stored or joined to more, which may be options of make")
    for before, word in zip(["", *texts], command.arguments[:own_count], strict=False):
        if word.is_opaque and _may_hold_native_options(word, before, context):
            raise in_the_way(command, f"may give make the options in {word.source}")
        if word.text.startswith("-"):
            option, _, value = word.text.partition("=")
            targets += [value] if option == "--target" and value else []
        elif option in ("--target", "-t") and (word.is_literal or "/" in word.text):
            targets.append(word.text)
        elif option in ("--target", "-t") and _is_set_to(word, r"""["'(][\w-]+ \w""", context):
            raise in_the_way(command, f"may build the targets in {word.source} in order")
    native = list(command.arguments[own_count + 1 :])
    while native:
        word = native.pop(0)
        if word.text.startswith("-j") and _is_count(
            word.text[2:] or (native.pop(0).text if native else ""), context
        ):
            continue
        if not _TARGET.fullmatch(word.text):
            raise in_the_way(command, f"gives {word.source} to make, and Ninja may not take it")
        targets.append(word.text)
    _check_targets(command, targets)


def _may_hold_native_options(word: Word, before: str, context: str) -> bool:
    """An expansion is trusted as the value of the option `before` it, or if we see what it is set to."""
    if re.search(_ALL_ARGUMENTS, word.text) or _is_set_to(word, r".*(?<![\w-])--(?![\w-])", context):
        return True
    if before in _BUILD_OPTIONS_WITH_VALUE:
        return False
    return not _is_set_to(word, "", context) or _is_set_to(word, rf".*(?:{_ALL_ARGUMENTS}|\$\{{?\d)", context)


def _is_set_to(word: Word, pattern: str, context: str) -> bool:
    """Whether a variable in the word is given a value that starts with a match."""
    names = re.findall(r"[A-Za-z_]\w*", word.text)
    return any(re.search(rf"\b{name}(?:\+?=|: ){pattern}", context) for name in names)


def _check_targets(command: Command, targets: Sequence[str]) -> None:
    for target in targets:
        if not _TARGET.fullmatch(target):
            raise in_the_way(command, f"has {target}, for which Ninja has no certain equivalent")
    # `install` and `package` depend on `all`, so they wait for it in any tool.
    if len(targets) > 1 and list(targets) not in (["all", "install"], ["all", "package"]):
        raise in_the_way(command, "builds its targets in order, and Ninja would build them at once")


def _is_count(text: str, context: str) -> bool:
    """A number, or a variable that `context` gives a value. To make, an empty one means no limit."""
    if _COUNT.fullmatch(text) or re.fullmatch(r"\$\{\{.*\}\}", text):
        return True
    name = re.fullmatch(r"\$[{(]?([A-Za-z_][\w.]*)[})]?", text)
    if not name:
        return False
    word = re.escape(name[1])
    sets = rf"(?m)(?:(?<![\w$])(?<!\$\{{){word}(?: ?:?=|:(?= ))|\bENV {word} |name: {word}\s+value:)(.*)"
    values = [value.strip(" \r\"'") for value in re.findall(sets, context)]
    return bool(values) and not any(re.fullmatch(r"|\$\{?\d\}?", value) for value in values)


def to_ninja(edit: commands.Editor, command: Command, context: str) -> None:
    """Raises Decline unless each argument has a certain equivalent."""
    program = command.program
    is_plain = program is not None and program.is_literal and program.text == command.name
    has_more = command.is_partial or any(word.text in REPEATERS for word in command.wrappers)
    if program is None or not is_plain or has_more or not command.is_own:
        raise in_the_way(command, "runs make on this build")
    if command.output_is_read:
        raise in_the_way(command, "has its output read, and Ninja's is different")
    _check_streams(command)
    edit.set_word(command, program, "ninja")
    for word in command.words[: command.words.index(program)]:
        if word.text == "VERBOSE=1":
            edit.remove(command, word)
            edit.add(command, command.words[-1], "-v")
        elif re.match(r"VERBOSE=|\w*MAKE\w*=", word.text):
            raise in_the_way(command, f"sets {word.source}, which Ninja does not read")
    words = list(command.arguments)
    if sum(word.text.startswith(("-C", "--directory")) for word in words) > 1:
        raise in_the_way(command, "has more than one -C, and Ninja takes only the last")
    targets = []
    while words:
        if words[0].text.startswith("-") or "=" in words[0].text:
            _convert(edit, command, words, context)
        else:
            targets.append(words.pop(0).text)
    _check_targets(command, targets)


def _check_streams(command: Command) -> None:
    if not (statement := command.statement):
        return
    if statement.pipeline.chain.is_background:
        raise in_the_way(command, "runs in the background, and two Ninjas cannot share a folder")
    if any(each.keeps_output and each.operator.startswith("2") for each in statement.redirects):
        raise in_the_way(command, "keeps its errors apart, and Ninja prints a compiler's with its output")


def _convert(edit: commands.Editor, command: Command, words: list[Word], context: str) -> None:
    word = words.pop(0)
    text = word.text
    if text == "-C" and words:
        words.pop(0)
    elif text in ("-j", "--jobs") and not (words and (words[0].text.isdecimal() or not words[0].is_literal)):
        edit.remove(command, word)  # Ninja builds in parallel by itself
    elif text.startswith("-j") or text == "--jobs":
        if text in ("-j", "--jobs") and not _NAMES_COUNT.search(words[0].text):
            raise in_the_way(command, f"has {words[0].source} after -j, which may be a target")
        if not _is_count(text.removeprefix("--jobs").removeprefix("-j") or words.pop(0).text, context):
            raise in_the_way(command, "has a -j whose value may be empty, which Ninja rejects")
        if text == "--jobs":
            edit.set_word(command, word, "-j")
    elif re.fullmatch(r"--jobs=\d+", text):
        edit.set_word(command, word, "-j" + text.partition("=")[2])
    elif text == "--directory" and words:
        edit.set_word(command, word, "-C")
        words.pop(0)
    elif re.match(r"--directory=[\w./]", text):
        edit.set_part(command, word, 0, len("--directory="), "-C")
    elif text == "VERBOSE=1":
        edit.set_word(command, word, "-v")
    elif text.startswith("DESTDIR="):
        _set_in_environment(edit, command, word)
    elif not re.match(r"-C|-l\d+(?:\.\d+)?$", text):
        raise in_the_way(command, f"has {word.source}, for which Ninja has no certain equivalent")


def _set_in_environment(edit: commands.Editor, command: Command, word: Word) -> None:
    is_posix = command.statement is not None and command.statement.dialect == "sh"
    if not (is_posix and command.program and word.source.startswith("DESTDIR=")):
        raise in_the_way(command, "sets DESTDIR, which Ninja reads only from the environment")
    edit.remove(command, word)
    needs_env = command.wrappers and command.wrappers[-1].text != "env"
    edit.prefix(command, command.program, f"env {word.source} " if needs_env else f"{word.source} ")
