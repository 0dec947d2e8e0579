"""Text to tokens. Brackets and interpolations become groups, so what comes out is balanced."""

import re
from functools import cache
from typing import cast

from codemods.languages.groovy.forms import FORMS, MAX_INTERPOLATIONS, Form
from codemods.languages.groovy.nodes import Group, Kind, String, Token
from codemods.model.edits import line_number
from codemods.model.errors import CodemodsError

MAX_DEPTH = 100

_CLOSERS = {"(": ")", "[": "]", "{": "}", "${": "}"}
_BEFORE_A_VALUE = {"return", "case", "assert", "in", "else"}
_BEFORE_A_CONDITION = {"if", "while", "for"}
_TOKEN = re.compile(
    r"""(?:[^\S\n]|\\\r?\n)*+(?:
      (?P<newline>\n)
    | (?P<comment>//[^\r\n]*|\A\#![^\r\n]*|/\*.*?\*/)
    | (?P<unclosed>/\*)
    | (?P<string>'''|\"\"\"|['"]|\$/)
    | (?P<name>(?:[^\W\d]|\$)[\w$]*)
    | (?P<number>\d\w*(?:\.\d\w*)?)
    | (?P<group>[(\[{])
    | (?P<closer>[)\]}]|\Z)
    | (?P<operator>==~|<=>|\.\.<?|[?*]\.|\.[&@*]|->|\+\+|--|&&|\|\||\?:|=~|<<|[-+*%&|^<>=!]=|.)
    )""",
    re.VERBOSE | re.DOTALL,
)
_PATH_PART = re.compile(r"(\.?)([^\W\d]\w*)")
_stops = cache(Form.stops)


class Scanner:
    """`flaws` are the mistakes in strings that Groovy rejects but that leave the structure clear."""

    def __init__(self, text: str, path: str | None = None) -> None:
        self._text = text
        self._path = path
        self.comments: list[Token] = []
        self.flaws: list[str] = []

    def scan(self) -> Group:
        """Return the whole text, as a group with no brackets."""
        return self._group(0, "", 0)

    def _error(self, reason: str, offset: int) -> CodemodsError:
        return CodemodsError(reason, self._path, line_number(self._text, offset))

    def _group(self, start: int, opener: str, depth: int) -> Group:
        if depth > MAX_DEPTH:
            raise self._error(f"nested deeper than the limit of {MAX_DEPTH} levels", start)
        text = self._text
        tokens: list[Token] = []
        position = start + len(opener)
        while match := _TOKEN.match(text, position):
            kind = cast(str, match.lastgroup)
            word, (first, position) = match[kind], match.span(kind)
            if kind == "closer":
                self._check_closer(opener, start, word, first)
                break
            if kind == "unclosed":
                raise self._error("this comment is never closed", first)
            if kind == "comment":
                self.comments.append(Token(text, first, position, "comment", ""))
            elif kind == "group":
                tokens.append(self._group(first, word, depth + 1))
                position = tokens[-1].end
            elif kind == "string" or (word == "/" and _value_expected(tokens)):
                tokens.append(self._string(first, FORMS[word], depth))
                position = tokens[-1].end
            elif word == "/" and text.startswith("=", position):
                position += 1
                tokens.append(Token(text, first, position, "operator", "/="))
            elif kind != "newline" or opener not in ("(", "["):
                tokens.append(Token(text, first, position, cast(Kind, kind), word))
        return Group(text, start, position, "group", opener, tokens)

    def _check_closer(self, opener: str, opened: int, closer: str, closed: int) -> None:
        if closer == _CLOSERS.get(opener, ""):
            return
        if not closer:
            raise self._error(f"this {opener} is never closed", opened)
        if not opener:
            raise self._error(f"this {closer} closes nothing", closed)
        line = line_number(self._text, opened)
        raise self._error(f"this {closer} does not match the {opener} on line {line}", closed)

    def _string(self, start: int, form: Form, depth: int) -> String:
        interpolations: list[Group] = []
        position = start + len(form.opening)
        while (stop := _stops(form).search(self._text, position)) and stop.lastgroup != "newline":
            position = stop.end()
            if stop.lastgroup == "closing":
                return String(self._text, start, position, "string", "", form, interpolations)
            if stop.lastgroup == "flaw":
                self.flaws.append(f"a string has a stray {stop[0]}; Groovy wants \\{stop[0]}")
            elif stop.lastgroup == "interpolation":
                if len(interpolations) == MAX_INTERPOLATIONS:
                    limit = f"the limit of {MAX_INTERPOLATIONS:,} interpolations"
                    raise self._error(f"this string has more than {limit}", start)
                at = stop.start()
                interpolations.append(
                    self._group(at, "${", depth + 1) if stop[0] == "${" else self._path_at(at)
                )
                position = interpolations[-1].end
        raise self._error(f"the string that starts with {form.opening} is never closed", start)

    def _path_at(self, start: int) -> Group:
        """Read an interpolation without braces: `$env.HOME`."""
        tokens: list[Token] = []
        position = start + 1
        while part := _PATH_PART.match(self._text, position):
            if part[1]:
                tokens.append(Token(self._text, *part.span(1), "operator", "."))
            tokens.append(Token(self._text, *part.span(2), "name", part[2]))
            position = part.end()
        return Group(self._text, start, position, "group", "$", tokens)


def _value_expected(tokens: list[Token]) -> bool:
    """Say whether a slash after these tokens starts a string. After a value, it divides."""
    if not tokens:
        return True
    last = tokens[-1]
    if last.kind == "operator":
        return last.word not in ("++", "--")
    if last.word == "(" and len(tokens) > 1:
        is_method = len(tokens) > 2 and tokens[-3].word.endswith(".")
        return tokens[-2].word in _BEFORE_A_CONDITION and not is_method
    return last.kind == "newline" or last.word in _BEFORE_A_VALUE
