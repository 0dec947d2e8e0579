import re

from codemods import Edit, File, Regex, Retired, param
from codemods.languages.text import Replacement
from codemods.model.edits import newline_at
from codemods.model.seeking import SeekingRecipe

from ._lines import lines_of
from ._syntax import syntax_check


class Replace(SeekingRecipe):
    """Replace text, or matches of a regular expression, within the chosen lines of any file."""

    old: str = param("The text to find, within one line.")
    new: str = param("What to put in its place.")
    regex: bool = param("Read `old` as a regular expression, and \\1 in `new` as a group.", default=False)
    lines: Regex | None = param("Only in lines with a match of this.", default=None)

    def validate(self) -> None:
        self._replacement = Replacement(self.old, self.new, self.regex)

    def looks_for(self) -> str:
        return self.old

    def retires(self) -> list[Retired]:
        """The same words count too where they are spaced differently, or wrapped onto the next line."""
        if self.regex or self.lines:
            return []
        pattern = r"\s+".join(map(re.escape, re.split(r"(?<=\S)\s+(?=\S)", self.old)))
        new = r"\r?\n".join(map(re.escape, self.new.split("\n")))
        called = " ".join(self.old.splitlines()) or "a line break"
        reason = "this recipe replaces only the exact text, within one line"
        return [Retired(pattern, called, regex=True, unless=new, in_comments=True, reason=reason)]

    def sought(self) -> list[str]:
        return [self.old] if self.regex else [re.escape(word) for word in self.old.split()]

    def visit(self, file: File) -> None:
        if not self.regex and self.old not in file.text:
            return
        check = syntax_check(file)
        for line in lines_of(file.text, self._replacement.pattern):
            if re.search(self.lines or "", line.text):
                with file.change(f"Replace {self.old}", line.number) as change:
                    ending = newline_at(file.text, line.start)
                    edits = (
                        Edit(line.start + start, line.start + end, new.replace("\n", ending))
                        for start, end, new in self._replacement.edits(line.text)
                    )
                    file.edit(change, *(edit for edit in edits if not _is_made(file, edit)), check=check)


def _is_made(file: File, edit: Edit) -> bool:
    """Say whether the match is a part of a new text of several lines, which one line cannot show."""
    around = file.text[max(edit.end - len(edit.text), 0) : edit.start + len(edit.text)]
    return "\n" in edit.text and edit.text in around
