"""One word of a command line: what it says, and how new text is quoted to stand in it."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from codemods.languages.holes import HOLE
from codemods.model.edits import Edit
from codemods.model.errors import Decline

# sh, pwsh, cmd: those shells. other: more than one of them may read it. flags: arguments that a CI task
# splits. split: a variable that a shell splits, in which quotes are plain characters. json: a list.
Dialect = Literal["sh", "pwsh", "cmd", "other", "flags", "split", "json"]
"""What reads a word: a shell, or something simpler that splits arguments."""

FILLED = "\U000f0000"  # this and the private characters after it stand for text that is not known yet
_UNKNOWN = r"[\U000f0000-\U000fffff]+"
_EXPANSION = (
    HOLE + r"|\$\{[^}]*\}|\$\((?:[^()]|\([^()]*\))*\)|`[^`\n]*`|\$(?:[Ee]nv:)?\w+|\$[@*#?!]|%\w+%|" + _UNKNOWN
)
_EXPANDS = re.compile(_EXPANSION)
_EXPANDS_IN: dict[Dialect, re.Pattern[str]] = {
    "pwsh": re.compile(rf"\$\{{[^}}]*\}}|\$[\w:?]+|(?<!\S)@\w+|{_UNKNOWN}"),
    "cmd": re.compile(rf"%[~\w:=]+%|%~?\w*\d|%\*|%%\w|!\w+!|{_UNKNOWN}"),
}
_ONLY_UNKNOWN = re.compile(_UNKNOWN)
_ESCAPES: dict[Dialect, str] = {"sh": "\\", "json": "\\", "pwsh": "`", "cmd": "^"}
_FLAG = re.compile(rf"""(?:{_EXPANSION}|"[^"]*"|'[^']*'|\\(?!\r?\n)|[^\s\\])++""")
_PLAIN = re.compile(r"[\w+=:,./-]*")
_ORDINARY = re.compile(r"[\w+=:,./ -]+")  # No expansion, quote or escape starts with these.
_SAFE = re.compile(r"[\w@%+=:,./-]*")
# PowerShell cuts -DX=1.2 at the dot, and reads a comma as a list.
_SAFE_IN: dict[Dialect, re.Pattern[str]] = {
    "pwsh": re.compile(r"[\w+=/-]*"),
    "other": re.compile(r"[\w+=/-]*"),
    "cmd": _PLAIN,
}
# What no quoting keeps as it is. PowerShell before 7.3 loses the quotes inside an argument.
_UNQUOTABLE: dict[Dialect, str] = {
    "pwsh": r'["“”‘’]|\s.*\\$',
    "cmd": r'["%!]|\\$',
    "other": r"""["'`%$!“”]|\\$|\\\\""",
    "flags": r"""["'`%$]|\\$""",
    "split": r"""["'`$\\]""",
}


class _Piece(NamedTuple):
    """A part of a word's text, with its end in the script and the quote that is open there."""

    text: str
    end: int
    quote: str
    expands: bool = False


@dataclass(frozen=True)
class Word:
    """`text` has its quotes taken off, and its expansions as they are written."""

    start: int
    end: int
    source: str
    text: str
    is_literal: bool
    pieces: Sequence[_Piece] = field(default=(), compare=False)  # There are none if `text` is the source.

    @classmethod
    def read(
        cls, script: str, start: int, end: int, dialect: Dialect, expansions: Mapping[int, int] | None = None
    ) -> "Word":
        """The word at this span. `expansions` has the end of each that a parser found, by its start."""
        source = script[start:end]
        if _PLAIN.fullmatch(source):
            return cls(start, end, source, source, True)
        pieces = list(_pieces(script, start, end, dialect, expansions or {}))
        text = "".join(piece.text for piece in pieces)
        return cls(start, end, source, text, not any(piece.expands for piece in pieces), pieces)

    @cached_property
    def ends(self) -> list[tuple[int, str]]:
        """For each character of `text`, this has where it ends and the open quote."""
        return [
            (end, piece.quote)
            for piece in self.pieces
            for end in range(piece.end - len(piece.text) + 1, piece.end + 1)
        ]

    @property
    def is_opaque(self) -> bool:
        """Whether it is nothing but expansions, which may stand for any arguments."""
        return not self.is_literal and (
            not _EXPANDS.sub("", self.text) or bool(re.fullmatch(r"(?s)\$\(.*\)|\$\{.*\}|@\w+", self.text))
        )

    @property
    def may_run_on(self) -> bool:
        """Whether it ends like `-DX=1$more`, in an unquoted expansion that may bring further arguments."""
        if self.is_literal or not self.ends or self.ends[-1][1]:
            return False
        last = max(_EXPANDS.finditer(self.text), key=re.Match.end, default=None)
        if last is None or self.text[last.end() :].strip("})"):
            return False
        # After a mark such as `=` or `/`, the value has yet to be completed.
        return bool(re.search(r"[^-=/_.,:;+@]$", self.text[: last.start()]))

    def _end_of(self, index: int) -> tuple[int, str]:
        return self.ends[index] if self.ends else (self.start + index + 1, "")

    def with_tail(
        self, keep: int, text: str, dialect: Dialect, *, raw: bool = False, filled: str = ""
    ) -> Edit:
        """The edit that leaves `keep` characters of the text, and ends it with other text."""
        start, quote = self._end_of(keep - 1) if keep else (self.start, "")
        old = self.source[start - self.start :]
        if quote and raw:
            return Edit(start, self.end, _raw_inside(text, quote, dialect, filled))
        if quote:
            return Edit(start, self.end, inside(text, quote, dialect, filled) + quote)
        like = old[0] if len(old) > 1 and old[0] == old[-1] and old[0] in "'\"" else ""
        is_like_list = (
            dialect == "flags" and not like and ";" in old and _SAFE.fullmatch(text.replace(";", ""))
        )
        if raw or is_like_list or (keep and not text and not like):
            return Edit(start, self.end, text)
        return Edit(start, self.end, quoted(text, dialect, like, filled))

    def with_part(self, start: int, end: int, text: str) -> Edit:
        """The edit that replaces a run of plain characters, such as a flag's name."""
        first, last = self._end_of(start)[0] - 1, self._end_of(end - 1)[0]
        written = self.source[first - self.start : last - self.start]
        if written != self.text[start:end] or not _SAFE.fullmatch(text):
            raise Decline(f"{self.source} is quoted in a way that cannot be followed", "edit it by hand")
        return Edit(first, last, text)


def _pieces(
    script: str, at: int, end: int, dialect: Dialect, expansions: Mapping[int, int]
) -> Iterator[_Piece]:
    quotes, quote = ('"',) if dialect in ("cmd", "json") else ("'", '"'), ""
    while at < end:
        is_inert = quote == "'" and dialect in ("sh", "pwsh")
        expansion = (_ONLY_UNKNOWN if is_inert else _EXPANDS_IN.get(dialect, _EXPANDS)).match(script, at, end)
        character, following = script[at], script[at + 1 : min(at + 2, end)]
        if after := expansions.get(at) or (expansion and expansion.end()):
            yield _Piece(script[at:after], after, quote, expands=True)
            at = after
        elif dialect == "pwsh" and character == following == quote:
            at += 2
            yield _Piece(character, at, quote)
        elif character in quotes and quote in ("", character):
            at, quote = at + 1, "" if quote else character
        elif character == _ESCAPES.get(dialect) and following and _escapes(following, quote, dialect):
            at += 3 if following == "\r" else 2
            yield _Piece(following.strip("\r\n"), at, quote)
        else:
            run = _ORDINARY.match(script, at, end)
            text = run[0] if run else character
            at += len(text)
            yield _Piece(text, at, quote)


def _escapes(character: str, quote: str, dialect: Dialect) -> bool:
    if not quote:
        return True
    return quote == '"' and (dialect == "pwsh" or (dialect != "cmd" and character in '"\\$`\r\n'))


def quoted(text: str, dialect: Dialect, like: str = "", filled: str = "") -> str:
    """A word that stands for exactly this text. Matches of `filled` are left for the service to fill in."""
    own = re.sub(filled, "", text) if filled else text
    if dialect == "json":
        return json.dumps(text, ensure_ascii=False)
    if dialect == "split":
        if re.search(r"""[\s"'$`\\*?\[]""", own):
            raise Decline(f"{text!r} would not stay one argument in this variable", "edit it by hand")
        return text
    if text and not like and _SAFE_IN.get(dialect, _SAFE).fullmatch(own):
        return text
    quote = like or ("'" if dialect == "sh" and re.search(r'[$`\\"!]', own) else '"')
    return quote + inside(text, quote, dialect, filled) + quote


def inside(text: str, quote: str, dialect: Dialect, filled: str = "") -> str:
    """The text as it is written between these quotes."""
    if dialect == "json":
        return json.dumps(text, ensure_ascii=False)[1:-1]
    if "\n" in text:
        raise Decline("the new text has a line break, which an argument cannot hold here")
    parts = re.split(f"({filled})", text) if filled else [text]
    if re.search(_UNQUOTABLE.get(dialect, "(?!)"), "_".join(parts[::2])):
        raise Decline(f"{text!r} cannot be quoted safely here", "set raw=true to write it as it is")
    parts[::2] = [_escaped(part, quote, dialect) for part in parts[::2]]
    return "".join(parts)


def _escaped(text: str, quote: str, dialect: Dialect) -> str:
    if dialect == "sh":
        return text.replace("'", "'\\''") if quote == "'" else re.sub(r'[$`\\"]', r"\\\g<0>", text)
    if dialect == "pwsh":
        return text.replace("'", "''") if quote == "'" else re.sub(r"[$`]", r"`\g<0>", text)
    return text


def _raw_inside(text: str, quote: str, dialect: Dialect, filled: str) -> str:
    """Shell text after an open quote, and the quote's end. The text must mean what it would outside."""
    own = re.sub(filled, "", text) if filled else text
    if not re.search(r"""["'\\]""" if quote == '"' else r"""["'\\$`]""", own):
        return text + quote
    if quote == '"' and re.fullmatch(r'"[^"]*"', text):
        return text[1:]
    if dialect != "sh":
        raise Decline("the new text would land between quotes", "edit it by hand")
    return quote + text


def split_flags(text: str, dialect: Dialect, start: int = 0, end: int | None = None) -> list[Word]:
    """The words of a value that holds only arguments. Marks such as `;` are plain characters there."""
    pattern = re.compile(r'"(?:[^"\\]|\\.)*"') if dialect == "json" else _FLAG
    found = pattern.finditer(text, start, len(text) if end is None else end)
    return [Word.read(text, *each.span(), dialect) for each in found]
