"""The edits that a recipe can ask of a TOML file, and the data that must result."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Self

from codemods.languages.lines import ending_like
from codemods.languages.toml.document import Keys, TomlFile, check, read
from codemods.languages.toml.fragment import Fragment, comparable, dotted, quote
from codemods.languages.toml.placing import Placing
from codemods.model.change import Draft
from codemods.model.edits import Edit, splice
from codemods.model.errors import CodemodsError, Decline
from codemods.model.file import File


@contextmanager
def change(file: File, description: str, at: Keys) -> Iterator["Editor"]:
    """Gather TOML edits into one change that is reported at the line of `at`."""
    editor = Editor(read(file))
    with file.change(description, editor.file.line(at)) as pending:
        yield editor
        if editor.values or editor.removals or editor.items or editor.names:
            pending.drafts.append(editor)


@dataclass
class Editor(Draft):
    """It records edits. Keys always refer to the file as it was read, and an idle edit is ignored."""

    file: TomlFile
    values: list[tuple[Keys, Fragment]] = field(default_factory=list)
    removals: list[Keys] = field(default_factory=list)
    items: list[tuple[Keys, int, Fragment]] = field(default_factory=list)
    names: dict[Keys, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.path, self.base = self.file.path, self.file.text

    def set(self, keys: Keys, value: Fragment) -> None:
        """Replace a value, or add it with the tables that it needs."""
        old, written = self.file.at(keys), self.file.values.get(keys)
        if written:
            value = value.like(self.file.text[written.start : written.end])
        if comparable(old) == comparable(value.data):
            return
        if old is not None and not written:
            raise Decline("it is a table with a header or with dotted keys", "set its keys one at a time")
        self.values.append((keys, value))

    def insert(self, keys: Keys, position: int, value: Fragment) -> None:
        """Add an item to an array, before the one at this position."""
        if not isinstance(self.file.at(keys), list):
            raise Decline("it is not an array")
        if keys not in self.file.values:
            raise Decline(f"it is written as [[{dotted(keys)}]] tables", "add another one by hand")
        self.items.append((keys, position, value))

    def delete(self, keys: Keys) -> None:
        """Remove a pair, an item or a table, with its comments."""
        if not keys:
            raise Decline("a whole document cannot be deleted")
        self.removals.append(keys)

    def rename(self, keys: Keys, name: str) -> None:
        """Give a pair or a table another key, in each header and dotted key that spells it."""
        if self.file.at((*keys[:-1], name)) is not None:
            raise Decline(f"{dotted((*keys[:-1], name))} exists already")
        self.names[keys] = name

    def _renamings(self) -> Iterator[Edit]:
        for keys, name in self.names.items():
            for start, end in self.file.names(keys):
                style = self.file.text[start]
                yield Edit(start, end, quote(name, style) if style in "'\"" else dotted([name]))

    @classmethod
    def combine(cls, drafts: Sequence[Self]) -> str:
        file = drafts[0].file
        removals = [keys for draft in drafts for keys in draft.removals]
        placing = Placing(file, removals)
        whole = cls(
            file,
            [pair for draft in drafts for pair in draft.values if not placing.goes(pair[0])],
            removals,
            [item for draft in drafts for item in draft.items if not placing.goes(item[0])],
            {keys: name for draft in drafts for keys, name in draft.names.items() if not placing.goes(keys)},
        )
        edits = [*placing.edits(whole.values, whole.items), *whole._renamings()]
        text = ending_like(file.text, splice(file.text, edits))
        try:
            result = check(text)
        except CodemodsError as error:
            reason = error.reason.replace("not ", "not be ", 1)
            raise Decline(f"the result would {reason}", "make this edit by hand") from error
        if comparable(result) != comparable(whole._intended(placing)):
            raise Decline("the edit would also change the data beside it", "make this edit by hand")
        return text

    def _intended(self, placing: Placing) -> Any:
        data = deepcopy(self.file.data)
        for keys, value in self.values:
            holder: Any = data
            for key in keys[:-1]:
                holder = holder.setdefault(key, {}) if isinstance(holder, dict) else holder[key]
            holder[keys[-1]] = value.data
        added: dict[Keys, list[Any]] = {}
        for keys, position, value in self.items:
            added.setdefault((*keys, position), []).append(value.data)
        gone = set(self.removals)

        def rebuilt(node: Any, keys: Keys) -> Any:
            if isinstance(node, dict):
                entries = {key: rebuilt(each, (*keys, key)) for key, each in node.items()}
                kept = {key: each for key, each in entries.items() if stays((*keys, key), each)}
                return {self.names.get((*keys, key), key): each for key, each in kept.items()}
            if not isinstance(node, list):
                return node
            items: list[Any] = []
            for index, each in enumerate(node):
                items += added.get((*keys, index), ())
                if (*keys, index) not in gone:
                    items.append(rebuilt(each, (*keys, index)))
            return items + added.get((*keys, len(node)), [])

        def stays(keys: Keys, node: Any) -> bool:
            """A table that only the names of its parts imply is gone with the last of them."""
            is_implied = self.file.at(keys) and not placing.is_written(keys)
            return keys not in gone and not (node in ({}, []) and is_implied)

        return rebuilt(data, ())
