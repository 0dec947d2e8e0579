"""Recipes written in Python: importing one, or reading its description without running it."""

import importlib
import importlib.machinery
import importlib.util
import os
import sys
import zlib
from pathlib import Path
from types import ModuleType

from codemods.model.errors import CodemodsError
from codemods.model.recipe import Recipe

_NO_RECIPE = "defines no subclass of codemods.Recipe, and no libcst transformer"


def import_recipe(folder: Path, file: Path, *, cache: bool) -> type[Recipe]:
    """Return the last public Recipe, or else libcst transformer. Only `cache` leaves a __pycache__."""
    before = sys.dont_write_bytecode
    sys.dont_write_bytecode = before or not cache
    try:
        module = _import(folder, file)
    finally:
        sys.dont_write_bytecode = before
    classes = [
        value
        for name, value in reversed(vars(module).items())
        if isinstance(value, type) and value.__module__ == module.__name__ and not name.startswith("_")
    ]
    for each in classes:
        if issubclass(each, Recipe):
            return each
    for each in classes:
        if "libcst" in sys.modules and issubclass(each, sys.modules["libcst"].CSTTransformer):
            from codemods.languages.python.transformers import recipe_for

            return recipe_for(each)
    raise CodemodsError(_NO_RECIPE, str(file))


def _import(folder: Path, file: Path) -> ModuleType:
    """The folder is imported as a package, so that recipes can share code through relative imports."""
    package = f"_codemods_recipes_{zlib.crc32(os.fsencode(folder)):x}"
    if package not in sys.modules:
        spec = importlib.machinery.ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[package] = importlib.util.module_from_spec(spec)
    parent = ".".join([package, *file.relative_to(folder).parent.parts])
    name = f"{parent}.{file.stem.replace('.', '-')}"
    if name not in sys.modules:
        importlib.import_module(parent)
        # By its path: an import by name would prefer a folder or a compiled module of that name.
        loader = importlib.machinery.SourceFileLoader(name, str(file))
        spec = importlib.machinery.ModuleSpec(name, loader, origin=str(file))
        spec.has_location = True
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def read_description(file: Path, shown_as: str) -> str:
    import ast

    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError) as error:
        reason = f"not valid Python: {getattr(error, 'msg', error)}"
        raise CodemodsError(reason, shown_as, getattr(error, "lineno", None)) from error
    classes = [
        node for node in tree.body if isinstance(node, ast.ClassDef) and node.bases and node.name[0] != "_"
    ]
    if not classes:
        raise CodemodsError(_NO_RECIPE, shown_as)
    return ast.get_docstring(classes[-1]) or ""
