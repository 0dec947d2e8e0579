import re
from functools import partial

import libcst as cst

from codemods import File, Retired, param
from codemods.languages import python
from codemods.languages.python.excerpts import with_bindings

from ._base import PythonRecipe, check_dotted, last_word

_LOADERS = ("patch", "import_module", "__import__", "importorskip", "find_spec", "modules")
_PROSE = re.compile(r"(?m)(?:^|['\"]{3})(?!.*(?:>>>|\bimport ))(?!\s*\.\.\. ).+")


class RenameImport(PythonRecipe):
    """Rename an imported module or object, with its imports and its uses.

    Each import is changed where it stands, so one that is guarded or lazy stays so. The file keeps its old
    local name, with `as`, where the new one is taken or another file may import it. Strings are never
    changed: one that names the old module or object is declined, as is a mention in other code, such as
    Cython or a pipeline.
    """

    old: str = param("Its full name, such as distutils.core.setup.")
    new: str = param("Its new full name.")

    def validate(self) -> None:
        check_dotted(self.old, self.new)

    def looks_for(self) -> str:
        return f"an import of {self.old}"

    def retires(self) -> list[Retired]:
        old, new = re.escape(self.old), re.escape(self.new) + r"\b"
        module, _, last = self.old.rpartition(".")
        # Each choice starts with plain text and then looks behind it, which lets a search skip ahead.
        if module:
            named = rf"{old}(?<![\w./-]{old})\b(?!-)"
            named += rf"|from(?<!\wfrom) {re.escape(module)} c?import [^;#\n]*\b{last}\b(?<! as {last})"
        else:  # One word, such as `yaml`, is common in prose. It counts only where it is written as a module.
            named = rf"{old}\b(?:(?<=['\"]{old})(?=[.:]\w)|(?<=\bimport {old})|(?<=-m {old})"
            named += rf"|(?<=\bcimport {old})|(?<=\bfrom {old})(?=[\w.]* c?import\b))"
        loaded = rf"[(\[](?=\s*['\"]{old}\b)(?:{'|'.join(f'(?<={each}.)' for each in _LOADERS)})\s*.{old}"
        excused = rf"(?:[(\[]\s*['\"])?{new}" if self.new.startswith(self.old + ".") else ""
        reason = "this recipe changes only Python's imports and the names that they bind"
        retired = partial(Retired, called=self.old, regex=True, reason=reason, also_in="code")
        return [
            retired(loaded, unless=excused, together=True),
            retired(named, unless=f"{loaded}|{excused}" if excused else loaded),
        ]

    def sought(self) -> list[str]:
        return [last_word(self.old)]

    def edit(self, file: File) -> None:
        root = self.old.partition(".")[0]
        if not re.search(last_word(root), file.text) and root not in file.path.split("/"):
            return
        python.rename_import(file, self.old, self.new)
        source = with_bindings(file.text, file.path, self.old, self.new)
        for name in *source.find(cst.Name), *source.hidden:
            # Its binding was followed, so if the name is left, it stands for something else.
            if name.value == root and source.scope(name)[root]:
                file.dismiss(*source.span(name))
        for statement in source.find(cst.Expr):
            if isinstance(statement.value, cst.SimpleString):  # a docstring, in which only examples count
                for line in _PROSE.finditer(file.text, *source.span(statement)):
                    file.dismiss(*line.span())
