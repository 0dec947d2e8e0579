"""What there is to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from codemods.languages import yaml
from codemods.model.errors import CodemodsError
from codemods.model.globs import Globs

_YAML = Globs(yaml.FILES)


class Example(NamedTuple):
    """A file's text before and after the edit, with any BOM. If they are equal, it is to be left alone."""

    path: str
    before: str
    after: str

    @property
    def is_edited(self) -> bool:
        return self.before != self.after

    @property
    def is_yaml(self) -> bool:
        """A template, such as Helm's, is only text."""
        return all(as_yaml(self.path, plain(text)) for text in (self.before, self.after))


class WholeFile(NamedTuple):
    """One that a commit adds or deletes."""

    path: str
    text: str
    is_executable: bool = False


@dataclass(frozen=True)
class Lesson:
    """`commit` holds the examples as they were before. `folders` narrow the files that the recipe takes."""

    examples: tuple[Example, ...]
    commit: str
    folders: tuple[str, ...] = ()
    description: str = ""  # if the examples came with one
    is_commit: bool = False
    is_complete: bool = False  # the examples are a whole commit, so no other file of its parent was meant
    added: tuple[WholeFile, ...] = ()
    deleted: tuple[WholeFile, ...] = ()
    passed_over: tuple[str, ...] = ()  # files that a commit left alone, though its edit fits them
    first: tuple[str, ...] = ()  # the edited examples that the recipe began with, if others came later

    @property
    def paths(self) -> list[str]:
        return [example.path for example in self.examples]

    def following(self, first: Sequence[str]) -> "Lesson":
        """Return the lesson as a correction of a recipe that began with these examples."""
        edited = [each.path for each in self.examples if each.is_edited]
        kept = tuple(path for path in edited if path in first)
        return replace(self, first=kept if len(kept) < len(edited) else ())

    @property
    def whole_paths(self) -> list[str]:
        return [each.path for each in (*self.added, *self.deleted)]


def is_yaml(path: str) -> bool:
    return path in _YAML


def as_yaml(path: str, text: str) -> yaml.YamlFile | None:
    try:
        return yaml.parse(text, path) if is_yaml(path) else None
    except CodemodsError:
        return None


def plain(text: str) -> str:
    """Recipes keep a file's BOM and line endings, so the search need not see them."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n")
