"""Nodes from tree-sitter, which reads all of YAML 1.2 and shares no code with libyaml."""

import re
from functools import cache
from itertools import accumulate

import tree_sitter
import tree_sitter_yaml

from codemods.languages.yaml.decoding import flow_text, joined, read_block
from codemods.languages.yaml.event_reader import Malformed
from codemods.languages.yaml.limits import MAX_DEPTH, too_deep
from codemods.languages.yaml.nodes import Alias, Collection, Mapping, Node, Scalar, Sequence, YamlFile
from codemods.model.edits import line_start

# The native scanner counts rows and columns in 16 bits, and keeps its open indents in a fixed buffer.
_MAX_LINES = 30_000
_MAX_CHARACTERS = 1 << 20
_OVERFLOWS = re.compile(r"\n(?:[ \t?:-]{120}|.{30000})|\r(?!\n)")
_STYLES = {"plain_scalar": "", "single_quote_scalar": "'", "double_quote_scalar": '"'}
_PROPERTIES = ("anchor", "tag")
_VALUES = ("block_node", "flow_node")


@cache
def _parser() -> tree_sitter.Parser:
    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_yaml.language()))


def read_with_tree_sitter(text: str, path: str) -> YamlFile:
    if len(text) > _MAX_CHARACTERS or text.count("\n") > _MAX_LINES or _OVERFLOWS.search("\n" + text):
        raise Malformed("too large for tree-sitter", path)
    root = _parser().parse(text.encode(errors="replace")).root_node
    if root.has_error:
        raise Malformed("not valid YAML", path)
    builder = _Builder(YamlFile(text, path, "tree-sitter"))
    for document in root.named_children:
        if document.type == "document":
            builder.file.documents.append(builder.first_value(document, -1, 0))
    return builder.file


class _Builder:
    def __init__(self, file: YamlFile) -> None:
        self.file = file
        widths = () if file.text.isascii() else (len(char.encode(errors="replace")) for char in file.text)
        self._offsets = {byte: index for index, byte in enumerate(accumulate(widths), 1)}

    def offset(self, byte: int) -> int:
        return self._offsets.get(byte, byte)

    def empty(self, byte: int) -> Node:
        return Scalar(self.file, self.offset(byte), self.offset(byte), "", "")

    def first_value(self, holder: tree_sitter.Node, column: int, depth: int) -> Node:
        """The value of a document or of a list item."""
        for child in holder.named_children:
            if child.type in _VALUES:
                return self.value(child, column, depth)
        return self.empty(holder.children[0].end_byte)

    def value(self, wrapper: tree_sitter.Node, column: int, depth: int) -> Node:
        """`column` is that of the block collection around the value."""
        parts = wrapper.named_children
        if len(parts) == 1 and parts[0].type not in _PROPERTIES:
            return self._content(parts[0], column, depth)
        parts = [part for part in parts if part.type != "comment"]
        last = parts[-1]
        has_content = last.type not in _PROPERTIES
        node = self._content(parts.pop(), column, depth) if has_content else self.empty(last.end_byte)
        for part in parts:
            source = self.file.text[self.offset(part.start_byte) : self.offset(part.end_byte)]
            node.head = self.offset(wrapper.start_byte)
            if part.type == "anchor":
                node.anchor = source[1:]
            else:
                node.tag = source
        return node

    def _content(self, part: tree_sitter.Node, column: int, depth: int) -> Node:
        file, kind = self.file, part.type
        start, end = part.byte_range
        if self._offsets:
            start, end = self.offset(start), self.offset(end)
        if (style := _STYLES.get(kind)) is not None:
            return Scalar(file, start, end, flow_text(file.text[start:end], style), style)
        if kind == "block_scalar":
            block = read_block(file.text, start, column)
            return Scalar(file, start, block.end, joined(block.pieces), block.header[0])
        if kind == "alias":
            return Alias(file, start, end)
        if depth >= MAX_DEPTH:
            raise too_deep(file, start)
        node = (Mapping if kind.endswith("mapping") else Sequence)(file, start, end, kind.startswith("flow"))
        column = start - line_start(file.text, start)
        for entry in part.named_children:
            if entry.type != "comment":
                self._add(node, entry, column, depth + 1)
        if not node.flow:
            node.end = node.children[-1].end
        return node

    def _add(self, node: Collection, entry: tree_sitter.Node, column: int, depth: int) -> None:
        kind = entry.type
        if kind == "block_sequence_item":
            node.adopt(None, self.first_value(entry, column, depth))
        elif kind == "flow_node":
            value = self.value(entry, column, depth)
            node.adopt(*((value, self.empty(entry.end_byte)) if isinstance(node, Mapping) else (None, value)))
        elif isinstance(node, Sequence):
            pair = Mapping(self.file, self.offset(entry.start_byte), self.offset(entry.end_byte), True)
            self._add(pair, entry, column, depth)
            node.adopt(None, pair)
        else:
            key_part, value_part = entry.child_by_field_name("key"), entry.child_by_field_name("value")
            key = self.value(key_part, column, depth) if key_part else self.empty(entry.start_byte)
            if value_part:
                node.adopt(key, self.value(value_part, column, depth))
            else:
                colons = [child.end_byte for child in entry.children if child.type == ":"]
                node.adopt(
                    key, self.empty(colons[0]) if colons else Scalar(self.file, key.end, key.end, "", "")
                )
