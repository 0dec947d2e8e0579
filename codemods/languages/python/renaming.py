"""Renaming what a file imports. Each import is changed where it stands, and each use follows its binding."""

import builtins
import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import libcst as cst

from codemods.languages.python.bindings import Binding, Bindings
from codemods.languages.python.excerpts import with_bindings
from codemods.languages.python.import_edits import ImportEdits
from codemods.languages.python.imports import Imported, Statement, aliases_of, is_under, module_of, package_of
from codemods.languages.python.syntax import check_result, fault_in, require_python
from codemods.model.edits import Edit
from codemods.model.errors import Decline
from codemods.model.file import File

_BY_HAND = "change it by hand"
_IN_QUOTES = "an annotation in quotes uses the name"


def rename_import(file: File, old: str, new: str) -> None:
    """Give a module or object its new full name in a file's imports and their uses, as one change."""
    renaming = _Renaming(file, old, new)
    if lines := list(renaming.lines()):
        with file.change(f"Rename {old} to {new}", min(lines)) as change:
            edits = renaming.edits()
            if fault_in(file.edited(*edits), file.path):  # A sound result spares reading the file itself.
                require_python(file.text, file.path)
            file.edit(change, *edits, check=partial(check_result, file.text, file.path))
    for line in renaming.quoted_uses():
        file.decline(line, _IN_QUOTES, _BY_HAND)


def _full_name(meaning: str, use: list[cst.Name]) -> str:
    return ".".join([meaning, *(name.value for name in use[1:])])


class _Renaming:
    def __init__(self, file: File, old: str, new: str) -> None:
        self._file, self._old = file, old
        self._new = f"builtins.{new}" if "." in old and hasattr(builtins, new) else new
        self._source = source = with_bindings(file.text, file.path, old, new)
        self._root = old.rpartition(".")[0].partition(".")[0]  # the outermost package, if there is one
        self._bindings = Bindings(file, source, self._root)
        self._edits: list[Edit] = []
        self._imports = ImportEdits(file, source, self._bindings, self._root)
        self._froms = [each for each in self._source.find(cst.ImportFrom) if self._changes_module(each)]

    def lines(self) -> Iterator[int]:
        """Yield where there is something to rename."""
        yield from map(self._source.line, [*self._froms, *self._starred()])
        for binding in self._bindings.all:
            yield from (self._source.line(each.alias) for each in binding.imports if self._is_renamed(each))
            yield from (self._source.line(use[0]) for use in self._uses_through(binding))
            yield from self._lookups(binding)

    def quoted_uses(self) -> Iterator[int]:
        """Yield the lines where a quoted annotation has the old name as an attribute, as `"np.int"` does."""
        for binding in self._bindings.all:
            meaning = binding.imports[0].meaning
            if self._old.startswith(meaning + "."):
                for string in binding.annotations:
                    tails = re.findall(rf"(?<![\w.]){binding.name}(\.[\w.]+)", self._source.source(string))
                    if any(self._is_old(meaning + tail) for tail in tails):
                        yield self._source.line(string)

    def edits(self) -> list[Edit]:
        if starred := self._starred():
            line = self._source.line(starred[0])
            raise Decline("the name may come from `import *`", "import it by name first", line=line)
        for whole in self._froms:
            self._imports.set_module(whole, self._renamed(module_of(self._file, whole, self._root)))
        for binding in self._bindings.all:
            if lookups := list(self._lookups(binding)):
                raise Decline("the name is looked up by a string", _BY_HAND, line=lookups[0])
            renamed = [each for each in binding.imports if self._is_renamed(each)]
            if renamed and self._is_old(renamed[0].meaning):
                self._rename_binding(binding, renamed)
            elif renamed or self._uses_through(binding):
                self._rename_attributes(binding, renamed)
        return [*self._edits, *self._imports.edits()]

    def _is_old(self, name: str) -> bool:
        """Where the new name lies under the old one, what is under it has been renamed already."""
        is_new = is_under(name, self._new) and is_under(self._new, self._old)
        return is_under(name, self._old) and not is_new

    def _renamed(self, name: str) -> str:
        return self._new + name.removeprefix(self._old)

    def _moves_along(self, statement: Statement) -> bool:
        """A relative import inside the renamed package needs no change."""
        level = len(statement.relative) if isinstance(statement, cst.ImportFrom) else 0
        return level > 0 and is_under(package_of(self._file, level, self._root), self._old)

    def _changes_module(self, statement: cst.ImportFrom) -> bool:
        module = module_of(self._file, statement, self._root)
        names = aliases_of(statement)
        is_done = bool(names) and not any(self._is_old(f"{module}.{each.evaluated_name}") for each in names)
        return self._is_old(module) and not is_done and not self._moves_along(statement)

    def _is_renamed(self, each: Imported) -> bool:
        """Say whether the name itself changes, and not only the module that it comes from."""
        return self._is_old(each.name) and not is_under(each.module, self._old)

    def _starred(self) -> list[cst.Name]:
        module, _, last = self._old.rpartition(".")
        stars = (each for each in self._source.find(cst.ImportFrom) if not aliases_of(each))
        if any(module_of(self._file, each, self._root) == module for each in stars):
            return self._bindings.unbound.get(last, [])
        return []

    def _lookups(self, binding: Binding) -> Iterator[int]:
        """Yield the lines with a `getattr(module, "name")`, or the like."""
        module, _, last = self._old.rpartition(".")
        quoted = re.compile(rf"""\s*,\s*['"]{last}['"]""")
        for use in binding.uses:
            is_module = _full_name(binding.imports[0].meaning, use) == module
            if is_module and quoted.match(self._file.text, self._source.span(use[-1])[1]):
                yield self._source.line(use[0])

    def _uses_through(self, binding: Binding) -> list[list[cst.Name]]:
        """Find the uses that reach the old name as an attribute of what the binding stands for."""
        meanings = {each.meaning for each in binding.imports if self._old.startswith(each.meaning + ".")}
        return [use for use in binding.uses if any(self._is_old(_full_name(each, use)) for each in meanings)]

    def _rename_binding(self, binding: Binding, renamed: list[Imported]) -> None:
        """The local name stands for what is renamed. It follows the new name where nothing else knows it."""
        first = renamed[0]
        is_from = bool(first.module)
        new = self._renamed(first.meaning)
        written = new.rpartition(".")[2] if is_from else new
        local = written.partition(".")[0]
        is_named = any(each.alias.asname for each in renamed) or written == binding.name
        follows = not is_named and self._can_follow(binding, local, new if is_from else local)
        if follows and binding.annotations:
            raise Decline(_IN_QUOTES, _BY_HAND, line=self._source.line(binding.annotations[0]))
        for each in renamed:
            self._reimport(each, is_from=is_from, keeps_name=not follows)
        if follows:
            uses = (use for use in binding.uses if self._is_old(_full_name(first.meaning, use)))
            self._edits += (Edit(*self._source.span(use[0]), written) for use in uses)

    def _reimport(self, each: Imported, *, is_from: bool, keeps_name: bool) -> None:
        new = self._renamed(each.name)
        if each.meaning == each.name:
            from_ = is_from or (keeps_name and not each.alias.asname)
            self._imports.replace(each, new, each.local if keeps_name else None, from_=from_)
        elif keeps_name:
            raise Decline(f"the name {each.local} cannot be changed here", _BY_HAND)
        else:
            self._imports.replace(each, new, None, from_=False)

    def _can_follow(self, binding: Binding, local: str, meaning: str) -> bool:
        """An import with no use is there for other files, unless it is a plain `import x`."""
        is_used = bool(binding.uses or binding.annotations) or not binding.imports[0].module
        is_free = local == binding.name or self._bindings.is_free(local, meaning, binding)
        return is_used and is_free and self._bindings.is_private(binding)

    def _rename_attributes(self, binding: Binding, renamed: list[Imported]) -> None:
        """The local name stands for a package or module that holds what is renamed."""
        meaning, uses = binding.imports[0].meaning, self._uses_through(binding)
        if not self._bindings.is_plain(binding):
            raise Decline(f"{binding.name} may stand for more than one thing", _BY_HAND)
        stays_inside = is_under(self._new, meaning)
        builtin = self._new.removeprefix("builtins.")
        is_builtin = builtin != self._new and self._bindings.is_builtin(builtin, uses)
        if stays_inside:
            written = binding.name + self._new.removeprefix(meaning)
        elif is_builtin:
            written = builtin
        else:
            written = self._new
            self._require_root(binding)
        depth = self._old.count(".") - meaning.count(".")
        self._edits += (edit for use in uses for edit in self._respelled(use[: depth + 1], written))
        is_needed = stays_inside or len(uses) < len(binding.uses) or bool(binding.annotations)
        for each in renamed:
            self._imports.replace(each, self._renamed(each.name), None, from_=False)
        if renamed == binding.imports and is_needed and not stays_inside:
            self._imports.add(renamed[0], f"import {meaning}")
        module = self._new.rpartition(".")[0] or self._new
        has_module = stays_inside and module in (meaning, self._old.rpartition(".")[0])
        if not (renamed or is_builtin or has_module):
            self._import_module(module, binding, instead=not is_needed and self._bindings.is_private(binding))

    def _require_root(self, binding: Binding) -> None:
        root = self._new.partition(".")[0]
        if root != binding.name and (binding.others or not self._bindings.is_free(root, root, binding)):
            raise Decline(f"{root} cannot take the place of {binding.name} here", _BY_HAND)

    def _import_module(self, module: str, binding: Binding, *, instead: bool) -> None:
        """Import it wherever the binding is made, or once where that is outside every block."""
        if any(inner[0].isupper() or inner == outer for outer, inner in pairwise(module.split("."))):
            raise Decline(f"{module} may be a class, which cannot be imported as a module", _BY_HAND)
        self._require_root(binding)
        first = binding.imports[0]
        places = [first] if self._imports.is_at_top(first) else binding.imports
        for each in places:
            self._imports.add(each, f"import {module}")
        for each in binding.imports:
            is_replaced = each is first or self._imports.is_at_top(each)
            if instead and is_replaced and is_under(self._old, each.name):
                self._imports.remove(each)

    def _respelled(self, names: list[cst.Name], written: str) -> Iterator[Edit]:
        """Go name by name if there are as many, which keeps line breaks and comments between them."""
        words, spans = written.split("."), list(map(self._source.span, names))
        if len(words) == len(names):
            yield from (Edit(*span, word) for span, word in zip(spans, words, strict=True))
        elif set("#()") & set(self._file.text[spans[0][0] : spans[-1][1]]):
            raise Decline(
                "a comment or bracket stands inside the name", _BY_HAND, line=self._source.line(names[0])
            )
        else:
            yield Edit(spans[0][0], spans[-1][1], written)
