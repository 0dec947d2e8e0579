"""Between XML's source and the characters that it stands for."""

import re
from collections.abc import Mapping

PREDEFINED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}
_VERBATIM = r"<!\[CDATA\[(?P<cdata>.*?)\]\]>|<!--.*?-->|<\?.*?\?>"
_SPECIAL = re.compile(
    rf"{_VERBATIM}|&#x(?P<hex>[0-9a-fA-F]+);|&#(?P<decimal>\d+);|&(?P<name>[^\s&;<]+);", re.S
)
_NOT_ASCII = re.compile(rf"{_VERBATIM}|(?P<character>[^\x00-\x7f])", re.S)
_AMONG_TAGS = re.compile(rf"{_VERBATIM}|(?<=[>;])\s*&(?P<name>[^\s&;<#]+);(?=\s*[<&])", re.S)
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


def decode(source: str, entities: Mapping[str, str]) -> str:
    """Give text without tags as a parser does. A reference to an unknown entity stays as it is."""

    def meaning(found: re.Match[str]) -> str:
        if found["name"]:
            return entities.get(found["name"], found[0])
        if found["hex"] or found["decimal"]:
            code = int(found["hex"], 16) if found["hex"] else int(found["decimal"])
            return chr(code) if code <= 0x10FFFF else found[0]
        return found["cdata"] or ""

    return _SPECIAL.sub(meaning, source.replace("\r\n", "\n"))


def entities_among_tags(source: str) -> dict[str, int]:
    """Return the entities that stand where an element could, and not among words. Each has an offset."""
    return {found["name"]: found.start("name") for found in _AMONG_TAGS.finditer(source) if found["name"]}


def escape(value: str, quote: str) -> str:
    """Return an attribute's value, to stand between these quotes."""
    return value.translate(str.maketrans(_ESCAPES | {quote: "&quot;" if quote == '"' else "&apos;"}))


def with_references(source: str) -> str:
    """Use references for what is not ASCII, except in CDATA and comments, which would not read them."""
    return _NOT_ASCII.sub(lambda found: f"&#{ord(found[0])};" if found["character"] else found[0], source)
