"""Settings, from codemods.toml or the [tool.codemods] table of pyproject.toml."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from codemods.loading.catalogue import Catalogue
from codemods.loading.rules import CheckRule, read_rules
from codemods.loading.tables import check_table, read_toml
from codemods.model.errors import CodemodsError, placed_at
from codemods.model.facts import Facts, table_names
from codemods.model.globs import Globs, literal
from codemods.storage.folder import default_root

_DEFAULT_RECIPES = ".codemods/recipes"
_TYPES = {"check": object, "exclude": list, "facts": dict, "recipes": list}
Read = Callable[[str], bytes | None]


class Settings(NamedTuple):
    """`exclude` also covers the recipes and their snapshots, which a run must not migrate."""

    root: Path
    exclude: list[str]
    recipes: list[Path]
    facts: Facts
    catalogue: Catalogue
    check: list[CheckRule] | None
    file: str  # where they stand, from the root

    @property
    def own_files(self) -> Globs:
        """Return the recipes and their snapshots."""
        inside = [each.relative_to(self.root) for each in self.recipes if each.is_relative_to(self.root)]
        return Globs(_excluded({}, inside))


def snapshots_beside(recipes: Path) -> Path:
    return recipes.parent / "snapshots"


def load_settings(given_root: Path | None) -> Settings:
    root = (given_root or default_root()).resolve()

    def read(name: str) -> bytes | None:
        return (root / name).read_bytes() if (root / name).is_file() else None

    name, table = _table(read)
    folders = [(root / folder).resolve() for folder in table.get("recipes") or [_DEFAULT_RECIPES]]
    if any(root.is_relative_to(folder) for folder in folders):
        raise CodemodsError("recipes must name folders that hold only recipes, not the root", name)
    present = [each.relative_to(root) for each in folders if each.is_relative_to(root) and each.is_dir()]
    with placed_at(name):
        rules = read_rules(table["check"]) if "check" in table else None
    facts = Facts(table.get("facts"))
    catalogue = Catalogue(folders, root, facts)
    return Settings(root, _excluded(table, present), folders, facts, catalogue, rules, name)


def excluded_by(read: Read) -> list[str]:
    """Return what the settings of a tree that is not on disk exclude."""
    _, table = _table(read)
    return _excluded(table, [Path(folder) for folder in table.get("recipes") or [_DEFAULT_RECIPES]])


def _excluded(table: dict[str, Any], folders: list[Path]) -> list[str]:
    patterns = list(table.get("exclude", []))
    for folder in folders:
        patterns += f"{literal(folder.as_posix())}/", f"{literal(snapshots_beside(folder).as_posix())}/*/*/"
    return patterns


def _table(read: Read) -> tuple[str, dict[str, Any]]:
    for name, keys in ("codemods.toml", ()), ("pyproject.toml", ("tool", "codemods")):
        data = read(name)
        if data is None or (name == "pyproject.toml" and b"codemods" not in data):
            continue
        table = read_toml(data, name)
        for key in keys:
            table = table.get(key, {})
            if not isinstance(table, dict):
                raise CodemodsError("tool.codemods must be a table", name)
        with placed_at(name):
            check_table(table, _TYPES, "unknown setting {}")
            Globs(table.get("exclude", []))
            if "facts" in table:
                check_table(table["facts"], dict.fromkeys(table_names(), dict), "there are no facts named {}")
        return name, table
    return "", {}
