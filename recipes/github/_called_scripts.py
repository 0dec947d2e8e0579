"""A quick look for the scripts that hold some text, to spare tracing the steps that cannot reach one."""

import posixpath
import re
from collections.abc import Iterator

from codemods import Workspace
from codemods.model.workspace import remembered
from codemods.scripts.shells import shell_of_file
from codemods.scripts.tasks import RUNNER

_TASK_FILES = re.compile(r"(?i)(?:^|/)(?:\.?[\w-]+|package\.json|(?:taskfile|[\w-]*compose[\w.]*)\.ya?ml)$")
_TASK_SUFFIXES = (".mk", ".ini", ".toml")
_TASK_SCRIPTS = ("noxfile.py", "tasks.py")
# With more files than this on the way, following the names costs more than it spares.
_MOST_FILES = 40


@remembered
def leads_to(workspace: Workspace, pattern: str) -> re.Pattern[str] | None:
    """Finds each name by which a step may come to run the pattern. None if no script of the tree has it."""
    texts = {path: workspace.searchable_text(path) for path in workspace.paths() if _may_run(path)}
    holders = re.compile(pattern)
    reached = [path for path, text in texts.items() if holders.search(text)]
    if not reached:
        return None
    for path in reached:  # The list grows by the files that name one of it.
        if len(reached) > _MOST_FILES:
            return re.compile("")
        reached += [other for other in texts if _may_call(other, texts[other], path) and other not in reached]
    return re.compile("|".join(name for path in reached for name in _names_of(path)), re.IGNORECASE)


def _may_run(path: str) -> bool:
    return shell_of_file(path) != "unknown" or _may_have_tasks(path)


def _may_have_tasks(path: str) -> bool:
    return path.endswith((*_TASK_SUFFIXES, *_TASK_SCRIPTS)) or bool(_TASK_FILES.search(path))


def _may_call(caller: str, text: str, path: str) -> bool:
    """A module beside it is imported without its suffix."""
    folder, name = posixpath.split(path)
    is_beside = posixpath.dirname(caller) == folder and shell_of_file(caller) == "other"
    return (posixpath.splitext(name)[0] if is_beside else name) in text


def _names_of(path: str) -> Iterator[str]:
    """Its own, a wildcard with its suffix, `python -m` with its module, and the runners of tasks."""
    name = posixpath.basename(path)
    stem, suffix = map(re.escape, posixpath.splitext(name))
    yield from (re.escape(name), rf"[*}}]{suffix}\b" if suffix else r"/\*", rf"-m [\w.]*{stem}")
    if _may_have_tasks(path):
        yield rf"\b(?:{RUNNER.pattern})\b"
