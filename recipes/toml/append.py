from codemods import File, param
from codemods.languages import toml
from codemods.languages.ordering import place_in_order
from codemods.languages.toml.fragment import comparable

from ._base import TomlRecipe, find


class Append(TomlRecipe):
    """Add an item to the array at a path, unless it is there. It takes the quotes of its neighbours."""

    value: toml.Fragment = param("The new item, as TOML. Other text, such as pytest>=8, is a string.")
    ordered: bool = param("Put it in alphabetical order, without regard to case.", default=False)

    def visit(self, file: File) -> None:
        document = toml.read(file)
        for keys in find(file, self.path):
            items = document.at(keys) if isinstance(document.at(keys), list) else []
            last = document.values.get((*keys, len(items) - 1))
            value = self.value.like(file.text[last.start : last.end]) if last else self.value
            if comparable(value.data) in map(comparable, items):
                continue
            position = place_in_order(list(map(str, items)), str(value.data)) if self.ordered else len(items)
            with toml.change(file, f"Append to {self.path}", keys) as edit:
                edit.insert(keys, position, value)
