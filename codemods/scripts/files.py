"""Which files of the tree a word may name as a script."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from codemods.model.workspace import Workspace
from codemods.scripts.call import Call
from codemods.scripts.code import Code, paths_by_name
from codemods.scripts.folders import in_tree
from codemods.scripts.shells import DIALECTS, shell_of_file

_IMPORT = re.compile(r"(?m)^.*\b(?:import|require)\b.*")


def paths_named(workspace: Workspace, word: str, call: Call) -> list[str]:
    """The word may have wildcards. Where its folder is in doubt, the paths that end most like it count."""
    parts = word.lower().split("/")
    if "*" in parts[-1]:
        pattern = re.sub(r"^(?:\*?\.*/)+", "", word)
        is_narrow = "/" in pattern or shell_of_file(pattern) != "unknown"
        return [path for path in workspace.paths() if is_narrow and fnmatchcase(f"/{path}", f"*/{pattern}")]
    paths = workspace.cached(paths_by_name).get(parts[-1], [])
    if len(paths) > 1 and (exact := in_tree(call.path_to(word.replace("*", "$?")))) in paths:
        return [exact]
    shared = [len(posixpath.commonprefix([path.lower().split("/")[::-1], parts[::-1]])) for path in paths]
    most = max(shared, default=0)
    return [path for path, count in zip(paths, shared, strict=True) if count == most]


def is_script(workspace: Workspace, path: str) -> bool:
    return shell_of_file(path) != "unknown" or (workspace.read(path) or b"").startswith(b"#!")


def code_of(workspace: Workspace, path: str) -> Code:
    """A file that shows no language is read by a shell. Raises CodemodsError if it is not UTF-8."""
    text = workspace.text(path) or ""
    shell = shell_of_file(path, text)
    is_plain = shell == "unknown" and not text.startswith("#!")
    return Code(text, path, dialect="sh" if is_plain else DIALECTS.get(shell))


def imported_by(workspace: Workspace, code: Code) -> Iterator[str]:
    """The modules beside a script that it imports."""
    stem, suffix = posixpath.splitext(code.path)
    if shell_of_file(code.path) == "other":
        names = {name for line in _IMPORT.findall(code.text) for name in re.findall(r"[\w-]+", line)}
        for name in sorted(names):
            path = posixpath.join(posixpath.dirname(stem), name + suffix)
            if path in workspace.cached(paths_by_name).get((name + suffix).lower(), []):
                yield path
