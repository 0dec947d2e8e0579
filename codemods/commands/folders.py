"""Where a command runs. A folder is text that may hold variables, so two can be hard to tell apart."""

import posixpath
import re
from collections.abc import Sequence
from itertools import count
from typing import Literal

from codemods.commands.command import Command
from codemods.languages.shell.syntax import Block
from codemods.scripts.wrappers import CONTAINERS

Relation = Literal["same", "inside", "apart", "unknown"]
"""What one folder is to another."""
SOURCES = "/.work/s"
"""The folder of the checkout, as `Command.folder` and `within` spell it."""
UNKNOWN = "$?"
_NUMBERS = count()
_CHANGES = ("cd", "chdir", "pushd", "popd", "set-location", "push-location", "pop-location")
_PLACES = {
    r"\$\((?:Build\.SourcesDirectory|System\.DefaultWorkingDirectory)\)": SOURCES,
    r"\$\(Build\.Repository\.LocalPath\)": SOURCES,
    r"\$\{\{\s*github\.workspace\s*\}\}": SOURCES,
    r"\$(?:env:)?(?:GITHUB_WORKSPACE|CI_PROJECT_DIR|BUILD_SOURCESDIRECTORY)\b": SOURCES,
    r"\$\((?:Pipeline\.Workspace|Agent\.BuildDirectory)\)": "/.work",
    r"\$\(Build\.BinariesDirectory\)": "/.work/b",
}
_VARIABLE = re.compile("[$`%~\U000f0000-\U000fffff]")


def within(folder: str, path: str) -> str:
    """Where `cd path` leads from a folder."""
    path = re.sub(r"\$\{(\w+)\}", r"$\1", path.replace("\\", "/"))
    path = re.sub(r"^(?:\$PWD\b|\$\(pwd\))", ".", path)
    for pattern, place in _PLACES.items():
        path = re.sub(pattern, place, path, flags=re.IGNORECASE) if "$" in path else path
    # A path that starts with a variable is taken to be absolute.
    return (
        posixpath.normpath(path if _VARIABLE.match(path) else posixpath.join(folder, path))
        if path
        else folder
    )


def relation(folder: str, other: str) -> Relation:
    """What `folder` is to `other`."""
    if (
        UNKNOWN in (folder.partition("/")[0], other.partition("/")[0])
        or folder.startswith(".")
        or other.startswith(".")
    ):
        return "unknown"
    if folder == other:
        return "same"
    if folder.startswith(other + "/"):
        return "inside"
    one, two = folder.split("/"), other.split("/")
    shared = next(
        (i for i, (a, b) in enumerate(zip(one, two, strict=False)) if a != b), min(len(one), len(two))
    )
    return (
        "unknown"
        if _VARIABLE.search("/".join(one[shared : shared + 1] + two[shared : shared + 1]))
        else "apart"
    )


def _somewhere() -> str:
    """A folder of which we know only that it is itself."""
    return f"$SOMEWHERE_{next(_NUMBERS)}"


class _Shell:
    """The folders of one shell process."""

    def __init__(self, stack: Sequence[str]) -> None:
        self.stack = list(stack)
        self.previous = ""
        self._moves: list[tuple[Block, list[str]]] = []  # the branches that moved, and the stack before

    def leave_branches(self, blocks: Sequence[Block]) -> None:
        """After a branch that ends in another folder, we may be in either."""
        while self._moves and self._moves[-1][0] not in blocks:
            if self._moves.pop()[1] != self.stack:
                self.stack[-1] = _somewhere()

    def move(self, command: Command, blocks: Sequence[Block]) -> None:
        for block in reversed(blocks):
            if block.kind in ("branch", "case") and all(block is not each for each, _ in self._moves):
                self._moves.append((block, list(self.stack)))
        name, here = command.name.lower(), self.stack[-1]
        paths = [word.text for word in command.arguments if not re.fullmatch(r"-[LP-]|/d|-Path", word.text)]
        if name.startswith("pop"):
            self.stack = self.stack[:-1] or [_somewhere()]
        else:
            target = self.previous if paths == ["-"] else within(here, paths[0]) if paths else ""
            self.stack += [here] if name.startswith("push") else []
            self.stack[-1] = target if target and not _is_conditional(command) else _somewhere()
        self.previous = here


def _is_conditional(command: Command) -> bool:
    """As in `[ -d build ] && cd build`, or `cd one || cd other`."""
    if not command.statement or not (pipeline := command.statement.pipeline).index:
        return False
    before = pipeline.chain.pipelines[pipeline.index - 1].statement
    return (
        pipeline.operator == "||" or before is None or any(w.text in ("[", "test") for w in before.words[:1])
    )


def follow_folders(commands: Sequence[Command], start: str) -> str:
    """Set each command's folder from the `cd`, `pushd` and `popd` before it. Gives the last folder."""
    moves = [each for each in commands if each.name.lower() in _CHANGES]
    moving = {
        each.function
        for each in moves
        if each.name == "cd" and each.function and _process(each).kind == "function"
    }
    called = {each.name for each in commands}
    shells: dict[object, _Shell] = {None: _Shell([start])}

    def shell_of(command: Command, blocks: Sequence[Block]) -> _Shell:
        process = next((block for block in blocks if _is_process(block)), None)
        key = process if process and process.kind != "script" else command.outer
        if key not in shells:
            if process and process.kind == "function":
                # A function runs wherever its caller is.
                is_known = not moves and process.function in called
                shells[key] = _Shell([start if is_known else f"$PWD_IN_{process.function}"])
            elif process and process.owner:
                shells[key] = _Shell(shell_of(command, blocks[blocks.index(process) + 1 :]).stack)
            else:
                shells[key] = _Shell([command.outer.folder if command.outer else start])
        return shells[key]

    for command in commands:
        blocks = list(command.statement.block.outward()) if command.statement else []
        shell = shell_of(command, blocks)
        shell.leave_branches(blocks)
        is_elsewhere = any(word.text in CONTAINERS for word in command.wrappers)
        command.folder = _somewhere() if is_elsewhere else shell.stack[-1]
        if command.name.lower() in _CHANGES:
            shell.move(command, blocks)
        elif command.name in moving:
            shell.stack[-1] = _somewhere()
    shells[None].leave_branches(())
    return shells[None].stack[-1]


def _is_process(block: Block) -> bool:
    """Whether a `cd` in it is followed apart from the text around it."""
    is_piped = block.owner is not None and block.owner.length > 1
    return is_piped or block.kind in ("script", "function", "subshell", "substitution")


def _process(command: Command) -> Block:
    assert command.statement
    return next(filter(_is_process, command.statement.block.outward()))
