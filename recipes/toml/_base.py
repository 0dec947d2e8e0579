"""What the general TOML recipes share."""

from codemods import Decline, File, Recipe, param
from codemods.languages import toml, yaml
from codemods.languages.toml.fragment import comparable, dotted
from codemods.model.workspace import MAX_FILE_BYTES, rough_text


class TomlRecipe(Recipe):
    files = toml.FILES
    path: yaml.Path = param("Where, as a JSONPath: $.tool.ruff['line-length'].")

    def looks_for(self) -> str:
        return str(self.path)

    def may_concern(self, path: str, data: bytes) -> bool:
        return len(data) > MAX_FILE_BYTES or self.shortest_path().may_match(rough_text(data))

    def shortest_path(self) -> yaml.Path:
        """Return what a file must hold for the recipe to have work in it."""
        return self.path


class ReplacingRecipe(TomlRecipe):
    was: str | None = param(
        "Decline a place whose value is not this, as TOML. Empty text stands for none.", default=None
    )

    def require_old_value(self, file: File, keys: toml.Keys, new: toml.Fragment | None = None) -> None:
        """A place that has the `new` value already is fine too."""
        document = toml.read(file)
        own = document.at(keys)
        if self.was is None or own is None:
            return
        expected = filter(None, [toml.Fragment(self.was) if self.was else None, new])
        if all(comparable(own) != comparable(each.data) for each in expected):
            value = document.values.get(keys)
            written = " ".join(file.text[value.start : value.end].split()) if value else "a table"
            raise Decline(f"{dotted(keys)} is {written}, and not {self.was or 'missing'}", "edit it by hand")


def find(file: File, path: yaml.Path) -> list[toml.Keys]:
    found = list(dict.fromkeys(path.locations(toml.read(file).data)))
    if found:
        file.mark_matched()
    return found
