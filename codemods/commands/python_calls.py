"""The commands that Python runs: argument lists, and strings for a shell."""

from collections.abc import Iterator

import libcst as cst

from codemods.commands.command import Command
from codemods.commands.gathering import Gathering
from codemods.commands.joined import joined
from codemods.commands.python_hosts import ListHost, pieces_of, word_of
from codemods.languages.python import PythonFile
from codemods.languages.python.excerpts import Excerpt, mentions
from codemods.scripts.folders import SOURCES, UNKNOWN, within
from codemods.scripts.moves import follow_folders

_RUNS = {
    *(f"subprocess.{name}" for name in ("run", "call", "check_call", "check_output", "Popen")),
    *("subprocess.getoutput", "subprocess.getstatusoutput", "os.system", "os.popen"),
}


def commands_in(found: Gathering, places: list[int], *, knows_windows: bool) -> list[Command]:
    """Read the statements that may run a program, and those at the `places`."""
    text = found.file.text
    calls = mentions(text, [name.partition(".")[2] for name in _RUNS], ["subprocess", "os", "shlex", "split"])
    source = Excerpt(text, found.file.path, sorted([*places, *calls]))
    runs = {first: call for call in source.find(cst.Call) if (first := _command_of(source, call))}
    commands = list(_lists(found, source, runs))
    for node, call in runs.items():
        commands += _strings(found, source, node, call, knows_windows=knows_windows)
    return sorted(commands, key=lambda command: command.line)


def _command_of(source: PythonFile, call: cst.Call) -> cst.BaseExpression | None:
    first = next((each.value for each in call.args if not each.keyword or each.keyword.value == "args"), None)
    return first if first and _RUNS & source.names(call.func) else None


def _keyword(call: cst.Call, name: str) -> cst.BaseExpression | None:
    return next((each.value for each in call.args if each.keyword and each.keyword.value == name), None)


def _leftmost(node: cst.BaseExpression) -> cst.BaseExpression:
    while isinstance(node, cst.BinaryOperation) and isinstance(node.operator, cst.Add):
        node = node.left
    return node


def _holders(source: PythonFile) -> dict[cst.CSTNode, str]:
    """The name that each value is stored under, or is added to."""
    names: dict[cst.CSTNode, str] = {
        each.value: source.source(each.targets[0].target) for each in source.find(cst.Assign)
    }
    names |= {each.value: source.source(each.target) for each in source.find(cst.AugAssign)}
    names |= {each.value: source.source(each.target) for each in source.find(cst.AnnAssign) if each.value}
    names |= {each.value: each.keyword.value for each in source.find(cst.Arg) if each.keyword}
    sums = (each for each in source.find(cst.BinaryOperation) if isinstance(_leftmost(each), cst.Name))
    names |= {each.right: source.source(_leftmost(each)) for each in sums}
    for call in source.find(cst.Call):
        if isinstance(method := call.func, cst.Attribute) and len(call.args) == 1:
            added = {"append": call, "extend": call.args[0].value}.get(method.attr.value)
            names |= {added: source.source(method.value)} if added else {}
    return names


def _lists(
    found: Gathering, source: PythonFile, runs: dict[cst.BaseExpression, cst.Call]
) -> Iterator[Command]:
    holders = _holders(source)
    calls = {_leftmost(node): call for node, call in runs.items()}
    nodes: list[cst.List | cst.Tuple | cst.Call] = [*source.find(cst.List), *source.find(cst.Tuple)]
    nodes += (
        each
        for each in holders
        if isinstance(each, cst.Call) and source.source(each.func).endswith(".append")
    )
    for node in nodes:
        host = ListHost(source, node)
        words = [word_of(source, item) for item in host.items]
        # A list that only starts with the word, such as one of packages, has no option in it.
        is_cmake = len(words) > 1 and words[0].text == "cmake" and any(word.text[:1] == "-" for word in words)
        holder = holders.get(node, "") if not is_cmake and found.is_flags(holders.get(node, "")) else ""
        if words and (node in calls or is_cmake or holder):
            command = Command(words, found.file.path, source.line(node), host, holder)
            command.folder, command.is_partial = _folder(source, calls.get(node)), node not in runs
            found.understood.append(source.span(node))
            yield command


def _strings(
    found: Gathering, source: PythonFile, node: cst.BaseExpression, call: cst.Call, *, knows_windows: bool
) -> list[Command]:
    if isinstance(node, cst.Call) and len(node.args) == 1 and "shlex.split" in source.names(node.func):
        node = node.args[0].value
    pieces = pieces_of(source, node)
    if not any(piece.write for piece in pieces):
        return []
    host = joined(pieces, "sh")
    if " " not in host.text and not _uses_shell(source, call):
        return []  # the name of a program, which cannot take more words
    if knows_windows:
        host.dialects = ("sh", "cmd")
    host.result_is_used = all(each.value is not call for each in source.find(cst.Expr))
    commands = found.script(host)
    follow_folders(commands, _folder(source, call))
    return commands


def _uses_shell(source: PythonFile, call: cst.Call) -> bool:
    is_os = any(name.startswith(("os.", "subprocess.get")) for name in source.names(call.func))
    return is_os or _keyword(call, "shell") is not None


def _folder(source: PythonFile, call: cst.Call | None) -> str:
    if call is None or "chdir" in source.text:
        return UNKNOWN
    cwd = _keyword(call, "cwd")
    return within(SOURCES, word_of(source, cwd).text) if cwd else SOURCES
