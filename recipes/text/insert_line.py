from codemods import CodemodsError, File, Regex, param
from codemods.languages.lines import lines_above, lines_below
from codemods.model.seeking import SeekingRecipe

from ._lines import is_continued, line_above, lines_of
from ._syntax import syntax_check


class InsertLine(SeekingRecipe):
    """Insert a line beside another, or last, unless the file has it."""

    line: str = param("The new line, or several.")
    after: Regex | None = param("After the last line with a match of this.", default=None)
    before: Regex | None = param("Before the first line with a match of this.", default=None)

    def validate(self) -> None:
        if self.after and self.before:
            raise CodemodsError("give after or before, not both")

    def looks_for(self) -> str:
        return self.after or self.before or ""

    def sought(self) -> list[str]:
        return [self.looks_for()]

    def visit(self, file: File) -> None:
        found = list(lines_of(file.text, self.after or self.before))
        if not found and (self.after or self.before):
            return
        anchor = found[0 if self.before else -1] if found else None
        with file.change("Insert a line", anchor.number if anchor else 1) as change:
            new = "\n".join(self.line.splitlines())
            if f"\n{new}\n" not in "\n".join(["", *(line.text for line in lines_of(file.text)), ""]):
                beside = lines_above if self.before else lines_below
                edit = beside(file.text, anchor.start if anchor else 0, new)
                file.edit(change, edit, check=syntax_check(file))
                if anchor and not is_continued(new):
                    above = line_above(file.text, anchor.start) if self.before else anchor.text
                    if is_continued(above):
                        file.note(anchor.number, "the new line cuts a command that a backslash continues")
