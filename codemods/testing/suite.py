"""The snapshot tests of a folder of recipes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from codemods.loading.catalogue import Catalogue
from codemods.loading.settings import snapshots_beside
from codemods.testing.check import check_snapshot
from codemods.testing.snapshots import Snapshot, find_snapshots


@dataclass(frozen=True)
class Case:
    """A snapshot to check, or a recipe that has none and so fails."""

    recipe: str
    snapshot: Snapshot | None
    catalogue: Catalogue

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.snapshot.name if self.snapshot else self.recipe

    def check(self, *, update: bool = False) -> None:
        """Raise AssertionError with the difference."""
        if self.snapshot is None:
            raise AssertionError(f"it has no snapshot; add snapshots/{self.recipe}/example/input/")
        check_snapshot(self.snapshot, self.catalogue, update=update)


def cases_of(folders: Sequence[Path], catalogue: Catalogue) -> list[Case]:
    homes = dict.fromkeys(map(snapshots_beside, folders))
    cases = [Case(each.recipe, each, catalogue) for home in homes for each in find_snapshots(home)]
    recipes = {entry.name for entry in catalogue.entries if entry.folder in folders}
    bare = recipes - {case.recipe for case in cases}
    return cases + [Case(name, None, catalogue) for name in sorted(bare)]


def snapshot_cases(recipes: str | Path) -> list[Case]:
    """Give pytest the cases of the recipes in this folder, from the `snapshots` folder beside it."""
    folder = Path(recipes).resolve()
    if not folder.is_dir():
        raise FileNotFoundError(folder)
    return cases_of([folder], Catalogue([folder]))
