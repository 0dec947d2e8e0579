"""Following `template:` references without compiling the pipeline, so that every branch is seen."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from codemods.azure.expressions import expressions_in, with_values
from codemods.azure.structure import arguments_around, declared_parameters, template_calls
from codemods.languages.yaml import Mapping, Node, YamlFile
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
        """Where to look, in order. `folder` is the caller's, if the caller is in the same repository."""
        from_root = posixpath.normpath(self.path.lstrip("/"))
        if folder is None or self.path.startswith("/") or (self.alias and not self.is_self):
            return [from_root]
        beside = posixpath.normpath(posixpath.join(folder, self.path))
        return [beside, from_root] if self.is_self else [beside]

    def may_name(self, path: str) -> bool:
        """Whether a reference with expressions in it may come to this file. Only its end can tell."""
        end = self.path.rpartition("}}")[2].rpartition("./")[2]
        return (not self.alias or self.is_self or "${{" in self.alias) and f"/{path}".endswith(end)


def substitute_variables(text: str, variables: dict[str, str]) -> str:
    """Fill in each `${{ variables.NAME }}` whose value is known."""
    return with_values(text, "variables", variables)


def static_variables(workspace: Workspace, node: Node) -> dict[str, str]:
    """The variables that the node's file, stage and job set unconditionally. Names are in lower case."""
    variables: dict[str, str] = {}
    for scope in reversed([node, *node.ancestors()]):
        block = scope.get("variables")
        if block and all(block is not each for each in node.ancestors()):
            variables |= workspace.remember(_variables_of, (block, 0))
    return variables


def _variables_of(workspace: Workspace, nested: tuple[Node, int]) -> dict[str, str]:
    block, depth = nested
    variables: dict[str, str] = {}
    for child in block.children:
        if isinstance(block, Mapping):
            variables[child.name.lower()] = substitute_variables(child.text, variables)
        elif value := child.get("value"):
            variables[child.text_at("name").lower()] = substitute_variables(value.text, variables)
        elif child.get("template") and depth < _MAX_VARIABLE_TEMPLATES:
            path = _locate(workspace, child, substitute_variables(child.text_at("template"), variables))
            file = load(workspace, path) if path else None
            if inner := file and file.root and file.root.get("variables"):
                variables |= workspace.remember(_variables_of, (inner, depth + 1))
    return variables


@remembered
def template_path(workspace: Workspace, call: Node) -> str | None:
    """The file that a template call names, if it is in this repository and can be told."""
    reference = call.text_at("template")
    if "${{" in reference:
        reference = substitute_variables(reference, static_variables(workspace, call))
    return _locate(workspace, call, reference)


def called_template(workspace: Workspace, call: Node) -> Node | None:
    """The document of the file that a call names, if it is in this repository and can be told."""
    path = template_path(workspace, call)
    file = load(workspace, path) if path else None
    return file.root if file else None


def is_call_of(node: Node, template: str) -> bool:
    """Whether the node calls a template whose path, as it is written, ends in this one."""
    written = Reference.of(node.text_at("template")).path
    return f"/{written}".endswith(f"/{template.lstrip('/')}")


def leading_variable(text: str) -> str:
    """The `${{ variables.NAME }}` that the text starts with, or nothing."""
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
    """Where a call's path may start: at an argument's receiver and then, for a typed list, at its passer."""
    for outer, argument in arguments_around(call):
        path = template_path(workspace, outer)
        if receiver := root_of(workspace, path) if path else None:
            yield receiver.file.path
            declared = declared_parameters(receiver).get(argument.name.lower())
            if not declared or declared.key or declared.text_at("type") in ("object", "legacyObject"):
                return
    yield call.file.path


@remembered
def _existing(workspace: Workspace, path: str) -> str | None:
    real = workspace.resolve(path)
    return real if real and workspace.exists(real) else None


def reached_templates(workspace: Workspace, node: Node) -> Iterator[tuple[Node, YamlFile | None]]:
    """Every template call at or below the node, and below the templates that those reach, with its file.

    That is None for a template that is missing, in another repository, or named at compile time.
    """
    seen = set()
    pending = [node]
    while pending:
        for call in template_calls(pending.pop()):
            path = template_path(workspace, call)
            file = load(workspace, path) if path else None
            yield call, file
            if file and file.root and file.path not in seen:
                seen.add(file.path)
                pending.append(file.root)
