"""Which files call a template, and which pipelines reach it in the end."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from codemods.azure.compiler.expressions import BRACES
from codemods.azure.structure import is_pipeline, template_calls
from codemods.azure.templates import Reference, template_path
from codemods.languages import yaml
from codemods.model.workspace import Workspace, remembered
from codemods.pipelines.files import bytes_of, root_of
from codemods.pipelines.recognising import is_yaml

_SEPARATORS = bytes.maketrans(b"/\\'\"}]", b"      ")
START_KEYS = ("trigger", "pr", "schedules")
_START = re.compile(rf"(?:{'|'.join(START_KEYS)})['\"]?\s*:".encode())
_REFERENCE = re.compile(
    rf"template['\"]?\s*:\s*(?:#.*\s+)*(?:[|>]-?\s+)?((?:{BRACES.pattern}|[^\n@,#])*)".encode()
)
_SECTION = re.compile(rb"(?:^|[{,])\W{0,4}(?:stages|jobs|steps|variables|extends)['\"]? *:", re.MULTILINE)
_COMPUTED = "${{"  # stands for any file whose name, and not only its folder, comes from an expression


def _mentions(workspace: Workspace) -> dict[str, list[str]]:
    """Give the files that name each file in a `template:`. Few of them need to be parsed."""
    found: dict[str, list[str]] = {}
    pending = [path for path in workspace.paths() if is_yaml(path)]
    others = [path for path in workspace.paths() if not is_yaml(path)]
    while pending:
        for path in pending:
            if b"template" in (data := bytes_of(workspace, path)):
                for name in _named_in(data):
                    found.setdefault(name, []).append(path)
        # A template may have any name, and may call others.
        pending = [path for path in others if _last_word(path) in found]
        others = [path for path in others if _last_word(path) not in found]
    return found


def _last_word(path: str) -> str:
    return path.rpartition("/")[2].rpartition(" ")[2]


@lru_cache(maxsize=512)
def _named_in(data: bytes) -> set[str]:
    references = [found[1] for found in _REFERENCE.finditer(data)]
    words = set(b" ".join(references).translate(_SEPARATORS).split())
    names = {word.decode(errors="replace") for word in words} - {_COMPUTED}
    return names | {_COMPUTED for each in references if b"}}" in each.rpartition(b"/")[2]}


@remembered
def calls_of(workspace: Workspace, path: str) -> list[yaml.Node]:
    """List the calls that name this file, or may: a file of that name, in a folder that cannot be told."""
    return [call for caller in _naming(workspace, path) for call in _calls_in(workspace, caller, path)]


def _naming(workspace: Workspace, path: str) -> list[str]:
    return workspace.cached(_mentions).get(_last_word(path), [])


def _calls_in(workspace: Workspace, caller: str, path: str) -> list[yaml.Node]:
    name = posixpath.basename(path)
    calls = template_calls(root_of(workspace, caller))
    return [call for call in calls if name in call.text_at("template") and _may_call(workspace, call, path)]


def _may_call(workspace: Workspace, call: yaml.Node, path: str) -> bool:
    target = template_path(workspace, call)
    written = call.text_at("template")
    return target == path or (target is None and "${{" in written and Reference.of(written).may_name(path))


def _possible_callers(workspace: Workspace, path: str) -> Iterator[str]:
    """List the files with a call that only a compilation can follow, and that may come to this file."""
    for caller, references in workspace.cached(_computed_references).items():
        if any(each.may_name(path) for each in references):
            yield caller


def _computed_references(workspace: Workspace) -> dict[str, set[Reference]]:
    found = {}
    for caller in workspace.cached(_mentions).get(_COMPUTED, ()):
        written = (call.text_at("template") for call in template_calls(root_of(workspace, caller)))
        found[caller] = {Reference.of(each) for each in written if "${{" in each}
    return found


def may_be_included(workspace: Workspace, path: str) -> bool:
    """Tell whether the file has a YAML name, or a call names it, or one may and it has a template's shape."""
    if is_yaml(path) or calls_of(workspace, path):
        return True
    if not any(_possible_callers(workspace, path)) or not _SECTION.search(bytes_of(workspace, path)):
        return False
    root = root_of(workspace, path)
    return is_pipeline(root) or (root is not None and root.get("variables") is not None)


def is_started(root: yaml.Node | None) -> bool:
    """Tell whether the file says how it is started, which a template does not."""
    return root is not None and any(root.get(name) for name in START_KEYS)


def pipelines_reaching(workspace: Workspace, paths: Iterable[str]) -> Iterator[str]:
    """List the pipelines that include these files, or are among them. An uncalled template counts as one."""
    for path, is_called in files_reaching(workspace, paths):
        if not is_called or _START.search(bytes_of(workspace, path)):
            root = root_of(workspace, path)
            if is_pipeline(root) and (not is_called or is_started(root)):
                yield path


def files_reaching(workspace: Workspace, paths: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """List these files and all that may include them, each with whether another file calls it by name."""
    pending = sorted(paths, reverse=True)
    seen = set(pending)
    while pending:
        path = pending.pop()
        # Parsing is the cost here, so a file is read only if that can tell something new.
        others = [each for each in _naming(workspace, path) if each != path]
        callers = [each for each in others if each not in seen and _calls_in(workspace, each, path)]
        yield path, bool(callers) or any(_calls_in(workspace, each, path) for each in others if each in seen)
        if may_be_included(workspace, path):
            possible = _possible_callers(workspace, path)
            callers += (each for each in possible if each not in seen and each not in callers)
        pending += callers
        seen.update(callers)
