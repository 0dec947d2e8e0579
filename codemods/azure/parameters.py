"""Declaring a parameter in a file, and passing an argument to a template."""

from codemods.azure.callers import calls_of
from codemods.azure.expressions import reads_below
from codemods.azure.structure import (
    arguments_named,
    declared_parameters,
    entries,
    has_computed_keys,
    is_directive,
)
from codemods.languages import yaml
from codemods.languages.yaml.conditionals import chain_of
from codemods.model.errors import Decline
from codemods.model.workspace import Workspace

_BODY = ("stages", "jobs", "steps", "extends", "variables")


def declare_parameter(
    edit: yaml.Editor,
    workspace: Workspace,
    root: yaml.Node,
    name: str,
    type: str,
    default: object,
    *,
    comment: str = "",
    after: yaml.Node | None = None,
    before: yaml.Node | None = None,
    spaced: bool = False,
) -> None:
    """Add a parameter in the form that the file uses. With a `default` of None it is required."""
    if whole := next((node for node, read in reads_below(root, "parameters") if read.takes_all), None):
        raise Decline(f"the file uses all of `parameters` at once, and would see {name} too", line=whole.line)
    block = root.get("parameters")
    if block and not block.children and isinstance(block, yaml.Scalar) and block.text:
        raise Decline("its parameters are neither a list nor a mapping", line=block.line)
    if isinstance(block, yaml.Mapping) or (not (block and block.children) and _takes_any(workspace, root)):
        entry = _old_form(edit, name, type, default)
    else:
        entry = yaml.Fragment.of(
            [{"name": name, "type": type} | ({} if default is None else {"default": default})]
        )
    comments = "".join(f"# {line}".rstrip() + "\n" for line in comment.splitlines())
    entry = yaml.Fragment(comments + entry.text)
    if block and block.children:
        edit.insert(block, entry, after=after, before=before, spaced=spaced)
    elif block:
        edit.set(block, entry)
    else:
        body = next((child for child in root.children if child.name in _BODY), root.children[0])
        is_airy = "\n\n" in root.file.text.replace("\r", "")
        edit.insert(root, entry.entry("parameters"), before=body, spaced=is_airy)


def _old_form(edit: yaml.Editor, name: str, type: str, default: object) -> yaml.Fragment:
    if default is None:
        raise Decline("a parameter in the old mapping form cannot be required", "give it a default")
    if type == "boolean":
        edit.note(f"in the mapping form {name} is text, so test it with eq(parameters.{name}, true)")
    return yaml.Fragment.of({name: default})


def _takes_any(workspace: Workspace, root: yaml.Node) -> bool:
    """Tell whether a file that declares nothing uses arguments. A typed list would make those errors."""
    calls = calls_of(workspace, root.file.path)
    return any(reads_below(root, "parameters")) or any(map(_has_arguments, calls))


def _has_arguments(call: yaml.Node) -> bool:
    arguments = call.get("parameters")
    return arguments is not None and bool(arguments.children or arguments.text)


def declares(root: yaml.Node | None, name: str) -> bool:
    """Tell whether the document declares the parameter, in either form. Case is ignored."""
    return name.lower() in declared_parameters(root)


def pass_argument(
    edit: yaml.Editor, call: yaml.Node, name: str, value: object, *, after: str = "", before: str = ""
) -> None:
    """Give a template call an argument, unless it has one of that name.

    It goes `after` or `before` another argument, or the `${{ if }}` that holds that one, and else last.
    """
    arguments = call.get("parameters")
    if arguments is None:
        if any(is_directive(child) for child in call.children):
            raise Decline("the call's arguments stand under a directive", f"pass {name} by hand")
        edit.put(call, "parameters", {name: value})
    elif arguments.text:
        raise Decline("the call's arguments come from one expression", f"pass {name} by hand")
    elif not arguments_named(call, name):
        if has_computed_keys(arguments):
            raise Decline(f"the call's arguments are computed, and may hold {name}", f"pass {name} by hand")
        place = _holding(arguments, after or before)
        if place and before:
            edit.put(arguments, name, value, before=place[0])
        else:
            edit.put(arguments, name, value, after=place[-1] if place else None)


def _holding(arguments: yaml.Node, name: str) -> list[yaml.Node]:
    """List the entry that gives the argument, with the other branches of its `${{ if }}`."""
    for child in arguments.children:
        given = entries(child) if is_directive(child) else [child]
        if any(each.name.lower() == name.lower() for each in given):
            return chain_of(child)
    return []
