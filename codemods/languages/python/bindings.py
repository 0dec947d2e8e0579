"""The names that imports bind, with their uses, and whether a name is free to be bound."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

import libcst as cst
from libcst.metadata import Assignment, ClassScope, GlobalScope, Scope

from codemods.languages.python.excerpts import Excerpt
from codemods.languages.python.imports import Imported, imports_in, root_of
from codemods.model.file import File
from codemods.model.workspace import Workspace


@dataclass(eq=False)
class Binding:
    """This is a name that imports bind in one scope."""

    scope: Scope
    name: str
    imports: list[Imported] = field(default_factory=list)
    uses: list[list[cst.Name]] = field(default_factory=list)  # each with the attributes that follow it
    annotations: list[cst.CSTNode] = field(default_factory=list)  # the strings that use it

    @cached_property
    def others(self) -> list[cst.CSTNode]:
        """Return what binds the name besides the imports."""
        nodes = (each.node for each in self.scope.assignments[self.name] if isinstance(each, Assignment))
        return [node for node in nodes if not isinstance(node, cst.Import | cst.ImportFrom)]


class Bindings:
    def __init__(self, file: File, source: Excerpt, root: str) -> None:
        self._file, self._source = file, source
        self.imports = list(imports_in(file, self._source, root))
        self._attributes = {each.value: each for each in self._source.find(cst.Attribute)}
        found: dict[tuple[Scope, str], Binding] = {}
        for each in self.imports:
            found.setdefault((each.scope, each.local), Binding(each.scope, each.local)).imports.append(each)
        self._found, self.all = found, list(found.values())
        references: dict[tuple[Scope, str], set[cst.CSTNode]] = defaultdict(set)
        for scope in {each.scope for each in self.all}:
            for assignment in scope.assignments:
                # `import os.path` binds both `os.path` and `os` for libcst.
                references[scope, assignment.name.partition(".")[0]].update(
                    map(root_of, assignment.references)
                )
        for use in source.hidden:
            for assignment in source.scope(use)[use.value]:
                references[assignment.scope, use.value].add(use)
        for key, binding in found.items():
            if isinstance(binding.scope, GlobalScope):  # an annotation may come before its import
                references[key].update(self.unbound.get(binding.name, ()))
            ordered = sorted(references[key], key=source.span)
            binding.uses = [list(self._chain(node)) for node in ordered if isinstance(node, cst.Name)]
            binding.annotations = [node for node in ordered if not isinstance(node, cst.Name)]

    def of(self, imported: Imported) -> Binding:
        return self._found[imported.scope, imported.local]

    def _chain(self, name: cst.Name) -> Iterator[cst.Name]:
        yield name
        node: cst.BaseExpression = name
        while node in self._attributes:
            node = self._attributes[node]
            yield node.attr

    def is_plain(self, binding: Binding) -> bool:
        """Say whether the name stands for one thing, or else for None, as after a failed import."""
        is_one = len({each.meaning for each in binding.imports}) == 1
        return is_one and self._set_to_none.issuperset(binding.others)

    def is_private(self, binding: Binding) -> bool:
        """Say whether the uses that were found are all that know the name."""
        if binding.others or not self.is_plain(binding) or isinstance(binding.scope, ClassScope):
            return False
        if binding.name in self._fixed_names or any(use[0] in self._fixed_uses for use in binding.uses):
            return False
        if not isinstance(binding.scope, GlobalScope):
            return True
        module = PurePosixPath(self._file.path).stem
        may_be_quoted = bool(binding.imports[0].module) or "__all__" in self._file.text
        is_listed = may_be_quoted and binding.name in self._strings and not binding.annotations
        takers = self._file.workspace.remember(_modules_asked_for, binding.name)
        return not is_listed and module != "__init__" and takers.get(module, set()) <= {self._file.path}

    def is_free(self, name: str, meaning: str, binding: Binding) -> bool:
        """Say whether `name` can be bound to `meaning` beside the binding, and reach each of its uses."""
        beside = self._found.get((binding.scope, name))
        same = {each.statement for each in beside.imports if each.meaning == meaning} if beside else set()
        for scope in {binding.scope, *(self._source.scope(use[0]) for use in binding.uses)}:
            if not all(isinstance(each, Assignment) and each.node in same for each in scope[name]):
                return False
        return name not in self.unbound

    def is_builtin(self, name: str, uses: list[list[cst.Name]]) -> bool:
        """Say whether the name is Python's own at each of the uses."""
        found = [self._source.scope(use[0])[name] for use in uses]
        return all(each and not any(isinstance(one, Assignment) for one in each) for each in found)

    @cached_property
    def _fixed_names(self) -> set[str]:
        """These stand in a type comment, or in a `global` or `nonlocal` statement."""
        types = " ".join(re.findall(r"# *type:(.*)", self._file.text))
        return {*re.findall(r"\w+", types), *(each.name.value for each in self._source.find(cst.NameItem))}

    @cached_property
    def _fixed_uses(self) -> set[cst.CSTNode]:
        """`f"{name=}"` prints a name's spelling, and `del` of a new name might unbind another import."""
        source = self._source
        uses: set[cst.CSTNode] = {name for each in source.find(cst.Del) for name in unpacked(each.target)}
        printed = [source.span(each) for each in source.find(cst.FormattedStringExpression) if each.equal]
        for name in source.find(cst.Name):
            if any(start <= source.span(name)[0] < end for start, end in printed):
                uses.add(name)
        return uses

    @cached_property
    def _strings(self) -> set[str]:
        return {each.raw_value for each in self._source.find(cst.SimpleString)}

    @cached_property
    def _set_to_none(self) -> set[cst.CSTNode]:
        assignments = (
            each for each in self._source.find(cst.Assign) if self._source.source(each.value) == "None"
        )
        return {target.target for each in assignments for target in each.targets}

    @cached_property
    def unbound(self) -> dict[str, list[cst.Name]]:
        """Return the names that are read and bound nowhere, which a star import may give."""
        scopes = {self._source.scope(name) for name in self._source.find(cst.Name)}
        roots = [root_of(access) for scope in scopes for access in scope.accesses if not access.referents]
        roots += (use for use in self._source.hidden if not self._source.scope(use)[use.value])
        names: dict[str, list[cst.Name]] = {}
        for root in sorted(roots, key=self._source.span):
            if isinstance(root, cst.Name):
                names.setdefault(root.value, []).append(root)
        return names


def unpacked(target: cst.BaseExpression) -> list[cst.BaseExpression]:
    if isinstance(target, cst.Tuple | cst.List):
        return [part for each in target.elements for part in unpacked(each.value)]
    return [target]


def _modules_asked_for(workspace: Workspace, name: str) -> dict[str, set[str]]:
    """Return the files that may take the name from a module, by that module's last word."""
    taking = re.compile(rf"\b(\w++)(?:\s++import\s+(?:\*|(?:\([^)]*|.*)\b{name}\b)|\.{name}\b)".encode())
    takers: dict[str, set[str]] = {}
    for path in workspace.paths():
        if path.endswith((".py", ".pyi")) and name.encode() in (content := workspace.read(path) or b""):
            for module in taking.findall(content):
                takers.setdefault(module.decode(), set()).add(path)
    return takers
