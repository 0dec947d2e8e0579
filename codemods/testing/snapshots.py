"""A snapshot: `RECIPE/CASE/` with an input tree, arguments, and the expected diff and messages."""

from functools import cached_property
from pathlib import Path
from typing import Any

from codemods.loading.catalogue import Catalogue
from codemods.loading.settings import snapshots_beside
from codemods.loading.spelling import run_command
from codemods.loading.tables import check_table, read_toml
from codemods.model.errors import CodemodsError, placed_at

FORMAT = 1
_TYPES = {"format": object, "arguments": dict, "paths": list, "exclude": list}


class Snapshot:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.recipe = folder.parent.name
        self.name = f"{self.recipe}/{folder.name}"
        self.input = folder / "input"
        self.diff_file = folder / "expected.diff"
        self.messages_file = folder / "messages.txt"

    @cached_property
    def case(self) -> dict[str, Any]:
        """Return the content of case.toml, which a case without arguments may leave out."""
        file = self.folder / "case.toml"
        case = read_toml(file.read_bytes(), str(file)) if file.exists() else {}
        if case.get("format", FORMAT) != FORMAT:
            raise CodemodsError(f"format {case['format']} needs a newer codemods", str(file))
        with placed_at(str(file)):
            check_table(case, _TYPES, "unknown key {}")
        return case

    def expected_diff(self) -> bytes:
        return self.diff_file.read_bytes() if self.diff_file.exists() else b""

    def expected_messages(self) -> str:
        return self.messages_file.read_text(encoding="utf-8") if self.messages_file.exists() else ""

    def command_line(self) -> str:
        return run_command(self.recipe, self.case.get("arguments", {}), *self.case.get("paths", []))


def find_snapshots(folder: Path) -> list[Snapshot]:
    return [Snapshot(case) for case in sorted(folder.glob("*/*")) if case.is_dir()]


def example_for(recipe: str, catalogue: Catalogue) -> Snapshot | None:
    """Return the case named `example`, else the first, from the snapshots beside the recipe's folder."""
    if recipe not in catalogue.files:
        return None
    cases = (snapshots_beside(catalogue.files[recipe].folder) / recipe).glob("*/")
    first = min(cases, key=lambda case: (case.name != "example", case), default=None)
    return Snapshot(first) if first else None
