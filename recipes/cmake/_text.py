"""What a file says outside its commands: the folders that it caches, and what has no bearing on a build."""

import re
from collections.abc import Callable, Iterator

from codemods import File, Workspace
from codemods.commands.gathering import places
from codemods.commands.reading import kind_of
from codemods.languages import yaml
from codemods.model.edits import Edit, line_start, splice
from codemods.model.workspace import remembered
from codemods.scripts.folders import SOURCES, within

# These match the text before a tie. A Makefile's own MAKEFLAGS are for the make that reads it.
_AMONG_PACKAGES = re.compile(
    r"(?i)(?:(?:packages?|pkgs?|deps)\w*\W?[:=]|\binstall |apk add |pkg_add |pacman -S)[^;&|]*$"
)
_ARGUMENT = re.compile(r" +(?:-[Cj]|(?:all|install|test)\b)")
_OWN_FLAGS = re.compile(r"(?:export )?MAKEFLAGS")
_IS_COMPARED = re.compile(r"[=!]= *['\"]g?make$")
_TRIGGERS = ("on", "trigger", "pr", "changes", "filters")
_FOLDER_KEYS = ("path", "paths", "directories", "folder", "targetpath", "pathtopublish")
_LABELS = ("make", "Unix Makefiles")
_RUNNERS = ("os", "runner", "runs-on", "image", "platform")


def is_harmless(text: str, tie: re.Match[str]) -> bool:
    """Whether the tie is the name of a package, a job or a choice, or a Makefile's flags for itself."""
    start = line_start(text, tie.start())
    line = text[start : tie.end()]
    if tie[0] not in ("make", "gmake"):
        return bool(_OWN_FLAGS.fullmatch(line))
    is_key = line.strip() == tie[0] and text.startswith(":", tie.end())
    is_package = _AMONG_PACKAGES.search(line) and not _ARGUMENT.match(text, tie.end())
    return is_key or bool(is_package or _IS_COMPARED.search(line))


def cached_folders(file: File) -> Iterator[tuple[yaml.Node, str]]:
    """Yield each folder that a pipeline keeps from one run to the next, with the value that names it."""
    return _folders_of(file, "cache", _is_cache)


def published_folders(file: File) -> Iterator[tuple[yaml.Node, str]]:
    """Yield each folder that a pipeline offers to other jobs as an artifact, likewise."""
    return _folders_of(file, "artifact", _is_artifact)


def _folders_of(file: File, sign: str, keeps: Callable[[yaml.Node], bool]) -> Iterator[tuple[yaml.Node, str]]:
    if kind_of(file) != "yaml" or sign not in file.text.lower():
        return
    for node in yaml.read(file).walk():
        key = node.name or (node.parent.name if node.parent else "")
        if key.lower() in _FOLDER_KEYS and any(map(keeps, node.ancestors())):
            paths = (path.rstrip("*") or "." for path in node.text.splitlines() if path)
            yield from ((node, within(SOURCES, path, places())) for path in paths)


def _is_cache(node: yaml.Node) -> bool:
    is_step = re.match(r"actions/cache|Cache@", node.text_at("uses") or node.text_at("task"))
    return bool(is_step) or node.name.endswith("cache")


def _is_artifact(node: yaml.Node) -> bool:
    return bool(
        re.search(r"upload-artifact|Publish\w+Artifact", node.text_at("uses") or node.text_at("task"))
    )


def bearing_text(file: File) -> str:
    """Return the file's text, with blanks for a pipeline's triggers, labels and rows for Windows."""
    return _bearing_yaml(file.workspace, (file.path, file.text)) if kind_of(file) == "yaml" else file.text


@remembered
def _bearing_yaml(_: Workspace, key: tuple[str, str]) -> str:
    path, text = key
    blanks: list[Edit] = []
    for node in yaml.parse(text, path).walk():
        is_inside_last = bool(blanks) and node.start < blanks[-1].end
        is_trigger = node.name in _TRIGGERS and "inputs" not in node.source
        if not is_inside_last and (is_trigger or _is_left_out_of_matrix(node)):
            blanks.append(Edit(node.start, node.end, re.sub(r"[^\n]", " ", node.source)))
    return splice(text, blanks)


def _is_left_out_of_matrix(node: yaml.Node) -> bool:
    """A build that a row for Windows takes part in is declined anyway, and a label is never run."""
    is_for_windows = any(re.match(r"windows-(?:latest|\d)", node.text_at(key)) for key in _RUNNERS)
    is_wanted = is_for_windows or node.text in _LABELS
    if not is_wanted or all(each.name != "matrix" for each in node.ancestors()):
        return False
    key = node.name or (node.parent.name if node.parent else "")
    filled_in = (
        rf"(?m)^(?![ -]*(?:name|key|if):).*\bmatrix\.(?:[\w-]+\.)*{re.escape(key)} *(?:\}}\}}|\|\||[,)])"
    )
    return is_for_windows or not re.search(filled_in, node.file.text)
