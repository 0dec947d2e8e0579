"""Following `template:` references without compiling the pipeline, so that every branch is seen."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from codemods.azure.expressions import expressions_in, with_values
from codemods.azure.structure import (
    UNTYPED,
    arguments_around,
    declared_parameters,
    default_of,
    entries,
    has_computed_keys,
    items,
    template_calls,
    type_of,
)
from codemods.languages.yaml import Node, Scalar, YamlFile
from codemods.model.grouping import closure
from codemods.model.workspace import Workspace, remembered
from codemods.pipelines.files import load, root_of

_MAX_VARIABLE_TEMPLATES = 20


class Reference(NamedTuple):
    """The value of `template:`. `alias` names a repository."""

    path: str
    alias: str

    @classmethod
    def of(cls, written: str) -> "Reference":
        path, _, alias = written.strip().replace("\\", "/").partition("@")
        return cls(path, alias)

    @property
    def is_self(self) -> bool:
        return self.alias.lower() == "self"

    def paths(self, folder: str | None) -> list[str]:
        """Say where to look, in order. `folder` is the caller's, if the caller is in the same repository."""
        from_root = posixpath.normpath(self.path.lstrip("/"))
        if folder is None or self.path.startswith("/") or (self.alias and not self.is_self):
            return [from_root]
        beside = posixpath.normpath(posixpath.join(folder, self.path))
        return [beside, from_root] if self.is_self else [beside]

    def may_name(self, path: str) -> bool:
        """Tell whether a reference with expressions in it may come to this file. Only its end can tell."""
        end = self.path.rpartition("}}")[2].rpartition("./")[2]
        return (not self.alias or self.is_self or "${{" in self.alias) and f"/{path}".endswith(end)


def substitute_variables(text: str, variables: Mapping[str, str | None]) -> str:
    """Fill in each `${{ variables.NAME }}` whose value is known."""
    return with_values(text, "variables", variables)


def static_variables(workspace: Workspace, node: Node) -> dict[str, str]:
    """Give the variables of the node's file, stage and job that no branch changes, by lower-case name."""
    variables: dict[str, str | None] = {}
    for scope in reversed([node, *node.ancestors()]):
        for block in entries(scope):
            if block.name == "variables" and not block.holds(node):
                own = _variables_of(workspace, (block, 0))
                variables |= own if block.parent is scope else dict.fromkeys(own)
    return {name: value for name, value in variables.items() if value is not None}


@remembered
def _variables_of(workspace: Workspace, nested: tuple[Node, int]) -> dict[str, str | None]:
    """A value that depends on a branch is None, which hides any earlier one."""
    block, depth = nested
    variables: dict[str, str | None] = {}
    for child in (*entries(block), *items(block)):
        new: dict[str, str | None] = {}
        if name := child.name or child.text_at("name"):
            value = child if child.key else child.get("value")
            new[name.lower()] = substitute_variables(value.text, variables) if value else None
        elif child.get("template") and depth < _MAX_VARIABLE_TEMPLATES:
            path = _locate(workspace, child, substitute_variables(child.text_at("template"), variables))
            file = load(workspace, path) if path else None
            if inner := file and file.root and file.root.get("variables"):
                new = _variables_of(workspace, (inner, depth + 1))
        variables |= new if child.parent is block else dict.fromkeys(new)
    return variables


@remembered
def template_path(workspace: Workspace, call: Node) -> str | None:
    """Give the file that a template call names, if it is in this repository and can be told."""
    reference = call.text_at("template")
    if "${{" in reference:
        reference = substitute_variables(reference, static_variables(workspace, call))
    return _locate(workspace, call, reference)


def called_template(workspace: Workspace, call: Node) -> Node | None:
    """Give the document of the file that a call names, if it is in this repository and can be told."""
    path = template_path(workspace, call)
    file = load(workspace, path) if path else None
    return file.root if file else None


def called_templates(workspace: Workspace, calls: Iterable[Node]) -> list[Node]:
    """List the documents of the calls that can be followed."""
    return [template for call in calls if (template := called_template(workspace, call))]


def known_arguments(call: Node, template: Node, outer: dict[str, str]) -> dict[str, str]:
    """Give the parameters that have one text whichever branches the call takes, by lower-case name.

    `outer` has the known parameters of the call's own file.
    """
    block = call.get("parameters")
    declared = {} if block and has_computed_keys(block) else declared_parameters(template)
    defaults = {name: default_of(each) for name, each in declared.items()}
    known = {name: each.text for name, each in defaults.items() if isinstance(each, Scalar)}
    for each in entries(block):
        known.pop(each.name.lower(), None)
        if each.parent is block and isinstance(each, Scalar):
            known[each.name.lower()] = with_values(each.text, "parameters", outer)
    return known


def is_call_of(node: Node, template: str) -> bool:
    """Tell whether the node calls a template whose path, as it is written, ends in this one."""
    written = Reference.of(node.text_at("template")).path
    return f"/{written}".endswith(f"/{template.lstrip('/')}")


def leading_variable(text: str) -> str:
    """Give the `${{ variables.NAME }}` that the text starts with, or nothing."""
    first = next(iter(expressions_in(text)), None)
    return text[: first.end] if first and first.start == 0 and first.member("variables") else ""


def _locate(workspace: Workspace, call: Node, written: str) -> str | None:
    reference = Reference.of(written)
    if reference.alias and not reference.is_self:
        return None
    if "${{" in reference.path:
        # The folder is a variable that a caller sets. The rest of the path may still name one file only.
        tail = reference.path[len(leading_variable(reference.path)) :]
        return _only_file_ending_in(workspace, tail) if tail.startswith("/") else None
    paths = (path for home in _homes(workspace, call) for path in reference.paths(posixpath.dirname(home)))
    return next(filter(None, (_existing(workspace, path) for path in paths)), None)


@remembered
def _only_file_ending_in(workspace: Workspace, tail: str) -> str | None:
    candidates = [each for each in workspace.paths() if f"/{each}".endswith(tail)]
    return candidates[0] if len(candidates) == 1 else None


def _homes(workspace: Workspace, call: Node) -> Iterator[str]:
    """Say where a call's path may start: at an argument's receiver, then for a typed list at its passer."""
    for outer, argument in arguments_around(call):
        path = template_path(workspace, outer)
        if receiver := root_of(workspace, path) if path else None:
            yield receiver.file.path
            if type_of(receiver, argument.name) in ("", "object", UNTYPED):
                return
    yield call.file.path


@remembered
def _existing(workspace: Workspace, path: str) -> str | None:
    real = workspace.resolve(path)
    return real if real and workspace.exists(real) else None


@remembered
def with_templates(workspace: Workspace, node: Node) -> list[Node]:
    """List the node, and the document of each template that it reaches."""
    return closure(node, lambda each: called_templates(workspace, template_calls(each)))


def reached_templates(workspace: Workspace, node: Node) -> Iterator[tuple[Node, YamlFile | None]]:
    """List every template call at or below the node, and below the templates that those reach, with its file.

    That is None for a template that is missing, in another repository, or named at compile time.
    """
    for each in with_templates(workspace, node):
        for call in template_calls(each):
            path = template_path(workspace, call)
            yield call, load(workspace, path) if path else None
