"""From text to elements."""

import re
from functools import lru_cache
from xml.parsers import expat

from codemods.languages.xml import characters
from codemods.languages.xml.element import Element
from codemods.model.errors import CodemodsError

MAX_DEPTH = 200
MAX_TAGS = 1_000_000
_TAG = re.compile(r"""<(?:[^>"']|"[^"]*"|'[^']*')*+>""")
_PLAIN_ENTITY = re.compile(r"""<!--.*?-->|<!ENTITY\s+([^\s%]+)\s+(["'])((?:(?!\2)[^<&%]|&#\w+;)*)\2""", re.S)


@lru_cache(maxsize=8)
def parse(text: str, path: str | None = None) -> Element:
    """Return the document, whose one child is the root. Raises CodemodsError if it is not well-formed."""
    if text.count("<") > MAX_TAGS:
        raise CodemodsError(f"holds more than the limit of {MAX_TAGS:,} tags", path)
    entities = dict(characters.PREDEFINED)
    document = Element(text, 0, 0, None, len(text), [], entities)
    stack = [document]
    parser = expat.ParserCreate("utf-8")

    def opened(*_: object) -> None:
        tag = _TAG.match(text, parser.CurrentByteIndex)
        if tag is None or len(stack) > MAX_DEPTH:
            raise CodemodsError(
                f"nested deeper than the limit of {MAX_DEPTH} levels", path, parser.CurrentLineNumber
            )
        stack[-1].children.append(Element(text, tag.start(), tag.end(), stack[-1], 0, [], entities))
        stack.append(stack[-1].children[-1])

    def closed(_: str) -> None:
        element = stack.pop()
        is_empty_tag = text.startswith("/>", element.tag_end - 2)
        element.end = element.tag_end if is_empty_tag else text.index(">", parser.CurrentByteIndex) + 1

    parser.StartElementHandler, parser.EndElementHandler = opened, closed
    # One ASCII letter for each other character keeps the parser's byte offsets true for the text.
    # References are hidden too, so that it expands none.
    masked = re.sub(r"&[#\w.:-]+;|[^\x00-\x7f]", lambda found: "x" * len(found[0]), text)
    try:
        parser.Parse(masked.encode(), True)
    except expat.ExpatError as error:
        raise CodemodsError(f"not valid XML: {expat.ErrorString(error.code)}", path, error.lineno) from error
    for name, _, value in _PLAIN_ENTITY.findall(text, 0, document.children[0].start):
        entities.setdefault(name, characters.decode(value, {}))
    return document


def check(text: str) -> None:
    """Raise CodemodsError if the text is not well-formed. It suits the `check` of `File.edit`."""
    parse(text.removeprefix("\ufeff"))
