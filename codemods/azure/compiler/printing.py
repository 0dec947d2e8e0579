"""A compiled pipeline as YAML text."""

from typing import Any

import yaml

from codemods.azure.compiler.compiling import Compiler
from codemods.azure.compiler.graph import graph_faults
from codemods.azure.compiler.values import Map, Value, to_string
from codemods.azure.structure import declared_parameters
from codemods.languages.yaml.quoting import Unquoted, is_typed
from codemods.model.errors import place
from codemods.model.workspace import Workspace
from codemods.pipelines.files import root_of
from codemods.pipelines.service import Expanded, Inputs

_RESOLVER: Any = yaml.resolver.Resolver()


def expanded(workspace: Workspace, path: str, inputs: Inputs) -> Expanded:
    document, _, journal = Compiler(workspace, inputs).compile(path, inputs.parameters)
    # Only a template is known to get away with reading a parameter that it does not declare.
    own = [each.error for each in journal.faults if each.error.path == path and not each.when]
    if errors := [*own, *graph_faults(document)]:
        raise errors[0]
    notes = [
        f"{call.node.file.path}:{call.node.line}: {call.text('template')} is not expanded; it needs --repo"
        for call in journal.unread
    ]
    notes += (f"{written} is not expanded; it needs --var" for written, _ in journal.computed)
    declared = declared_parameters(root_of(workspace, path))
    notes += (
        f"{path} declares no parameter {name}" for name in inputs.parameters if name.lower() not in declared
    )
    for each in journal.faults:
        where = place(each.error.path or path, each.error.line)
        notes.append(f"{where}: {each.gist}" + (f" (only if {each.when})" if each.when else ""))
    return Expanded(_as_yaml(document), list(dict.fromkeys(notes)))


def _as_yaml(document: Map) -> str:
    text: str = yaml.serialize(_node(document), Dumper=yaml.SafeDumper, allow_unicode=True, width=1 << 30)
    return text


def _node(value: Value) -> yaml.Node:
    if isinstance(value, Map):
        pairs = [(_node(Unquoted(key) if key else key), _node(each)) for key, each, _ in value]
        return yaml.MappingNode("tag:yaml.org,2002:map", pairs, flow_style=False)
    if isinstance(value, list):
        return yaml.SequenceNode("tag:yaml.org,2002:seq", [_node(item) for item in value], flow_style=False)
    text = str(to_string(value))
    if isinstance(value, Unquoted) or not isinstance(value, str):
        return yaml.ScalarNode(_RESOLVER.resolve(yaml.ScalarNode, text, (True, False)), text)
    style = "|" if "\n" in text else "'" if is_typed(text) else None
    return yaml.ScalarNode("tag:yaml.org,2002:str", text, style=style)
