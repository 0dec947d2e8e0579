from codemods import File
from codemods.languages import toml

from ._base import TomlRecipe, find


class Delete(TomlRecipe):
    """Delete the pairs, items or tables at a path, with their comments.

    A notice or a commented-out entry above one stays.
    """

    def visit(self, file: File) -> None:
        for keys in find(file, self.path):
            with toml.change(file, f"Delete {self.path}", keys) as edit:
                edit.delete(keys)
