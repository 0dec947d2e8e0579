"""A file's imports: what each one imports, and the name that it binds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import libcst as cst
from libcst.helpers import get_full_name_for_node_or_raise
from libcst.metadata import Access, Assignment, Scope

from codemods.languages.python.source import PythonFile
from codemods.model.file import File

Statement = cst.Import | cst.ImportFrom


@dataclass(eq=False)
class Imported:
    """This is one name of an import statement. `module` is what follows `from`, made absolute."""

    statement: Statement
    alias: cst.ImportAlias
    module: str
    written_in: Scope

    @cached_property
    def name(self) -> str:
        """Return what is imported, in full."""
        return f"{self.module}.{self.alias.evaluated_name}".lstrip(".")

    @cached_property
    def local(self) -> str:
        """Return the name that it binds: `os`, for `import os.path`."""
        return self.alias.evaluated_alias or self.alias.evaluated_name.partition(".")[0]

    @cached_property
    def scope(self) -> Scope:
        """Return where the name is bound, which `global` and `nonlocal` change."""
        found = (each for each in self.written_in[self.local] if isinstance(each, Assignment))
        return next((each.scope for each in found if each.node is self.statement), self.written_in)

    @property
    def meaning(self) -> str:
        """Return what the local name stands for."""
        return self.name if self.module or self.alias.asname else self.local


def package_of(file: File, level: int, root: str) -> str:
    """Return the package that a relative import with this many dots starts from.

    It reaches up as far as there are `__init__.py` files, or to a folder named `root`, which needs none.
    """
    folders = file.path.split("/")[:-level]
    top = len(folders) - 1
    while top > 0 and file.workspace.exists("/".join([*folders[:top], "__init__.py"])):
        top -= 1
    if root in folders and root not in folders[top:]:
        top = folders.index(root)
    return ".".join(folders[max(top, 0) :]) or "<root>"


def module_of(file: File, statement: Statement, root: str) -> str:
    if isinstance(statement, cst.Import):
        return ""
    package = package_of(file, len(statement.relative), root) if statement.relative else ""
    written = get_full_name_for_node_or_raise(statement.module) if statement.module else ""
    return f"{package}.{written}".strip(".")


def imports_in(file: File, source: PythonFile, root: str) -> Iterator[Imported]:
    statements: list[Statement] = [*source.find(cst.Import), *source.find(cst.ImportFrom)]
    for statement in sorted(statements, key=source.span):
        module = module_of(file, statement, root)
        for alias in aliases_of(statement):
            yield Imported(statement, alias, module, source.scope(statement))


def aliases_of(statement: Statement) -> Sequence[cst.ImportAlias]:
    return () if isinstance(statement.names, cst.ImportStar) else statement.names


def root_of(access: Access) -> cst.CSTNode:
    """Return the name that a use starts with, or the annotation string that holds it."""
    node: cst.CSTNode = access.node
    while isinstance(node, cst.Attribute):
        node = node.value
    return node


def is_under(name: str, prefix: str) -> bool:
    return name == prefix or name.startswith(prefix + ".")
