"""The six ways to write a Groovy string: where each ends, what it means, and how text is written in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

CONTINUATION = "\ufdd0"
"""In new text, a backslash and a line break. It is no part of the value."""
_FIRST_PLACEHOLDER = 0xF0000
MAX_INTERPOLATIONS = 10_000

_LETTERS = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r"}
_SHARED_ESCAPES = r"\\\r?\n|\\u+[0-9a-fA-F]{4}|\r\n"
_QUOTED_ESCAPES = r"""|\\[btnfr\\'"$]|\\[0-3][0-7]{2}|\\[0-7]{1,2}"""
_INTERPOLATION = r"\$\{|\$(?=[^\W\d])"


class Form(NamedTuple):
    opening: str
    closing: str
    interpolates: bool
    multiline: bool
    escapes: str  # a pattern for what does not stand for itself

    @property
    def slashy(self) -> bool:
        return "/" in self.opening

    def stops(self) -> re.Pattern[str]:
        """Match what a scanner must act on next. The name of the group says what that is."""
        flaws = "" if self.slashy else r"\\|\$" if self.interpolates else r"\\"
        parts = {
            "escape": self.escapes if self.multiline else self.escapes.replace(r"|\r\n", ""),
            "closing": re.escape(self.closing),
            "interpolation": _INTERPOLATION if self.interpolates else "",
            "flaw": flaws,
            "newline": "" if self.multiline else r"\n",
        }
        return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in parts.items() if pattern))


FORMS = {
    form.opening: form
    for form in (
        Form("'", "'", False, False, _SHARED_ESCAPES + _QUOTED_ESCAPES),
        Form("'''", "'''", False, True, _SHARED_ESCAPES + _QUOTED_ESCAPES),
        Form('"', '"', True, False, _SHARED_ESCAPES + _QUOTED_ESCAPES),
        Form('"""', '"""', True, True, _SHARED_ESCAPES + _QUOTED_ESCAPES),
        Form("/", "/", True, True, _SHARED_ESCAPES + r"|\\/|\\\\(?=u)"),
        Form("$/", "/$", True, True, _SHARED_ESCAPES + r"|\$[$/]|\\\\(?=u)"),
    )
}


class Decoded(NamedTuple):
    """`text[i]` is written at `starts[i]:ends[i]` in the file."""

    text: str
    starts: list[int]
    ends: list[int]
    continuations: list[int]
    placeholders: dict[str, str]


def decode(document: str, start: int, end: int, form: Form, holes: Sequence[tuple[int, int]]) -> Decoded:
    """Read what stands between a string's delimiters. `holes` are the spans of its interpolations."""
    pieces: list[str] = []
    result = Decoded("", [], [], [], {})
    free = free_placeholders(document[start:end])

    def copy(first: int, last: int) -> None:
        pieces.append(document[first:last])
        result.starts.extend(range(first, last))
        result.ends.extend(range(first + 1, last + 1))

    def put(character: str, first: int, last: int) -> None:
        pieces.append(character)
        result.starts.append(first)
        result.ends.append(last)

    escapes = re.compile(form.escapes)
    position = start
    for hole_start, hole_end in [*holes, (end, end)]:
        for escape in escapes.finditer(document, position, hole_start):
            copy(position, escape.start())
            position = escape.end()
            if form.slashy and escape[0] == "\\\\":
                copy(*escape.span())
            elif character := _unescape(escape[0]):
                put(character, *escape.span())
            else:
                result.continuations.append(len(result.starts))
        copy(position, hole_start)
        position = hole_end
        if hole_start < hole_end:
            put(next(free), hole_start, hole_end)
            result.placeholders[pieces[-1]] = document[hole_start:hole_end]
    return result._replace(text="".join(pieces))


def free_placeholders(text: str) -> Iterator[str]:
    taken = set(text)
    yield from (chr(code) for code in count(_FIRST_PLACEHOLDER) if chr(code) not in taken)


def _unescape(escape: str) -> str:
    if escape[-1] == "\n":
        return "" if escape[0] == "\\" else "\n"
    if escape[1] == "u":
        return chr(int(escape[-4:], 16))
    if escape[1].isdigit():
        return chr(int(escape[1:], 8))
    return _LETTERS.get(escape[1], escape[1])


def encode(text: str, form: Form, newline: str, *, cautious: bool = False) -> str:
    """Return the source for text inside a string of this form. A slashy string cannot hold every text.

    `cautious` also escapes what is only special next to certain other characters.
    """
    table = {CONTINUATION: "\\" + newline}
    if form.opening == "/":
        table["/"] = "\\/"
    elif form.opening == "$/":
        table |= {"$": "$$", "/": "$/"} if cautious else {"$": "$$"}
    else:
        table |= {chr(code): f"\\u{code:04x}" for code in (*range(0x20), 0x7F)}
        table |= {character: "\\" + letter for letter, character in _LETTERS.items()} | {"\\": "\\\\"}
        if form.interpolates:
            table["$"] = "\\$"
        if cautious or not form.multiline:
            table[form.opening[0]] = "\\" + form.opening[0]
    if form.multiline:
        table |= {"\n": newline, "\t": "\t"}
    return text.translate(str.maketrans(table))


def quote(text: str, mark: str = "'") -> str:
    """Return a one-line literal whose value is exactly this text. `mark` is `'` or `"`."""
    return mark + encode(text, FORMS[mark], "\n") + mark
