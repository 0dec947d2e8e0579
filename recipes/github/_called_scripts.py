"""A quick look for the scripts that hold some text, to spare tracing the steps that cannot reach one."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping

from codemods import Workspace
from codemods.model.workspace import remembered
from codemods.pipelines.files import bytes_of
from codemods.scripts.shells import shell_of_file
from codemods.scripts.tasks import RUNNER

_TASK_FILES = re.compile(r"(?i)(?:^|/)(?:\.?[\w-]+|package\.json|(?:taskfile|[\w-]*compose[\w.]*)\.ya?ml)$")
_TASK_SUFFIXES = (".mk", ".ini", ".toml")
_TASK_SCRIPTS = ("noxfile.py", "tasks.py")
# With more files than this on the way, following the names costs more than it spares.
_MOST_FILES = 40


@remembered
def leads_to(workspace: Workspace, words: tuple[str, ...]) -> re.Pattern[str] | None:
    """Return a pattern for the names by which a step may reach a script with one of the words, or None."""
    contents = {path: bytes_of(workspace, path) for path in workspace.paths() if _may_run(path)}
    wanted = [word.encode() for word in words]
    reached = [path for path, data in contents.items() if any(word in data for word in wanted)]
    if not reached:
        return None
    for path in reached:  # The list grows by the files that name one of it.
        if len(reached) > _MOST_FILES:
            return re.compile("")
        reached += [other for other in _callers_of(path, contents) if other not in reached]
    return re.compile("|".join(name for path in reached for name in _names_of(path)), re.IGNORECASE)


def _may_run(path: str) -> bool:
    return shell_of_file(path) != "unknown" or _may_have_tasks(path)


def _may_have_tasks(path: str) -> bool:
    return path.endswith((*_TASK_SUFFIXES, *_TASK_SCRIPTS)) or bool(_TASK_FILES.search(path))


def _callers_of(path: str, contents: Mapping[str, bytes]) -> Iterator[str]:
    """Yield the files that name it, and those beside it that import it."""
    folder, name = posixpath.split(path)
    whole, stem = (re.escape(os.fsencode(each)) for each in (name, posixpath.splitext(name)[0]))
    # The look-behind follows the name, which lets the search skip ahead.
    naming = re.compile(rb"%b(?<![\w-]%b)\b" % (whole, whole))
    importing = re.compile(rb"\b(?:import|from|require)\b.*\b%b\b" % stem)
    is_module = shell_of_file(path) == "other"
    for other, data in contents.items():
        if naming.search(data) or (
            is_module and posixpath.dirname(other) == folder and importing.search(data)
        ):
            yield other


def _names_of(path: str) -> Iterator[str]:
    """Yield patterns for its name, a wildcard with its suffix, its module, and the runners of tasks."""
    name = posixpath.basename(path)
    stem, suffix = map(re.escape, posixpath.splitext(name))
    yield from (re.escape(name), rf"[*}}]{suffix}\b" if suffix else r"/\*", rf"-m [\w.]*{stem}")
    if _may_have_tasks(path):
        yield rf"\b(?:{RUNNER.pattern})\b"
