"""The recipes that drop and add a version, but for their table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import ClassVar

from codemods.languages import yaml
from codemods.model.change import Findings
from codemods.model.due import Due
from codemods.model.edits import line_number
from codemods.model.errors import CodemodsError
from codemods.model.file import File
from codemods.model.parameters import param
from codemods.model.recipe import Recipe
from codemods.model.retired import Retired
from codemods.model.workspace import Workspace
from codemods.versions.in_pipelines import Pipeline, PipelineEdit, is_pipeline
from codemods.versions.kinds import a_minimum, a_set
from codemods.versions.language import Language, Release, numbers_in, shown
from codemods.versions.moves import Add, Drop, Move
from codemods.versions.places import Place, Table, edit_spot, globs
from codemods.versions.ranges import lowest
from codemods.versions.words import words_in

# What these folders hold is another project's, or the input of a test.
_NOT_OWN = (
    *("node_modules/", "site-packages/", "vendor/", "_vendor/", "vendored*/", "third[_-]party/"),
    *("fixtures/", "__fixtures__/", "testdata/", "test[_-]data/", "**/test*/data/", "**/test*/resources/"),
)
_HISTORY = (
    "CHANGE*",
    "[Cc]hange[ls]*",
    "HISTORY*",
    "[Hh]istory*",
    "NEWS*",
    "[Nn]ews*",
    "RELEASE*",
    "[Rr]elease*",
)
_MORE_HISTORY = ("[Ww]hats[_-]new*", "whatsnew*", "blog/", "_posts/", "upcoming_changes/", ".changeset/")
_GENERATED = re.compile(r"(?im)^#.*\b(?:auto-?generated|generated (?:by|via|from)|do not edit)\b")
_MOST_LINES_NAMED = 4


class VersionRecipe(Recipe):
    table: ClassVar[Table]
    exclude = _NOT_OWN

    version: str = param("The version.")

    def validate(self) -> None:
        self._release = self._checked(self.version)

    def _checked(self, text: str) -> Release:
        language = self.table.language
        if not language.version.fullmatch(text):
            raise CodemodsError(f"{text!r} is not a version of {language.title}, such as {language.example}")
        return numbers_in(text)

    def may_concern(self, path: str, data: bytes) -> bool:
        """A YAML file that cannot be read may be a template, and is only of concern among the pipelines."""
        is_listed = bool(_places_in(self.table, path)) or ".github/workflows/" in path
        return is_listed and self.table.name.encode() in data.lower()

    def edit(self, file: File, move: Move) -> None:
        table = self.table
        if is_pipeline(file):
            PipelineEdit(Pipeline(file, move.language, table.pipelines), move, table.pipelines.phrases).make()
            return
        for place in _places_in(table, file.path):
            for spot in place.finder.spots(file):
                edit_spot(file, move, spot, spot.kind or place.kind)


class DropVersion(VersionRecipe):
    def looks_for(self) -> str:
        return f"{self.table.language.title} {self.version}"

    def retires(self) -> list[Retired]:
        return [self.table.retired(self._release)]

    def visit(self, file: File) -> None:
        table = self.table
        move = Drop(_language(table, file.workspace), self._release)
        is_setting = bool(_places_in(table, file.path)) or is_pipeline(file)
        if not is_setting and file.path not in globs(table.also_searched):
            file.dismiss(0, len(file.text))
            self._remark(file)
        elif _GENERATED.search(file.text[:500]):
            file.dismiss(0, len(file.text))
            if any(self.retires()[0].spans_in(file.text)):
                file.note(0, "this file is generated; generate it again")
        elif is_setting and self._is_named_for_version(file.path, move):
            file.dismiss(0, len(file.text))
            file.decline(
                0, f"this file is named for {self.looks_for()}", "delete it, or rename it and run again"
            )
        else:
            self.edit(file, move)

    def _is_named_for_version(self, path: str, move: Move) -> bool:
        """Its siblings for other versions may exist, and other files refer to it by name."""
        is_named = any(each.name and each.release == move.version for each in move.language.mentions(path))
        return is_named or f"/{self.version}/" in f"/{path}"

    def _remark(self, file: File) -> None:
        if file.path in globs(_HISTORY + _MORE_HISTORY):
            return
        for remark in self.table.remarks:
            if file.path in globs(remark.files):
                found = re.finditer(remark.pattern(self._release), file.text)
                numbers = list(dict.fromkeys(line_number(file.text, each.start()) for each in found))
                if numbers:
                    file.note(numbers[0], remark.message.format(version=self.version) + _also_on(numbers[1:]))

    @classmethod
    def due(cls, file: File) -> Iterable[Due]:
        language, today = _language(cls.table, file.workspace), date.today()
        for declared in _declared(cls.table, language, file):
            for at, release in declared:
                end = language.ends.get(release)
                if end and end < today:
                    thing, arguments = f"{language.title} {shown(release)}", {"version": shown(release)}
                    yield Due(thing, at, "is past its end of life", end, arguments)


class AddVersion(VersionRecipe):
    like: str = param(
        "The sets that reach this version gain the new one. By default, the newest that a set has.",
        default="",
    )

    def validate(self) -> None:
        super().validate()
        if self.like and self._checked(self.like) >= self._release:
            raise CodemodsError("like must be an older version than the one to add")

    def looks_for(self) -> str:
        return f"a list of versions of {self.table.language.title} older than {self.version}"

    def visit(self, file: File) -> None:
        if _GENERATED.search(file.text[:500]) or not (_places_in(self.table, file.path) or is_pipeline(file)):
            return
        like = numbers_in(self.like) or file.workspace.remember(_newest_below, (self.table, self._release))
        move = Add(_language(self.table, file.workspace), self._release, like)
        self.edit(file, move)
        for declared in _declared(self.table, move.language, file):
            releases = {release for _, release in declared}
            if len(releases) > 2 and max(releases) < like:
                line = line_number(file.text, declared[0][0])
                file.note(
                    line, f"these versions stop at {shown(max(releases))}; to add to them, set like to that"
                )


def files_of(table: Table, *, dropping: bool) -> tuple[str, ...]:
    """The patterns for a recipe's `files`."""
    patterns = [*yaml.FILES, *(pattern for place in table.places for pattern in place.files)]
    if dropping:
        patterns += [*table.also_searched, *(pattern for remark in table.remarks for pattern in remark.files)]
    return tuple(dict.fromkeys(patterns))


def _language(table: Table, workspace: Workspace) -> Language:
    return table.language(workspace.facts.table("languages")[table.name])


def _places_in(table: Table, path: str) -> list[Place]:
    return [place for place in table.places if path in globs(place.files)]


def _also_on(numbers: Sequence[int]) -> str:
    if not numbers:
        return ""
    more = len(numbers) - _MOST_LINES_NAMED
    listed = ", ".join(map(str, numbers[:_MOST_LINES_NAMED]))
    return f" (also on line{'s' * (len(numbers) > 1)} {listed}{f' and {more} more' if more > 0 else ''})"


def _declared(table: Table, language: Language, file: File) -> Iterator[list[tuple[int, Release]]]:
    """For each set, minimum and choice of the file, its versions with their offsets."""

    def releases(text: str, is_range: bool) -> list[Release]:
        if is_range:
            return sorted(lowest(text, len(numbers_in(language.example))))
        mentions = [mention for word in words_in(text) for mention in language.mentions(word)]
        return list(dict.fromkeys(mention.release for mention in mentions))

    if is_pipeline(file):
        pipeline = Pipeline(file, language, table.pipelines)
        for nodes in pipeline.sets():
            yield [
                (node.start, each)
                for node in nodes
                for each in releases(node.text, pipeline.kinds[node] is a_minimum)
            ]
        return
    for place in _places_in(table, file.path):
        if not place.follows:
            for spot in place.finder.spots(file):
                if spot.kind in (None, a_set):
                    yield [
                        (spot.start, each)
                        for text in spot.texts
                        for each in releases(text, place.kind is a_minimum)
                    ]


def _newest_below(workspace: Workspace, asked: tuple[Table, Release]) -> Release:
    """The newest version with long support that any set of the project has below this one."""
    table, version = asked
    language, found = _language(table, workspace), []
    files = files_of(table, dropping=False)
    for path in workspace.paths():
        if path not in globs(files) or path in globs(_NOT_OWN):
            continue
        try:
            sets = list(_declared(table, language, File(path, workspace, "", Findings())))
        except CodemodsError:
            continue  # The file is reported when it is visited.
        for declared in sets:
            releases = {release for _, release in declared}
            if len(releases) > 1:
                found += [each for each in releases if each < version and not language.is_short_lived(each)]
    previous = (*version[:-1], version[-1] - 1)
    return max(
        found, default=(*version[:-1], version[-1] - 2) if language.is_short_lived(previous) else previous
    )
