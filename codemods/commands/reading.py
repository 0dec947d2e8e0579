"""Finding the commands of a file, by the kind of file."""

import re
from collections.abc import Callable, Collection
from importlib import import_module

from codemods.commands.command import Command
from codemods.commands.gathering import Gathering
from codemods.languages.patterns import GROOVY_FILES, NO_SUFFIX
from codemods.model.file import File
from codemods.model.globs import kept_globs, row_for
from codemods.scripts.shells import dialect_named, interpreter_of

_SCRIPTS = ("*.sh", "*.bash", "*.ps1", "*.bat", "*.cmd")
_DOCKERFILES = (
    "*Dockerfile",
    "Dockerfile[._-]*",
    "*.dockerfile",
    "Containerfile",
    "!*.md",
    "!*.dockerignore",
)
_MAKEFILES = ("[Mm]akefile", "GNUmakefile", "*.mk")
FILES = (*NO_SUFFIX, *_DOCKERFILES, *GROOVY_FILES, *_MAKEFILES, *_SCRIPTS, "*.py", "*.yml", "*.yaml")
"""The files that can hold commands."""
_KINDS = {
    ("*.yml", "*.yaml"): "yaml",
    ("*.py",): "python",
    _SCRIPTS: "script",
    GROOVY_FILES: "groovy",
    _DOCKERFILES: "docker",
    _MAKEFILES: "make",
}
_HOLDS_FLAGS = re.compile(
    r"(?:cmake\w*?|build|setup|config(?:ure)?)[-_.]?(?:extra)?[-_]?(?:args|arguments|flags|options|opts|params|defines)$",
    re.IGNORECASE,
)
_FOR_COMPILER = re.compile(r"(?i)_(?:c|cxx|cpp|cuda|hip|asm|fortran|linker|ld)_?flags$")
_CMAKE_CALL = re.compile(r"cmake(?<!\wcmake)3?[ \t](?!--build|-E)(?:.*\\\r?\n)*.*")
_WHOLE_VARIABLE = re.compile(
    r"""(?<=\s)"?\$(?:\{\{ *\w+\.(?:\w+\.)*|[{(])?([\w-]+)(?:\[[@*]\])?(?: *\}\}|[})])?"?(?!\S)"""
)


def read(file: File, pattern: str, holders: Collection[str] = (), stage: str = "") -> list[Command]:
    """The commands of a file with a match of `pattern`, in order. Comments and `echo` text hold none.

    Variables, keys and arguments with names such as `cmakeArgs`, `extraBuildFlags` and `setup_args` count
    as arguments without a program, and so do those that a `cmake` line expands.
    `holders` names more of them. `stage` keeps only those in a Jenkins stage.

    Text that is never run is dismissed, and a script that has a match and cannot be read is declined.
    """
    if not re.search(pattern, file.text):
        return []
    found = gather(file, holders, pattern)
    if stage:
        found.keep_only(_stage_spans(file, stage))
    report(file, found, "(?!)" if stage else pattern)
    every = (command for job in found.jobs for command in job.commands if not command.original)
    chosen = (each for each in every if (each.program or each.holder) and (not stage or stage in each.stages))
    return sorted(chosen, key=lambda command: command.line)


def report(file: File, found: Gathering, pattern: str) -> None:
    for span in found.inert:
        file.dismiss(*span)
    for line, reason, text in found.faults:
        if re.search(pattern, text):
            file.decline(line, f"the script cannot be read: {reason}", "edit it by hand")


def gather(file: File, holders: Collection[str] = (), sought: str = "") -> Gathering:
    found, kind = Gathering(file, _flags_test(file.text, holders), sought), kind_of(file)
    if kind is None:
        found.keep_only([])
    elif kind != "unread":
        # Each kind's parser is imported only when a file needs it.
        import_module(f"codemods.commands.in_{kind}").gather(found)
    return found


def kind_of(file: File) -> str | None:
    return kind_by_name(file.path, file.text)


def kind_by_name(path: str, text: str) -> str | None:
    """Return None for a file that runs nothing, and "unread" for one whose commands we do not read."""
    if kind := row_for(path, _KINDS):
        return kind
    if program := interpreter_of(text):
        return "script" if dialect_named(program) else "python" if program.startswith("python") else "unread"
    # A recipe that names other files than FILES means them as scripts.
    if path not in kept_globs(FILES):
        return "script"
    return "unread" if path.endswith("file") else None  # A Vagrantfile or a justfile runs commands.


def _flags_test(text: str, holders: Collection[str]) -> Callable[[str], bool]:
    expanded = (name for call in _CMAKE_CALL.findall(text) for name in _WHOLE_VARIABLE.findall(call))
    given = {*holders, *expanded}
    return lambda name: name in given or bool(_HOLDS_FLAGS.search(name) and not _FOR_COMPILER.search(name))


def _stage_spans(file: File, stage: str) -> list[tuple[int, int]]:
    if kind_of(file) != "groovy":
        return []
    from codemods.languages import groovy

    return [(each.start, each.end) for each in groovy.read(file).strings if stage in each.stages]
