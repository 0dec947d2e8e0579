"""What the general TOML recipes share."""

import re

from codemods import File, Recipe, param
from codemods.languages import toml, yaml


class TomlRecipe(Recipe):
    files = toml.FILES
    path: yaml.Path = param("Where, as a JSONPath: $.tool.ruff['line-length'].")

    def looks_for(self) -> str:
        return str(self.path)

    def may_concern(self, path: str, data: bytes) -> bool:
        """A file that lacks the first key of the path has no match."""
        first = re.match(r"\$(?:\.|\[['\"])([\w-]+)", str(self.path))
        return first is None or first[1].encode() in data


def find(file: File, path: yaml.Path) -> list[toml.Keys]:
    found = list(dict.fromkeys(path.locations(toml.read(file).data)))
    if found:
        file.mark_matched()
    return found
