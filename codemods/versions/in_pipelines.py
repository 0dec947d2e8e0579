"""Versions in CI files. Which values flow where is asked of the service."""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from codemods.languages import yaml
from codemods.model.file import File
from codemods.model.globs import kept_globs
from codemods.model.grouping import grouped
from codemods.model.workspace import Workspace
from codemods.pipelines.files import load
from codemods.pipelines.matrices import Matrix, Wanted, listed_legs_in
from codemods.services import service_of
from codemods.versions.kinds import Kind, a_minimum, a_set, names_of_legs, within
from codemods.versions.language import Language, Release, numbers_in, shown
from codemods.versions.places import PipelinePlaces
from codemods.versions.words import COMPUTED, words_in

# No service here knows these files, so only names tell which of their values are versions.
_OTHER_SERVICES = (
    ".travis.yml",
    "*appveyor.yml",
    ".cirrus.yml",
    "**/.circleci/*.yml",
    "bitbucket-pipelines.yml",
)
_NUMBERS = re.compile(r"""[\["' ]*\d\d?(?:[,"' ]+\d\d?)*[\]"' ]*""")
_NAME_OF_LEG = re.compile(r".+: \[.+\]")
_DECLARING = ("default", "value", "values", "options")
# The texts that an expression may give, unlike those that it compares with.
_RESULTS = within((r"(?:\|\||&&|(?i:json)\()\s*'([^']*)'(?!\s*[=!<>])", a_set))


def is_pipeline(file: File) -> bool:
    if not file.path.endswith((".yml", ".yaml")):
        return False
    return file.path in kept_globs(_OTHER_SERVICES) or service_of(file.workspace, file.path) is not None


def pipeline_of(file: File, language: Language, places: PipelinePlaces) -> "Pipeline":
    document = load(file.workspace, file.path) or yaml.read(file)
    return file.workspace.remember(Pipeline, (document, language, places))


class Pipeline:
    """It finds the scalars of one CI file that hold versions of a language."""

    def __init__(self, workspace: Workspace, asked: tuple[yaml.YamlFile, Language, PipelinePlaces]) -> None:
        self._workspace = workspace
        self._document, self._language, self.places = asked
        self._service = service_of(workspace, self._document.path)
        self.scalars = [node for node in self._document.walk() if isinstance(node, yaml.Scalar) and node.text]

    @cached_property
    def matrix_of(self) -> dict[yaml.Node, Matrix]:
        if self._service is None:
            matrices = listed_legs_in(self._document)
        else:
            matrices = list(self._service.matrices(self._workspace, self._document.path))
        return {node: matrix for matrix in reversed(matrices) for node in matrix.scalars}

    def parts(self, takes: Callable[[Release], bool]) -> dict[yaml.Node, set[Release]]:
        """Find the scalars that hold only the last number of some versions, if one of them may be taken."""
        stem = numbers_in(self._language.example)[:-1]
        numbers = [node for node in self.scalars if stem and _NUMBERS.fullmatch(node.text)]
        releases = {node: {(*stem, last) for last in numbers_in(node.text)} for node in numbers}
        taken = (release for each in releases.values() for release in each if takes(release))
        if not any(self._language.version.fullmatch(shown(release)) for release in taken):
            return {}
        start = re.escape(shown(stem))
        lead = rf"(?:{self.places.lead}){start}\.?|(?<![\w.:=-]){start}\."
        formatted = re.compile(rf"format\(\s*'[a-z-]*{start}\.?\{{")

        def is_wanted(node: yaml.Node, offset: int) -> bool:
            return _follows(lead, node, offset) or formatted.search(node.text, offset) is not None

        fed = self._feeding(is_wanted)
        return {node: releases[node] for node in numbers if node in fed}

    @cached_property
    def kinds(self) -> dict[yaml.Node, Kind]:
        found = {node: self._kind_of(node) for node in self.scalars if self._may_hold_version(node)}
        return {node: kind for node, kind in found.items() if kind}

    def sets(self) -> Iterable[list[yaml.Node]]:
        """Give the scalars that declare versions, with those of one matrix or list together."""
        declaring = (node for node, kind in self.kinds.items() if kind in (a_set, a_minimum))
        return grouped(declaring, lambda node: self.matrix_of.get(node) or list_of(node)).values()

    def _may_hold_version(self, node: yaml.Node) -> bool:
        language = self._language
        return bool(language.sign.search(node.text)) and any(map(language.mentions, words_in(node.text)))

    def _kind_of(self, node: yaml.Node) -> Kind | None:
        kind = self._kind_by_place(node)
        if kind is None and self._is_version_by_itself(node):
            kind = a_set
        if kind is not a_set:
            return kind
        if _NAME_OF_LEG.fullmatch(node.text) and node in self._fed:
            return names_of_legs
        if any(self._language.mentions(each[0]) for each in COMPUTED.finditer(node.text)):
            return _RESULTS
        return a_minimum if node.text.startswith((">", "^", "~", "=")) else a_set

    def _is_version_by_itself(self, node: yaml.Node) -> bool:
        if re.fullmatch(self.places.image, node.text):
            return True
        if re.fullmatch(self.places.names, node.text) and node in self.matrix_of:
            return True
        return node in self._fed

    @cached_property
    def _fed(self) -> set[yaml.Node]:
        lead = self.places.lead
        return self._feeding(lambda node, at: self._kind_by_place(node) is a_set or _follows(lead, node, at))

    def _feeding(self, is_wanted: Wanted) -> set[yaml.Node]:
        if self._service is None:
            return set()
        return set(self._service.feeding(self._workspace, self._document.path, is_wanted))

    def _kind_by_place(self, node: yaml.Node) -> Kind | None:
        entry = list_of(node)
        if entry.parent is None:
            return None
        name, step = entry.name, entry.parent.parent.children if entry.parent.parent else []
        for action, key in self.places.inputs:
            if name.lower() == key and any(re.match(action, each.text) for each in step):
                return a_set
        if name in _DECLARING:
            name = entry.parent.text_at("name") or entry.parent.name
        elif name == "version":
            name = list_of(entry.parent).name
        return _kind_of_key(self.places, name)


@cache
def _kind_of_key(places: PipelinePlaces, name: str) -> Kind | None:
    return next((kind for pattern, kind in places.keys if re.fullmatch(pattern, name)), None)


def _follows(pattern: str, node: yaml.Node, offset: int) -> bool:
    return _ends_with(pattern, node.text[max(offset - 40, 0) : offset])


@cache  # A template is asked about once for each file that calls it.
def _ends_with(pattern: str, text: str) -> bool:
    return re.search(rf"(?:{pattern})\Z", text) is not None


def list_of(node: yaml.Node) -> yaml.Node:
    """Return the list that the node is an item of, or else the node."""
    return node.parent if isinstance(node.parent, yaml.Sequence) else node
