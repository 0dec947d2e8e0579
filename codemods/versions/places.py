"""The table of a language: where its versions stand, and what each place holds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from codemods.languages import yaml
from codemods.model.globs import kept_globs
from codemods.model.retired import Retired
from codemods.model.workspace import Workspace
from codemods.versions.finders import Finder
from codemods.versions.kinds import Kind
from codemods.versions.language import Language, Release

# What these folders hold is another project's, or the input of a test.
NOT_OWN = (
    *("node_modules/", "site-packages/", "vendor/", "_vendor/", "vendored*/", "third[_-]party/"),
    *("fixtures/", "__fixtures__/", "testdata/", "test[_-]data/", "**/test*/data/", "**/test*/resources/"),
)
SCRIPTS = (
    *("*.sh", "*.ps1", "*.bat", "Makefile", "[Jj]ustfile", "Jenkinsfile"),
    *(".tool-versions", "Taskfile.yml"),
)


class Place(NamedTuple):
    """This is a row of the table. Where names do not tell, the files are those `having` a pattern."""

    files: tuple[str, ...]
    finder: Finder
    kind: Kind
    having: str = ""


@dataclass(frozen=True, eq=False)
class PipelinePlaces:
    """These regular expressions say where a version stands in a CI file of any service.

    A value is one under a key that `keys` matches in full, as an input that `inputs` pairs with its action
    or task, and as an `image`. In a matrix, so is one that `names` its language. A reference that follows
    a match of `lead` takes in a version. `phrases` is the kind of any other text, such as a script.
    """

    keys: Sequence[tuple[str, Kind]]
    inputs: Sequence[tuple[str, str]]
    image: str
    names: str
    lead: str
    phrases: Kind


class Remark(NamedTuple):
    """Files that are not edited. One that has a match of `pattern` gets a note, with {version} filled in."""

    files: tuple[str, ...]
    pattern: Callable[[Release], str]
    message: str


class Lock(NamedTuple):
    """Lock files. The first match of `pattern` has their copy of the project's own range as its group."""

    files: tuple[str, ...]
    pattern: str


@dataclass(frozen=True, eq=False)
class Table:
    """The `places` declare versions. The `followers` only change with them, as a dependency marker does.

    `retired` finds what is left of a version in the files of those, and in scripts.
    """

    name: str  # in the facts on languages
    hint: str  # the pattern of a word without which a file cannot concern the language
    language: type[Language]
    places: Sequence[Place]
    followers: Sequence[Place]
    pipelines: PipelinePlaces
    retired: Callable[[Release], Sequence[Retired]]
    remarks: Sequence[Remark]
    lock: Lock

    @cached_property
    def edited_files(self) -> tuple[str, ...]:
        named = (each for place in (*self.places, *self.followers) for each in place.files)
        return tuple(dict.fromkeys([*yaml.FILES, *named]))

    @property
    def searched_files(self) -> tuple[str, ...]:
        remarked = (each for remark in self.remarks for each in remark.files if each[0] != "!")
        return tuple(dict.fromkeys([*self.edited_files, *SCRIPTS, *remarked, *self.lock.files]))

    def language_in(self, workspace: Workspace) -> Language:
        return workspace.cached(self._language_in)

    def _language_in(self, workspace: Workspace) -> Language:
        return self.language(workspace.facts.table("languages")[self.name])

    def places_in(self, path: str, text: str) -> list[Place]:
        if path not in kept_globs(self.edited_files):
            return []
        named = [place for place in (*self.places, *self.followers) if path in kept_globs(place.files)]
        return [place for place in named if re.search(place.having, text, re.MULTILINE)]
