from codemods import CodemodsError, Decline, File, Recipe, param
from codemods.languages.line_replacing import has_lines, line_replacements
from codemods.model.edits import line_number

from ._syntax import syntax_check


class ReplaceLines(Recipe):
    """Replace whole lines with others, in any file. They are found at any indentation, and keep it."""

    old: str = param("Whole lines, one or several.")
    new: str = param("The lines to put in their place, if any.")
    required: bool = param("Decline a file that has neither the old lines nor the new ones.", default=False)

    def validate(self) -> None:
        if not self.old.strip():
            raise CodemodsError("parameter old: it needs a line that is not blank")

    def looks_for(self) -> str:
        return self.old.strip().partition("\n")[0].strip()

    def may_concern(self, path: str, data: bytes) -> bool:
        return self.required or self.looks_for().encode() in data

    def visit(self, file: File) -> None:
        edits = line_replacements(file.text, self.old, self.new) if self.looks_for() in file.text else []
        if self.required and not edits and not has_lines(file.text, self.new):
            raise Decline(f"it does not have the lines at `{self.looks_for()}`", "make this edit by hand")
        check = syntax_check(file)
        for edit in edits:
            with file.change(
                f"Replace the lines at {self.looks_for()}", line_number(file.text, edit.start)
            ) as change:
                file.edit(change, edit, check=check)
