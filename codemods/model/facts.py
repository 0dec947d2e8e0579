"""What the outside world has retired or changed, as dated data that users can extend."""

import datetime
from collections.abc import Mapping
from functools import cache
from typing import Any

from codemods.model.locations import FACTS

Table = Mapping[str, Any]
_SUFFIXES = (".toml", ".json")  # People write the TOML files, and a script derives the JSON ones.


class Facts:
    """The files of recipes/facts, with the tables of the user's settings laid over them."""

    def __init__(self, own: Mapping[str, Table] | None = None) -> None:
        self.own = own or {}
        self._tables: dict[str, Table] = {}

    def table(self, name: str) -> Table:
        """The facts in the file of this name. The result is shared, so it must not be changed."""
        if name not in self._tables:
            self._tables[name] = laid_over(_built_in(name), self.own.get(name, {}))
        return self._tables[name]

    @property
    def date(self) -> datetime.date | None:
        """The day on which the oldest of the tables in use was last checked."""
        tables = [self.table(name) for name in list(self._tables) or table_names()]
        return min(
            (table["date"] for table in tables if isinstance(table.get("date"), datetime.date)), default=None
        )


def table_names() -> list[str]:
    return sorted(file.stem for file in FACTS.glob("*") if file.suffix in _SUFFIXES)


@cache
def _built_in(name: str) -> Table:
    import json
    import tomllib

    written = FACTS / f"{name}.toml"
    if written.exists():
        return tomllib.loads(written.read_text(encoding="utf-8"))
    derived: Table = json.loads((FACTS / f"{name}.json").read_bytes())
    return derived


def laid_over(below: Table, above: Table) -> Table:
    """Tables merge at every depth. Any other value replaces the one below it."""
    merged = dict(below)
    for key, value in above.items():
        both_are_tables = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = laid_over(merged[key], value) if both_are_tables else value
    return merged
