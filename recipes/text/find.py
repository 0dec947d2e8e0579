from codemods import File, Regex, param
from codemods.model.seeking import SeekingRecipe

from ._lines import lines_of


class Find(SeekingRecipe):
    """Report the lines that match, and change nothing."""

    matching: Regex = param("What to look for.")

    def looks_for(self) -> str:
        return self.matching

    def sought(self) -> list[str]:
        return [self.matching]

    def visit(self, file: File) -> None:
        for line in lines_of(file.text, self.matching):
            file.note(line.number, line.text.strip()[:120])
