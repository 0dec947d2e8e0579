"""The published schema of Azure Pipelines, applied to a file as it is written, with every branch taken.

That schema is made for an editor. It takes each scalar as text, knows no expressions, and has keywords of its
own: `firstProperty` and `ignoreCase`.
"""

import re
from collections.abc import Iterator

from codemods.azure.ownership import owns
from codemods.azure.structure import is_directive
from codemods.languages.yaml import Mapping, Node, Sequence
from codemods.model.workspace import Workspace
from codemods.pipelines.schema import Json, Schema

_FIRST = "\0first"  # JSON has no order, so a mapping's first key is added to it under this name
_FILES = (
    "pipeline",
    "extendsTemplate",
    "stagesTemplate",
    "jobsTemplate",
    "stepsTemplate",
    "variablesTemplate",
)


class _AzureSchema(Schema):
    def scalar(self, node: Node) -> Json:
        return node.text

    def entries(self, mapping: Node) -> dict[str, Node]:
        written = list(_unbranched(mapping))
        entries = {each.name: each for each in written if "${{" not in each.name}
        if written and written[0].key and written[0].name in entries:
            entries[_FIRST] = written[0].key
        return entries

    def is_list(self, node: Node) -> bool:
        return isinstance(node, Sequence) or _only_adds_items(node)

    def items(self, sequence: Node) -> list[Node]:
        items = []
        for child in sequence.children:
            if _only_adds_items(child) or (is_directive(child) and isinstance(child, Sequence)):
                items += self.items(child)
            elif child.source:
                items.append(child)
        return items

    def excuses(self, node: Node, keyword: str) -> bool:
        if not isinstance(node, Mapping):
            return "${{" in node.text
        if keyword in ("required", "minProperties"):
            return any("${{" in each.name for each in _unbranched(node))
        # A branch may hold a scalar, which then stands in the place of the mapping.
        return keyword == "type" and bool(node.children) and not self.entries(node)

    def adapted(self, published: Json) -> Json:
        definitions = published["definitions"]
        # Which tasks there are, and what they take, depends on what an organisation has installed.
        del definitions["task"]["anyOf"]
        definitions["task"]["properties"]["task"] = {"type": "string"}
        return {
            "anyOf": [{"$ref": f"#/definitions/{name}"} for name in _FILES],
            "definitions": {name: _standard(each) for name, each in definitions.items()},
        }


def _unbranched(mapping: Node) -> Iterator[Node]:
    for child in mapping.children:
        if is_directive(child) and isinstance(child, Mapping):
            yield from _unbranched(child)
        else:
            yield child


def _only_adds_items(node: Node) -> bool:
    """Tell whether it is a mapping of branches and loops whose bodies are lists."""
    if not isinstance(node, Mapping) or not node.children:
        return False
    return all(is_directive(each) and isinstance(each, Sequence) for each in _unbranched(node))


def _standard(schema: Json) -> Json:
    """Put the editor's own keywords as JSON Schema."""
    if not isinstance(schema, dict):
        return schema
    if schema.get("type") == "boolean":
        return {"$ref": "#/definitions/boolean"}
    if schema.get("type") == "integer":
        return {"type": "string"}
    result = dict(schema)
    if "anyOf" in schema:
        result["anyOf"] = [_standard(each) for each in schema["anyOf"]]
    if "items" in schema:
        result["items"] = _standard(schema["items"])
    if schema.get("ignoreCase") in ("value", "all"):
        if "enum" in schema:
            result["pattern"] = f"^(?:{'|'.join(map(re.escape, result.pop('enum')))})$"
        result["pattern"] = f"(?i){result.get('pattern', '')}"
    if "pattern" in result:
        # An expression is excused anyway, and to collect the errors for one in a job's id is slow.
        result["pattern"] += "|" + re.escape("${{")
    if "properties" in schema or "additionalProperties" in schema:
        first = {"enum": schema["firstProperty"]} if "firstProperty" in schema else True
        own = {name: _standard(each) for name, each in schema.get("properties", {}).items()}
        result["properties"] = own | {_FIRST: first}
    return result


_SCHEMA = _AzureSchema("azure-pipelines")


def schema_of(workspace: Workspace, path: str) -> Schema | None:
    return _SCHEMA if owns(workspace, path) else None
