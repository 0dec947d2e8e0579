"""What a job takes from its image, and whether another image can give it."""

import fnmatch
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codemods.languages.yaml import Node
from codemods.model.facts import Table
from codemods.model.workspace import Workspace
from codemods.pipelines.images.facts import Image
from codemods.scripts.call import Call
from codemods.scripts.code import Code
from codemods.scripts.trace import Mention, Trace

_VERSION = re.compile(r"(?<!\S)v?(\d+(?:\.\d+)*)(?:\.[x*]|-dev)?(?!\S)")
_INSTALLS = r"(?im)^.*\b(?:install|curl|wget)\b.*"
_FETCHERS = ("npx", "yarn", "pnpm", "bundle", "uv", "uvx", "pipx", "poetry")
_OTHER_PACKAGES = r"apt\.llvm\.org|\bppa:"
# Elsewhere a release's name is as likely that of a container image or a download, which work on any host.
_ABOUT_THE_HOST = r"(?im)^(?=.*(?:\bdeb\b|\bapt\b|\.list\b|lsb_release|CODENAME|VERSION_ID)).*?"


class Input(NamedTuple):
    """What is given to an action or task. The names are in lower case, and `step` has no version."""

    step: str
    name: str
    text: str
    node: Node


class Workload(NamedTuple):
    """What one job does on an image. `steps` are its actions or tasks, and `names` may be shown to people.

    With `knows_label`, its scripts are given the image's label. `own_steps` are those that run there and
    are written in the job itself, so that no other job shares them.
    """

    trace: Trace
    steps: Sequence[str]
    inputs: Sequence[Input]
    names: Sequence[Node]
    knows_label: bool
    own_steps: Sequence[Node] = ()


class _Wanted(NamedTuple):
    version: str
    path: str
    line: int
    is_in_pipeline: bool


def trace_of_code(workspace: Workspace, code: Iterable[Code]) -> Trace:
    """It is kept, since many jobs run the same steps."""
    return workspace.remember(Trace, tuple(dict.fromkeys(code)))


def obstacles(work: Workload, old: Image, new: Image, facts: Table) -> Iterator[str]:
    """Yield each reason why the work would not go on as before, in words that follow "as"."""
    for name, tool in facts["tools"].items():
        if name in new.has:
            yield from _missing_versions(work, name, tool, old, new)
    for name, program in facts["programs"].items():
        if name in new.lacks and name not in old.lacks and (use := _use_of(work, program)):
            yield f"{use}, and {new.label} has no {name}"
    yield from _tests_for(work, old, new)


def _missing_versions(work: Workload, name: str, tool: Table, old: Image, new: Image) -> Iterator[str]:
    had = old.has.get(name, ())
    # Of a script's table of versions, the one that the old image has is the one to name.
    wanted = sorted(_versions_wanted(work, tool), key=lambda each: not _is_among(each.version, had))
    there = [each for each in wanted if _is_among(each.version, new.has[name])]
    # A script that also names a version that is there looks for the one that the machine has.
    choosing = {each.path for each in there if not each.is_in_pipeline}
    newest = max(map(_numbers, new.has[name]), default=())
    for each in wanted:
        is_newer = _numbers(each.version) > newest and not _is_among(each.version, had)
        if each in there or each.path in choosing or is_newer:
            continue
        if not _is_installed(work, each.version, tool, new.packages.get(name)):
            asked = f"{tool.get('title', name)} {each.version}"
            yield f"{each.path}:{each.line} asks for {asked}, which {new.label} lacks"


def _versions_wanted(work: Workload, tool: Table) -> Iterator[_Wanted]:
    places = {place.lower() for place in tool.get("inputs", ())}
    for given in work.inputs:
        if f"{given.step} {given.name}" in places and not re.search(r"[<>^|]|\$\{\{", given.text):
            for version in _VERSION.findall(given.text):
                yield _Wanted(version, given.node.file.path, given.node.line, True)
    for pattern in tool.get("patterns", ()):
        for found, path, line in work.trace.mentions(pattern):
            if not re.search(r"\bdocker\b", _line_of(found)):
                yield _Wanted(found[1], path, line, _is_pipeline(path))


def _is_installed(work: Workload, version: str, tool: Table, packages: Sequence[str] | None) -> bool:
    """Tell whether the job installs that version itself, from somewhere that may have it."""
    lines = [each.match[0] for each in _mentions(work, _INSTALLS)]
    versions = [each for line in lines for one in tool.get("patterns", ()) for each in re.findall(one, line)]
    if any(_mentions(work, _OTHER_PACKAGES)):
        return bool(versions) or bool(tool.get("patterns") and any(_mentions(work, r"\bllvm\.sh")))
    return version in versions and (packages is None or _is_among(version, packages))


def _is_among(version: str, oldest_of_lines: Sequence[str]) -> bool:
    wanted = _numbers(version)
    for oldest in map(_numbers, oldest_of_lines):
        is_same_line = all(a == b for a, b in zip(wanted[:2], oldest, strict=False))
        if is_same_line and (len(wanted) < 3 or wanted >= oldest):
            return True
    return False


def _numbers(version: object) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", str(version))))


def _use_of(work: Workload, program: Table) -> str:
    """Give where the job runs a program that it does not bring itself."""
    uses = [
        f"{call.path}:{call.line} runs {command}"
        for command in program.get("commands", ())
        for call in work.trace.calls
        if _runs(call, command)
    ]
    needing = [step for name in program.get("steps", ()) for step in fnmatch.filter(work.steps, name.lower())]
    uses += [f"the job runs {step}" for step in needing]
    if not uses:
        return ""
    sources = [step for step in work.steps if step not in needing]
    sources += [each.match[0].lower() for each in _mentions(work, _INSTALLS)]
    is_brought = any(word.lower() in source for word in program.get("brought-by", ()) for source in sources)
    return "" if is_brought else uses[0]


def _runs(call: Call, command: str) -> bool:
    """Tell whether the call runs the image's own program, with any subcommand: `cargo audit`."""
    name, _, subcommand = command.partition(" ")
    if call.name != name or call.is_in_container:
        return False
    is_fetched = any(each.text in _FETCHERS for each in call.wrappers)
    return not is_fetched and (not subcommand or subcommand in (each.text for each in call.arguments[:2]))


def _tests_for(work: Workload, old: Image, new: Image) -> Iterator[str]:
    """Scripts that know the old image by one of its names. One that knows both images is ready."""
    for was, now in zip(_marks(old), _marks(new), strict=True):
        if was and was != now:
            ready = {each.path for each in _mentions(work, now or "(?!)") if not _is_pipeline(each.path)}
            for found, path, line in _mentions(work, was):
                if path not in ready and not (now and re.search(now, _line_of(found))):
                    yield f"{path}:{line} names {found[1]}, which {new.label} is not"
    if work.knows_label:
        for found, path, line in _mentions(work, rf"(?i)(?<![\w.-]){re.escape(old.label)}(?![\w-])"):
            if not _is_pipeline(path):
                yield f"{path}:{line} may test for {found[0]}"


def _marks(image: Image) -> list[str]:
    """Give patterns for its `$ImageOS`, and for an Ubuntu's codename and number. Unknown ones are empty."""
    number = image.title.rpartition(" ")[2].replace(".", r"\.?")
    return [
        image.image_os and rf"(?is)\bImageOS\b.*?\b({re.escape(image.image_os)})\b(?!\.\d)",
        image.codename and rf"{_ABOUT_THE_HOST}\b({re.escape(image.codename)})\b",
        image.codename and rf"{_ABOUT_THE_HOST}(?<![\d.:])(?<!ubuntu-)({number})(?!\d)",
    ]


def _mentions(work: Workload, pattern: str) -> Iterator[Mention]:
    """Search the code as it is written. Trying each command with its variables' values costs far more."""
    for body in work.trace.bodies:
        for found in re.finditer(pattern, body.text):
            yield Mention(
                found, body.code.path, body.code.line_at(body.start + found.start(found.lastindex or 0))
            )


def _line_of(found: re.Match[str]) -> str:
    before, after = found.string[: found.end()], found.string[found.end() :]
    return before.rpartition("\n")[2] + after.partition("\n")[0]


def _is_pipeline(path: str) -> bool:
    return path.endswith((".yml", ".yaml"))
