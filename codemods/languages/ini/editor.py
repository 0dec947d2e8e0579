"""The edits that a recipe can ask of an INI file, and the data that must result."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Self

from codemods.languages import lines
from codemods.languages.ini.document import IniFile, Option, Section, check, value_lines
from codemods.model.change import Draft
from codemods.model.edits import Edit, line_end, next_line_start, splice
from codemods.model.errors import CodemodsError, Decline


@dataclass
class IniDraft(Draft):
    """It has the new `values`, by section and key, and the new `names` of sections.

    An option and its section are added if need be, and the lines that stay keep their comments. A section
    whose name is None goes, with its comments.
    """

    file: IniFile
    values: dict[tuple[str, str], str] = field(default_factory=dict)
    names: dict[str, str | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.path, self.base = self.file.path, self.file.text

    @classmethod
    def combine(cls, drafts: Sequence[Self]) -> str:
        file = drafts[0].file
        names = {name: to for draft in drafts for name, to in draft.names.items()}
        intended = deepcopy(file.data)
        edits = [_renamed(file, file.sections[name], to) for name, to in names.items()]
        for (section, key), value in (pair for draft in drafts for pair in draft.values.items()):
            if names.get(section, section) is not None:
                edits += _edits(file, section, key, value)
                intended.setdefault(section, {})[key.lower()] = value_lines(value)
        intended = {to: options for name, options in intended.items() if (to := names.get(name, name))}
        text = lines.ending_like(file.text, splice(file.text, edits))
        try:
            is_sound = check(text) == intended
        except CodemodsError:
            is_sound = False
        if not is_sound:
            raise Decline("configparser would not read the result as intended", "make this edit by hand")
        return text


def _renamed(file: IniFile, section: Section, to: str | None) -> Edit:
    """A section that goes takes the blank lines above it along."""
    text = file.text
    if to is not None:
        start = text.index(section.name, section.start)
        return Edit(start, start + len(section.name), to)
    above = text[: lines.comments_start(text, section.start)].rstrip()
    return Edit(
        next_line_start(text, len(above)) if above else 0, next_line_start(text, _end_of(section)), ""
    )


def _edits(file: IniFile, name: str, key: str, value: str) -> list[Edit]:
    text, section = file.text, file.sections.get(name)
    option = section and section.get(key)
    if option:
        return _changed_lines(file, option, value)
    if section:
        return [lines.lines_below(text, _end_of(section), *_new_option(file, section, key, value))]
    return [lines.paragraph_at_end(text, f"[{name}]", *_new_option(file, None, key, value))]


def _end_of(section: Section) -> int:
    return section.options[-1].end if section.options else section.start


def _new_option(file: IniFile, section: Section | None, key: str, value: str) -> list[str]:
    """It is written like the last option of its section, or else of the file."""
    options = section.options if section and section.options else _all_options(file)
    models = [option for option in options if file.value(option)[0]]
    source = file.text[models[-1].start : models[-1].lines[0][0]] if models else ""
    delimiter = re.search(r" ?[=:] ?(?=\s*$)", source)
    indent = lines.indent_at(file.text, options[-1].start) if options else ""
    first, *rest = _written_lines(value)
    head = f"{indent}{key}{delimiter[0] if delimiter else ' = '}{first}".rstrip()
    return [head, *(indent + _step(file) + line for line in rest)]


def _written_lines(value: str) -> list[str]:
    first, *rest = (line.strip() for line in value.split("\n"))
    return [first, *filter(None, rest)]


def _all_options(file: IniFile) -> list[Option]:
    return [option for section in file.sections.values() for option in section.options]


def _step(file: IniFile) -> str:
    """Return how far the file indents the later lines of a value."""
    option = next((option for option in _all_options(file) if len(option.lines) > 1), None)
    if option is None:
        return "    "
    return lines.indent_at(file.text, option.end)[len(lines.indent_at(file.text, option.start)) :]


def _changed_lines(file: IniFile, option: Option, value: str) -> list[Edit]:
    text, spans = file.text, option.lines
    first, *rest = _written_lines(value)
    edits = [_first_line(file, option, first)]
    indent = lines.indent_at(text, option.end) + ("" if len(spans) > 1 else _step(file))
    matcher = SequenceMatcher(None, file.value(option)[1:], rest, autojunk=False)
    for tag, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        if tag == "equal":
            continue
        old, new = list(range(old_from + 1, old_to + 1)), rest[new_from:new_to]
        while len(old) > len(new):
            index = _least_like(file, option, old, new)
            old.remove(index)
            top = lines.comments_start(text, spans[index][0], spans[index - 1][1])
            edits.append(lines.without_lines(text, top, spans[index][1]))
        edits += (_replaced(text, spans[index], line) for index, line in zip(old, new, strict=False))
        if added := new[len(old) :]:
            edits.append(lines.lines_below(text, spans[old_to][1], *(indent + line for line in added)))
    return edits


def _least_like(file: IniFile, option: Option, old: list[int], new: list[str]) -> int:
    """Which of the old lines goes, so that a line that is only reworded keeps its comments."""
    if not new or len(old) > 20:
        return old[-1]
    written = file.value(option)
    return min(
        old, key=lambda index: max(SequenceMatcher(None, written[index], each).ratio() for each in new)
    )


def _replaced(text: str, span: tuple[int, int], line: str) -> Edit:
    """A comment in the new line takes the place of the old one."""
    has_comment = value_lines(line) != [line]
    return Edit(span[0], line_end(text, span[1]) if has_comment else span[1], line)


def _first_line(file: IniFile, option: Option, line: str) -> Edit:
    text, (start, end) = file.text, option.lines[0]
    head = text[option.start : start]
    if not line:
        return Edit(option.start + len(head.rstrip()) if start < end else start, end, "")
    if not head.rstrip().endswith(("=", ":")):
        return Edit(start, end, f" = {line}")
    is_spaced = start == end and head.endswith((" =", ":"))
    return _replaced(text, (start, end), " " * is_spaced + line)
