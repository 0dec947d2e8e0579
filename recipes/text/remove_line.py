from itertools import groupby

from codemods import Edit, File, Regex, param
from codemods.model.seeking import SeekingRecipe

from ._lines import is_continued, line_above, lines_of
from ._syntax import syntax_check


class RemoveLine(SeekingRecipe):
    """Remove the lines that match."""

    matching: Regex = param("Lines with a match of this go.")

    def looks_for(self) -> str:
        return self.matching

    def sought(self) -> list[str]:
        return [self.matching]

    def visit(self, file: File) -> None:
        check = syntax_check(file)
        numbered = enumerate(lines_of(file.text, self.matching))
        for _, group in groupby(numbered, lambda pair: pair[1].number - pair[0]):
            run = [line for _, line in group]
            first, last = run[0], run[-1]
            # A file that ends without a line break still does afterwards.
            start = (
                first.start
                if last.ending
                else len(file.text[: first.start].removesuffix("\n").removesuffix("\r"))
            )
            with file.change("Remove lines", first.number) as change:
                file.edit(change, Edit(start, last.end + len(last.ending), ""), check=check)
                if is_continued(line_above(file.text, first.start)) != is_continued(last.text):
                    file.note(first.number, "only a part of a command that a backslash continues is removed")
