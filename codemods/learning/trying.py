"""Running a recipe that is not saved yet."""

from collections.abc import Mapping, Sequence

from codemods.engine.bulk import run_all
from codemods.engine.plan import Plan
from codemods.engine.selection import Selection
from codemods.languages.yaml.parser import parse_unlinked
from codemods.loading.catalogue import Catalogue
from codemods.loading.yaml_recipes import loader
from codemods.model.change import Findings
from codemods.model.file import File
from codemods.model.workspace import Workspace

CATALOGUE = Catalogue()


class Texts:
    """Files that are only in memory, as the source of a workspace."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts

    def paths(self) -> Sequence[str]:
        return sorted(self._texts)

    def read(self, path: str) -> bytes | None:
        return self._texts[path].encode() if path in self._texts else None

    def mode(self, path: str) -> int:
        return 0o644

    def resolve(self, path: str) -> str | None:
        return path

    def check_writable(self, path: str) -> None:
        pass


def plan_of(recipe: str) -> Plan:
    """Make a plan from the text of a recipe that calls only built-in ones."""
    (root,) = parse_unlinked(recipe, "the learned recipe").documents
    return Plan(loader.build(root, CATALOGUE.load, None)(), catalogue=CATALOGUE)


def scratch_file(path: str, findings: Findings) -> File:
    """A recipe that is handed its nodes needs this file only to record what it finds."""
    return File(path, Workspace(Texts({})), "", findings)


def applied(plan: Plan, texts: Mapping[str, str]) -> dict[str, str]:
    """Return the texts as the recipe leaves them."""
    updates = run_all(plan, Workspace(Texts(texts)), Selection()).workspace.updates()
    changed = {update.path: update.after for update in updates}
    kept = {path: text for path, text in texts.items() if path not in changed}
    return kept | {path: data.decode() for path, data in changed.items() if data is not None}
