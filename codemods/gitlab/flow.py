"""Where a value comes from: variables, the legs of a matrix and inputs.

Names are matched in all the files of a pipeline, whatever their scope, so this may find too much.
"""

import re
from collections.abc import Iterator

from codemods.gitlab.ownership import files_of, roots_of
from codemods.languages import yaml
from codemods.languages.yaml.resolving import entries_of, items_of, value_at
from codemods.model.workspace import Workspace
from codemods.pipelines.files import root_of
from codemods.pipelines.flow import Name, sources_of
from codemods.pipelines.matrices import Wanted

_READ = re.compile(r"\$\[\[\s*(inputs|matrix)\.([\w-]+)\s*\]\]|\$(?:env:)?\{?(\w+)\}?")
_NAME_OF_LEG = re.compile(r"(.+): \[(.+)\]")
_NUMBERED = re.compile(r"\d\.?\d")
_HOLDERS = {"variables": "variables", "matrix": "variables", "inputs": "inputs"}


def feeding(workspace: Workspace, path: str, wanted: Wanted) -> list[yaml.Node]:
    paths = dict.fromkeys(each for root in roots_of(workspace, path) for each in files_of(workspace, root))
    files = [root.file for each in paths if (root := root_of(workspace, each))]
    nodes = [node for file in files for node in file.walk()]
    defined: dict[Name, list[yaml.Node]] = {}
    for node in nodes:
        if context := _HOLDERS.get(node.name):
            for mapping in items_of(node):
                for name, value in entries_of(mapping).items():
                    defined.setdefault((context, name), []).extend(_scalars(value))
    sources = sources_of(nodes, defined, _reads, wanted)
    return [*sources, *_needs_of_legs(nodes, set(sources))]


def _needs_of_legs(nodes: list[yaml.Node], sources: set[yaml.Node]) -> Iterator[yaml.Node]:
    """Yield those such as `test: [3.9, linux]`, if each numbered part is a source in that job's matrix."""
    values: dict[str, set[str]] = {}
    for job in nodes:
        if job.parent and not job.parent.parent and (matrix := value_at(job, "parallel", "matrix")):
            values[job.name] = {each.text for each in matrix.walk() if each in sources}
    for listed in nodes:
        if listed.name in ("needs", "dependencies"):
            for item in items_of(listed):
                name = value_at(item, "job") or item
                leg = _NAME_OF_LEG.fullmatch(name.text)
                parts = [leg[1], *leg[2].split(", ")] if leg else []
                numbered = {part for part in parts if _NUMBERED.search(part)}
                if leg and numbered and numbered <= values.get(leg[1], set()):
                    yield name


def _scalars(value: yaml.Node) -> list[yaml.Node]:
    entries = entries_of(value)
    parts = (
        [entries[key] for key in ("value", "default", "options") if key in entries] if entries else [value]
    )
    return [item for part in parts for item in items_of(part) if item.text]


def _reads(node: yaml.Node) -> Iterator[tuple[int, Name]]:
    for read in _READ.finditer(node.text):
        yield read.start(), ("inputs" if read[1] == "inputs" else "variables", read[2] or read[3])
