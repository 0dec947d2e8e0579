from codemods import CodemodsError, Decline, File, Recipe, param
from codemods.languages import yaml
from codemods.languages.line_replacing import line_replacements
from codemods.model.edits import line_number


class Restyle(Recipe):
    """Replace lines with others that hold the same data: for comments, blank lines, quotes and indentation.

    The lines are found at any indentation, which the new ones get too.
    """

    files = yaml.FILES
    old: str = param("Whole lines, one or several.")
    new: str = param("The lines to put in their place, if any.")

    def validate(self) -> None:
        if not self.old.strip():
            raise CodemodsError("parameter old: it needs a line that is not blank")

    def looks_for(self) -> str:
        return self.old.strip().partition("\n")[0]

    def visit(self, file: File) -> None:
        if self.looks_for() not in file.text:
            return
        data = _data(file.text, file.path)

        def check(text: str) -> None:
            if _data(text, file.path) != data:
                raise Decline("the new lines would change the data here")

        for edit in line_replacements(file.text, self.old, self.new):
            with file.change("Restyle lines", line_number(file.text, edit.start)) as change:
                file.edit(change, edit, check=check)


def _data(text: str, path: str) -> list[object]:
    return [document.meaning() for document in yaml.parse(text, path).documents]
