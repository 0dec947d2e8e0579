"""An element, and the edits of its attributes and children."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from xml.parsers import expat

from codemods.languages.notices import is_for_next_line, is_notice
from codemods.languages.xml import characters
from codemods.model.edits import Edit, line_number, line_start, newline_at, next_line_start
from codemods.model.errors import Decline

_NAME = re.compile(r"[^\s/>]*")
_ATTRIBUTE = re.compile(r"""(\s+)([^\s=/>]+)\s*=\s*(["'])(.*?)\3""", re.DOTALL)
_COMMENT = r"<!--(?:(?!--).)*-->"
_REST_OF_LINE = re.compile(rf"[ \t]*(?:{_COMMENT}[ \t]*)?(?=\r?\n|\Z)", re.DOTALL)
_COMMENT_BELOW = re.compile(rf"\r?\n([ \t]+){_COMMENT}[ \t]*(?=\r?\n)", re.DOTALL)
_MARKUP = re.compile(r"</\w|/>")
# As in `<!-- begin tools -->`, `<!-- tools: end -->` and `<!-- /tools -->`.
_SECTION_EDGE = re.compile(r"<!--\W*(?:begin|end)\s|<!--\s*/\w|\s(?:begin|start|end)\W*-->", re.IGNORECASE)
_SIBLING = re.compile(r"[ \t]*(?:<!--\s*)?<[^!/]")  # also one that was commented out
_NEXT_TAG = re.compile(r"\s*(?:<!--\s*)?<([^\s/>!]+)")
_COMMENTS = re.compile(rf"(?:\s*{_COMMENT})*\s*", re.DOTALL)
_RULE = re.compile(r"([=*#~_+])\1\1|- - -")  # as in `<!-- === tools === -->`
# What a preprocessor or a template engine reads: `<?if a ?>`, `{% if a %}`, `{{ if a }}` and `#if (a)`.
_DIRECTIVE = re.compile(
    r"<\?|\{%|\{\{[-~]?\s*(?:[#/^]|(?:if|else|range|with|end)\b)|#(?:if|else|foreach|end)\b"
)
_NOT_READ = re.compile(r"<!--.*?-->|<!\[CDATA\[.*?\]\]>", re.DOTALL)
_TAG_LINE = re.compile(r"\n([ \t]+)<")
_OTHER_ENCODING = re.compile(r"""<\?xml[^>]*encoding\s*=\s*["'](?!utf-?8)""", re.IGNORECASE)


@dataclass(eq=False)
class Element:
    """`text[start:end]` is its source, and its start tag ends at `tag_end`."""

    text: str
    start: int
    tag_end: int
    parent: "Element | None"
    end: int = 0
    children: list["Element"] = field(default_factory=list)
    _entities: dict[str, str] = field(default_factory=dict, repr=False)  # the document's, if plain text

    @property
    def name(self) -> str:
        """Return the name as it is written, with any prefix."""
        found = _NAME.match(self.text, self.start + 1, self.tag_end)
        return found[0] if found else ""

    @property
    def line(self) -> int:
        """Return the line on which it starts."""
        return line_number(self.text, self.start)

    @property
    def attributes(self) -> dict[str, str]:
        """Return the values as a parser gives them, by the names as they are written."""
        return {
            found[2]: characters.decode(re.sub(r"\r\n|[\t\n\r]", " ", found[4]), self._entities)
            for found in self._written()
        }

    @property
    def texts(self) -> list[str]:
        """Return the text before each child and after the last, as a parser gives it."""
        return [characters.decode(self.text[start:end], self._entities) for start, end in gaps(self)]

    def _written(self) -> list[re.Match[str]]:
        return list(_ATTRIBUTE.finditer(self.text, self.start, self.tag_end))

    def with_attribute(self, name: str, value: str) -> list[Edit]:
        """A new attribute goes last, with the quotes and the space of the one before it."""
        if self.attributes.get(name) == value:
            return []
        written = self._written()
        found = next((each for each in written if each[2] == name), written[-1] if written else None)
        quote = found[3] if found else '"'
        source = self._encoded(characters.escape(value, quote))
        attribute = f"{name}={quote}{source}{quote}"
        # Two prefixes may stand for one namespace, and then these are the same attribute.
        namesakes = [
            each[0] for each in written if each[2] != name and each[2].endswith(f":{name.rpartition(':')[2]}")
        ]
        self._check_inside(f"<probe {attribute}{''.join(namesakes)}/>")
        if found and found[2] == name:
            return [Edit(*found.span(4), source)]
        end = found.end() if found else self.start + 1 + len(self.name)
        return [Edit(end, end, (found[1] if found else " ") + attribute)]

    def removal(self) -> Edit:
        """A comment above it goes too, unless that may be the heading of several elements."""
        if self.parent is None or self.parent.parent is None:
            raise Decline("the root element cannot be removed")
        bottom = self._bottom()
        if self._indent is None or bottom is None or self.parent._space_counts:
            return Edit(self.start, self.end, "")
        beside = self.text[self.end : bottom]
        if _MARKUP.search(beside) or _SECTION_EDGE.search(beside):
            return Edit(self.start, bottom - len(beside.lstrip()), "")
        return Edit(self._top(keep_if_unsure=True), next_line_start(self.text, bottom), "")

    def with_child(
        self, source: str, *, after: "Element | None" = None, before: "Element | None" = None
    ) -> Edit:
        """Add an element, last or beside another, on a line of its own if its neighbour has one."""
        source = self._encoded(source.replace("\r\n", "\n"))
        self._check_inside(source)
        if not after and not before:
            if not self.children or self._space_counts:
                return self._with_content(source)
            after = self.children[-1]
        neighbour = after or before
        assert neighbour
        if self._directives and self._directives[0] < neighbour.start < self._directives[-1]:
            raise Decline(
                "that place is between directives, such as <?if?>, that may leave it out or repeat it",
                "add it by hand",
                line=neighbour.line,
            )
        indent, bottom = neighbour._indent, neighbour._bottom()
        if indent is None or self._space_counts or (after and bottom is None):
            at = neighbour.end if after else neighbour.start
            return Edit(at, at, self._laid_out(source, ""))
        lines, newline = indent + self._laid_out(source, indent), newline_at(self.text, neighbour.start)
        if after and bottom:
            return Edit(bottom, bottom, newline + lines)
        top = neighbour._top()
        return Edit(top, top, lines + newline)

    def _with_content(self, source: str) -> Edit:
        is_empty_tag = self.tag_end == self.end
        end = self.end - 2 if is_empty_tag else self.text.rindex("</", 0, self.end)
        start = self.start + len(self.text[self.start : end].rstrip())
        if self._indent is None or self._space_counts:
            start, content = start if is_empty_tag else end, self._laid_out(source, "")
        else:
            step = self._indent.removeprefix(self.parent._indent or "") if self.parent else ""
            indent, newline = self._indent + (step or "  "), newline_at(self.text, self.start)
            content = newline + indent + self._laid_out(source, indent) + newline + self._indent
        return (
            Edit(start, self.end, f">{content}</{self.name}>") if is_empty_tag else Edit(start, end, content)
        )

    def _laid_out(self, source: str, indent: str) -> str:
        """Only line breaks that are layout get the indent. The others are part of a text."""
        from codemods.languages.xml.parser import parse

        if "\n" not in source:
            return source
        new = parse(source).children[0]
        layout = set(new._layout_breaks())
        layout.update(at for at in range(len(source)) if not new.start <= at < new.end)  # comments beside it
        own_step = next((at[1] for at in _TAG_LINE.finditer(source) if at.start() in layout), "")
        step = indent.removeprefix(self._indent or "") or own_step

        def line_break(at: re.Match[str]) -> str:
            if at.start() not in layout:
                return at[0]
            is_nesting = own_step and source.startswith("<", at.end())
            return "\n" + indent + (at[1].replace(own_step, step) if is_nesting else at[1])

        return re.sub(r"\n(?!\n)([ \t]*)", line_break, source).replace(
            "\n", newline_at(self.text, self.start)
        )

    def _layout_breaks(self) -> Iterator[int]:
        spans = [found.span(1) for found in self._written()]
        if self.children and not self._space_counts:
            spans += (gap for gap in gaps(self) if "<![CDATA[" not in self.text[slice(*gap)])
            for child in self.children:
                yield from child._layout_breaks()
        yield from (at for start, end in spans for at in range(start, end) if self.text[at] == "\n")

    def _encoded(self, source: str) -> str:
        return characters.with_references(source) if _OTHER_ENCODING.match(self.text) else source

    def _check_inside(self, source: str) -> None:
        """Read new markup as it would be read here: with the encoding, entities and prefixes in force."""
        if not source.isascii() and _OTHER_ENCODING.match(self.text):
            raise Decline(
                "the file does not declare UTF-8, and a name, comment or CDATA cannot hold a reference",
                "use only ASCII there",
            )
        around = [self]
        while around[-1].parent and around[-1].parent.parent:
            around.append(around[-1].parent)
        prefixes = {
            name: found[0]
            for element in reversed(around)
            for found in element._written()
            if (name := found[2]).startswith("xmlns:")
        }
        prolog = self.text[: around[-1].start]
        try:
            expat.ParserCreate("utf-8", " ").Parse(
                f"{prolog}<p{''.join(prefixes.values())}>{source}</p>", True
            )
        except expat.ExpatError as error:
            raise Decline(f"the result would not be valid XML: {expat.ErrorString(error.code)}") from error

    @cached_property
    def _directives(self) -> list[int]:
        """Return the starts of the gaps between its children that hold a directive."""
        return [
            start for start, end in gaps(self) if _DIRECTIVE.search(_NOT_READ.sub("", self.text[start:end]))
        ]

    @cached_property
    def _space_counts(self) -> bool:
        """Say whether space between its children is content: it stands among text, or is to be preserved."""
        return any(map(str.strip, self.texts)) or self._preserves_space

    @cached_property
    def _preserves_space(self) -> bool:
        if space := self.attributes.get("xml:space"):
            return space == "preserve"
        return self.parent is not None and self.parent._preserves_space

    @property
    def _indent(self) -> str | None:
        """This is None if something stands before the element on its line."""
        at = self.start
        while at and self.text[at - 1] in " \t":
            at -= 1
        return self.text[at : self.start] if not at or self.text[at - 1] == "\n" else None

    def _top(self, *, keep_if_unsure: bool = False) -> int:
        """Return the start of its line, or of its own comments right above it at its indentation.

        The heading of several elements is not its own, nor is a notice, the edge of a section, or markup
        that was commented out. A blank line need not end what a comment is about, so `keep_if_unsure`
        takes it for a heading also if the next element has the same name and no comment.
        """
        top = line_start(self.text, self.start)
        below = next_line_start(self.text, self._bottom() or self.end)
        next_tag = _NEXT_TAG.match(self.text, below)
        may_be_heading = _SIBLING.match(self.text, below) or (
            keep_if_unsure and next_tag and next_tag[1] == self.name
        )
        # What stands under a banner goes on to the next banner, or to the end of the parent.
        between = _COMMENTS.match(self.text, below)
        ends_section = between and (_RULE.search(between[0]) or self.text.startswith("</", between.end()))
        comment = re.compile(rf"{self._indent}{_COMMENT}[ \t]*\r?\n", re.DOTALL)
        while top and self.text[line_start(self.text, top - 1) : top].rstrip().endswith("-->"):
            above = line_start(self.text, max(self.text.rfind("<!--", 0, top), 0))
            lines = self.text[above:top]
            is_about_more = _MARKUP.search(lines) or _SECTION_EDGE.search(lines) or is_notice(lines)
            if is_about_more or not comment.fullmatch(lines):
                break
            is_banner = _RULE.search(lines) and not ends_section
            if (may_be_heading or is_banner) and not is_for_next_line(lines):
                break
            top = above
        return top

    def _bottom(self) -> int | None:
        """Return the end of its last line, or of a comment that starts there. It is None if more follows."""
        rest = _REST_OF_LINE.match(self.text, self.end)
        if not rest:
            return None
        bottom, comment = rest.end(), self.text.find("<!--", *rest.span())
        if comment >= 0:  # it goes on in comments that are aligned with it
            lead = self.text[line_start(self.text, comment) : comment]
            while (below := _COMMENT_BELOW.match(self.text, bottom)) and any(
                len(below[1].expandtabs(tab)) == len(lead.expandtabs(tab)) for tab in (4, 8)
            ):
                bottom = below.end()
        return bottom


def gaps(element: Element) -> list[tuple[int, int]]:
    """Return the spans before each child and after the last."""
    is_empty_tag = element.tag_end == element.end
    closing = element.end if is_empty_tag else element.text.rindex("</", 0, element.end)
    bounds = [
        element.tag_end,
        *(at for child in element.children for at in (child.start, child.end)),
        closing,
    ]
    return list(zip(bounds[::2], bounds[1::2], strict=True))
