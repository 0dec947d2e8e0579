"""New YAML, before it is placed."""

import re
import textwrap
from collections.abc import Iterable
from functools import cached_property, lru_cache

from codemods.languages.lines import opens_line
from codemods.languages.yaml.decoding import BLOCK_HEADER
from codemods.languages.yaml.layout import body_end, column, comments_start, entry_start, parent_column
from codemods.languages.yaml.nodes import Node, Scalar, Sequence, YamlFile, is_block_collection
from codemods.languages.yaml.parser import parse_unlinked
from codemods.languages.yaml.quoting import is_misread, needs_escapes, quote
from codemods.languages.yaml.rendering import shift
from codemods.languages.yaml.shared_comments import own_comments_start
from codemods.languages.yaml.spacing import blank_lines_above
from codemods.model.edits import Edit, line_end, line_start, splice
from codemods.model.errors import CodemodsError

_DOCUMENT_START = re.compile(r"\A((?:(?:#.*)?\n)*)---(?: *\n| +)")
# A recipe writes the same values into file after file.
_parse = lru_cache(maxsize=256)(parse_unlinked)


class Fragment:
    """A value written as YAML text. Its comments and quoting are kept where it lands, and its
    indentation follows the file."""

    type_name = "YAML"

    def __init__(self, text: str) -> None:
        text = _DOCUMENT_START.sub(r"\1", text.replace("\r\n", "\n"))
        self.text = text if text.endswith("\n") else text + "\n"
        self.file: YamlFile = _parse(self.text, "")
        if len(self.file.documents) > 1:
            raise CodemodsError("a value cannot hold several documents")
        if not self.file.documents and text.strip():
            raise CodemodsError(f"{text.strip()!r} is only a comment; put it in quotes to make it a string")
        self.node: Node = self.file.root or Scalar(self.file, 0, 0, "", "")
        self._entries: dict[str, Fragment] = {}

    def __str__(self) -> str:
        return self.text.removesuffix("\n")

    def __reduce__(self) -> tuple[object, ...]:
        return Fragment, (self.text,)

    @classmethod
    def of(cls, value: object) -> "Fragment":
        """Make a fragment of Python data. A string stays a string, and is quoted if it has to be.

        Lists and dicts may hold Fragments and Nodes. A Node is copied with the comments inside it.
        """
        if isinstance(value, Fragment):
            return value
        if isinstance(value, Node):
            return cls(_copy(value))
        if isinstance(value, str):
            return cls(_string(value))
        if isinstance(value, dict):
            return cls("".join(cls.of(each)._under(quote(key) + ":") for key, each in value.items()) or "{}")
        if isinstance(value, list | tuple):
            return cls("".join(cls.of(each)._under("-") for each in value) or "[]")
        return cls("" if value is None else str(value).lower())

    @classmethod
    def entry_of(cls, node: Node, *, comments_above: bool = True, comments_below: bool = False) -> "Fragment":
        """A copy of the node's whole entry, with its comments: a mapping or list of that one entry.

        Its comments are those that `Editor.delete` removes with it.
        """
        text, start = node.file.text, entry_start(node)
        if node.in_flow:
            return cls.of(node).entry(node.key.source) if node.key else cls.of(node).item
        indent = column(text, start)
        above = ""
        if comments_above and opens_line(text, start):
            top = own_comments_start(node, node)
            above = text[top : line_start(text, start)]
        end = body_end(node) if comments_below else line_end(text, node.end)
        lines = above + " " * indent + text[start:end] + "\n"
        return cls(shift("\n" + lines.replace("\r\n", "\n"), -indent)[1:])

    @property
    def is_block_list(self) -> bool:
        """Whether it is a list that is written with dashes."""
        return isinstance(self.node, Sequence) and not self.node.flow

    @cached_property
    def misread(self) -> list[Scalar]:
        """Return the plain scalars that a reader gives back as other text, as 3.10 is read as 3.1."""
        scalars = (each for each in self.node.walk() if isinstance(each, Scalar))
        return [each for each in scalars if not each.style and not each.tag and is_misread(each.text)]

    def among(self, neighbours: Iterable[Node]) -> "Fragment":
        """This scalar or list, with its numbers and booleans in quotes if all the neighbours are.

        One that is `misread` takes the quotes of any neighbour.
        """
        styles = [each.style for each in neighbours if isinstance(each, Scalar) and not each.is_block]
        style = next(filter(None, reversed(styles)), "")
        items = self.node.children if isinstance(self.node, Sequence) else [self.node]
        edits = [
            Edit(each.start, each.end, quote(each.text, style))
            for each in items
            if style and isinstance(each, Scalar) and each.text and not (each.is_string or each.tag)
            if all(styles) or is_misread(each.text)
        ]
        return Fragment(splice(self.text, edits)) if edits else self

    def as_block(self) -> "Fragment":
        """A mapping or list between brackets, written with one entry to a line."""
        if is_block_collection(self.node) or not self.node.children:
            return self
        return Fragment("".join(self.entry_of(child).text for child in self.node.children))

    def entry(self, key: str) -> "Fragment":
        """A mapping that holds this value under one key, which is YAML text."""
        if key not in self._entries:
            self._entries[key] = Fragment(self._under(key + ":"))
        return self._entries[key]

    @cached_property
    def item(self) -> "Fragment":
        """A list that holds only this value."""
        return Fragment(self._under("-"))

    def _under(self, indicator: str) -> str:
        node, text = self.node, self.text
        top = line_start(text, node.head)
        above, body = text[:top], shift(text[node.head :], top - node.head)
        if is_block_collection(node):
            if node.head < node.start:
                return f"{above}{indicator} {shift(body, 2)}"
            if indicator != "-":
                return indicator + shift("\n" + textwrap.dedent(above) + body, 2)
            return f"{textwrap.dedent(above)}- {shift(body, 2)}"
        header = BLOCK_HEADER.match(text, node.start)
        lines = text[node.start : node.end].split("\n")[1:]
        flush = any(line[:1].strip() for line in lines) and not (header and header[0].strip("|>+-"))
        body = shift(text[node.head :], 2 * flush)
        return f"{above}{indicator}{' ' * bool(body.strip())}{body}"


def text_of_entries(entries: list[Node]) -> str:
    """Entries of one list or mapping, with their comments and the blank lines between them."""
    texts = [Fragment.entry_of(entries[0]).text]
    for entry in entries[1:]:
        gap = "" if entry.in_flow else "\n" * len(blank_lines_above(entry))
        texts.append(gap + Fragment.entry_of(entry).text)
    return "".join(texts)


def _string(text: str) -> str:
    solid = text.rstrip("\n")
    if "\n" not in text or not solid or text[0] in " \t\n" or needs_escapes(text) or text.endswith("\n\n"):
        return quote(text)
    return ("|" if text != solid else "|-") + shift("\n" + solid, 2)


def _copy(node: Node) -> str:
    text = node.file.text
    if is_block_collection(node):
        first = node.children[0]
        start = comments_start(first) if opens_line(text, node.start) else node.start
        indent = column(text, node.start)
        source = " " * (indent * (start == node.start)) + text[start : line_end(text, node.end)]
        return node.tag + shift("\n" + source.replace("\r\n", "\n"), -indent)[not node.tag :] + "\n"
    source = shift(node.source.replace("\r\n", "\n"), -max(parent_column(node), 0))
    return f"{node.tag} {source}\n" if node.tag else source + "\n"
