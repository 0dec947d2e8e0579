import re
from collections.abc import Iterator

from codemods import Edit, File, param
from codemods.languages import xml
from codemods.model.edits import line_start

from ._base import XmlRecipe

_PROSE = re.compile(r"[ \t]*<!--[^<>]*-->[ \t]*\r?\n")
_BLANK_LINE = re.compile(r"[ \t]*\r?\n")
_START_TAG = re.compile(r"\s*<\w")
_COMMENT_TEXT = re.compile(r"<!--(.*?)-->", re.DOTALL)
_RULE = re.compile(r"(\W)\1{2,}")
_QUOTED_CHARACTERS = 60


class RemoveElement(XmlRecipe):
    """Remove XML elements, with their lines and the comments that are theirs alone.

    A note quotes the comments that go from other lines than the element's own: those above it, and one that
    starts beside it and goes on below.

    A comment above several elements may be their heading, so it stays, with a note if it comes to stand
    over the next one. It reaches past a blank line to an element of the same name that has no comment. A
    banner, such as `<!-- === Tools === -->`, reaches to the next banner. A comment that a tool applies to
    the next element, such as `<!--suppress Name -->`, goes.

    Of the blank lines above and below what is removed, only the longer run is left.
    """

    path: xml.Path = param("The elements, such as //project[@name='old'].")

    def visit(self, file: File) -> None:
        kept, end = [], 0
        spacing = _Spacing(file.text)
        for element in self.path.find(file):
            if element.start >= end:  # not inside one that goes
                with file.change(f"Remove {element.name}", element.line) as change:
                    removal = spacing.closed(element.removal())
                    file.edit(change, removal, check=xml.check)
                    for where, comments in _comments_on_other_lines(element, removal):
                        file.note(element.line, f'the comment {where} it goes too: "{_quoted(comments)}"')
                    if _passes_comment_on(file.text, removal):
                        file.note(element.line, "the comment above it stays, as it may be a heading")
                    kept.append(file.text[end : element.start])
                    end = element.end
        if kept and self.path.select("".join(kept) + file.text[end:], file.path):
            file.note(
                1, "the path selects other elements once these are gone, so another run would remove more"
            )


class _Spacing:
    """Where removals, given in order, bring two runs of blank lines together, only the longer is left."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._end = 0  # of the last removal
        self._left = 0  # the blank lines that are left right above that

    def closed(self, removal: Edit) -> Edit:
        text, top, end, above = self._text, removal.start, removal.end, 0
        if text[end - 1] != "\n":  # its line stays
            return removal
        while top > self._end and _BLANK_LINE.fullmatch(text, line_start(text, top - 1), top):
            top, above = line_start(text, top - 1), above + 1
        if top == self._end:
            above += self._left
        for _ in range(above):
            if blank := _BLANK_LINE.match(text, end):
                end = blank.end()
        self._end, self._left = end, above
        return removal._replace(end=end)


def _comments_on_other_lines(element: xml.Element, removal: Edit) -> Iterator[tuple[str, str]]:
    """Read from the edit itself, so that none is missed, whichever rule took it for the element's own."""
    if above := element.text[removal.start : element.start].strip():
        yield "above", above
    if "\n" in (after := element.text[element.end : removal.end].rstrip()):
        yield "after", after


def _quoted(comments: str) -> str:
    """Their first words on one line. A banner's rules would fill it, so they are left out."""
    words = " ".join(_COMMENT_TEXT.findall(comments)).split()
    text = " ".join([word for word in words if not _RULE.fullmatch(word)] or words)
    return text if len(text) <= _QUOTED_CHARACTERS else text[: _QUOTED_CHARACTERS - 3] + "..."


def _passes_comment_on(text: str, removal: Edit) -> bool:
    """Say whether a comment that ends on the line above comes to stand over the next element."""
    if not text[line_start(text, removal.start - 1) : removal.start].rstrip().endswith("-->"):
        return False
    above = line_start(text, text.rfind("<!--", 0, removal.start))
    return bool(_PROSE.fullmatch(text, above, removal.start) and _START_TAG.match(text, removal.end))
