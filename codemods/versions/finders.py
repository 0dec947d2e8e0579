"""Finding the texts of a place in each file format, and writing an outcome back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from codemods.languages import ini, lines, toml, yaml
from codemods.languages.toml.fragment import quote
from codemods.model.change import Change
from codemods.model.edits import Edit, line_start
from codemods.model.file import File
from codemods.pipelines.matrix_items import rewrite, written_like
from codemods.versions.kinds import Kind
from codemods.versions.moves import Outcome

_path = cache(yaml.Path)


class Spot(NamedTuple):
    """This is a text of a file, or those of a list. `write` makes an outcome part of a change.

    It has a `kind` of its own where that depends on the rest of the file.
    """

    start: int
    end: int
    texts: list[str]
    write: Callable[[Change, Outcome], None]
    kind: Kind | None = None


class Finder(ABC):
    @abstractmethod
    def spots(self, file: File) -> Iterator[Spot]:
        """Raises CodemodsError if the file cannot be read."""


class ItemEdits(NamedTuple):
    """These are an outcome's edits of a list. `added` has a position, a model's index and the text."""

    changed: dict[int, str]
    removed: list[int]
    added: list[tuple[int, int, str]]

    @classmethod
    def of(cls, texts: Sequence[str], outcome: Outcome) -> "ItemEdits":
        edits = cls({}, [], [])
        for index, (text, new) in enumerate(zip(texts, outcome, strict=True)):
            if not new:
                edits.removed.append(index)
                continue
            own = new.index(text) if text in new else 0
            if new[own] != text:
                edits.changed[index] = new[own]
            edits.added.extend(
                (index + (place > own), index, each) for place, each in enumerate(new) if place != own
            )
        return edits


class Toml(Finder):
    """It finds the strings and arrays at some JSONPaths, which may go on from the one that they are `below`.

    A string that is left with nothing goes. If it `guards` its table, as a condition does, the table goes
    when nothing is left, and only the string when it is empty.
    """

    def __init__(self, *paths: str, below: str = "", guards: bool = False) -> None:
        self._paths = [below + path for path in paths]
        self._guards = guards

    def spots(self, file: File) -> Iterator[Spot]:
        document = toml.read(file)
        found = (keys for path in self._paths for keys in _path(path).locations(document.data))
        for keys in dict.fromkeys(found):
            data = document.at(keys)
            items = data if isinstance(data, list) else [data]
            texts = [each if isinstance(each, str) else "" for each in items]
            if any(texts) and (value := document.values.get(keys)):
                yield Spot(value.head, value.end, texts, partial(self._write, document, value, texts))

    def _write(
        self, document: toml.TomlFile, value: toml.Value, texts: list[str], change: Change, outcome: Outcome
    ) -> None:
        edit, edits = toml.Editor(document), ItemEdits.of(texts, outcome)
        items = value.children or [value]

        def like(index: int, text: str) -> toml.Fragment:
            source = document.text[items[index].start : items[index].end].replace("\r\n", "\n")
            is_long = source.startswith(('"""', "'''")) and texts[index] in source
            return toml.Fragment(source.replace(texts[index], text) if is_long else quote(text, source[0]))

        for index, text in edits.changed.items():
            if text:
                edit.set(items[index].keys, like(index, text))
            else:
                edit.delete(items[index].keys)
        for index in edits.removed:
            edit.delete(value.keys[:-1] if self._guards else items[index].keys)
        for position, index, text in edits.added:
            edit.insert(value.keys, position, like(index, text))
        change.drafts.append(edit)


class Yaml(Finder):
    """It finds the scalars and lists at some JSONPaths, in YAML or JSON."""

    def __init__(self, *paths: str) -> None:
        self._paths = paths

    def spots(self, file: File) -> Iterator[Spot]:
        document = yaml.read(file)
        found = (yaml.followed(match.node) for path in self._paths for match in _path(path).find_in(document))
        return (yaml_spot(node) for node in dict.fromkeys(found) if not isinstance(node, yaml.Mapping))


def yaml_spot(node: yaml.Node) -> Spot:
    items = node.children if isinstance(node, yaml.Sequence) else [node]
    texts = [item.text for item in items]

    def write(change: Change, outcome: Outcome) -> None:
        edit, edits = yaml.Editor(spacing="neighbours"), ItemEdits.of(texts, outcome)
        for index, text in edits.changed.items():
            rewrite(edit, items[index], text)
        for index in edits.removed:
            text, start = node.file.text, items[index].head
            is_shared = lines.comments_start(text, start) == line_start(text, start)
            edit.delete(items[index], keep_above=is_shared and items[index] is not node)
        for position, index, text in edits.added:
            after, before = (items[index], None) if position > index else (None, items[index])
            edit.append(node, written_like(items[index], text), after=after, before=before)
        change.drafts += edit.drafts.values()

    return Spot(node.start, node.end, texts, write)


@dataclass(frozen=True)
class Ini(Finder):
    """It finds the lines of the options whose section and key these patterns match in full."""

    section: str
    key: str

    def spots(self, file: File) -> Iterator[Spot]:
        document = ini.read(file)
        for section in document.sections.values():
            for option in section.options:
                if re.fullmatch(self.section, section.name) and re.fullmatch(self.key, option.name.lower()):
                    yield ini_spot(document, section, option)


def ini_spot(document: ini.IniFile, section: ini.Section, option: ini.Option) -> Spot:
    def write(change: Change, outcome: Outcome) -> None:
        first, *rest = outcome
        value = "\n".join([*(first or [""]), *(line for new in rest for line in new)])
        change.drafts.append(ini.IniDraft(document, values={(section.name, option.name): value}))

    return Spot(option.start, option.end, document.value(option), write)


@dataclass(frozen=True)
class Text(Finder):
    """It finds the first group of each match of a pattern. If nothing is left of it, its line goes."""

    pattern: str

    def spots(self, file: File) -> Iterator[Spot]:
        for found in re.finditer(self.pattern, file.text, re.MULTILINE):
            yield Spot(*found.span(1), [found[1]], partial(_write_text, file, *found.span(1)))


def _write_text(file: File, start: int, end: int, change: Change, outcome: Outcome) -> None:
    if outcome[0]:
        file.edit(change, Edit(start, end, outcome[0][0]))
    else:
        file.edit(change, lines.without_lines(file.text, lines.comments_start(file.text, start), end))


@dataclass(frozen=True)
class Lines(Finder):
    """It finds lines in a row that each start with a match of a pattern, as a string may list them."""

    pattern: str

    def spots(self, file: File) -> Iterator[Spot]:
        line = re.compile(rf"(\r?\n[ \t]*)({self.pattern})")
        for run in re.finditer(f"(?:{line.pattern})+", file.text):
            found = list(line.finditer(file.text, *run.span()))
            texts = [each[2] for each in found]
            yield Spot(found[0].start(2), run.end(), texts, partial(_write_lines, file, found))


def _write_lines(file: File, found: list[re.Match[str]], change: Change, outcome: Outcome) -> None:
    pairs = zip(found, outcome, strict=True)
    file.edit(change, *(Edit(*old.span(), "".join(old[1] + text for text in new)) for old, new in pairs))
