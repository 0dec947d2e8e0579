import re

from codemods import Decline, Edit, File, param
from codemods.languages import groovy
from codemods.languages.text import Replacement
from codemods.model.seeking import words_of

from ._base import StageRecipe


class ReplaceInStrings(StageRecipe):
    """Replace text inside Groovy strings of every form, and never in code or comments."""

    old: str = param("The text to find.")
    new: str = param("What to put in its place. It is escaped for the string.")
    regex: bool = param("Read `old` as a regular expression, and \\1 in `new` as a group.", default=False)

    def validate(self) -> None:
        self._replacement = Replacement(self.old, self.new, self.regex)

    def looks_for(self) -> str:
        return f"a string with {self.old!r}"

    def sought(self) -> list[str]:
        return [self.old] if self.regex else words_of(self.old)

    def visit(self, file: File) -> None:
        for string in filter(self.in_scope, groovy.read(file).strings):
            if self._replacement.pattern.search(string.text):
                with groovy.change(file, f"Replace {self.old} with {self.new or 'nothing'}", string) as edit:
                    if edits := self._replacement.edits(string.text):
                        if not self.regex and any(_cuts_number(string.text, each) for each in edits):
                            raise Decline(
                                "the text is part of a longer number here",
                                "say where it ends, with regex=true",
                            )
                        edit.edit_text(string, *edits)
            if not self.regex and self._is_written_in(string):
                reason = "the text is written here, but as an interpolation or an escape"
                file.decline(groovy.read(file).line(string), reason, "edit it by hand")

    def _is_written_in(self, string: groovy.String) -> bool:
        """Say whether the source shows the text where the value does not have it. Code in `${ }` aside."""
        if not re.search(r"[$\\{}]", self.old):
            return False
        in_code = sum(
            each.source[1:].removeprefix("{").removesuffix("}").count(self.old)
            for each in string.interpolations
        )
        return string.source.count(self.old) - in_code > string.text.count(self.old)


def _cuts_number(text: str, edit: Edit) -> bool:
    """For example, 3.1 cuts 3.10."""
    return any(at and re.fullmatch(r"\d\d", text[at - 1 : at + 1]) for at in (edit.start, edit.end))
