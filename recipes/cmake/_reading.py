"""The jobs of one file and of the whole tree. Each file is read and traced once for both."""

import re
from contextlib import suppress
from functools import cached_property

from codemods import CodemodsError, File, Workspace
from codemods.commands.gathering import Gathering
from codemods.commands.reading import FILES, gather, kind_by_name
from codemods.commands.tracing import gather_code, traced_jobs
from codemods.model.change import Findings
from codemods.model.globs import Globs
from codemods.model.workspace import FileUpdate, remembered
from codemods.scripts.files import is_from_autotools
from codemods.scripts.tasks import every_task

from ._trees import Uses

# In another language, a program's name starts a string.
MAKE_IN_STRING = re.compile(r"""(?:["']|&& )(g?make)(?:["']| +(?:-|install|all|test))""")
_MAY_BUILD = re.compile(
    r"(?<![\w-])g?make\b|MAKE\b|--build\b|\.(?:ba)?sh\b|\./|\btemplate:|\b(?:npm|yarn|tox) "
    r"|(?:up|down)load-artifact"
)


class Reading:
    """A file's commands, which are traced only if its `jobs` are asked for."""

    def __init__(self, found: Gathering) -> None:
        self.found = found

    @cached_property
    def jobs(self) -> list[Uses]:
        return [Uses(job, self.found.file) for job in traced_jobs(self.found)]


@remembered
def reading_of(workspace: Workspace, key: tuple[str, tuple[str, ...]]) -> Reading:
    """The key is a path, and more names that hold flags."""
    path, holders = key
    return Reading(gather(File(path, workspace, "", Findings()), holders))


def jobs_of_tree(workspace: Workspace) -> list[Uses]:
    """Return the jobs of each file that may build or call a script."""
    jobs = []
    for path, tasks in every_task(workspace):
        with suppress(CodemodsError):
            jobs += Reading(gather_code(File(path, workspace, "", Findings()), tasks)).jobs
    for path in filter(Globs(FILES).__contains__, workspace.paths()):
        text = workspace.searchable_text(path)
        kind = kind_by_name(path, text)
        if kind in (None, "make") or is_from_autotools(path, text):
            continue
        if (MAKE_IN_STRING if kind == "python" else _MAY_BUILD).search(text):
            with suppress(CodemodsError):  # A file that cannot be read is reported when it is visited.
                source = _as_utf8(workspace, path, text) if kind == "script" else workspace
                jobs += reading_of(source, (path, ())).jobs
    return jobs


def _as_utf8(workspace: Workspace, path: str, rough_text: str) -> Workspace:
    """A script's commands show in any encoding, so one that is not UTF-8 is read from a rough copy."""
    try:
        workspace.text(path)
    except CodemodsError:
        rough = FileUpdate(path, workspace.read(path), rough_text.encode())
        return Workspace(workspace.source, [*workspace.updates(), rough])
    return workspace
