from codemods import CodemodsError, Decline, File, Recipe, param
from codemods.languages.diff import line_edits
from codemods.languages.line_replacing import GAP, has_lines, line_replacements
from codemods.model.edits import line_number, splice

from ._syntax import syntax_check


class ReplaceLines(Recipe):
    """Replace whole lines with others, in any file. They are found at any indentation, and keep it.

    A line <% ... %> in both texts parts them. The parts are replaced together, or the file is declined.
    """

    old: str = param("Whole lines, one or several.")
    new: str = param("The lines to put in their place, if any.")
    required: bool = param("Decline a file that has neither the old lines nor the new ones.", default=False)

    def validate(self) -> None:
        olds, news = self.old.split(GAP), self.new.split(GAP)
        if not all(map(str.strip, olds)):
            raise CodemodsError("parameter old: it needs a line that is not blank")
        if len(olds) != len(news):
            raise CodemodsError("old and new must have the same number of parts")
        self._parts = list(zip(olds, news, strict=True))

    def looks_for(self) -> str:
        return _first_line(self.old)

    def may_concern(self, path: str, data: bytes) -> bool:
        return self.required or any(_first_line(old).encode() in data for old, _ in self._parts)

    def visit(self, file: File) -> None:
        text, missing = file.text, []
        for old, new in self._parts:
            edits = line_replacements(text, old, new) if _first_line(old) in text else []
            text = splice(text, edits)
            if not edits:
                missing.append((old, new))
        changes = line_edits(file.text, text)
        if not (changes or self.required):
            return
        line = line_number(file.text, changes[0].start) if changes else 1
        with file.change(f"Replace the lines at {self.looks_for()}", line) as change:
            for old, new in missing:
                # That lines are absent does not show that they were removed along with the other parts.
                only_removes = {*new.splitlines()} <= {*old.splitlines()}
                if not has_lines(text, new) or (changes and only_removes):
                    raise Decline(
                        f"it does not have the lines at `{_first_line(old)}`", "make this edit by hand"
                    )
            file.edit(change, *changes, check=syntax_check(file))


def _first_line(lines: str) -> str:
    return lines.strip().partition("\n")[0].strip()
