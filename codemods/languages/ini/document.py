"""An INI file: where its sections, options and the lines of each value are written."""

import configparser
import re
from functools import lru_cache
from typing import NamedTuple

from codemods.model.errors import CodemodsError
from codemods.model.file import File

Data = dict[str, dict[str, list[str]]]
_CONTENT = re.compile(r"(?m)^[^\S\n]*([^\s#;][^\r\n]*)")  # a line that is neither blank nor a comment
_KEY = re.compile(r"([^=:]*[^=:\s])(?:\s*[=:][ \t]*)?")
# Some readers take this for a comment and some for a part of the value. Either way, it stays.
_LINE_COMMENT = re.compile(r"\s+#\s.*")


class Option(NamedTuple):
    """`lines` are the spans of the value, without comments. The first is beside the key, and may be empty."""

    name: str
    start: int
    lines: list[tuple[int, int]]

    @property
    def end(self) -> int:
        return self.lines[-1][1]


class Section(NamedTuple):
    name: str
    start: int
    options: list[Option]

    def get(self, name: str) -> Option | None:
        """As in configparser, the case of a key does not count."""
        return next((option for option in self.options if option.name.lower() == name.lower()), None)


def value_lines(value: str) -> list[str]:
    """Return the value's lines as `IniFile.value` gives them."""
    first, *rest = (_LINE_COMMENT.sub("", line.strip()) for line in value.split("\n"))
    return [first, *filter(None, rest)]


def check(text: str, path: str | None = None) -> Data:
    """Return the data, as configparser reads it. Raises CodemodsError, with the line, if it cannot."""
    parser = configparser.RawConfigParser(allow_no_value=True, default_section="\n")
    try:
        parser.read_string(text)
    except (configparser.Error, AttributeError) as error:
        raise _fault(error, path) from error
    return {
        name: {key: value_lines(value or "") for key, value in parser.items(name)}
        for name in parser.sections()
    }


def _fault(error: Exception, path: str | None) -> CodemodsError:
    line = getattr(error, "lineno", None) or getattr(error, "errors", [[None]])[0][0]
    reason = "a line is neither a section, an option nor part of a value"
    if isinstance(error, configparser.MissingSectionHeaderError):
        reason = "an option stands before the first [section]"
    elif isinstance(error, configparser.DuplicateOptionError):
        reason = f"the key {error.option} is repeated"
    elif isinstance(error, configparser.DuplicateSectionError):
        reason = f"the section {error.section} is repeated"
    return CodemodsError(f"not valid INI: {reason}", path, line)


class IniFile:
    """configparser reads the `data`, and has the last word on each edit. It gives no spans."""

    def __init__(self, text: str, path: str) -> None:
        self.text = text
        self.path = path
        self.data = check(text, path)
        self.sections = {section.name: section for section in _sections(text)}

    def value(self, option: Option) -> list[str]:
        """Return the lines of an option's value."""
        return [self.text[start:end] for start, end in option.lines]


def _sections(text: str) -> list[Section]:
    """A line goes on with a value if it is indented further than that value's key."""
    sections: list[Section] = []
    option, key_indent = None, 0
    for line in _CONTENT.finditer(text):
        start, indent = line.start(1), line.start(1) - line.start()
        if option and indent > key_indent:
            option.lines.append(_span_of_value(start, line[1]))
        elif header := configparser.RawConfigParser.SECTCRE.match(line[1]):
            sections.append(Section(header["header"], line.start(), []))
            option = None
        elif key := _KEY.match(line[1]):
            option = Option(key[1], start, [_span_of_value(start + key.end(), line[1][key.end() :])])
            sections[-1].options.append(option)
            key_indent = indent
    return sections


def _span_of_value(start: int, rest_of_line: str) -> tuple[int, int]:
    return start, start + len(value_lines(rest_of_line)[0])


@lru_cache(maxsize=8)
def parse(text: str, path: str = "") -> IniFile:
    """Raises CodemodsError, with the line, if the text is not INI."""
    return IniFile(text, path)


def read(file: File) -> IniFile:
    return parse(file.text, file.path)
