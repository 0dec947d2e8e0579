"""Turning edits of TOML data into edits of its text."""

import re
from collections.abc import Sequence

from codemods.languages import lines
from codemods.languages.brackets import CommaList
from codemods.languages.toml.document import Keys, Section, TomlFile, Value
from codemods.languages.toml.fragment import Fragment, dotted
from codemods.model.edits import Edit, line_start, newline_at, next_line_start
from codemods.model.errors import Decline

_BLANK_LINES = re.compile(r"(?:[ \t]*\r?\n)*")
_EQUALS = re.compile(r"[ \t]?=[ \t]?(?=[ \t]*\Z)")


class Placing:
    def __init__(self, file: TomlFile, removals: Sequence[Keys]) -> None:
        self._file = file
        self._text = file.text
        self._sections = {section.keys: section for section in file.sections}
        self._gone = set(removals)
        self._added: dict[Value, list[tuple[int, str]]] = {}  # by array or inline table
        self._new_tables: dict[Keys, list[str]] = {}

    def is_written(self, keys: Keys) -> bool:
        """Say whether it has a header or brackets of its own."""
        return keys in self._sections or keys in self._file.values

    def goes(self, keys: Keys) -> bool:
        """Say whether it is removed, or something around it is."""
        return any(keys[:length] in self._gone for length in range(1, len(keys) + 1))

    def edits(
        self, values: Sequence[tuple[Keys, Fragment]], items: Sequence[tuple[Keys, int, Fragment]]
    ) -> list[Edit]:
        edits = [edit for keys, value in values for edit in self._set(keys, value.source)]
        edits += self._deleted_lines()
        for keys, position, value in items:
            self._added.setdefault(self._file.values[keys], []).append((position, value.source))
        for holder in self._file.values.values():
            if not self.goes(holder.keys):
                edits += self._between_brackets(holder)
        return edits + [self._new_table(keys, pairs) for keys, pairs in self._new_tables.items()]

    def _between_brackets(self, holder: Value) -> list[Edit]:
        removed = {index for index, child in enumerate(holder.children) if self.goes(child.keys)}
        if not removed and holder not in self._added:
            return []
        spans = [(child.head, child.end) for child in holder.children]
        padding = " " if self._text[holder.start] == "{" else ""
        commas = CommaList(self._text, (holder.start + 1, holder.end - 1), spans, padding)
        return commas.edits(removed, self._added.get(holder, ()))

    def _set(self, keys: Keys, source: str) -> list[Edit]:
        if old := self._file.values.get(keys):
            return [Edit(old.start, old.end, source.replace("\n", newline_at(self._text, 0)))]
        known = keys[:-1]
        while self._file.at(known) is None:
            known = known[:-1]
        if not isinstance(self._file.at(known), dict):
            raise Decline(f"{dotted(known)} is not a table")
        written = known
        while not self.is_written(written):
            written = written[:-1]
        if inline := self._file.values.get(written):
            pair = self._pair(keys[len(written) :], source, inline.children)
            self._added.setdefault(inline, []).append((len(inline.children), pair))
            return []
        section = self._sections[written]
        siblings = [pair for pair in section.pairs if pair.keys[: len(known)] == known]
        if written == keys[:-1] or (siblings and known != written):
            return [self._new_line(section, self._pair(keys[len(written) :], source, siblings), siblings)]
        self._new_tables.setdefault(keys[:-1], []).append(self._pair(keys[-1:], source, []))
        return []

    def _pair(self, keys: Keys, source: str, siblings: Sequence[Value]) -> str:
        equals = _EQUALS.search(self._text[siblings[-1].head : siblings[-1].start]) if siblings else None
        return dotted(keys) + (equals[0] if equals else " = ") + source

    def _new_line(self, section: Section, pair: str, siblings: Sequence[Value]) -> Edit:
        text = self._text
        if siblings:
            return lines.lines_below(text, siblings[-1].end, lines.indent_at(text, siblings[-1].head) + pair)
        if section.keys:
            return lines.lines_below(text, section.end, lines.indent_at(text, section.start) + pair)
        if len(self._file.sections) > 1:
            return lines.lines_above(text, lines.comments_start(text, self._file.sections[1].start), pair, "")
        return lines.lines_below(text, len(text), pair)

    def _new_table(self, keys: Keys, pairs: list[str]) -> Edit:
        """It goes below the last of its nearest relatives."""
        text, header = self._text, f"[{dotted(keys)}]"
        sections = self._file.sections
        for length in range(len(keys), 0, -1):
            relatives = [section for section in sections if section.keys[:length] == keys[:length]]
            if relatives and relatives[-1] is not sections[-1]:
                return lines.lines_below(text, relatives[-1].end, "", header, *pairs)
            if relatives:
                break
        return lines.paragraph_at_end(text, header, *pairs)

    def _deleted_lines(self) -> list[Edit]:
        edits, floor = [], 0
        last_kept = [section for section in self._file.sections if not self.goes(section.keys)][-1]
        for section in self._file.sections:
            if self.goes(section.keys):
                edits.append(self._without_section(section, floor, section.start >= last_kept.end))
            else:
                floor = section.header_end
                for pair in section.pairs:
                    if self.goes(pair.keys):
                        top = lines.comments_start(self._text, pair.head, floor)
                        edits.append(lines.without_lines(self._text, top, pair.end))
                    floor = pair.end
            floor = section.end
        return edits

    def _without_section(self, section: Section, floor: int, is_at_end: bool) -> Edit:
        """It takes the blank lines below it along or, at the end of the file, those above."""
        text = self._text
        top, end = lines.comments_start(text, section.start, floor), next_line_start(text, section.end)
        if is_at_end:
            while top > floor and not text[line_start(text, top - 1) : top].strip():
                top = line_start(text, top - 1)
        elif blank := _BLANK_LINES.match(text, end):
            end = blank.end()
        return Edit(top, end, "")
