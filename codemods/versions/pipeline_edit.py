"""Making a move in a CI file. How a matrix changes is left to the service."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from codemods.languages import yaml
from codemods.model.change import Change
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.pipelines.matrices import ListedLegs, Matrix
from codemods.pipelines.matrix_items import rewrite
from codemods.pipelines.swap import respelled, scalars_of
from codemods.versions.finders import yaml_spot
from codemods.versions.in_pipelines import Pipeline, list_of
from codemods.versions.kinds import a_set
from codemods.versions.language import Release, shown
from codemods.versions.moves import Drop, Move
from codemods.versions.swaps import VersionSwap
from codemods.versions.words import is_version, words_in
from codemods.versions.writing import edit_spot, reporting

_LABELS = ("name", "displayName")


class PipelineEdit:
    """Each scalar is edited by the first of these that holds it: a matrix, a job that is a leg, a list."""

    def __init__(self, file: File, pipeline: Pipeline, move: Move) -> None:
        self._pipeline = pipeline
        self._file = file
        self._move = move
        self._done: set[yaml.Node] = set()
        self._declaring = {node for node, kind in pipeline.kinds.items() if kind is a_set}
        self._singles = {node: None for node in pipeline.kinds if self._is_single(node)}

    def make(self) -> None:
        pipeline = self._pipeline
        self._edit_matrices(self._members_by_matrix())
        for node in self._singles:
            if node not in self._done and not self._is_in_set(node):
                self._edit_own_leg(node)
        for node in pipeline.scalars:
            if node not in self._done and self._move.language.sign.search(node.text):
                self._edit_value(node)
        self._report_parts()

    def _report_parts(self) -> None:
        """Versions that are put together at run time, as in `3.${{ matrix.minor }}`, are only named."""
        move, parts = self._move, self._pipeline.parts(self._move.takes)
        for node, releases in parts.items():
            if not any(map(move.takes, releases)):
                continue
            reason = f"this is the last number of a version of {move.language.title}"
            if isinstance(move, Drop):
                self._file.decline(node.line, reason, "change it by hand")
            elif not any(move.new in each for each in parts.values()):
                self._file.note(node.line, f"{reason}; add {move.new[-1]} by hand")

    def _is_single(self, node: yaml.Node) -> bool:
        """Say whether it holds one version, which the move takes."""
        move, words = self._move, words_in(node.text)
        releases = {release for word in words for release in move.language.releases(word)}
        is_plain = self._pipeline.kinds[node] is a_set and any(is_version(move, word) for word in words)
        return is_plain and len(releases) == 1 and bool(move.taken_in(node.text))

    def _is_in_set(self, node: yaml.Node) -> bool:
        """Say whether it stands in a list with other versions."""
        items = [item for item in list_of(node).children if item in self._pipeline.kinds]
        return len({release for item in items for release in self._move.language.releases(item.text)}) > 1

    def _members_by_matrix(self) -> dict[Matrix, list[yaml.Node]]:
        members: dict[Matrix, list[yaml.Node]] = {}
        for node in self._singles:
            matrix = self._pipeline.matrix_of.get(node)
            if matrix and (node.parent in matrix.axes or not self._is_in_set(node)):
                members.setdefault(matrix, []).append(node)
        return members

    def _edit_matrices(self, members: dict[Matrix, list[yaml.Node]]) -> None:
        swaps = {}
        for matrix, own in members.items():
            self._claim(matrix, own)
            with self._changing(matrix, own[0]):
                swaps[matrix] = VersionSwap(self._move, self._taken(own), self._declaring)
                matrix.announce(swaps[matrix], adds=not isinstance(self._move, Drop))
        for matrix, swap in swaps.items():
            self._edit_matrix(matrix, swap)

    def _claim(self, matrix: Matrix, members: list[yaml.Node]) -> None:
        for node in matrix.scalars:
            is_borrowed = bool(node.anchor) and not any(each.holds(node) for each in matrix.nodes)
            is_handled = node in members or node.parent in matrix.axes or node not in self._pipeline.kinds
            if is_handled and not is_borrowed:
                self._done.add(node)

    def _edit_matrix(self, matrix: Matrix, swap: VersionSwap) -> None:
        with self._changing(matrix, next(iter(swap.members))) as edit:
            if isinstance(self._move, Drop):
                matrix.remove(self._file, edit, swap)
            else:
                matrix.add(self._file, edit, swap)
            if edit.drafts:
                self._move.answered += [(node.start, node.end) for node in matrix.nodes]

    @contextmanager
    def _changing(self, matrix: Matrix, at: yaml.Node) -> Iterator[yaml.Editor]:
        file, move = self._file, self._move
        with (
            yaml.change(file, move.description, at, spacing="neighbours") as edit,
            reporting(file, move, matrix.node.start, matrix.node.end),
        ):
            try:
                yield edit
            except Decline as why:
                raise self._pointing_at(matrix, at, why) from why

    def _pointing_at(self, matrix: Matrix, at: yaml.Node, why: Decline) -> Decline:
        """A matrix that stays is reported where it stands, though the cause may be elsewhere."""
        file = self._file
        for node in dict.fromkeys(matrix.nodes):
            if node is not matrix.node:
                file.decline(node.line, f"this matrix can only change with that on line {at.line}")
                file.dismiss(node.start, node.end)
                self._move.answered.append((node.start, node.end))
        is_own = why.path in (None, "", file.path)
        if not why.line or (is_own and isinstance(matrix, ListedLegs)):
            return why
        cause = f"line {why.line}" if is_own else f"{why.path}:{why.line}"
        return Decline(f"this matrix stays because of {cause}: {why.reason}", why.advice, line=at.line)

    def _release_of(self, node: yaml.Node) -> Release:
        return self._move.taken_in(node.text)[0].release

    def _taken(self, members: list[yaml.Node]) -> list[yaml.Node]:
        """All are dropped, but only the newest are the model for a version that is added."""
        newest = max(map(self._release_of, members))
        return [node for node in members if isinstance(self._move, Drop) or self._release_of(node) == newest]

    def _edit_own_leg(self, node: yaml.Node) -> None:
        """A job or step that is written out once for each version is a leg, though of no matrix."""
        old, new = shown(self._release_of(node)), shown(self._move.new)
        for leg in node.ancestors():
            name = respelled(leg.name, old, new)
            if leg.parent is None or not isinstance(leg, yaml.Mapping) or (leg.key and name == leg.name):
                continue
            members = [each for each in leg.walk() if each in self._singles and each not in self._done]
            swap = VersionSwap(self._move, members, self._declaring)
            others = [scalars_of(each) for each in leg.parent.children]
            is_leg = swap.has_twin if isinstance(self._move, Drop) else swap.has_kin
            if is_leg(scalars_of(leg), others):
                self._edit_matrices({ListedLegs(leg.parent, leg): members})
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
            edit_spot(self._file, self._move, yaml_spot(node), self._pipeline.places.phrases)
            return
        holder = list_of(node)
        is_whole_list = all(self._pipeline.kinds.get(item, kind) is kind for item in holder.children)
        holder = holder if is_whole_list and self._is_in_set(node) else node
        self._done.update(holder.children)
        labels = partial(self._rename_labels, node) if holder is node and node in self._singles else None
        edit_spot(self._file, self._move, yaml_spot(holder), kind, labels)

    def _rename_labels(self, node: yaml.Node, change: Change) -> None:
        """The step and the job whose version moves up no longer go by the old one."""
        edit, swap = yaml.Editor(), VersionSwap(self._move, [node], self._declaring)
        parts = [part for part in node.ancestors() if part.parent]
        for label in filter(None, (part.get(key) for part in parts for key in _LABELS)):
            if label is not node and swap.respelled(label) != label.text:
                rewrite(edit, label, swap.respelled(label))
        change.drafts += edit.drafts.values()
