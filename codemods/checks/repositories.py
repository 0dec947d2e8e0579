"""Checking each repository that the typed paths lie in."""

from collections.abc import Sequence
from pathlib import Path

from codemods.checks.audit import Audit
from codemods.checks.gate import gate
from codemods.checks.survey import survey
from codemods.engine.selection import Selection
from codemods.loading.settings import load_settings
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace
from codemods.storage.folder import Folder, default_root
from codemods.storage.locating import matching, work_tree


def by_root(typed: Sequence[str], root: Path | None) -> dict[Path, list[Path]]:
    """Return the paths, with their globs expanded. With none, it is the whole of the current repository."""
    if not typed:
        top = (root or default_root()).resolve()
        return {top: [top]}
    roots: dict[Path, list[Path]] = {}
    for each in typed:
        found = [Path(each)] if Path(each).exists() else matching(each, root or Path.cwd())
        if not found:
            raise CodemodsError("no such file or folder", each)
        for path in map(Path.resolve, found):
            roots.setdefault(root.resolve() if root else _root_of(path), []).append(path)
    return roots


def _root_of(path: Path) -> Path:
    """Without git, a folder is a project of its own, unless it lies in .github."""
    if top := work_tree(path):
        return top
    inside = [each for each in (path, *path.parents) if each.name == ".github"]
    if inside:
        return inside[0].parent
    return path if path.is_dir() else path.parent


def audit(root: Path, paths: Sequence[Path], *, due: bool, strict: bool, python: bool) -> Audit:
    """Check the rules in the settings. With `due` or with no rules, look for what is out of date."""
    settings = load_settings(root)
    selection = Selection.on_disk(root, paths, settings.exclude)
    workspace = Workspace(Folder(settings.root))
    workspace.facts = settings.facts
    if settings.check is None or due:
        return survey(settings, workspace, selection)
    return gate(settings, workspace, selection, strict=strict, python=python)
