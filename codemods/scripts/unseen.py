"""Which gaps of a trace hide the repository's own code, so that nothing can be shown absent.

An installed tool, a download or a build product is taken at its word, as any other program is.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from codemods.model.workspace import Workspace, remembered
from codemods.scripts.call import Call
from codemods.scripts.callees import Gap, submodules_of, words_in
from codemods.scripts.files import OF_AUTOTOOLS
from codemods.scripts.folders import SOURCES, in_tree
from codemods.scripts.shells import shell_of_program
from codemods.scripts.trace import Trace
from codemods.scripts.wrappers import program_name

_FROM_CALLER = re.compile(r"\$\{?(?:([1-9])|[@*])|%~?([1-9])|%\*|\$args\b")
# The script's own name, or a comparison, which comes to the program `true` or `false`.
_SETTLED = re.compile(r"(?:^|basename \"?)\$\{?(?:0|BASH_SOURCE)\b|^\$\{\{[^&|}]*[=!]=[^&|}]*\}\}$")
# Other projects' tools that are usually copied into a repository.
_COPIED_TOOLS = (*OF_AUTOTOOLS, "gradlew", "gradlew.bat", "mvnw")
# The usual variables for the tools of a build, such as $CXX, $PYTHON_BIN and `outputs.python-path`.
_TOOL = re.compile(
    r"(?i)(?:\$\{\{ *[\w.-]+[._-]|\$\{?(?:env:)?|%)(?:\w+_)?"
    r"(?:cc|cxx|fc|gcc|clang(?:_?(?:tidy|format))?|compiler"
    r"|ar|ld|nm|strip|gcov|[cg]?make|ctest|ninja|python|py|pip|perl|ruby|php|java|node|go|cargo|conda|sed|grep|awk|tar"
    r"|pkg_config|valgrind)\d*(?:[_-]?(?:path|bin|exe|executable|cmd))?(?![\w.-])"
)
# A substitution that finds an installed program, prints the settings of one, or is a download.
_INSTALLED = re.compile(
    r"(?:\$\(|`) *(?:(?:which|command -v|type -[pP]|xcrun -\w+) [\w-]|ssh-agent|curl |wget "
    r"|[^|;]*?\b(?:env|shellenv|init|hook|activate)\b(?![./]))"
)
_IN_REPOSITORY = re.compile(
    r"(?i)dirname|\$\{?(?:0|BASH_SOURCE|PWD)\b|\(pwd|`pwd|PSScriptRoot|%~dp0|show-toplevel"
    r"|github[._](?:workspace|action_path)"
)
_ELSEWHERE = re.compile(r"[/~$%`<]|[A-Za-z]:")
_DOWNLOADS = re.compile(r"(?i)\b(?:curl|wget|iwr|Invoke-WebRequest)\b|\bhttps?://")
_BRINGS = re.compile(
    rf"{_DOWNLOADS.pattern}|\b(?:clone|tar|unzip|7z|Expand-Archive|cp|mv|tee|venv|virtualenv|cmake)\b|>"
)
_MAKEFILE = re.compile(r"(?i)makefile[^/]*$|\.(?:mk|mak|make)$")


def unseen_in(workspace: Workspace, trace: Trace, earlier: Sequence[Trace] = ()) -> Iterator[Gap]:
    """`earlier` traces are of what ran before on the machine, which may have fetched or built a script."""
    for gap in trace.gaps:
        call = trace.stopped_at[gap]
        if gap.kind != "unreadable" and posixpath.basename(call.path) in _COPIED_TOOLS:
            continue
        if gap.kind == "computed":
            is_known = all(
                _is_in_sight(workspace, word, call, trace) for word in run_by(call, trace, earlier)
            )
        elif gap.kind == "missing" and gap.subject:
            is_known = _is_from_elsewhere(workspace, gap, trace, earlier)
        else:
            is_known = gap.kind == "missing" and _is_piped_download(call)
        if not is_known:
            yield gap


def run_by(call: Call, trace: Trace, earlier: Sequence[Trace]) -> list[str]:
    """The values of its program, and of each script that it gives to an interpreter."""
    texts = [word.text for word in filter(None, (call.program, *call.arguments))]
    values = []
    for text in texts:
        if _is_unset_hook(text, call, [*earlier, trace]):
            continue
        own = trace.variables.values(text)
        values += [text] if _TOOL.match(text) else own
        if "" not in own:  # After an empty word, the next one is the program.
            break
    for before, text in pairwise(each for each in texts if not re.match("-.", each)):
        if (
            before in ("source", "eval")
            or before == call.name == "."
            or shell_of_program(before) != "unknown"
        ):
            values += trace.variables.values(text)
    return values


def _is_unset_hook(text: str, call: Call, traces: Sequence[Trace]) -> bool:
    """A script may offer a variable such as `$WRAPPER`, which is empty as nothing in the job sets it."""
    name = re.fullmatch(r"\$\{?([A-Za-z_]\w*)\}?", text)
    is_posix = call.statement is not None and call.statement.dialect == "sh"
    is_in_script = is_posix and not call.path.endswith((".yml", ".yaml")) and not _MAKEFILE.search(call.path)
    return bool(name and is_in_script and not any(each.variables.given(name[1]) for each in traces))


def _is_in_sight(workspace: Workspace, value: str, call: Call, trace: Trace) -> bool:
    """An argument such as `$1` is in sight if all that its callers pass is. Each is followed once."""
    pending, followed = [(value, call)], set()
    while pending:
        value, call = pending.pop()
        value = value.strip("\"' ")
        if _names_its_program(value):
            continue
        if _MAKEFILE.search(call.path) and "${{" not in value:
            if _passed_to_make(workspace, trace).isdisjoint(re.findall(r"\w+", value)):
                continue
            return False
        argument = _FROM_CALLER.match(value)
        if argument is None:
            return False
        position = int(argument[1] or argument[2] or 1)
        name = (call.function or posixpath.basename(call.path)).lower()
        if (name, position) not in followed:
            followed.add((name, position))
            pending += _passed_to(name, position, trace)
    return True


def _names_its_program(value: str) -> bool:
    if not re.search(r"[$`]|%\S", value) or _file_name(value).strip("*"):
        return True
    return bool(_TOOL.match(value) or _INSTALLED.match(value) or _SETTLED.search(value))


def _file_name(value: str) -> str:
    """That of its first word, with `*` for each expansion."""
    return "".join(words_in(value)[:1]).rpartition("/")[2]


def _passed_to(name: str, position: int, trace: Trace) -> Iterator[tuple[str, Call]]:
    """Yield each value that a function or script is given at a position, with its caller."""
    for caller in trace.calls:
        if name in caller.text.lower():
            names = [program_name(word.text).lower() for word in caller.words]
            after = caller.words[names.index(name) + 1 :] if name in names else ()
            # A wrapper takes its own options and counts off first.
            operands = [word.text for word in after if not re.match(r"-|\d+$", word.text)]
            index = min(position, len(operands)) - 1
            if operands and not _TOOL.match(operands[index]):
                yield from ((value, caller) for value in trace.variables.values(operands[index]))


@remembered
def _passed_to_make(_: Workspace, trace: Trace) -> set[str]:
    """make works out its commands from its own text, but for these variables, which its callers compute."""
    callers = (call for call in trace.calls if call.name.endswith("make") and not _MAKEFILE.search(call.path))
    texts = {word.text for call in callers for word in call.arguments if "=$" in word.text}
    values = (value for text in texts for value in trace.variables.values(text))
    return {found[1] for value in values if (found := re.match(r"(\w+)=\$", value))}


def _is_piped_download(call: Call) -> bool:
    calls = call.statement.pipeline.calls if call.statement else []
    return any(_DOWNLOADS.search(word.text) for each in calls for word in each.words)


def _is_from_elsewhere(workspace: Workspace, gap: Gap, trace: Trace, earlier: Sequence[Trace]) -> bool:
    call = trace.stopped_at[gap]
    values = [value.strip("\"' ") for value in run_by(call, trace, earlier)]
    named = [each for each in values if _file_name(each) == gap.subject]
    for value in named or [gap.subject]:
        is_on_path = "/" not in value.replace("\\", "/") and (value == "activate" or not _runs_file(call))
        if not is_on_path and _may_be_in_checkout(value, call):
            path = call.path_to(value)
            *folders, name = (in_tree(path) or "".join(words_in(path)[-1:])).split("/")
            lacking = [
                each for each in folders if each.strip("*.") and each not in workspace.cached(_folder_names)
            ]
            # The tree is all that git tracks, so a folder that it lacks is made or fetched by the job.
            modules = [posixpath.basename(each[:-1]) for each in workspace.cached(submodules_of)]
            is_foreign = lacking and set(folders).isdisjoint(modules)
            if not is_foreign and not _is_brought(workspace, [*lacking, name], [*earlier, trace]):
                return False
    return True


def _runs_file(call: Call) -> bool:
    """Whether a bare name stands for a file in the call's folder."""
    is_cmd = call.statement is not None and call.statement.dialect == "cmd"
    return is_cmd or call.name in ("source", ".") or shell_of_program(call.name) != "unknown"


def _may_be_in_checkout(value: str, call: Call) -> bool:
    if _ELSEWHERE.match(value):
        return bool(_IN_REPOSITORY.search(value))
    path = call.path_to(value)
    return path.startswith(f"{SOURCES}/") or not re.match(r"[/~]|\$(?:HOME|RUNNER_TEMP)\b", path)


def _folder_names(workspace: Workspace) -> set[str]:
    return {name for path in workspace.paths() for name in path.split("/")[:-1]}


def _is_brought(workspace: Workspace, parts: Sequence[str], traces: Sequence[Trace]) -> bool:
    """Whether something in the job may put one of these folders or files there."""
    names = "|".join(re.escape(part).replace(r"\*", ".*") for part in parts)
    named = re.compile(rf"(?<![\w-])(?:{names})(?!\w)")
    return any(named.search(_what_brings_files(workspace, trace)) for trace in traces)


@remembered
def _what_brings_files(_: Workspace, trace: Trace) -> str:
    """The commands that fetch or write files, and the inputs of actions that may be paths."""
    runners = {trace.stopped_at[gap] for gap in trace.gaps if gap.kind == "missing"}
    commands = {call.text for call in trace.calls if call not in runners}
    inputs = [body.text for body in trace.bodies if body.calls is None and " " not in body.text]
    texts = [*filter(_BRINGS.search, commands), *inputs]
    return "\n".join(value for text in texts for value in trace.variables.values(text))
