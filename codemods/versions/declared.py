"""The versions that a project declares, read from the places of a table."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from codemods.model.change import Findings
from codemods.model.errors import CodemodsError
from codemods.model.file import File
from codemods.model.globs import kept_globs
from codemods.model.workspace import Workspace
from codemods.versions.in_pipelines import is_pipeline, pipeline_of
from codemods.versions.kinds import Kind, a_minimum, a_set
from codemods.versions.language import Language, Release
from codemods.versions.places import NOT_OWN, Table
from codemods.versions.ranges import lowest
from codemods.versions.words import words_in


class Declared(NamedTuple):
    """`at` is the offset of its place."""

    release: Release
    at: int
    is_prerelease: bool = False
    is_bound: bool = False  # of a range, which may go on above it


def declared_in(file: File, table: Table) -> Iterator[list[Declared]]:
    """Return the versions of each set, minimum and choice."""
    language = table.language_in(file.workspace)
    if is_pipeline(file):
        pipeline = pipeline_of(file, language, table.pipelines)
        for nodes in pipeline.sets():
            texts = [(node.text, pipeline.kinds[node], node.start) for node in nodes]
            yield [each for text, kind, at in texts for each in _read(language, text, kind, at)]
        return
    for place in table.places_in(file.path, file.text):
        if place not in table.places:
            continue
        for spot in place.finder.spots(file):
            if spot.kind in (None, a_set):
                yield [each for text in spot.texts for each in _read(language, text, place.kind, spot.start)]


def _read(language: Language, text: str, kind: Kind, at: int) -> list[Declared]:
    if kind is a_minimum:
        bounds = sorted(lowest(text, language.example.count(".") + 1))
        return [Declared(release, at, is_bound=True) for release in bounds]
    mentions = [mention for word in words_in(text) for mention in language.mentions(word)]
    return list(dict.fromkeys(Declared(each.release, at, each.is_prerelease) for each in mentions))


def minimums_in(workspace: Workspace, table: Table) -> list[str]:
    """Return the ranges in which the metadata of the packages say which versions they run on."""
    places = [place for place in table.places if place.kind is a_minimum and not place.having]
    found: list[str] = []
    for file in _own_files(workspace, tuple(each for place in places for each in place.files)):
        with suppress(CodemodsError):
            for place in places:
                if file.path in kept_globs(place.files):
                    found += (text for spot in place.finder.spots(file) for text in spot.texts)
    return found


def newest_below(workspace: Workspace, asked: tuple[Table, Release]) -> Release:
    """Return the newest version with long support that any set of the project has below this one."""
    table, version = asked
    language, found = table.language_in(workspace), set[Release]()
    for file in _own_files(workspace, table.edited_files):
        with suppress(CodemodsError):
            for group in declared_in(file, table):
                releases = {each.release for each in group}
                found |= releases if len(releases) > 1 else set()
    older = [each for each in found if each < version and not language.is_short_lived(each)]
    return max(older, default=language.predecessor(version))


def _own_files(workspace: Workspace, patterns: tuple[str, ...]) -> Iterator[File]:
    """A file that cannot be read is passed over here, and reported when it is visited."""
    for path in workspace.paths():
        if path in kept_globs(patterns) and path not in kept_globs(NOT_OWN):
            with suppress(CodemodsError):
                yield File(path, workspace, "", Findings())
