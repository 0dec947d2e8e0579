"""What the recipes share that reshape a parameter which holds legs."""

from codemods import Decline, File, Retired
from codemods.azure.callers import calls_of
from codemods.azure.expressions import Read, reads_below
from codemods.azure.structure import arguments_named, default_of, has_computed_keys
from codemods.languages import yaml


def reads_of(root: yaml.Node, name: str) -> list[tuple[yaml.Node, Read]]:
    """List each place where an expression reads the parameter. Raises Decline if there may be others."""
    for scalar, read in reads_below(root, "parameters"):
        if not read.member:
            raise Decline("the file uses all of `parameters` at once, or computes a name", line=scalar.line)
    return list(reads_below(root, "parameters", name))


def retired_read(name: str) -> Retired:
    return Retired(f"parameters.{name}", ignore_case=True, together=True, reason="it stands in no ${{ }}")


def own_value(file: File, declaration: yaml.Node, name: str) -> yaml.Node:
    """Give the parameter's default. Raises Decline if a caller may give another value."""
    for call in calls_of(file.workspace, file.path):
        given = call.get("parameters")
        if arguments_named(call, name) or (given and has_computed_keys(given)):
            raise Decline(f"{call.file.path}:{call.line} may pass {name}", "change that call first")
    default = default_of(declaration)
    if default is None:
        raise Decline(f"{name} has no default")
    return default
