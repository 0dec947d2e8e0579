"""Where a value comes from: variables, the legs of a matrix, parameters and loops.

Names are matched in all the files of a pipeline, whatever their scope, so this may find too much.
"""

from collections.abc import Iterator, Sequence

from codemods.azure.expressions import expressions_in
from codemods.azure.macros import MACRO
from codemods.azure.reads import related_files
from codemods.azure.structure import entries_around, scalars
from codemods.languages import yaml
from codemods.model.workspace import Workspace, remembered
from codemods.pipelines.flow import Name, sources_of
from codemods.pipelines.matrices import Wanted

# The contexts of names are these, and "item" for the key of a loop's item.
_HOLDERS = {"variables": "variables", "matrix": "variables", "parameters": "parameters"}


def feeding(workspace: Workspace, path: str, wanted: Wanted) -> list[yaml.Node]:
    values = [each for root in related_files(workspace, path) for each in _values_in(workspace, root)]
    defined: dict[Name, list[yaml.Node]] = {}
    for node, names in values:
        for name in names:
            defined.setdefault(name, []).append(node)
    return sources_of([node for node, _ in values if "$" in node.text], defined, _reads, wanted)


@remembered
def _values_in(_: Workspace, root: yaml.Node) -> list[tuple[yaml.Node, list[Name]]]:
    """List each value with its names. A template is asked once for each file that calls it."""
    return [(node, list(_names_of(node))) for node in scalars(root) if not node.is_key]


def _reads(node: yaml.Node) -> Iterator[tuple[int, Name]]:
    """List each value that the scalar takes in whole, and where."""
    for macro in MACRO.finditer(node.text):
        yield macro.start(), ("variables", macro[1].lower())
    for expression in expressions_in(node):
        if name := _name_at(expression.path, node):
            yield expression.start, name


def _name_at(path: Sequence[str], node: yaml.Node) -> Name | None:
    match path:
        case [("variables" | "parameters") as context, name]:
            return context, name
        case [_, *_, key]:
            return "item", key
        case [variable]:
            loops = (each for holder in node.ancestors() for each in expressions_in(holder.name))
            loop = next((each for each in loops if each.loop.lower() == variable), None)
            return _name_at(loop.path, node) if loop and len(loop.path) > 1 else None
    return None


def _names_of(node: yaml.Node) -> Iterator[Name]:
    """List the names under which a scalar, or the list that holds it, can be read."""
    entries = entries_around(node)
    if not entries:
        return
    entry = entries[0]
    declared = entry.parent.text_at("name") if entry.parent else ""
    name = (declared if declared and entry.name in ("value", "default", "values") else entry.name).lower()
    for context in {_HOLDERS[each.name] for each in entries[1:] if each.name in _HOLDERS}:
        yield context, name
        if context == "parameters":
            yield "item", name
