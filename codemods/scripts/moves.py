"""Following `cd`, `pushd` and `popd` through a script and its functions."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import count

from codemods.languages.shell.syntax import Block
from codemods.scripts.call import Call

_NUMBERS = count()
_CHANGES = ("cd", "chdir", "pushd", "popd", "set-location", "push-location", "pop-location")


def follow_folders(calls: Sequence[Call], start: str) -> str:
    """Set each call's folder, and give the last one. A function runs where all its callers are."""
    bodies: dict[str, list[Call]] = defaultdict(list)
    callers: dict[str, list[Call]] = defaultdict(list)
    for call in calls:
        call.folder = ""
        bodies[(call.outer or call).function].append(call)
        callers[call.name].append(call)
    moving = {each.function for each in calls if _moves_caller(each)}
    ready = [""]
    last = follow_body(bodies.pop("", []), start, moving)
    names = {each.name for each in calls if each.folder}
    while ready:
        ready = [name for name in names if name in bodies and all(each.folder for each in callers[name])]
        names = {each.name for name in ready for each in bodies[name]}
        for name in ready:
            folder, *others = {each.folder for each in callers[name]}
            follow_body(bodies.pop(name), f"$PWD_IN_{name}" if others else folder, moving)
    for name, body in bodies.items():
        follow_body(body, f"$PWD_IN_{name}", moving)
    return last


def follow_body(calls: Sequence[Call], start: str, moving: Collection[str] = ()) -> str:
    """Follow the calls of one function, or of none. The `moving` functions change the folder."""
    shells: dict[object, _Shell] = {None: _Shell([start])}

    def shell_of(call: Call, blocks: Sequence[Block]) -> _Shell:
        process = next(filter(_is_process, blocks), None)
        key = process or call.outer
        if key not in shells:
            if process:
                shells[key] = _Shell(shell_of(call, blocks[blocks.index(process) + 1 :]).stack)
            else:
                shells[key] = _Shell([call.outer.folder if call.outer else start])
        return shells[key]

    for call in calls:
        blocks = list(call.statement.block.outward()) if call.statement else []
        shell = shell_of(call, blocks)
        shell.leave_branches(blocks)
        call.folder = _somewhere() if call.is_in_container else shell.stack[-1]
        if call.name.lower() in _CHANGES:
            shell.move(call, blocks)
        elif call.name and call.name in moving:
            shell.stack[-1] = _somewhere()
    shells[None].leave_branches(())
    return shells[None].stack[-1]


def _is_process(block: Block) -> bool:
    """Whether a `cd` in it is followed apart from the text around it."""
    is_piped = block.owner is not None and block.owner.length > 1
    return is_piped or block.kind in ("subshell", "substitution")


def _moves_caller(call: Call) -> bool:
    if call.name != "cd" or not call.statement:
        return False
    return not any(map(_is_process, call.statement.block.outward()))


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

    def move(self, call: Call, blocks: Sequence[Block]) -> None:
        for block in reversed(blocks):
            if block.kind in ("branch", "case") and all(block is not each for each, _ in self._moves):
                self._moves.append((block, list(self.stack)))
        name, here = call.name.lower(), self.stack[-1]
        paths = [word.text for word in call.arguments if not re.fullmatch(r"-[LP-]|/d|-Path", word.text)]
        if name.startswith("pop"):
            self.stack = self.stack[:-1] or [_somewhere()]
        else:
            target = self.previous if paths == ["-"] else call.path_to(paths[0], here) if paths else ""
            self.stack += [here] if name.startswith("push") else []
            self.stack[-1] = target if target and not is_conditional(call) else _somewhere()
        self.previous = here


def is_conditional(call: Call) -> bool:
    """The `cd` is conditional in `[ -d build ] && cd build`, and in `cd one || cd other`."""
    if not call.statement or not (pipeline := call.statement.pipeline).index:
        return False
    before = pipeline.chain.pipelines[pipeline.index - 1].statement
    return (
        pipeline.operator == "||" or before is None or any(w.text in ("[", "test") for w in before.words[:1])
    )
