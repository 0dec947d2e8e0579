"""The keys of tox's TOML settings that name a version: those of `env`, and the rows of `gh.python`."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from typing import Any

from codemods import Decline, File
from codemods.languages import toml
from codemods.languages.toml.fragment import quote
from codemods.model.change import Change
from codemods.versions.finders import Finder, ItemEdits, Spot
from codemods.versions.moves import Outcome
from codemods.versions.words import words_in

from ._tox import Environments, refuse_lost_commands
from ._tox_rows import by_python


class ToxKeys(Finder):
    """`root` leads to tox's own table."""

    def __init__(self, *root: str) -> None:
        self._root = root

    def spots(self, file: File) -> Iterator[Spot]:
        document = toml.read(file)
        tables = _entries(document, (*self._root, "env"), dict)
        lists = _entries(document, self._root, list)
        listed = [each for key in ("env_list", "envlist") for each in lists.get(key, ())]
        kind = Environments([*map(str, listed), *tables]).names
        for name in tables:
            keys = (*self._root, "env", name)
            spans = document.names(keys)
            write = partial(_write_name, document, keys, tables)
            yield Spot(spans[0][0], spans[-1][1], [name], write, kind)
        table = (*self._root, "gh", "python")
        written = (document.values.get((*table, key)) for key in _entries(document, table, list))
        if rows := [row for row in written if row and row.children]:
            texts = [f"{row.keys[-1]}: {', '.join(map(str, document.at(row.keys)))}" for row in rows]
            write = partial(_write_rows, document, rows, texts)
            yield Spot(rows[0].head, rows[-1].end, texts, write, partial(by_python, are_factors=False))


def _entries(document: toml.TomlFile, keys: toml.Keys, of_type: type) -> dict[str, Any]:
    table = document.at(keys)
    entries = table.items() if isinstance(table, dict) else ()
    return {key: value for key, value in entries if isinstance(value, of_type)}


def _write_name(
    document: toml.TomlFile, keys: toml.Keys, tables: dict[str, Any], change: Change, outcome: Outcome
) -> None:
    name, edit = str(keys[-1]), toml.Editor(document)
    reference = rf"""(?:\benv\s*=\s*['"]|['"]env['"],\s*['"]|\{{\[[\w.]*env[.:]){re.escape(name)}['"\]]"""
    if re.search(reference, document.text):
        raise Decline(f"another setting refers to {name}", "change both by hand")
    if outcome[0]:
        edit.rename(keys, outcome[0][0])
    else:
        refuse_lost_commands(name, tables)
        edit.delete(keys)
    change.drafts.append(edit)


def _write_rows(
    document: toml.TomlFile, rows: list[toml.Value], texts: list[str], change: Change, outcome: Outcome
) -> None:
    edit, edits = toml.Editor(document), ItemEdits.of(texts, outcome)
    for index in edits.removed:
        edit.delete(rows[index].keys)
    for index, text in edits.changed.items():
        _rewrite_row(edit, rows[index], text)
    for _, index, text in edits.added:
        key, names = _parts(document, rows[index], text)
        edit.set((*rows[index].keys[:-1], key), toml.Fragment(f"[{', '.join(names)}]"))
    change.drafts.append(edit)


def _parts(document: toml.TomlFile, model: toml.Value, text: str) -> tuple[str, list[str]]:
    """Return a row's key, and its names in the quotes of the model."""
    key, _, names = text.partition(": ")
    return key, [quote(name, document.text[model.children[0].start]) for name in words_in(names)]


def _rewrite_row(edit: toml.Editor, row: toml.Value, text: str) -> None:
    key, names = _parts(edit.file, row, text)
    if key != row.keys[-1]:
        edit.rename(row.keys, key)
    for item, name in zip_longest(row.children, names):
        if name is None:
            edit.delete(item.keys)
        elif item is None:
            edit.insert(row.keys, len(row.children), toml.Fragment(name))
        else:
            edit.set(item.keys, toml.Fragment(name))
