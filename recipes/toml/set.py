from codemods import File, param
from codemods.languages import toml, yaml

from ._base import ReplacingRecipe, find


class Set(ReplacingRecipe):
    """Set the value at a path, creating the last key if it is missing.

    A string keeps its quotes, and a number that replaces a string becomes one.
    """

    value: toml.Fragment = param("The new value, as TOML. Other text, such as >=3.10, is a string.")
    create: bool = param("Create a missing last key.", default=True)
    parents: bool = param("Also create the missing tables above it.", default=False)

    def shortest_path(self) -> yaml.Path:
        path, may_be_missing = self.path, self.create
        while may_be_missing and (parts := path.split()):
            path, may_be_missing = parts[0], self.parents
        return path

    def visit(self, file: File) -> None:
        places = self._places(file, self.path, self.create)
        for keys in places:
            with toml.change(file, f"Set {self.path}", keys) as edit:
                self.require_old_value(file, keys, self.value)
                edit.set(keys, self.value)

    def _places(self, file: File, path: yaml.Path, may_be_missing: bool) -> list[toml.Keys]:
        parts = path.split() if may_be_missing else None
        if parts is None:
            return find(file, path)
        holders, key = parts
        if self.parents:
            return [(*keys, key) for keys in self._places(file, holders, True)]
        document = toml.read(file)
        return [(*keys, key) for keys in find(file, holders) if isinstance(document.at(keys), dict)]
