"""Finding recipes by name or path, and loading them."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from codemods.loading import python_recipes
from codemods.model.errors import CodemodsError, did_you_mean
from codemods.model.facts import Facts
from codemods.model.locations import BUILT_IN, PACKAGE
from codemods.model.recipe import Recipe
from codemods.storage.locating import work_tree

SUFFIXES = (".py", ".yml", ".yaml")
ENTRY_POINTS = "codemods.recipes"


def is_built_in(recipe: Recipe) -> bool:
    """Say whether the recipe's Python came with codemods, as that of every YAML recipe does."""
    file = Path(getattr(sys.modules.get(type(recipe).__module__), "__file__", None) or "")
    return file.is_absolute() and any(map(file.resolve().is_relative_to, (PACKAGE, BUILT_IN)))


def describe_fault(error: BaseException) -> str:
    """Word an exception from a recipe's own code, with the line that raised it."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    where = f" ({Path(frames[-1].filename).name} line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{'' if isinstance(error, SyntaxError) else where}"


@contextmanager
def reporting_faults(recipe: str) -> Iterator[None]:
    try:
        yield
    except CodemodsError:
        raise
    except Exception as error:
        raise CodemodsError(f"the recipe {recipe} is faulty: {describe_fault(error)}") from error


class Entry(NamedTuple):
    """A recipe's file. It is `installed` if it came with codemods or with another package."""

    name: str
    folder: Path
    file: Path
    installed: bool = False

    @property
    def is_python(self) -> bool:
        return self.file.suffix == ".py"

    @property
    def is_own_python(self) -> bool:
        """Say whether it is code that nobody installed, which runs only on request."""
        return self.is_python and not self.installed

    @property
    def shown_as(self) -> str:
        here = Path.cwd()
        return (self.file.relative_to(here) if self.file.is_relative_to(here) else self.file).as_posix()

    def describe(self) -> str:
        """Return the description, read without running any of the file."""
        if self.is_python:
            return python_recipes.read_description(self.file, self.shown_as)
        from codemods.loading.yaml_recipes import reading

        return reading.description_of(reading.read_document(self.file, self.shown_as))


class Catalogue:
    """The built-in recipes, those of installed packages, and those in `folders`.

    `root` is the tree being migrated. Its Python is imported only when the user names it.
    """

    def __init__(
        self, folders: Sequence[Path] = (), root: Path | None = None, facts: Facts | None = None
    ) -> None:
        self.facts = facts or Facts()
        self.folders = [folder.resolve() for folder in folders]
        self.root = root.resolve() if root else None

    @cached_property
    def _local(self) -> list[Entry]:
        folders = dict.fromkeys([BUILT_IN, *self.folders])
        return [entry for folder in folders for entry in _scan(folder, folder == BUILT_IN)]

    @cached_property
    def entries(self) -> list[Entry]:
        """Return the entries sorted by name. A name that several files claim has an entry for each."""
        folders = [folder for folder in _installed_folders() if folder not in (BUILT_IN, *self.folders)]
        return sorted([*self._local, *(entry for folder in folders for entry in _scan(folder, True))])

    @cached_property
    def files(self) -> dict[str, Entry]:
        return {entry.name: entry for entry in self.entries}

    def find(self, reference: str, start: Path | None = None) -> Entry:
        """Return the recipe with this name, or in the file at this path from `start`."""
        # Looking through the installed packages is slow, so a built-in name is taken at once.
        found = [entry for entry in self._local if entry.name == reference]
        if not found and (reference.endswith(SUFFIXES) or "/" in reference or os.sep in reference):
            return self._at_path(reference, start)
        if not any(entry.installed for entry in found):
            found = [entry for entry in self.entries if entry.name == reference]
        if len(found) > 1:
            raise CodemodsError(
                f"the name {reference} is taken by {found[0].shown_as}; rename one", found[1].shown_as
            )
        if not found:
            raise CodemodsError(f"no recipe is named {reference}.{self._hint(reference)}")
        return found[0]

    def load(self, reference: str, *, named: bool = True) -> type[Recipe]:
        """`named` says that the user, or Python that the user named, asked for this recipe to be run."""
        entry = self.find(reference)
        if entry.is_own_python and not named:
            raise CodemodsError("is Python, which runs only when you name it", entry.shown_as)
        return self._load(entry, ())

    def _at_path(self, reference: str, start: Path | None) -> Entry:
        file = Path(os.path.realpath((start or Path.cwd()) / reference))
        if not os.path.isfile(file):
            raise CodemodsError(f"no such recipe file: {reference}")
        if file.suffix not in SUFFIXES:
            raise CodemodsError(f"a recipe's file ends in {', '.join(SUFFIXES)}, and {reference} does not")
        listed = (entry for entry in self._local if entry.file == file)
        return next(listed, Entry(file.stem.replace("_", "-"), file.parent, file))

    def _hint(self, reference: str) -> str:
        short = reference.rpartition(".")[2].replace("_", "-").lower()
        if same := [name for name in self.files if name.rpartition(".")[2] == short]:
            return f" Did you mean {' or '.join(same)}?"
        if any(name.startswith(f"{reference}.") for name in self.files):
            return f" See `codemods list {reference}`."
        return did_you_mean(reference, self.files) or " See `codemods list`."

    def _load(self, entry: Entry, callers: tuple[Entry, ...]) -> type[Recipe]:
        if entry in callers:
            circle = [each.name for each in (*callers[callers.index(entry) :], entry)]
            raise CodemodsError(f"{entry.name} calls itself: {' -> '.join(circle)}")
        with reporting_faults(entry.name):
            if entry.is_python:
                recipe = python_recipes.import_recipe(entry.folder, entry.file, cache=entry.installed)
            else:
                recipe = self._load_yaml(entry, callers)
        recipe.recipe_name = entry.name
        return recipe

    def _load_yaml(self, entry: Entry, callers: tuple[Entry, ...]) -> type[Recipe]:
        from codemods.loading.yaml_recipes import loader, reading

        def load_step(reference: str) -> type[Recipe]:
            step = self.find(reference, entry.file.parent)
            if step.is_own_python and (self._in_tree(step) or self._in_tree(entry)):
                raise CodemodsError(
                    f"{reference} is Python, which a YAML recipe cannot run from the repository being "
                    "migrated; run it by name, or list these steps in a Python recipe"
                )
            return self._load(step, (*callers, entry))

        own_path = None
        if self.root and not entry.installed and entry.file.is_relative_to(self.root):
            own_path = entry.file.relative_to(self.root).as_posix()
        return loader.build(reading.read_document(entry.file, entry.shown_as), load_step, own_path)

    def _in_tree(self, entry: Entry) -> bool:
        return self.root is not None and entry.file.is_relative_to(work_tree(self.root) or self.root)


def _scan(folder: Path, installed: bool) -> Iterator[Entry]:
    """A file or folder whose name starts with `_` or `.` holds no recipe."""
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(("_", ".")))
        parts = Path(parent).relative_to(folder).parts
        for name in sorted(names):
            if name.endswith(SUFFIXES) and not name.startswith(("_", ".")):
                dotted = ".".join([*parts, name.rpartition(".")[0]]).replace("_", "-")
                yield Entry(dotted, folder, Path(parent, name), installed)


def _installed_folders() -> Iterator[Path]:
    """Yield the packages that entry points name. Each is read like a folder of the settings."""
    from importlib.metadata import entry_points
    from importlib.util import find_spec

    for module in sorted({point.module for point in entry_points(group=ENTRY_POINTS)}):
        with reporting_faults(f"package {module}"):
            spec = find_spec(module)
        if spec is None or not spec.submodule_search_locations:
            raise CodemodsError(f"an entry point of {ENTRY_POINTS} names {module}, which is not a package")
        yield from (Path(folder).resolve() for folder in spec.submodule_search_locations)
