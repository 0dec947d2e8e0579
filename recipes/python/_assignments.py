"""Where a module or class gives a name its value."""

import re
from collections.abc import Iterator

import libcst as cst
from libcst.metadata import FunctionScope, GlobalScope

from codemods import File, param
from codemods.languages import python
from codemods.languages.python.bindings import unpacked
from codemods.languages.python.excerpts import with_mentions
from codemods.languages.python.imports import aliases_of
from codemods.languages.python.syntax import is_same_value
from codemods.model.seeking import words_of

from ._base import ValueRecipe, last_word


class AssignmentRecipe(ValueRecipe):
    name: str = param("The name.")

    def validate(self) -> None:
        super().validate()
        self._root = re.split(r"\W", python.Code(self.name).source)[0]

    def sought(self) -> list[str]:
        return [last_word(word) for word in words_of(self.name)]

    def read(self, file: File) -> python.PythonFile:
        return with_mentions(file.text, file.path, self._root)

    def assigned(self, file: File, source: python.PythonFile) -> Iterator[tuple[cst.BaseExpression, bool]]:
        """Yield each value in a plain `name = value` outside functions, and whether another name shares it.

        Whatever else binds the name there is declined.
        """
        plain: dict[cst.CSTNode, cst.Assign | cst.AnnAssign] = {
            part.target: each for each in source.find(cst.Assign) for part in each.targets
        }
        plain |= {each.target: each for each in source.find(cst.AnnAssign)}
        targets = [
            each
            for each in stored(source)
            if is_same_value(source.source(each), self.name) and not _is_in_function(source, each)
        ]
        for target in targets:
            if target not in plain:
                reason = f"{self.name} is set here, but not by a plain `=`"
                file.decline(source.line(target), reason, "edit it by hand")
            elif value := (statement := plain[target]).value:
                yield value, isinstance(statement, cst.Assign) and len(statement.targets) > 1
        if plain.keys().isdisjoint(targets):
            return
        for imports in source.find(cst.ImportFrom):
            names = [each.evaluated_alias or each.evaluated_name for each in aliases_of(imports)]
            if self.name in names and not _is_in_function(source, imports):
                reason = f"{self.name} is imported here too"
                file.decline(source.line(imports), reason, "set it where it comes from")


def stored(source: python.PythonFile) -> list[cst.BaseExpression]:
    """Return each name, attribute and item that is given a value."""
    targets = [each.asname.name for each in source.find(cst.WithItem) if each.asname]
    for kind in cst.AssignTarget, cst.AnnAssign, cst.AugAssign, cst.For, cst.NamedExpr:
        targets += (each.target for each in source.find(kind))  # type: ignore[attr-defined]
    return sorted((part for target in targets for part in unpacked(target)), key=source.span)


def _is_in_function(source: python.PythonFile, node: cst.CSTNode) -> bool:
    scope = source.scope(node)
    while not isinstance(scope, FunctionScope | GlobalScope):
        scope = scope.parent
    return isinstance(scope, FunctionScope)
