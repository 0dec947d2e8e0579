import re
from typing import Literal

import libcst as cst
from libcst.metadata import Assignment, ClassScope, GlobalScope, ImportAssignment

from codemods import Decline, File, Retired, param
from codemods.languages import python
from codemods.languages.python.editor import change_in
from codemods.languages.python.excerpts import with_mentions

from ._base import PythonRecipe, calls_of, check_dotted, dotted, is_python, last_word


class RenameCall(PythonRecipe):
    """Call another function in place of one, matched as it is written. Imports and definitions stay.

    The new function must be imported or defined already. A use that is not a call is declined.
    """

    old: str = param("The function, such as log.warn.")
    new: str = param("What to call instead.")

    def validate(self) -> None:
        check_dotted(self.old, self.new)

    def looks_for(self) -> str:
        return f"a call of {self.old}"

    def retires(self) -> list[Retired]:
        # `json.load` is no mention of `load`, but `self.log.warn` may be one of `log.warn`.
        word = rf"\b{re.escape(self.old)}\b" if "." in self.old else rf"(?<![\w.]){self.old}\b"
        excused = rf"\b(?:def|class)\s+\w+|{re.escape(self.new)}\b"
        reason = "this recipe changes only plain calls in Python files"
        also_in: Literal["code"] | None = "code" if "." in self.old else None  # one word may mean anything
        return [Retired(word, self.old, regex=True, unless=excused, reason=reason, also_in=also_in)]

    def applies_to(self, file: File) -> bool:
        return "." in self.old or is_python(file.path, file.text)

    def sought(self) -> list[str]:
        return [last_word(self.old)]

    def edit(self, file: File) -> None:
        source = with_mentions(file.text, file.path, self.old, bound=self.new.split("."))
        file.dismiss_all_but(map(source.span, source.find(cst.Name)))
        keywords = [each.keyword for each in source.find(cst.Arg) if each.keyword]
        for node in *keywords, *source.find(cst.Import), *source.find(cst.ImportFrom):
            file.dismiss(*source.span(node))
        wrappers = [each for each in source.find(cst.FunctionDef) if _called_as(source, each) == self.new]
        for call in calls_of(source, self.old):
            start, end = source.span(call.func)
            if any(source.span(each)[0] <= start < source.span(each)[1] for each in wrappers):
                file.dismiss(start, end)
                file.note(source.line(call), f"this call stays, or {self.new} would call itself")
                continue
            with change_in(file, source, f"Call {self.new} in place of {self.old}", call) as edit:
                if dotted(call.func) != self.old:
                    raise Decline(f"{self.old} is imported under another name", "use python.rename-import")
                self._check_names(source, call)
                owner, _, last = self.new.rpartition(".")
                if _may_lack_import(source, call, owner):
                    file.note(source.line(call), f"if {owner} is a module, it may need an import of its own")
                if isinstance(call.func, cst.Attribute) and dotted(call.func.value) == owner:
                    edit.set(call.func.attr, python.Code(last))
                else:
                    edit.set(call.func, python.Code(self.new))

    def _check_names(self, source: python.PythonFile, call: cst.Call) -> None:
        scope, old, new = source.scope(call), self.old.partition(".")[0], self.new.partition(".")[0]
        for name in old, new:
            outer = scope.globals[name]
            is_meant = any(isinstance(each, ImportAssignment) for each in outer) or (outer and old != new)
            is_imported = any(isinstance(each, ImportAssignment) for each in scope[name])
            if is_meant and scope[name] != outer and not is_imported:
                raise Decline(f"{name} is a local variable here", "change it by hand")
        reached = [
            each
            for each in scope[new]
            if not isinstance(each, Assignment) or _has_run(source, each.node, call)
        ]
        if old != new and not reached and (scope[old] or scope[new]):
            raise Decline(f"{new} is not defined here", "import it first, or use python.rename-import")


def _may_lack_import(source: python.PythonFile, call: cst.Call, owner: str) -> bool:
    """`import urllib` does not load `urllib.parse`. A file that names it already is taken to have it."""
    root, dot, _ = owner.partition(".")
    bound = (each.node for each in source.scope(call)[root] if isinstance(each, ImportAssignment))
    return bool(dot) and owner not in source.text and any(isinstance(each, cst.Import) for each in bound)


def _has_run(source: python.PythonFile, binding: cst.CSTNode, call: cst.Call) -> bool:
    """A binding has not run if it stands below a top-level call, or is for a type checker alone."""
    start = source.span(binding)[0]
    for block in source.find(cst.If):
        first, last = source.span(block.body)
        if (dotted(block.test) or "").endswith("TYPE_CHECKING") and first <= start < last:
            return False
    return not isinstance(source.scope(call), GlobalScope) or source.line(binding) <= source.line(call)


def _called_as(source: python.PythonFile, function: cst.FunctionDef) -> str:
    is_method = isinstance(source.scope(function), ClassScope)
    return f"self.{function.name.value}" if is_method else function.name.value
