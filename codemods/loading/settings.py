"""Settings, from codemods.toml or the [tool.codemods] table of pyproject.toml."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from codemods.loading.catalogue import Catalogue
from codemods.model.errors import CodemodsError, did_you_mean
from codemods.model.facts import Facts, table_names
from codemods.model.globs import Globs, literal
from codemods.model.workspace import decode

if TYPE_CHECKING:
    from codemods.loading.rules import CheckRule

_DEFAULT_RECIPES = ".codemods/recipes"
_KEYS = ("check", "exclude", "facts", "recipes")
Read = Callable[[str], bytes | None]


@dataclass(frozen=True)
class Settings:
    """`exclude` also covers the recipes and their snapshots, which a run must not migrate."""

    root: Path
    exclude: list[str]
    recipes: list[Path]
    facts: Facts
    check: "list[CheckRule] | None"
    file: str  # where they stand, from the root

    @property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.recipes, self.root, self.facts)

    @property
    def own_files(self) -> Globs:
        """The recipes and their snapshots."""
        inside = [each.relative_to(self.root) for each in self.recipes if each.is_relative_to(self.root)]
        return Globs(_excluded({}, inside))


def snapshots_beside(recipes: Path) -> Path:
    return recipes.parent / "snapshots"


def load_settings(root: Path) -> Settings:
    root = root.resolve()

    def read(name: str) -> bytes | None:
        return (root / name).read_bytes() if (root / name).is_file() else None

    name, table = _table(read)
    folders = [(root / folder).resolve() for folder in table.get("recipes") or [_DEFAULT_RECIPES]]
    if any(root.is_relative_to(folder) for folder in folders):
        raise CodemodsError("recipes must name folders that hold only recipes, not the root", name)
    present = [each.relative_to(root) for each in folders if each.is_relative_to(root) and each.is_dir()]
    rules = None
    if "check" in table:
        from codemods.loading.rules import read_rules

        rules = read_rules(table["check"], name)
    return Settings(root, _excluded(table, present), folders, Facts(table.get("facts")), rules, name)


def excluded_by(read: Read) -> list[str]:
    """What the settings of a tree that is not on disk exclude."""
    _, table = _table(read)
    return _excluded(table, [Path(folder) for folder in table.get("recipes") or [_DEFAULT_RECIPES]])


def _excluded(table: dict[str, Any], folders: list[Path]) -> list[str]:
    own = (
        (f"{literal(each.as_posix())}/", f"{literal(snapshots_beside(each).as_posix())}/*/*/")
        for each in folders
    )
    return [*table.get("exclude", []), *(pattern for pair in own for pattern in pair)]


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
        _check(table, name)
        return name, table
    return "", {}


def _check(table: dict[str, Any], name: str) -> None:
    for key, value in table.items():
        if key not in _KEYS:
            raise CodemodsError(f"unknown setting {key}.{did_you_mean(key, _KEYS)}", name)
        if key == "facts":
            _check_facts(value, name)
        elif key != "check" and not (
            isinstance(value, list) and all(isinstance(item, str) for item in value)
        ):
            raise CodemodsError(f"{key} must be a list of strings", name)
    try:
        Globs(table.get("exclude", []))
    except CodemodsError as error:
        raise CodemodsError(error.reason, name) from error


def _check_facts(facts: object, name: str) -> None:
    if not isinstance(facts, dict) or not all(isinstance(each, dict) for each in facts.values()):
        raise CodemodsError("facts must hold tables, such as [facts.images]", name)
    known = table_names()
    for key in facts:
        if key not in known:
            raise CodemodsError(f"there are no facts named {key}.{did_you_mean(key, known)}", name)


def read_toml(data: bytes, name: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(decode(data, name))
    except tomllib.TOMLDecodeError as error:
        raise CodemodsError(f"not valid TOML: {error}", name) from error
