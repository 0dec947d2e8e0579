"""Extracting templates from a whole tree: each is one change."""

import posixpath
from collections import Counter
from functools import partial
from typing import NamedTuple

from codemods.azure.callers import pipelines_reaching
from codemods.azure.templates import reached_templates
from codemods.languages import yaml
from codemods.languages.yaml import parser
from codemods.model.edits import Edit
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.model.workspace import Workspace
from codemods.pipelines.files import root_of

from . import naming
from .merging import Merger
from .options import ExtractOptions
from .paths import azure_documents
from .search import Search
from .steps import step_lists
from .writing import Writer

MAX_FILES = 100  # that the service lets one pipeline include
_ENDS = (".yml", ".yaml")
_check_syntax = partial(parser.check, path="")
_Refusal = tuple[yaml.Node, Decline]


class _Extraction(NamedTuple):
    at: yaml.Node
    description: str
    edits: list[tuple[str, Edit]]  # each with its file's path


def extract_templates(file: File, options: ExtractOptions) -> None:
    """Record the extractions whose first place is in this file, each with all its other files."""
    yaml.read(file)  # a file that is not YAML is reported, not passed over
    extractions, declined = file.workspace.remember(_plan, options)
    for step, why in declined:
        if step.file.path == file.path:
            file.decline(step.line, f"a run of steps is not extracted: {why.reason}", why.advice)
    for each in extractions:
        if each.at.file.path == file.path:
            with file.change(each.description, each.at.line) as change:
                for path, edit in each.edits:
                    file.open(path).edit(change, edit, check=_check_syntax)


def _plan(workspace: Workspace, options: ExtractOptions) -> tuple[list[_Extraction], list[_Refusal]]:
    roots = [root for root in workspace.cached(azure_documents) if workspace.is_selected(root.file.path)]
    lists = [steps for root in roots for steps in step_lists(workspace, root, options.folder)]
    search, folder = Search(lists, options), _Folder(workspace, options)
    extractions: list[_Extraction] = []
    declined: list[_Refusal] = []
    added = Counter[str]()  # the new files that each pipeline includes
    for merger in search.mergers(with_obstacles=False):
        starts = sorted((run.items[0] for run in merger.runs), key=lambda at: (at.file.path, at.start))
        try:
            path = folder.claim(merger)
            writer = Writer(workspace, merger.runs, path)
            description = f"Extract {_count(len(merger.runs[0].steps), 'step')} into {path}"
            description += f", and call it in {_count(len(starts), 'place')}"
            edits = [(path, Edit(0, 0, writer.template())), *writer.calls()]
            added.update(_pipelines_with_room(workspace, {at.file.path for at in starts}, added))
            extractions.append(_Extraction(starts[0], description, edits))
        except Decline as why:
            declined += ((at, why) for at in starts)
    if any(step.obstacle for steps in lists for step in steps):
        for run in (run for merger in search.mergers(with_obstacles=True) for run in merger.runs):
            blocked = [(step.items[0], step.obstacle) for step in run.steps if step.obstacle]
            declined += blocked[:1]
    unlike = Decline(
        "it fits no template with the others", "give name to take it alone, or raise max-parameters"
    )
    declined += ((step.items[0], unlike) for step in search.left_out())
    return extractions, declined


def _count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


class _Folder:
    """Gives each new template a path that is free, also on a file system that ignores case."""

    def __init__(self, workspace: Workspace, options: ExtractOptions) -> None:
        self._options = options
        self._taken = {path.lower() for path in workspace.paths()}
        self._named: dict[str, Merger] = {}
        neighbours = (root.file.path for root in workspace.cached(azure_documents) if root.get("steps"))
        names = [posixpath.basename(path) for path in neighbours if posixpath.dirname(path) == options.folder]
        self._prefix = naming.shared_prefix(names)

    def claim(self, merger: Merger) -> str:
        extension = posixpath.splitext(merger.runs[0].items[0].file.path)[1]
        if name := self._options.name:
            path = posixpath.join(self._options.folder, name if name.endswith(_ENDS) else name + extension)
            if path.lower() in self._taken:
                raise Decline(f"{path} is taken by other steps", "run again with another name")
        else:
            for name in naming.template_names(merger, self._named):
                file_name = self._prefix + name.replace(self._prefix.lower(), "") + extension
                path = posixpath.join(self._options.folder, file_name)
                if path.lower() not in self._taken:
                    break
        self._named[name] = merger
        self._taken.add(path.lower())
        return path


def _pipelines_with_room(workspace: Workspace, callers: set[str], added: Counter[str]) -> list[str]:
    """List the pipelines that get one more file. Decline if one has no room for it."""
    pipelines = list(pipelines_reaching(workspace, callers))
    for path in pipelines:
        if workspace.remember(_file_count, path) + added[path] >= MAX_FILES:
            raise Decline(f"{path} would include more than {MAX_FILES} files, which is Azure's limit")
    return pipelines


def _file_count(workspace: Workspace, pipeline: str) -> int:
    """Count the files of every branch. A template that cannot be read counts as one."""
    root = root_of(workspace, pipeline)
    reached = reached_templates(workspace, root) if root else ()
    return 1 + len({file.path if file else call.text_at("template") for call, file in reached})
