"""A YAML file as a tree of nodes that know where they stand in its text."""

from collections.abc import Callable, Iterator
from functools import cached_property, wraps
from itertools import chain
from typing import Any, TypeVar

from codemods.languages.yaml.quoting import is_typed
from codemods.model.edits import line_number

T = TypeVar("T")


class YamlFile:
    """A parsed file: its `text`, its `path` and the root node of each of its `documents`."""

    def __init__(self, text: str, path: str, parser: str) -> None:
        self.text = text
        self.path = path
        self.parser = parser
        self.rest = ""  # of a file whose end was not read; `text` is all before it
        self.is_excerpt = False  # whether `documents` are only some entries, for edits inside them
        self.documents: list[Node] = []
        self.aliases: list[Alias] = []
        self.collections: list[Collection] = []  # in the order of the file
        self.memo: dict[object, Any] = {}  # for facts about the whole file, which never changes

    @cached_property
    def whole_text(self) -> str:
        return self.text + self.rest

    @property
    def root(self) -> "Node | None":
        """The first document."""
        return self.documents[0] if self.documents else None

    def walk(self) -> Iterator["Node"]:
        """Yield every value of every document, in the order of the file."""
        return chain.from_iterable(document.walk() for document in self.documents)

    def line_at(self, offset: int) -> int:
        """The line that holds this offset, from 1."""
        return line_number(self.text, offset)


class Node:
    """A value. `text[start:end]` is its source, and `head` is where its anchor or tag begins.

    A value in a mapping stands for its whole entry: `key` is the entry's key, and `index` its place among
    the `children` of its `parent`. `text` is empty for all but scalars.
    The methods here never follow aliases or merge keys.
    """

    __slots__ = ("_meaning", "anchor", "end", "file", "head", "index", "key", "parent", "start", "tag")
    children: list["Node"] = []
    text = ""

    def __init__(self, file: YamlFile, start: int, end: int) -> None:
        self.file = file
        self.head = self.start = start
        self.end = end
        self.anchor = self.tag = ""
        self.parent: Collection | None = None
        self.key: Node | None = None
        self.index = 0
        self._meaning: object = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {self.file.path}:{self.line}>"

    @property
    def name(self) -> str:
        """The text of this entry's key; empty outside a mapping."""
        return self.key.text if self.key else ""

    @property
    def line(self) -> int:
        """The line of the entry's key, or else of the value."""
        return self.file.line_at((self.key or self).head)

    @property
    def source(self) -> str:
        """The value as it is written, without its anchor and tag."""
        return self.file.text[self.start : self.end]

    @property
    def is_key(self) -> bool:
        """Whether this is an entry's key, not its value."""
        return self.key is None and isinstance(self.parent, Mapping)

    @property
    def in_flow(self) -> bool:
        """Whether it stands between brackets or braces."""
        return self.parent is not None and self.parent.flow

    def get(self, *names: str) -> "Node | None":
        """The value under these nested keys. Of a repeated key, the first."""
        node = self
        for name in names:
            for child in node.children:
                if child.key is not None and child.key.text == name:
                    node = child
                    break
            else:
                return None
        return node

    def text_at(self, *names: str) -> str:
        """The text of the scalar under these nested keys, or an empty string."""
        node = self.get(*names)
        return node.text if node else ""

    def walk(self) -> Iterator["Node"]:
        """This node and every value below it, in the order of the file. Keys are not included."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            if node.children:
                stack += node.children[::-1]

    def ancestors(self) -> Iterator["Collection"]:
        """Yield the collections around the node, from the parent up."""
        node = self.parent
        while node:
            yield node
            node = node.parent

    def holds(self, other: "Node") -> bool:
        """Whether the other node is this one, or stands below it."""
        return other is self or any(each is self for each in other.ancestors())

    def same_as(self, other: "Node") -> bool:
        """Whether both hold the same data in the same order, however it is written."""
        return self.tag == other.tag and self.content() == other.content()

    def meaning(self) -> object:
        """The data with its anchor and tag, in a form made for comparing."""
        if self._meaning is None:
            self._meaning = with_properties(self.anchor, self.tag, self.content())
        return self._meaning

    def content(self) -> object:
        """Return the `meaning` without the node's own anchor and tag."""
        raise NotImplementedError


def with_properties(anchor: str, tag: str, content: object) -> object:
    return ("&", anchor, tag, content) if anchor or tag else content


class Scalar(Node):
    """`text` is the value as a string, never retyped. `style` is "" for plain, or one of ' " | >."""

    __slots__ = ("style", "text")

    def __init__(self, file: YamlFile, start: int, end: int, text: str, style: str) -> None:
        # Most nodes are scalars, and a call of Node.__init__ would be a tenth of the time of parsing.
        self.file = file
        self.head = self.start = start
        self.end = end
        self.index = 0
        self.anchor = self.tag = ""
        self.parent = self.key = self._meaning = None
        self.text = text
        self.style = style

    @classmethod
    def absent_from(cls, mapping: Node) -> "Scalar":
        """An empty value that stands for an entry which the mapping does not have yet."""
        value = cls(mapping.file, mapping.end, mapping.end, "", "")
        value.parent = mapping if isinstance(mapping, Collection) else mapping.parent
        value.index = len(mapping.children)
        return value

    @property
    def is_block(self) -> bool:
        """Whether it is written after `|` or `>`."""
        return self.style in ("|", ">")

    @property
    def is_empty(self) -> bool:
        """Nothing is written here, as after `key:`."""
        return self.start == self.end

    @property
    def is_string(self) -> bool:
        """This is false for what a reader may take as a number, boolean, date or null."""
        return bool(self.style) or not is_typed(self.text)

    def meaning(self) -> object:
        if self.anchor or self.tag or (not self.style and is_typed(self.text)):
            return with_properties(self.anchor, self.tag, self.content())
        return self.text

    def content(self) -> object:
        return self.text if self.style or not is_typed(self.text) else ("=", self.text)


class Alias(Node):
    """`*label`. `target` is the node with that anchor."""

    __slots__ = ("label", "target")

    def __init__(self, file: YamlFile, start: int, end: int) -> None:
        super().__init__(file, start, end)
        self.label = file.text[start + 1 : end]
        self.target: Node | None = None
        file.aliases.append(self)

    def content(self) -> object:
        return ("*", self.label)


class Collection(Node):
    __slots__ = ("children", "flow")

    def __init__(self, file: YamlFile, start: int, end: int, flow: bool) -> None:
        Node.__init__(self, file, start, end)
        self.children = []
        self.flow = flow
        file.collections.append(self)

    def adopt(self, key: Node | None, value: Node) -> None:
        value.parent = self
        value.index = len(self.children)
        if key:
            value.key = key
            key.parent = self
            key.index = value.index
        self.children.append(value)


class Sequence(Collection):
    """A list. Its `children` are its items, and `flow` is true between brackets."""

    __slots__ = ()

    def content(self) -> object:
        return [child.meaning() for child in self.children]


class Mapping(Collection):
    """Its `children` are its values, each with a `key`. `flow` is true between braces."""

    __slots__ = ()

    def content(self) -> object:
        return ("{", [(child.key.meaning(), child.meaning()) for child in self.children if child.key])


def kept_with_file(compute: Callable[[Node], T]) -> Callable[[Node], T]:
    """Make the function work out its answer once for each node. The answer lasts as long as the file."""

    @wraps(compute)
    def kept(node: Node) -> T:
        if (compute, node) not in node.file.memo:
            node.file.memo[compute, node] = compute(node)
        answer: T = node.file.memo[compute, node]
        return answer

    return kept


def parts_in(top: Node | YamlFile) -> Iterator[Node]:
    """Yield what `walk` does, with each entry's key before its value."""
    return (part for node in top.walk() for part in (node.key, node) if part)


def scalars_in(top: Node | YamlFile) -> Iterator[Scalar]:
    return (part for part in parts_in(top) if isinstance(part, Scalar))


def collections_in(node: Node | None) -> list[Collection]:
    """The node, if it is a collection, and those below it. Quicker than `walk`."""
    if node and node.parent is None and len(node.file.documents) == 1:
        return node.file.collections
    return [each for each in node.walk() if isinstance(each, Collection)] if node else []


def is_block_collection(node: Node | None) -> bool:
    return isinstance(node, Collection) and not node.flow


def entry_holding(part: Node) -> Node:
    """The value that stands for the entry of this key or value."""
    return part.parent.children[part.index] if part.is_key and part.parent else part


def entry_meaning(node: Node) -> object:
    return (node.key.meaning(), node.meaning()) if node.key else node.meaning()
