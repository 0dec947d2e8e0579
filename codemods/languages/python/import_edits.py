"""Changing, adding and removing the names of import statements."""

import re
from collections import defaultdict
from collections.abc import Iterator

import libcst as cst

from codemods.languages.python.bindings import Bindings
from codemods.languages.python.draft import commas_of
from codemods.languages.python.imports import Imported, Statement, aliases_of, is_under, package_of
from codemods.languages.python.source import PythonFile
from codemods.model.edits import Edit, line_end, line_start, newline_at, next_line_start
from codemods.model.errors import Decline
from codemods.model.file import File

_COMMENT_AFTER = re.compile(r"[ \t]*,?([ \t]*#[^\r\n]*)")
_REST_OF_LINE = re.compile(r"[ \t]*(?:#[^\r\n]*)?(?=\r?\n|\Z)")


class ImportEdits:
    def __init__(self, file: File, source: PythonFile, bindings: Bindings, root: str) -> None:
        self._file, self._source, self._bindings, self._root = file, source, bindings, root
        self._edits: list[Edit] = []
        self._moved: dict[Statement, set[int]] = defaultdict(set)
        self._added: dict[Statement, list[str]] = defaultdict(list)
        self._top = {node for line in self._source.module.body for node in line.children}

    def edits(self) -> Iterator[Edit]:
        yield from self._edits
        for statement in self._moved.keys() | self._added.keys():
            lines = list(dict.fromkeys(self._added[statement]))
            yield from _rewritten(self._source, statement, self._moved[statement], lines)

    def is_at_top(self, each: Imported) -> bool:
        """Say whether it stands outside every block."""
        return each.statement in self._top

    def replace(self, each: Imported, new: str, local: str | None, *, from_: bool) -> None:
        """Write the new name in place if the statement can hold it, and else in a new one right after it."""
        statement = each.statement
        line = _line_for(new, local, from_=from_)
        module = new.rpartition(".")[0] if line.startswith("from ") else ""
        alias = line.partition("import ")[2]
        if each.alias.asname and each.alias.evaluated_name == each.local == alias:
            alias = f"{alias} as {alias}"  # which marks a re-export
        is_alone = len(aliases_of(statement)) == 1
        is_in_place = module == each.module or (is_alone and module and each.module)
        if not is_in_place or self._has(each, line):
            self.remove(each)
            self.add(each, line)
            return
        self._edits.append(Edit(*self._source.span(each.alias), alias))
        if module != each.module and isinstance(statement, cst.ImportFrom):
            self.set_module(statement, module)

    def set_module(self, statement: cst.ImportFrom, module: str) -> None:
        """A relative import stays one while the new module is in reach."""
        parts: list[cst.CSTNode] = [*statement.relative, *filter(None, [statement.module])]
        level = len(statement.relative)
        if level and is_under(module, package := package_of(self._file, level, self._root)):
            module = "." * level + module.removeprefix(package).lstrip(".")
        self._edits.append(Edit(self._source.span(parts[0])[0], self._source.span(parts[-1])[1], module))

    def remove(self, each: Imported) -> None:
        self._moved[each.statement].add(aliases_of(each.statement).index(each.alias))

    def add(self, after: Imported, line: str) -> None:
        if not self._has(after, line):
            self._added[after.statement].append(line)

    def _has(self, place: Imported, line: str) -> bool:
        """Say whether the file has this import already, where it has surely run when the place is used."""
        if not self.is_at_top(place):
            return False
        binding = self._bindings.of(place)
        first_use = self._source.line(binding.uses[0][0]) if binding.uses else self._source.line(place.alias)
        return any(
            line == _line_for(each.name, each.alias.evaluated_alias, from_=bool(each.module))
            and self._source.line(each.alias) <= first_use
            for each in self._bindings.imports
            if self.is_at_top(each)
        )


def _line_for(name: str, local: str | None, *, from_: bool) -> str:
    """Return the statement that imports `name`, as `local` if that is given."""
    module, _, last = name.rpartition(".")
    if from_ and module:
        return f"from {module} import {last}" + (f" as {local}" if local not in (None, last) else "")
    return f"import {name}" + (f" as {local}" if local not in (None, name) else "")


def _rewritten(source: PythonFile, statement: Statement, moved: set[int], lines: list[str]) -> list[Edit]:
    """Take the names at these indexes out of a statement, and add statements right after it.

    They stay in its block, so an import that is guarded or lazy remains so.
    """
    text, (start, end), names = source.text, source.span(statement), aliases_of(statement)
    indent, rest = text[line_start(text, start) : start], _REST_OF_LINE.match(text, end)
    has_own_line = not indent.strip() and rest is not None
    gap = newline_at(text, start) + indent if has_own_line else "; "
    if len(moved) == len(names):
        if "#" in text[start:end]:
            raise Decline("the import's comments would be lost", "change it by hand")
        if lines or not has_own_line:
            return [Edit(start, end, gap.join(lines) or "pass")]
        return [Edit(line_start(text, start), next_line_start(text, end), "")]
    edits = commas_of(source, statement).edits(moved)
    if lines and has_own_line:
        comments = (_own_comment(source, names[index]) for index in sorted(moved))
        shared = rest[0] if rest and re.match(r"\s*#\s*(?:noqa|type:|pylint:|pyright:)", rest[0]) else ""
        lines = [lines[0] + ("".join(comments) or shared), *lines[1:]]
        end = line_end(text, end)
    return [*edits, Edit(end, end, "".join(gap + line for line in lines))]


def _own_comment(source: PythonFile, alias: cst.ImportAlias) -> str:
    """Return the comment of a name that has a line to itself."""
    start, end = source.span(alias)
    found = _COMMENT_AFTER.match(source.text, end)
    return found[1] if found and not source.text[line_start(source.text, start) : start].strip() else ""
