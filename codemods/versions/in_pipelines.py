"""Versions in CI files. Which values flow where is asked of the service."""

import re
from collections.abc import Iterator
from functools import cached_property

from codemods.languages import yaml
from codemods.model.file import File
from codemods.pipelines.files import load
from codemods.pipelines.matrices import Matrix, listed_legs_in
from codemods.services import service_of
from codemods.versions.kinds import Kind, a_minimum, a_set, names_of_legs, within
from codemods.versions.language import Language, Release, numbers_in, shown
from codemods.versions.places import PipelinePlaces, globs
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
    return file.path in globs(_OTHER_SERVICES) or service_of(file.workspace, file.path) is not None


class Pipeline:
    """The scalars of one CI file that hold versions of a language."""

    def __init__(self, file: File, language: Language, places: PipelinePlaces) -> None:
        self.file = file
        self._language = language
        self.places = places
        self._document = load(file.workspace, file.path) or yaml.read(file)
        self._service = service_of(file.workspace, file.path)
        self.scalars = [node for node in self._document.walk() if isinstance(node, yaml.Scalar) and node.text]

    @cached_property
    def matrices(self) -> list[Matrix]:
        if self._service is None:
            return listed_legs_in(self._document)
        return list(self._service.matrices(self.file.workspace, self.file.path))

    @cached_property
    def matrix_of(self) -> dict[yaml.Node, Matrix]:
        return {node: matrix for matrix in reversed(self.matrices) for node in matrix.scalars}

    @cached_property
    def parts(self) -> dict[yaml.Node, set[Release]]:
        """The scalars that hold only the last number of some versions, with those versions."""
        stem = numbers_in(self._language.example)[:-1]
        numbers = [node for node in self.scalars if _NUMBERS.fullmatch(node.text)]
        if not stem or not numbers or self._service is None:
            return {}
        start = re.escape(shown(stem))

        def is_wanted(node: yaml.Node, offset: int) -> bool:
            before = node.text[max(offset - 40, 0) : offset]
            if re.search(rf"(?:{self.places.lead}){start}\.?\Z", before):
                return True
            is_formatted = re.search(rf"format\(\s*'[a-z-]*{start}\.?\{{", node.text[offset:])
            return bool(is_formatted) or re.search(rf"(?<![\w.:=-]){start}\.\Z", before) is not None

        fed = set(self._service.feeding(self.file.workspace, self.file.path, is_wanted))
        return {node: {(*stem, last) for last in numbers_in(node.text)} for node in numbers if node in fed}

    @cached_property
    def kinds(self) -> dict[yaml.Node, Kind]:
        found = {node: self._kind_of(node) for node in self.scalars if self._may_hold_version(node)}
        return {node: kind for node, kind in found.items() if kind}

    def sets(self) -> Iterator[list[yaml.Node]]:
        """The scalars that declare versions, with those of one matrix or list together."""
        groups: dict[object, list[yaml.Node]] = {}
        for node, kind in self.kinds.items():
            if kind in (a_set, a_minimum):
                groups.setdefault(self.matrix_of.get(node) or list_of(node), []).append(node)
        yield from groups.values()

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
        def is_wanted(node: yaml.Node, offset: int) -> bool:
            before = node.text[max(offset - 40, 0) : offset]
            return (
                self._kind_by_place(node) is a_set
                or re.search(rf"(?:{self.places.lead})\Z", before) is not None
            )

        if self._service is None:
            return set()
        return set(self._service.feeding(self.file.workspace, self.file.path, is_wanted))

    def _kind_by_place(self, node: yaml.Node) -> Kind | None:
        entry = list_of(node)
        if entry.parent is None:
            return None
        step = entry.parent.parent.children if entry.parent.parent else []
        for action, name in self.places.inputs:
            if entry.name.lower() == name and any(re.match(action, each.text) for each in step):
                return a_set
        name = entry.name
        if name in _DECLARING:
            name = entry.parent.text_at("name") or entry.parent.name
        elif name == "version":
            name = list_of(entry.parent).name
        return next((kind for pattern, kind in self.places.keys if re.fullmatch(pattern, name)), None)


def list_of(node: yaml.Node) -> yaml.Node:
    """The list that the node is an item of, or else the node."""
    return node.parent if isinstance(node.parent, yaml.Sequence) else node
