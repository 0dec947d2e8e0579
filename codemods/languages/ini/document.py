"""An INI file: where its sections, options and the lines of each value are written."""

import configparser
import re
from functools import lru_cache
from typing import Any, NamedTuple

from codemods.model.edits import line_number
from codemods.model.errors import CodemodsError
from codemods.model.file import File

Data = dict[str, dict[str, list[str]]]
_DELIMITER = re.compile(r"[^=:\r\n]*[=:][ \t]*")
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
    """The data, as configparser reads it. Raises CodemodsError, with the line, if it cannot."""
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
    """configupdater finds the lines of each part, and configparser reads the `data`."""

    def __init__(self, text: str, path: str) -> None:
        import configupdater

        self.text = text
        self.path = path
        self.data = check(text, path)
        self.sections: dict[str, Section] = {}
        self._position = 0
        try:
            document = configupdater.Parser(allow_no_value=True).read_string(text)
        except configparser.Error as error:
            raise _fault(error, path) from error
        for block in document.iter_blocks():
            start = self._pass(block)
            if isinstance(block, configupdater.Section):
                parts = [(part, self._pass(part)) for part in block.iter_blocks()]
                options = [_option(part, at) for part, at in parts if isinstance(part, configupdater.Option)]
                self.sections[block.name] = Section(block.name, start, options)

    def value(self, option: Option) -> list[str]:
        """The lines of an option's value."""
        return [self.text[start:end] for start, end in option.lines]

    def line_at(self, offset: int) -> int:
        return line_number(self.text, offset)

    def _pass(self, block: Any) -> int:
        """Go past the block's own lines, and return where they began."""
        start, source = self._position, "".join(block.lines)
        if not self.text.startswith(source, start):
            raise CodemodsError("configupdater loses its place in this file", self.path, self.line_at(start))
        self._position += len(source)
        return start


def _option(block: Any, start: int) -> Option:
    first, *rest = block.lines
    delimiter = _DELIMITER.match(first)
    at = start + (delimiter.end() if delimiter else len(first.rstrip()))
    spans = [(at, at + len(value_lines(first[at - start :])[0]))]
    position = start + len(first)
    for line in rest:
        text = value_lines(line)[0]
        if text and not text.startswith(("#", ";")):
            at = position + len(line) - len(line.lstrip())
            spans.append((at, at + len(text)))
        position += len(line)
    return Option(block.raw_key, start + len(first) - len(first.lstrip()), spans)


@lru_cache(maxsize=8)
def parse(text: str, path: str = "") -> IniFile:
    """Raises CodemodsError, with the line, if the text is not INI."""
    return IniFile(text, path)


def read(file: File) -> IniFile:
    return parse(file.text, file.path)
