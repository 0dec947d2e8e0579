"""A plan: repositories, their branches, and the recipes for each."""

from collections.abc import Mapping
from pathlib import Path

from codemods.branches.model import RecipeCall, Target
from codemods.languages import yaml
from codemods.languages.yaml.faults import blaming, fault
from codemods.loading.catalogue import Catalogue
from codemods.loading.settings import load_settings
from codemods.loading.yaml_recipes import reading
from codemods.model.errors import CodemodsError
from codemods.storage.locating import git_dir_of, matching, work_tree

_SHARED = ("branches", "tags", "recipes", "remote", "new-branch", "message", "exclude")
_ENTRY_KEYS = ("path", *_SHARED)


def home_of(file: Path) -> Path:
    """Return the folder that a plan's paths start from, and whose recipes it can name."""
    folder = file.resolve().parent
    return work_tree(folder) or folder


def read_plan(file: Path) -> tuple[list[Target], Catalogue]:
    if not file.is_file():
        raise CodemodsError("no such file", str(file))
    root = reading.read_document(file, str(file), "a plan is a mapping with repositories")
    keys = reading.entries(root, ("format", "repositories", *_SHARED))
    entries = reading.one_or_more(keys.get("repositories"))
    if not entries:
        raise fault(root, "a plan needs repositories")
    catalogue = load_settings(home_of(file)).catalogue
    return [target for entry in entries for target in _targets(entry, keys, file, catalogue)], catalogue


def _targets(
    entry: yaml.Node, shared: Mapping[str, yaml.Node], file: Path, catalogue: Catalogue
) -> list[Target]:
    is_path_alone = isinstance(reading.followed(entry), yaml.Scalar)
    keys = {**shared, **({"path": entry} if is_path_alone else reading.entries(entry, _ENTRY_KEYS))}
    for either in ("branches", "tags"), ("recipes",):
        if not any(name in keys and keys[name].source.strip("[]") for name in either):
            raise fault(entry, f"a repository needs {' or '.join(either)}")
    path = reading.text(keys.get("path"))
    folders = _folders(home_of(file), path)
    if not folders:
        raise fault(keys["path"], f"no such folder: {home_of(file) / path}")
    patterns, tags, exclude = (reading.texts(keys.get(name)) for name in ("branches", "tags", "exclude"))
    remote, new_branch, message = (reading.text(keys.get(key)) for key in ("remote", "new-branch", "message"))
    calls = [_call(node, file, catalogue) for node in reading.one_or_more(keys["recipes"])]
    return [Target(folder, patterns, calls, exclude, remote, new_branch, message, tags) for folder in folders]


def _folders(home: Path, path: str) -> list[Path]:
    """A glob takes only repositories, so that other folders may lie among the clones."""
    if (home / path).is_dir():
        return [home / path]
    return [each for each in matching(path, home) if git_dir_of(each)]


def _call(node: yaml.Node, file: Path, catalogue: Catalogue) -> RecipeCall:
    if isinstance(reading.followed(node), yaml.Scalar):
        name, given = reading.text(node), {}
    elif len(named := reading.entries(node)) == 1:
        ((name, arguments),) = named.items()
        given = reading.entries(arguments)
    else:
        raise fault(node, "a recipe is a name, or a name with its arguments under it")
    with blaming(node):
        entry = catalogue.find(name, home_of(file))
        reference = name if name == entry.name else str(entry.file)
        try:
            recipe = catalogue.load(reference, named=False)
        except CodemodsError as error:
            raise CodemodsError(str(error)) from error
    kinds = {parameter.name: parameter.type_name for parameter in recipe.parameters.values()}
    values = {key: _value(value, kinds.get(key, "")) for key, value in given.items()}
    return RecipeCall(reference, values, str(file), node.line)


def _value(node: yaml.Node, kind: str) -> object:
    if kind == "YAML":
        return reading.fragment(node).text
    if kind == "mapping":
        return {key: reading.text(value) for key, value in reading.entries(node).items()}
    return reading.texts(node) if kind == "list" else reading.text(node)
