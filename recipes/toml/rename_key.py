from codemods import Decline, File, param
from codemods.languages import toml

from ._base import TomlRecipe, find


class RenameKey(TomlRecipe):
    """Rename the key at a path. A table that has the new key already is declined."""

    to: str = param("The new key.")

    def visit(self, file: File) -> None:
        for keys in find(file, self.path):
            if keys[-1:] == (self.to,):
                continue
            with toml.change(file, f"Rename {self.path} to {self.to}", keys) as edit:
                if not keys or isinstance(keys[-1], int):
                    raise Decline("it has no key")
                edit.rename(keys, self.to)
