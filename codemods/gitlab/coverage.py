"""Which values of the files a comparison took in."""

from collections.abc import Iterable, Iterator

from codemods.gitlab.configuration import CONDITIONS, DEFAULTS, Configuration
from codemods.gitlab.jobs import Instance
from codemods.gitlab.values import Value, as_text
from codemods.languages.yaml import Node
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace
from codemods.pipelines.files import load
from codemods.pipelines.reach import Reach

_UNUSED = "it ends up in no job that can run"


def compared_nodes(own: Configuration, instances: Iterable[Instance], other: Configuration) -> Iterator[Node]:
    """Yield the nodes that end up in these jobs or the pipeline's settings, and those `other` has too."""
    yield from own.included.nodes
    yield from own.document.via
    values = {instance.value: None for instance in instances}
    values |= dict.fromkeys(each for instance in instances for each in instance.inherited.values())
    settings = own.document.get("stages"), own.document.get("workflow"), own.included.own_inputs
    values |= dict.fromkeys(filter(None, settings))
    # The conditions of the other jobs were worked out too, to see that they never run.
    values |= dict.fromkeys(each for job in own.jobs.values() for each in conditions_of(job))
    # What no job takes is compared as data, so that it can move.
    for name, value in own.written.items():
        if name in other.written and as_text(value.plain()) == as_text(other.written[name].plain()):
            values[value] = None
    theirs = other.defaults()
    for key, value in own.defaults().items():
        if key in DEFAULTS and key in theirs and as_text(value.plain()) == as_text(theirs[key].plain()):
            values[value] = None
    for value in values:
        yield from value.nodes()
    for section in filter(None, map(own.document.get, ("default", "variables"))):
        yield from (section.written, *section.via)


def conditions_of(job: Value) -> list[Value]:
    return [job.entries[key] for key in CONDITIONS if key in job.entries]


def mark(workspace: Workspace, paths: Iterable[str], compared: set[Node], reach: Reach) -> None:
    for path in paths:
        reach.miss_file(path, _UNUSED)
        try:
            file = load(workspace, path)
        except CodemodsError:
            continue
        if file:
            for document in file.documents:
                _mark(document, compared, reach)


def _mark(document: Node, compared: set[Node], reach: Reach) -> None:
    """A list or mapping counts if a part of it does. Its other parts are then marked as missed."""
    nodes = list(document.walk())
    counting = {node for node in nodes if node in compared}
    partial = set()
    for node in reversed(nodes):
        if node.parent and node in counting:
            counting.add(node.parent)
        if node.parent and (node in partial or node not in counting):
            partial.add(node.parent)
    for node in nodes:
        if node.parent is None or (node.parent in partial and node.parent in counting):
            _note(node, node in counting, node in partial, reach)


def _note(node: Node, counts: bool, is_partial: bool, reach: Reach) -> None:
    if not counts:
        reach.miss(node, _UNUSED)
    # A collection has the span of its only child, and adding it would outweigh the miss of that child.
    elif not is_partial or node.key or len(node.children) > 1:
        reach.add(node)
