"""What recipes ask of one file, turned into text edits and into the data that must result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

from codemods.languages.yaml.as_json import check_json, is_json
from codemods.languages.yaml.block_edits import Insertion, Removal, edit_block
from codemods.languages.yaml.comments import line_comment_edit
from codemods.languages.yaml.flow_edits import edit_flow
from codemods.languages.yaml.fragment import Fragment
from codemods.languages.yaml.intent import Intent
from codemods.languages.yaml.nodes import Collection, Node, Scalar, YamlFile, entry_holding
from codemods.languages.yaml.parser import parse
from codemods.languages.yaml.rendering import flow_value, has_comments
from codemods.languages.yaml.scalar_edits import edit_scalar, edited_content
from codemods.languages.yaml.second_reading import confirm, holds_line_by_line
from codemods.languages.yaml.value_edits import replace_value
from codemods.model.change import Draft
from codemods.model.edits import Edit, newline_at, splice
from codemods.model.errors import Decline


class Respelling(NamedTuple):
    """Text edits worked out in advance, with what they do to the data: by default, nothing."""

    edits: Sequence[Edit]
    removed: Sequence[Node] = ()
    added: Sequence[tuple[Collection, int, object]] = ()  # collection, position, the entry's meaning


@dataclass
class YamlDraft(Draft):
    file: YamlFile
    values: list[tuple[Node, Fragment]] = field(default_factory=list)
    texts: list[tuple[Scalar, Edit]] = field(default_factory=list)
    removals: dict[Node, Removal] = field(default_factory=dict)
    comments: dict[Node, str] = field(default_factory=dict)  # for the end of each entry's first line
    insertions: list[Insertion] = field(default_factory=list)
    respellings: list[Respelling] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.path = self.file.path
        self.base = self.file.whole_text

    @classmethod
    def combine(cls, drafts: Sequence[Self]) -> str:
        file = drafts[0].file
        if any(draft.insertions or draft.removals or draft.respellings for draft in drafts):
            file = _unabridged(file)
        edits, intent = _work_out(drafts, file)
        if holds_line_by_line(file, edits, intent):
            text = splice(file.text, edits) + file.rest
        else:
            text = (apply(drafts) if file.is_excerpt else _confirmed(file, edits, intent)).text + file.rest
        check_json(file, text)
        return text

    @classmethod
    def sketch(cls, drafts: Sequence[Self]) -> Sequence[Edit]:
        edits, _ = _work_out(drafts, _unabridged(drafts[0].file))
        if _ends_without_break(drafts[0].file, edits):
            return [Edit(0, len(drafts[0].base or ""), cls.combine(drafts))]
        return edits


def apply(drafts: Sequence[YamlDraft]) -> YamlFile:
    """The file after all these drafts, read again and confirmed."""
    file = _unabridged(drafts[0].file)
    return _confirmed(file, *_work_out(drafts, file))


def _unabridged(file: YamlFile) -> YamlFile:
    """An edit that can reach past its line must be checked against all its neighbours."""
    return parse(file.text, file.path) if file.is_excerpt else file


def _work_out(drafts: Sequence[YamlDraft], file: YamlFile) -> tuple[list[Edit], Intent]:
    merged = _MergedDrafts(drafts, file)
    edits = [*merged.value_edits(), *merged.text_edits(), *merged.entry_edits(), *merged.respellings()]
    return edits, merged.intent


class _MergedDrafts:
    """The drafts of one file. Each method gives one kind of edit, and tells `intent` what those mean."""

    def __init__(self, drafts: Sequence[YamlDraft], file: YamlFile) -> None:
        self.intent = Intent(file)
        self._drafts = drafts
        self._twin = twin = _Twins(file)
        self._removed = {twin(node): how for draft in drafts for node, how in draft.removals.items()}
        self._values: dict[Node, Fragment] = {}
        for node, value in (pair for draft in drafts for pair in draft.values):
            if self._values.setdefault(twin(node), value).text != value.text:
                raise Decline("another change gives it a different value")
        self._going = self._removed.keys() | self._values.keys()

    def _stays(self, node: Node) -> bool:
        """An edit inside something that is deleted or replaced is simply not needed."""
        return entry_holding(node) not in self._removed and self._going.isdisjoint(node.ancestors())

    def value_edits(self) -> Iterator[Edit]:
        comments = {self._twin(node): text for draft in self._drafts for node, text in draft.comments.items()}
        for node, value in self._values.items():
            if self._stays(node):
                yield from replace_value(node, value, comments.pop(node, None))
                self.intent.replace(node, value.node)
        yield from (line_comment_edit(node, text) for node, text in comments.items() if self._stays(node))

    def text_edits(self) -> Iterator[Edit]:
        texts: dict[Node, list[Edit]] = {}
        for scalar, edit in (pair for draft in self._drafts for pair in draft.texts):
            texts.setdefault(self._twin(scalar), []).append(edit)
        for node, edits in texts.items():
            if isinstance(node, Scalar) and self._stays(node) and node not in self._values:
                yield from edit_scalar(node, edits)
                self.intent.retext(node, edited_content(node, edits))

    def entry_edits(self) -> Iterator[Edit]:
        removed_from: dict[Node | None, dict[Node, Removal]] = {}
        for node, how in self._removed.items():
            removed_from.setdefault(node.parent, {})[node] = how
        insertions: dict[Node, dict[tuple[int, str], Insertion]] = {node: {} for node in removed_from if node}
        for insertion in (each for draft in self._drafts for each in draft.insertions):
            wanted = insertions.setdefault(self._twin(insertion.collection), {})
            wanted.setdefault((insertion.position, insertion.entries.text), insertion)
        for node in sorted(insertions, key=lambda node: (-node.start, node.end)):
            if isinstance(node, Collection) and self._stays(node) and node not in self._values:
                new = [each._replace(collection=node) for each in insertions[node].values()]
                yield from _edit_entries(node, removed_from.get(node, {}), new)
                self.intent.remove(removed_from.get(node, ()))
                for each in new:
                    self.intent.insert(node, each.position, each.entries.node.children)

    def respellings(self) -> Iterator[Edit]:
        for respelling in (each for draft in self._drafts for each in draft.respellings):
            yield from respelling.edits
            added = [(self._twin(at), position, meaning) for at, position, meaning in respelling.added]
            self.intent.respell(map(self._twin, respelling.removed), added)


def _edit_entries(
    collection: Collection, removed: dict[Node, Removal], insertions: Sequence[Insertion]
) -> list[Edit]:
    if not collection.flow:
        return edit_block(collection, removed, insertions)
    if not collection.children and is_json(collection.file):
        return replace_value(collection, Fragment("".join(each.entries.text for each in insertions)))
    if not collection.children and not collection.in_flow and not collection.tag:
        # `{}` and `[]` take what fits between brackets as it is written; anything else opens a block.
        entries = Fragment("".join(each.entries.text for each in insertions))
        parts = (part for child in entries.node.children for part in (child.key, child) if part)
        if has_comments(entries.node) or any(flow_value(part) != part.source for part in parts):
            return replace_value(collection, entries)
    return edit_flow(collection, removed, insertions)


def _ends_without_break(file: YamlFile, edits: Sequence[Edit]) -> bool:
    """Whether an edit reaches the end of a last line that has no break."""
    return not file.text.endswith("\n") and any(edit.end == len(file.text) for edit in edits)


def _confirmed(file: YamlFile, edits: list[Edit], intent: Intent) -> YamlFile:
    text = file.text
    try:
        return confirm(file, edits, intent)
    except Decline as why:
        if not _ends_without_break(file, edits):
            raise
        # A `|` block that now ends the file needs a final break to keep its own.
        try:
            return confirm(file, [*edits, Edit(len(text), len(text), newline_at(text, len(text)))], intent)
        except Decline:
            *_, last = file.documents[-1].walk()
            if isinstance(last, Scalar) and last.is_block and last.end == len(text):
                reason = "a line below the last block scalar would add a newline to its text"
                raise Decline(reason, "end the file with a newline") from why
            raise why from None


class _Twins:
    """The same text may have been parsed twice: in part and whole, or after the cache let it go."""

    def __init__(self, file: YamlFile) -> None:
        self._file = file

    @cached_property
    def _by_key(self) -> dict[int, Node]:
        return {node.key.start: node for node in self._file.walk() if node.key}

    def __call__(self, node: Node) -> Node:
        if node.file is self._file:
            return node
        if node.parent is None:
            return self._file.documents[node.file.documents.index(node)]
        if node.file.is_excerpt and node.parent.parent is None:
            entry = self._by_key[(node.key or node).start]
        else:
            entry = self(node.parent).children[node.index]
        return entry.key if node.is_key and entry.key else entry
