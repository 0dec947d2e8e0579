"""The edits that a recipe can ask for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from codemods.languages.ordering import place_in_order
from codemods.languages.yaml import commenting, nodes, operations, uncommenting
from codemods.languages.yaml.block_edits import Insertion, Removal
from codemods.languages.yaml.comments import Comment, line_comment, line_comment_edit, spaced_comment
from codemods.languages.yaml.fragment import Fragment
from codemods.languages.yaml.layout import body_end, indicator_end, parent_column, style_at
from codemods.languages.yaml.nodes import Alias, Collection, Mapping, Node, Scalar, YamlFile
from codemods.languages.yaml.operations import Respelling, YamlDraft
from codemods.languages.yaml.parser import parse
from codemods.languages.yaml.paths import Match
from codemods.languages.yaml.quoting import fits_plain, quote
from codemods.languages.yaml.reordering import reorder
from codemods.languages.yaml.spacing import Spacing
from codemods.languages.yaml.wrapping import unwrap, wrap
from codemods.model.edits import Edit, line_end, newline_at, splice
from codemods.model.errors import Decline
from codemods.model.file import File


def read(file: File) -> YamlFile:
    """The file's nodes. Raises CodemodsError if it is not YAML."""
    return parse(file.text, file.path)


@contextmanager
def change(
    file: File, description: str, at: Node | Match, *, spacing: Spacing = "keep"
) -> Iterator["Editor"]:
    """Gather YAML edits, to this file or others, into one change that is reported at `at`.

    For `spacing`, see `Editor`.
    """
    with file.change(description, at.line) as pending:
        editor = Editor(spacing=spacing)
        yield editor
        if not editor.drafts:
            return
        if isinstance(at, Match) and at.obstacle:
            raise Decline(*at.obstacle)
        pending.drafts += editor.drafts.values()
        for message in editor._notes:
            file.note(at.line, message)


def _sort_key(item: Node) -> str:
    return (item.get("name") or next(iter(item.children), item)).text


class Editor:
    """Records edits. Nodes always refer to the text as it was read, whatever is recorded.

    A `value` is a Fragment, a Node to copy, or Python data; see `Fragment.of`. An edit that would change
    nothing is ignored, and one that cannot be made raises Decline.

    `spacing` is for the blank lines around entries that come or go. "keep" adds and removes none.
    "neighbours" sets a new entry apart as the entries beside it are, and closes the gap that a deleted one
    leaves. With "above", "below" or "both", a new entry gets a blank line there, and a deleted one
    takes those that are there.
    """

    def __init__(self, *, spacing: Spacing = "keep") -> None:
        self._spacing = spacing
        self._notes: list[str] = []
        self.drafts: dict[str, YamlDraft] = {}

    def set(self, node: Node, value: object) -> None:
        """Replace a value."""
        fragment = Fragment.of(value)
        if not node.same_as(fragment.node):
            self._draft(node).values.append((node, fragment))

    def put(
        self,
        mapping: Node,
        key: str,
        value: object,
        *,
        after: Node | None = None,
        before: Node | None = None,
        comment: str | None = None,
    ) -> None:
        """Set a key of a mapping, and its line's `comment`. A new key goes last, or beside the given one."""
        if existing := mapping.get(key):
            self.set(existing, value)
            if comment is not None:
                self.set_line_comment(existing, comment)
            return
        quotes = {child.key.source[:1] for child in mapping.children if child.key}
        style = quotes.pop() if quotes in ({'"'}, {"'"}) else ""
        # A key such as `on` or `3.10` is matched by its text, and is written as it is given.
        source = key if key and not style and fits_plain(key, False) else quote(key, style)
        entry = Fragment.of(value).entry(source)
        if comment:
            edit = line_comment_edit(entry.node.children[0], spaced_comment(mapping, comment))
            entry = Fragment(splice(entry.text, [edit]))
        self.insert(mapping, entry, after=after, before=before)

    def append(
        self,
        sequence: Node,
        value: object,
        *,
        after: Node | None = None,
        before: Node | None = None,
        ordered: bool = False,
    ) -> None:
        """Add one item to a list: last, beside the given item, or in alphabetical order."""
        fragment = Fragment.of(value)
        if ordered and sequence.children:
            position = place_in_order(
                [_sort_key(child) for child in sequence.children], _sort_key(fragment.node)
            )
            after, before = (
                (sequence.children[position - 1], None) if position else (None, sequence.children[0])
            )
        self.insert(sequence, fragment.item, after=after, before=before)

    def move(
        self,
        node: Node,
        collection: Node,
        *,
        after: Node | None = None,
        before: Node | None = None,
        comments_below: bool = False,
    ) -> None:
        """Move an entry or item with its comments: last in the collection, or beside the given entry.

        Its comments are those that `delete` would remove.
        """
        position = before.index if before else after.index + 1 if after else len(collection.children)
        if collection is not node.parent or position not in (node.index, node.index + 1):
            self.delete(node, comments_below=comments_below)
            copy = Fragment.entry_of(node, comments_below=comments_below)
            self.insert(collection, copy, after=after, before=before)

    def reorder(self, items: Sequence[Node]) -> None:
        """Put items of one list in this order, in the places that they hold. Their comments go with them."""
        if list(items) != sorted(items, key=lambda item: item.index):
            self._draft(items[0]).respellings.append(reorder(items))

    def insert(
        self,
        collection: Node,
        entries: Fragment,
        *,
        after: Node | None = None,
        before: Node | None = None,
        spaced: bool = False,
    ) -> None:
        """Add the entries of a block mapping to a mapping, or the items of a block list to a list.

        An empty value (`key:`) counts as either. `spaced` leaves a blank line on each side.
        """
        kind = "mapping" if isinstance(entries.node, Mapping) else "list"
        if not nodes.is_block_collection(entries.node):
            raise Decline("the entries to insert must be a mapping or list in block style")
        if isinstance(collection, Scalar) and collection.is_empty:
            values = self._draft(collection).values
            earlier = [pair for pair in values if pair[0] is collection]
            values[:] = [pair for pair in values if pair[0] is not collection]
            values.append((collection, Fragment("".join(value.text for _, value in earlier) + entries.text)))
            return
        if isinstance(collection, Alias):
            raise Decline(f"it is an alias, *{collection.label}", "edit the anchor's definition")
        if not isinstance(collection, Collection) or type(collection) is not type(entries.node):
            raise Decline(f"it is not a {kind}")
        position = before.index if before else after.index + 1 if after else len(collection.children)
        self._draft(collection).insertions.append(
            Insertion(collection, position, entries, bool(before), "both" if spaced else self._spacing)
        )

    def delete(self, node: Node, *, comments_below: bool = False, keep_above: bool = False) -> None:
        """Remove an entry or item with its comments and, on request, those indented below its last line.

        A heading, a notice or a commented-out entry above it stays. With `keep_above`, any comment does.
        """
        if node.parent is None:
            raise Decline("a whole document cannot be deleted")
        if (
            comments_below
            and not node.in_flow
            and body_end(node) > (end := line_end(node.file.text, node.end))
        ):
            self._draft(node).respellings.append(Respelling([Edit(end, body_end(node), "")]))
        self._draft(node).removals[node] = Removal(self._spacing, keep_above)

    def rename(self, node: Node, key: str) -> None:
        """Give an entry another key."""
        if not isinstance(node.key, Scalar):
            raise Decline("it is not an entry with a simple key")
        self.set_text(node.key, key)

    def set_text(self, scalar: Node, text: str) -> None:
        """Give a scalar other text, in the same style where that can hold it."""
        self.edit_text(scalar, Edit(0, len(scalar.text), text))

    def edit_text(self, scalar: Node, *edits: Edit) -> None:
        """Change parts of a scalar or key of any style. Offsets refer to its `text`."""
        if isinstance(scalar, Alias):
            raise Decline(f"it is an alias, *{scalar.label}", "edit the anchor's definition")
        if not isinstance(scalar, Scalar):
            raise Decline("it is not a scalar")
        for edit in edits:
            if scalar.text[edit.start : edit.end] != edit.text:
                self._draft(scalar).texts.append((scalar, edit))

    def set_lines(self, entry: Node, lines: Sequence[str]) -> None:
        """Give an entry plain text that starts below its key. The lines are read as one."""
        if (
            not isinstance(entry, Scalar)
            or entry.in_flow
            or not entry.key
            or not entry.parent
            or entry.is_block
        ):
            self.set_text(entry, " ".join(line.strip() for line in lines))
            return
        text, step = entry.file.text, style_at(entry.file, entry.start).step or 2
        indent = newline_at(text, entry.start) + " " * (parent_column(entry) + step)
        edit = Edit(indicator_end(entry), entry.end, "".join(indent + line for line in lines))
        meaning = entry.key.meaning(), " ".join(line.strip() for line in lines)
        if text[edit.start : edit.end] != edit.text:
            self._draft(entry).respellings.append(
                Respelling([edit], [entry], [(entry.parent, entry.index, meaning)])
            )

    def wrap(self, entries: Sequence[Node], key: str, *, first_of_item: str = "") -> None:
        """Put neighbouring entries or items under a new key. It overlaps any other edit inside them.

        With `first_of_item`, a mapping's entries become one list item that starts with that empty key.
        """
        self._draft(entries[0]).respellings.append(wrap(entries, key, first_of_item))

    def unwrap(self, entry: Node) -> None:
        """Put what stands under a key in the key's place."""
        self._draft(entry).respellings.append(unwrap(entry))

    def comment_out(self, node: Node) -> None:
        """Turn an entry or item into comment lines."""
        self._draft(node).respellings.append(commenting.comment_out(node))

    def uncomment(self, collection: Node, found: uncommenting.Commented) -> None:
        # It has no docstring, which keeps it out of the reference: only internal code can supply `found`.
        self._draft(collection).respellings.append(commenting.uncomment(collection, found))

    def add_comment(self, node: Node, text: str, *, beside: bool = False) -> None:
        """Write a comment above an entry or at the end of its first line, unless it is there."""
        if edits := commenting.add_comment(node, text, beside):
            self._draft(node).respellings.append(Respelling(edits))

    def set_line_comment(self, node: Node, text: str) -> None:
        """Set the comment at the end of an entry's first line. `text` has no `#`, and "" removes it."""
        old, new = line_comment(node), spaced_comment(node, text)
        if new.strip() != (old.text.rstrip() if old else ""):
            self._draft(node).comments[node] = new

    def requote(self, scalar: Node, style: str) -> None:
        """Write a string between `'` or `"`, or plain with "". The data stays the same."""
        if not isinstance(scalar, Scalar) or scalar.is_block or "\n" in scalar.source:
            raise Decline("it is not a scalar on one line")
        if not scalar.is_string:
            if style:
                raise Decline(
                    f"quotes would turn {scalar.text or 'the empty value'} into a string", "use yaml.set"
                )
            return
        source = quote(scalar.text, style, scalar.in_flow)
        if source[0] != style and (style or scalar.text not in (source, scalar.source)):
            raise Decline("that style cannot hold the text")
        if source != scalar.source and (style or source == scalar.text):
            self._draft(scalar).respellings.append(Respelling([Edit(scalar.start, scalar.end, source)]))

    def set_comment(self, node: Node, comment: Comment, text: str) -> None:
        """Replace a comment of the node's file."""
        if text != comment.text:
            edit = Edit(comment.start, comment.start + len(comment.text), text)
            self._draft(node).respellings.append(Respelling([edit]))

    def note(self, message: str) -> None:
        """Tell the user something about this change, if it makes an edit."""
        self._notes.append(message)

    def result(self, file: YamlFile) -> YamlFile:
        """The file with the recorded edits made and checked, for work that takes several rounds."""
        return operations.apply([self.drafts[file.path]]) if file.path in self.drafts else file

    def _draft(self, node: Node) -> YamlDraft:
        if node.file.path not in self.drafts:
            self.drafts[node.file.path] = YamlDraft(node.file)
        return self.drafts[node.file.path]
