from codemods import File
from codemods.languages import toml

from ._base import ReplacingRecipe, find


class Delete(ReplacingRecipe):
    """Delete the pairs, items or tables at a path, with their comments.

    A notice or a commented-out entry above one stays.
    """

    def visit(self, file: File) -> None:
        for keys in find(file, self.path):
            with toml.change(file, f"Delete {self.path}", keys) as edit:
                self.require_old_value(file, keys)
                edit.delete(keys)
