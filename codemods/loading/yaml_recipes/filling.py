"""Putting a parameter's value where `<% name %>` stands, so that it stays text in its new place."""

import re
from collections.abc import Callable, Iterator, Mapping

from codemods.languages import yaml
from codemods.languages.yaml.comments import comments_in
from codemods.languages.yaml.nodes import scalars_in
from codemods.model.edits import Edit
from codemods.model.errors import CodemodsError, Decline
from codemods.model.parameters import Regex, as_typed

# Captures (`<% @.name %>`) and ERB (`<%= name %>`) do not match. `<%% name %>` is written out with one %.
_PLACEHOLDER = re.compile(r"<%(?P<literal>%?) *(?P<name>[A-Za-z][\w-]*) *%>")
_PATH_STRING = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\"""")
_PATH_PATTERN = re.compile(r"\b(?:match|search)\((?:[^()'\"]|'[^']*'|\"[^\"]*\")*,\s*\Z")
_PATH_TOKEN = re.compile(f"(?P<string>{_PATH_STRING.pattern})|(?P<dots>\\.{{0,2}}){_PLACEHOLDER.pattern}")
_I_REGEXP_SPECIAL = re.compile(r"[()*+.?\[\\\]^{|}-]")


def names_in(text: str) -> Iterator[re.Match[str]]:
    return (match for match in _PLACEHOLDER.finditer(text) if not match["literal"])


class Filler:
    """`values` are the recipe's arguments by name. None stands for an optional one that was left out."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self.values = values

    @staticmethod
    def sole_name(text: str) -> str | None:
        """Return the parameter's name, if the text is nothing but one placeholder."""
        match = _PLACEHOLDER.fullmatch(text)
        return match["name"] if match and not match["literal"] else None

    def text(self, text: str, escape: Callable[[str], str] = str) -> str:
        return _PLACEHOLDER.sub(lambda match: self._spelled(match, escape), text)

    def regex(self, text: str) -> str:
        return self.text(text, re.escape)

    def replacement(self, text: str) -> str:
        return self.text(text, lambda value: value.replace("\\", "\\\\"))

    def path(self, text: str) -> str:
        """In a JSONPath, text becomes a key after a dot, a part of a string in quotes, or else a string."""
        return self.text(text) if self.sole_name(text) else _PATH_TOKEN.sub(self._path_token, text)

    def value(self, fragment: yaml.Fragment) -> str:
        if not _PLACEHOLDER.search(fragment.text):
            return fragment.text
        edit = yaml.Editor()
        try:
            for scalar in scalars_in(fragment.node):
                self._fill_scalar(edit, scalar)
            for comment in comments_in(fragment.node):
                edit.set_comment(fragment.node, comment, " ".join(self.text(comment.text).splitlines()))
            return edit.result(fragment.file).text
        except Decline as why:
            raise CodemodsError(f"the value cannot take its parameters: {why.reason}") from why

    def _fill_scalar(self, edit: yaml.Editor, scalar: yaml.Scalar) -> None:
        name = None if scalar.style or scalar.is_key else self.sole_name(scalar.text)
        if name and self.values[name] is None:
            edit.delete(scalar)
        elif name:
            edit.set(scalar, as_yaml(self.values[name]))
        else:
            found = _PLACEHOLDER.finditer(scalar.text)
            edit.edit_text(scalar, *(Edit(*match.span(), self._spelled(match, str)) for match in found))

    def _spelled(self, match: re.Match[str], escape: Callable[[str], str]) -> str:
        if match["literal"]:
            return match[0].replace("<%%", "<%")
        value = self.values[match["name"]]
        if isinstance(value, list | dict):
            raise CodemodsError(f"{match['name']} holds several values, so it must stand alone")
        if isinstance(value, Regex):
            is_part_of_pattern = escape in (re.escape, _escape_i_regexp) and match.string != match[0]
            return f"({value})" if is_part_of_pattern else value
        return escape("" if value is None else as_typed(value))

    def _path_token(self, token: re.Match[str]) -> str:
        if string := token["string"]:
            escape = _escape_i_regexp if _PATH_PATTERN.search(token.string, 0, token.start()) else str
            return _PLACEHOLDER.sub(lambda match: _in_quotes(self._spelled(match, escape), string[0]), string)
        value = self.values.get(token["name"])
        word = self.text(token[0].lstrip("."))
        if token["dots"]:
            return f"{'..' * (token['dots'] == '..')}['{_in_quotes(word)}']"
        return word if isinstance(value, int | yaml.Path) else f"'{_in_quotes(word)}'"


def as_yaml(value: object) -> yaml.Fragment:
    return yaml.Fragment.of(str(value) if isinstance(value, yaml.Path) else value)


def _escape_i_regexp(text: str) -> str:
    """Escape the text for `match` and `search`, whose dialect allows only these escapes."""
    return _I_REGEXP_SPECIAL.sub(r"\\\g<0>", text).replace("$", "[$]")


def _in_quotes(text: str, quote: str = "'") -> str:
    escaped = text.replace("\\", "\\\\").replace(quote, "\\" + quote)
    return re.sub(r"[\x00-\x1f]", lambda match: f"\\u{ord(match[0]):04x}", escaped)
