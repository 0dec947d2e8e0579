"""Versions in CI files. Which values flow where, and how a matrix changes, is asked of the service."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial

from codemods.languages import yaml
from codemods.model.change import Change
from codemods.model.file import File
from codemods.pipelines.files import load
from codemods.pipelines.matrices import ListedLegs, Matrix, listed_legs_in
from codemods.pipelines.matrix_items import rewrite
from codemods.pipelines.swap import respelled, scalars_of
from codemods.services import service_of
from codemods.versions.finders import yaml_spot
from codemods.versions.kinds import Kind, a_minimum, a_set, within
from codemods.versions.language import Language, Release, shown
from codemods.versions.moves import Drop, Move
from codemods.versions.places import PipelinePlaces, edit_spot, globs
from codemods.versions.swaps import VersionSwap
from codemods.versions.words import COMPUTED, is_version, words_in

# No service here knows these files, so only names tell which of their values are versions.
_OTHER_SERVICES = (
    ".travis.yml",
    "*appveyor.yml",
    ".cirrus.yml",
    "**/.circleci/*.yml",
    "bitbucket-pipelines.yml",
)
_DECLARING = ("default", "value", "values", "options")
_LABELS = ("name", "displayName")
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
        self._places = places
        self._document = load(file.workspace, file.path) or yaml.read(file)
        self._service = service_of(file.workspace, file.path)
        nodes = (node for root in self._document.documents for node in root.walk())
        self.scalars = [node for node in nodes if isinstance(node, yaml.Scalar) and node.text]

    @cached_property
    def matrices(self) -> list[Matrix]:
        if self._service is None:
            return listed_legs_in(self._document)
        return list(self._service.matrices(self.file.workspace, self.file.path))

    @cached_property
    def kinds(self) -> dict[yaml.Node, Kind]:
        found = {node: self._kind_of(node) for node in self.scalars if self._may_hold_version(node)}
        return {node: kind for node, kind in found.items() if kind}

    def sets(self) -> Iterator[list[yaml.Node]]:
        """The scalars that declare versions, with those of one matrix or list together."""
        groups: dict[object, list[yaml.Node]] = {}
        for node, kind in self.kinds.items():
            if kind in (a_set, a_minimum):
                matrix = next((each for each in self.matrices if node in each.scalars), None)
                groups.setdefault(matrix or _list_of(node), []).append(node)
        yield from groups.values()

    def _may_hold_version(self, node: yaml.Node) -> bool:
        return any(map(self._language.mentions, words_in(node.text)))

    def _kind_of(self, node: yaml.Node) -> Kind | None:
        kind = self._kind_by_place(node)
        if kind is None and self._is_version_by_itself(node):
            kind = a_set
        if kind is not a_set:
            return kind
        if any(self._language.mentions(each[0]) for each in COMPUTED.finditer(node.text)):
            return _RESULTS
        return a_minimum if node.text.startswith((">", "^", "~", "=")) else a_set

    def _is_version_by_itself(self, node: yaml.Node) -> bool:
        if re.fullmatch(self._places.image, node.text):
            return True
        if re.fullmatch(self._places.names, node.text) and any(
            node in each.scalars for each in self.matrices
        ):
            return True
        # The flow is costly to follow, so it is not asked about what can be no version anyway.
        return re.match(r"""[\["'v>=^~ ]*[\w/-]{0,8}\d""", node.text) is not None and node in self._fed

    @cached_property
    def _fed(self) -> set[yaml.Node]:
        def is_wanted(node: yaml.Node, offset: int) -> bool:
            before = node.text[max(offset - 40, 0) : offset]
            return (
                self._kind_by_place(node) is a_set
                or re.search(rf"(?:{self._places.lead})\Z", before) is not None
            )

        if self._service is None:
            return set()
        return set(self._service.feeding(self.file.workspace, self.file.path, is_wanted))

    def _kind_by_place(self, node: yaml.Node) -> Kind | None:
        entry = _list_of(node)
        if entry.parent is None:
            return None
        step = entry.parent.parent.children if entry.parent.parent else []
        for action, name in self._places.inputs:
            if entry.name.lower() == name and any(re.match(action, each.text) for each in step):
                return a_set
        name = entry.name
        if name in _DECLARING:
            name = entry.parent.text_at("name") or entry.parent.name
        elif name == "version":
            name = _list_of(entry.parent).name
        return next((kind for pattern, kind in self._places.keys if re.fullmatch(pattern, name)), None)


def _list_of(node: yaml.Node) -> yaml.Node:
    """The list that the node is an item of, or else the node."""
    return node.parent if isinstance(node.parent, yaml.Sequence) else node


class PipelineEdit:
    """Each scalar is edited by the first of these that holds it: a matrix, a job that is a leg, a list."""

    def __init__(self, pipeline: Pipeline, move: Move, phrases: Kind) -> None:
        self._pipeline = pipeline
        self._file = pipeline.file
        self._move = move
        self._phrases = phrases
        self._done: set[yaml.Node] = set()
        self._singles = {node: None for node in pipeline.kinds if self._is_single(node)}

    def make(self) -> None:
        pipeline = self._pipeline
        for matrix in pipeline.matrices if self._singles else ():
            members = [
                node for node in self._singles if node in matrix.scalars and self._is_member(node, matrix)
            ]
            self._edit_matrix(matrix, members)
        for node in self._singles:
            if node not in self._done and not self._is_in_set(node):
                self._edit_own_leg(node)
        for node in pipeline.scalars:
            if node not in self._done:
                self._edit_value(node)

    def _is_single(self, node: yaml.Node) -> bool:
        """Whether it holds one version, which the move takes."""
        move, words = self._move, words_in(node.text)
        releases = {release for word in words for release in move.language.releases(word)}
        is_plain = self._pipeline.kinds[node] is a_set and any(is_version(move, word) for word in words)
        return is_plain and len(releases) == 1 and bool(move.taken_in(node.text))

    def _is_in_set(self, node: yaml.Node) -> bool:
        """Whether it stands in a list with other versions."""
        items = [item for item in _list_of(node).children if item in self._pipeline.kinds]
        return len({release for item in items for release in self._move.language.releases(item.text)}) > 1

    def _is_member(self, node: yaml.Node, matrix: Matrix) -> bool:
        return node.parent in matrix.axes or not self._is_in_set(node)

    def _edit_matrix(self, matrix: Matrix, members: list[yaml.Node]) -> None:
        move = self._move
        if not members:
            return
        self._done.update(node for node in matrix.scalars if node in members or node.parent in matrix.axes)
        self._done.update(node for node in matrix.scalars if node not in self._pipeline.kinds)
        is_settled = False
        move.notes.clear()
        with yaml.change(self._file, move.description, members[0], spacing="neighbours") as edit:
            if isinstance(move, Drop):
                matrix.remove(self._file, edit, VersionSwap(move, members))
            else:
                matrix.add(self._file, edit, VersionSwap(move, self._newest(members)))
            for message in dict.fromkeys(move.notes):
                edit.note(message)
            is_settled = True
        if not is_settled:
            self._file.dismiss(matrix.node.start, matrix.node.end)

    def _release_of(self, node: yaml.Node) -> Release:
        return self._move.taken_in(node.text)[0].release

    def _newest(self, nodes: list[yaml.Node]) -> Iterable[yaml.Node]:
        newest = max(map(self._release_of, nodes))
        return (node for node in nodes if self._release_of(node) == newest)

    def _edit_own_leg(self, node: yaml.Node) -> None:
        """A job or step that is written out once for each version is a leg, though of no matrix."""
        old, new = shown(self._release_of(node)), shown(self._move.new)
        for leg in node.ancestors():
            name = respelled(leg.name, old, new)
            if leg.parent is None or not isinstance(leg, yaml.Mapping) or (leg.key and name == leg.name):
                continue
            members = [each for each in leg.walk() if each in self._singles and each not in self._done]
            swap = VersionSwap(self._move, members)
            others = [scalars_of(each) for each in leg.parent.children]
            is_leg = swap.has_twin if isinstance(self._move, Drop) else swap.has_kin
            if is_leg(scalars_of(leg), others):
                self._edit_matrix(ListedLegs(leg.parent, leg), members)
            elif leg.key and leg.parent.get(name) and isinstance(self._move, Drop):
                advice = f"delete it, and give {name} what it needs of it"
                self._file.decline(
                    leg.line, f"{leg.name} has a sibling for {new} that differs from it", advice
                )
                self._file.dismiss(leg.key.start, leg.end)
            else:
                continue
            self._done.update(leg.walk())
            return

    def _edit_value(self, node: yaml.Node) -> None:
        kind = self._pipeline.kinds.get(node)
        if kind is None:
            edit_spot(self._file, self._move, yaml_spot(node), self._phrases)
            return
        holder = _list_of(node)
        is_whole_list = all(self._pipeline.kinds.get(item, kind) is kind for item in holder.children)
        holder = holder if is_whole_list and self._is_in_set(node) else node
        self._done.update(holder.children)
        labels = partial(self._rename_labels, node) if holder is node and node in self._singles else None
        edit_spot(self._file, self._move, yaml_spot(holder), kind, labels)

    def _rename_labels(self, node: yaml.Node, change: Change) -> None:
        """The step and the job whose version moves up no longer go by the old one."""
        edit, swap = yaml.Editor(), VersionSwap(self._move, [node])
        parts = [part for part in node.ancestors() if part.parent]
        for label in filter(None, (part.get(key) for part in parts for key in _LABELS)):
            if label is not node and swap.respelled(label) != label.text:
                rewrite(edit, label, swap.respelled(label))
        change.drafts += edit.drafts.values()
