"""The paths of template calls: where they lead for certain, and how they are written from another folder."""

import posixpath
from collections import Counter
from collections.abc import Iterator

from codemods.azure.ownership import owns
from codemods.azure.structure import argument_of, arguments_around, template_calls, variables_in
from codemods.azure.templates import (
    Reference,
    leading_variable,
    static_variables,
    substitute_variables,
    template_path,
)
from codemods.languages import yaml
from codemods.languages.yaml.quoting import quote
from codemods.model.edits import Edit
from codemods.model.errors import Decline
from codemods.model.workspace import Workspace
from codemods.pipelines.files import root_of

from .layout import with_texts


def azure_documents(workspace: Workspace) -> list[yaml.Node]:
    roots = (root_of(workspace, path) for path in workspace.paths() if owns(workspace, path))
    return [root for root in roots if root]


def definitions(root: yaml.Node) -> Iterator[tuple[str, str]]:
    """List each variable that the document may set: its lower-case name, and its value as written."""
    blocks = (node for node in root.walk() if node.name == "variables")
    return ((name, value) for block in blocks for name, value, _ in variables_in(block))


def _constants(workspace: Workspace) -> dict[str, str]:
    """Give the variables that have one value wherever the tree sets them."""
    pairs = {pair for root in workspace.cached(azure_documents) for pair in definitions(root)}
    counts = Counter(name for name, _ in pairs)
    written = {name: value for name, value in pairs if counts[name] == 1}
    known: dict[str, str] = {}
    while True:
        filled = {name: substitute_variables(value, known) for name, value in written.items()}
        found = {name: value for name, value in filled.items() if "${{" not in value}
        if len(found) == len(known):
            return known
        known = found


def with_constants(workspace: Workspace, text: str) -> str:
    return substitute_variables(text, workspace.cached(_constants)) if "${{" in text else text


def target_of(workspace: Workspace, call: yaml.Node, home: str) -> str | None:
    """Give the file of this repository that a call names for certain, from the folder `home`."""
    written = call.text_at("template")
    filled = with_constants(workspace, written)
    if filled != written and filled != substitute_variables(written, static_variables(workspace, call)):
        return None  # the variable comes from a caller, and one in another repository may set it otherwise
    reference = Reference.of(filled)
    if "${{" in reference.path or (reference.alias and not reference.is_self):
        return None
    paths = reference.paths(home)
    return next(filter(workspace.exists, paths), None if reference.is_self else paths[0])


def folder_of(workspace: Workspace, call: yaml.Node) -> str:
    """Say where a relative path starts in the call's place. In an argument, that is at the receiver."""
    passed = argument_of(call)
    return posixpath.dirname((passed and template_path(workspace, passed[0])) or call.file.path)


def relative(path: str, folder: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")


def moved_path(workspace: Workspace, call: yaml.Node, home: str, folder: str, depth: int = 0) -> str:
    """Give the call's path once it moves from `home` to `folder`. It reads no variable if it need not.

    `depth` is the number of calls that it is passed to and that stay behind.
    """
    written = call.text_at("template")
    reference = Reference.of(written)
    is_elsewhere = reference.alias and not reference.is_self and "${{" not in reference.alias
    if reference.path.startswith("/") or is_elsewhere:
        return written
    target = target_of(workspace, call, home)
    if target is None and home == folder:
        return written
    if target is None:
        raise Decline("it calls a template whose path depends on the folder, and cannot be worked out")
    if len(list(arguments_around(call))) > depth and home != folder:
        raise Decline("it passes on a template call with a relative path", "start that path with /")
    if reference.is_self:
        return f"/{target}@{reference.alias}"
    return written if home == folder and "${{" not in written else relative(target, folder)


def with_moved_paths(workspace: Workspace, text: str, home: str, folder: str) -> str:
    """Give YAML text that moves to another folder. Paths that start from a variable's fixed folder stay."""
    if home == folder:
        return text
    file = yaml.parse(text)
    edits = []
    for call in template_calls(file.root):
        path = call.get("template")
        if path and not with_constants(workspace, path.text).startswith("/"):
            edits.append((path, [Edit(0, len(path.text), moved_path(workspace, call, home, folder))]))
    return with_texts(file, edits)


def path_for_call(workspace: Workspace, step: yaml.Node, target: str) -> str:
    """Give the target's path as YAML, in the manner of the calls near this step.

    It never ends in `@self`, which would name the wrong repository in a file that another one calls.
    """
    steps = next((each for each in step.ancestors() if each.name == "steps"), step)
    beside = _local_paths([steps])
    for path in beside:
        variable = leading_variable(path.text)
        folder = with_constants(workspace, variable)
        is_folder = folder.startswith("/") and path.text.startswith(f"{variable}/")
        if is_folder and f"/{target}".startswith(f"{folder}/"):
            return quote(variable + f"/{target}".removeprefix(folder), path.style)
    examples = beside or _local_paths(step.file.documents)
    is_from_root, style = _manner_of(workspace, examples) if examples else workspace.cached(_usual_manner)
    if argument_of(step):
        is_from_root = True  # a relative path would start at the receiver
    return quote(f"/{target}" if is_from_root else relative(target, posixpath.dirname(step.file.path)), style)


def _manner_of(workspace: Workspace, paths: list[yaml.Scalar]) -> tuple[bool, str]:
    """Tell whether most of these paths start at the root, and their quotes."""
    manners = Counter((with_constants(workspace, each.text)[:1] == "/", each.style) for each in paths)
    return manners.most_common(1)[0][0] if manners else (False, "")


def _usual_manner(workspace: Workspace) -> tuple[bool, str]:
    return _manner_of(workspace, _local_paths(workspace.cached(azure_documents)))


def _local_paths(nodes: list[yaml.Node]) -> list[yaml.Scalar]:
    paths = (call.get("template") for node in nodes for call in template_calls(node))
    inline = (each for each in paths if isinstance(each, yaml.Scalar) and not each.is_block)
    return [each for each in inline if "@" not in each.text or Reference.of(each.text).is_self]
