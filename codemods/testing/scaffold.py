"""A new recipe that works, with a snapshot that passes."""

import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from codemods.loading.catalogue import Catalogue
from codemods.loading.settings import Settings, snapshots_beside
from codemods.model.errors import CodemodsError
from codemods.storage.writing import save_files
from codemods.testing.check import check_snapshot
from codemods.testing.snapshots import Snapshot

_IN_YAML = """\
description: Move jobs from one pool to another.
parameters:
  old: {description: The pool to leave., default: small}
  new: {description: The pool to use., default: large}
steps:
- yaml.set:
    path: $..[?@.pool == <% old %>].pool
    value: <% new %>
"""
_IN_PYTHON = '''\
from codemods import File, Recipe, param
from codemods.languages import yaml


class MovePool(Recipe):
    """Move jobs from one pool to another."""

    files = yaml.FILES
    old: str = param("The pool to leave.", default="small")
    new: str = param("The pool to use.", default="large")

    def visit(self, file: File) -> None:
        for match in yaml.Path("$..pool").find(file):
            if match.node.text == self.old:
                with yaml.change(file, f"Use the pool {self.new}", match) as edit:
                    edit.set(match.node, self.new)
'''
_INPUT = """\
jobs:
- job: build
  pool: small  # this comment stays
- job: docs
  pool: tiny
"""


def scaffold(name: str, settings: Settings, *, in_python: bool) -> list[Path]:
    file = recipe_file(name, settings, ".py" if in_python else ".yml")
    if name in settings.catalogue.files or _example_of(name, settings).folder.exists():
        raise CodemodsError(f"a recipe or snapshot is named {name} already")
    recipe = _IN_PYTHON if in_python else _IN_YAML
    return save_with_snapshot(name, file, recipe, {"pipeline.yml": _INPUT}, settings, f"new {name}")


def recipe_file(name: str, settings: Settings, suffix: str) -> Path:
    """Return where a recipe of this name belongs."""
    if not re.fullmatch(r"[a-z][a-z0-9-]*(?:\.[a-z][a-z0-9-]*)*", name):
        raise CodemodsError(f"{name!r} cannot name a recipe; use lower-case words, as in team.move-pool")
    return settings.recipes[0] / (name.replace(".", "/").replace("-", "_") + suffix)


def save_with_snapshot(
    name: str, file: Path, recipe: str, inputs: Mapping[str, str], settings: Settings, label: str
) -> list[Path]:
    """Write a recipe, and the snapshot `example` of what it does to these inputs. Returns the files."""
    snapshot = _example_of(name, settings)
    files = {file: recipe.encode()} | {snapshot.input / path: text.encode() for path, text in inputs.items()}
    expected = _expected_files(snapshot, files, settings)
    save_files(settings.root, {**files, **expected}, label)
    return [*files, snapshot.diff_file]


def _expected_files(
    snapshot: Snapshot, files: dict[Path, bytes], settings: Settings
) -> dict[Path, bytes | None]:
    """Work out on a copy what the snapshot would expect with these files in place."""
    home = settings.recipes[0].parent
    with tempfile.TemporaryDirectory(prefix="codemods-") as scratch:

        def copy_of(path: Path) -> Path:
            return Path(scratch, path.relative_to(home))

        if snapshot.folder.exists():
            shutil.copytree(snapshot.folder, copy_of(snapshot.folder))
        for path, data in files.items():
            copy_of(path).parent.mkdir(parents=True, exist_ok=True)
            copy_of(path).write_bytes(data)
        catalogue = Catalogue([copy_of(settings.recipes[0])], facts=settings.facts)
        with suppress(AssertionError):  # the files are written first, and `codemods test` names the fault
            check_snapshot(Snapshot(copy_of(snapshot.folder)), catalogue, update=True)
        results = snapshot.diff_file, snapshot.messages_file
        return {path: copy_of(path).read_bytes() if copy_of(path).exists() else None for path in results}


def _example_of(name: str, settings: Settings) -> Snapshot:
    return Snapshot(snapshots_beside(settings.recipes[0]) / name / "example")
