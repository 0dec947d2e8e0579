"""A TOML file: its data, and where each value and table is written."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, reduce
from typing import TYPE_CHECKING, Any

from codemods.model.edits import line_number
from codemods.model.errors import CodemodsError
from codemods.model.file import File

if TYPE_CHECKING:
    from tree_sitter import Node

Keys = tuple[str | int, ...]


@dataclass(eq=False)
class Value:
    """`head` is where its key begins. An array or an inline table has `children`, and is their `parent`."""

    keys: Keys
    head: int
    start: int
    end: int
    parent: Value | None
    children: list[Value] = field(default_factory=list)


@dataclass(eq=False)
class Section:
    """This is a header with the pairs below it. The pairs that open the file have an empty header."""

    keys: Keys
    start: int
    header_end: int
    pairs: list[Value] = field(default_factory=list)

    @property
    def end(self) -> int:
        return self.pairs[-1].end if self.pairs else self.header_end


def check(text: str, path: str | None = None) -> dict[str, Any]:
    """Return the data. Raises CodemodsError, with the line, if the text is not TOML."""
    try:
        return tomllib.loads(text)
    except ValueError as error:
        reason, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        number = int(line[1]) if line else line_number(text, len(text.rstrip()))
        raise CodemodsError(f"not valid TOML: {reason}", path, number) from error
    except RecursionError as error:
        raise CodemodsError("nested too deeply for the TOML parser", path) from error


class TomlFile:
    """Making one reads the data. The spans are found when they are first needed."""

    def __init__(self, text: str, path: str) -> None:
        self.text = text
        self.path = path
        self.data = check(text, path)

    @property
    def sections(self) -> list[Section]:
        return self._spans.sections

    @property
    def values(self) -> dict[Keys, Value]:
        """Return all but the tables that headers and dotted keys make."""
        return self._spans.values

    def names(self, keys: Keys) -> list[tuple[int, int]]:
        """Return each span where a header or a pair spells the last of these keys."""
        return self._spans.names.get(keys, [])

    def at(self, keys: Keys) -> Any:
        """Return the data under these keys, or None."""
        data: Any = self.data
        for key in keys:
            is_item = isinstance(data, list) and isinstance(key, int) and key < len(data)
            if not is_item and not (isinstance(data, dict) and key in data):
                return None
            data = data[key]
        return data

    def line(self, keys: Keys) -> int:
        """Return where the value or table begins, or else the nearest one around it."""
        while keys and keys not in self._spans.starts:
            keys = keys[:-1]
        return line_number(self.text, self._spans.starts.get(keys, 0))

    @cached_property
    def _spans(self) -> _Spans:
        return _Spans(self.text, self.path)


class _Spans:
    def __init__(self, text: str, path: str) -> None:
        import tree_sitter
        import tree_sitter_toml

        self._text = text
        self._lengths: dict[Keys, int] = {}  # of the arrays of tables, so far
        self.sections = [Section((), 0, 0)]
        self.values: dict[Keys, Value] = {}
        self.starts: dict[Keys, int] = {}
        self.names: dict[Keys, list[tuple[int, int]]] = {}
        parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_toml.language()))
        # Each character is read as one byte, so that offsets count characters.
        root = parser.parse(text.encode("ascii", "replace")).root_node
        if root.has_error:
            raise CodemodsError("tree-sitter cannot read this TOML", path)
        for node in _parts(root):
            pairs = [node]
            if node.type != "pair":
                self._open_section(node)
                pairs = _parts(node)[1:]
            section = self.sections[-1]
            section.pairs += (self._pair(pair, section.keys, None) for pair in pairs)

    def _keys(self, outer: Keys, key: Node) -> Keys:
        """Return the keys that it names. Below an array of tables, they lead into its last table."""
        if key.type == "dotted_key":
            return reduce(self._keys, key.named_children, outer)
        if outer in self._lengths:
            outer += (self._lengths[outer] - 1,)
        source = self._text[slice(*key.byte_range)]
        keys = (*outer, source if key.type == "bare_key" else next(iter(tomllib.loads(f"{source} = 0"))))
        self.names.setdefault(keys, []).append(key.byte_range)
        return keys

    def _open_section(self, node: Node) -> None:
        keys = self._keys((), node.named_children[0])
        if node.type == "table_array_element":
            self._lengths[keys] = self._lengths.get(keys, 0) + 1
            keys += (self._lengths[keys] - 1,)
        self.sections.append(Section(keys, node.start_byte, node.children[2].end_byte))
        self._record_start(keys, self.sections[-1].start)

    def _pair(self, pair: Node, outer: Keys, parent: Value | None) -> Value:
        key, value = _parts(pair)
        return self._value(value, self._keys(outer, key), key.start_byte, parent)

    def _value(self, node: Node, keys: Keys, head: int, parent: Value | None) -> Value:
        value = self.values[keys] = Value(keys, head, *node.byte_range, parent)
        self._record_start(keys, head)
        if node.type == "inline_table":
            value.children = [self._pair(pair, keys, value) for pair in _parts(node)]
        elif node.type == "array":
            for index, item in enumerate(_parts(node)):
                value.children.append(self._value(item, (*keys, index), item.start_byte, value))
        return value

    def _record_start(self, keys: Keys, offset: int) -> None:
        for length in range(1, len(keys) + 1):
            self.starts.setdefault(keys[:length], offset)


def _parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


@lru_cache(maxsize=8)
def parse(text: str, path: str = "") -> TomlFile:
    """Raises CodemodsError, with the line, if the text is not TOML."""
    return TomlFile(text, path)


def read(file: File) -> TomlFile:
    return parse(file.text, file.path)
