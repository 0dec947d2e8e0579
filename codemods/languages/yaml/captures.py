"""Values that take parts from the place where they land: `<% @.name %>`, `<% ^.pool | upper %>`."""

import ast
import posixpath
import re
from collections.abc import Callable
from functools import lru_cache

from codemods.languages.yaml.editor import Editor
from codemods.languages.yaml.fragment import Fragment
from codemods.languages.yaml.nodes import Node, Scalar, entry_holding, parts_in, scalars_in
from codemods.languages.yaml.paths import Match, Path
from codemods.languages.yaml.quoting import quote
from codemods.languages.yaml.resolving import followed
from codemods.model.edits import Edit
from codemods.model.errors import CodemodsError, Decline, did_you_mean

_CAPTURE = re.compile(r"<% *([@^$].*?) *%>")
# In plain text a capture must look like a path, so that ERB's `<% @items.each %>` stays text.
_TEXT_CAPTURE = re.compile(r"<%(%?) *((?:@|\^+|\$file|\$)(?:[.\[ |].*?)??) *%>")
_FILE = "$file"
_PIPE = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\|\||(\|)""")
_FILTERS: dict[str, Callable[..., str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "dirname": posixpath.dirname,
    "basename": posixpath.basename,
    "stem": lambda text: posixpath.splitext(posixpath.basename(text))[0],
    "default": lambda text, fallback: str(text),
    "replace": lambda text, old, new: str(text.replace(old, new)),
    "regex": lambda text, old, new: str(re.sub(old, new, text)),
}


class RelativePath:
    """A JSONPath that starts at a match (`@`), its parent (`^`, `^^` and so on) or the document (`$`)."""

    type_name = "JSONPath"

    def __init__(self, text: str) -> None:
        start = re.match(r"[@$]|\^+", text)
        if not start:
            raise CodemodsError(f"{text!r} must start with @ (the match), ^ (its parent) or $ (the document)")
        self.text, self._start, self._path = text, start[0], Path("$" + text[start.end() :])

    def __str__(self) -> str:
        return self.text

    def find_from(self, node: Node) -> list[Match]:
        """The matches, with this node as `@`."""
        chain = [node, *node.ancestors()]
        index = len(chain) - 1 if self._start == "$" else self._start.count("^")
        return self._path.find_in(chain[index]) if index < len(chain) else []


class _Capture:
    def __init__(self, source: str) -> None:
        cuts = [found.start() for found in _PIPE.finditer(source) if found[1]]
        path, *filters = (
            source[a + 1 : b].strip() for a, b in zip([-1, *cuts], [*cuts, len(source)], strict=True)
        )
        self._path = None if path == _FILE else RelativePath(path)
        self._takes_key = filters[:1] == ["key"]
        self._is_optional = "optional" in filters
        self._filters = [_filter(each) for each in filters[self._takes_key :] if each != "optional"]

    def is_left_out(self, at: Node) -> bool:
        return self._is_optional and self._node(at) is None

    def text(self, at: Node) -> str:
        node = self._node(at)
        if node and not isinstance(node, Scalar):
            raise Decline(f"{self._path} captures a list or mapping, which cannot be a part of a text")
        text = node.text if node else None
        for name, arguments in self._filters:
            if text is not None:
                text = _FILTERS[name](text, *arguments)
            elif name == "default":
                text = str(arguments[0])
        if text is None:
            raise Decline(f"there is nothing to capture at {self._path}")
        return text

    def value(self, at: Node) -> Fragment:
        """A capture that stands alone keeps the style of what it captures."""
        node = self._node(at)
        if node and all(name == "default" for name, _ in self._filters):
            return Fragment.of(node)
        style = node.style if isinstance(node, Scalar) and not node.is_block else ""
        return Fragment(quote(self.text(at), style))

    def _node(self, at: Node) -> Node | None:
        if self._path is None:
            return Fragment.of(at.file.path).node
        found = [followed(match.node) for match in self._path.find_from(at)]
        if not found:
            return None
        if not all(each.same_as(found[0]) for each in found):
            raise Decline(f"{self._path} captures {len(found)} values that differ", "narrow the path")
        return (found[0].key or found[0]) if self._takes_key else found[0]


def _filter(source: str) -> tuple[str, list[object]]:
    """Split a filter into its name and its arguments."""
    name, _, rest = source.partition("(")
    if name not in _FILTERS:
        raise CodemodsError(f"unknown filter {name}.{did_you_mean(name, ['key', 'optional', *_FILTERS])}")
    try:
        arguments = ast.literal_eval(f"[{rest.removesuffix(')')}]".replace("\\", "\\\\"))
        _FILTERS[name]("", *arguments)
    except (SyntaxError, ValueError, TypeError, re.error) as error:
        raise CodemodsError(f"the arguments of {source} do not fit: {error}") from error
    return name, arguments


_capture = lru_cache(maxsize=256)(_Capture)


class TextTemplate:
    """Plain text that may hold captures. `<%% @.name %>` is written out with one `%`."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._captures = [_capture(source) for literal, source in _TEXT_CAPTURE.findall(text) if not literal]

    @property
    def has_captures(self) -> bool:
        """Whether the text depends on the place."""
        return bool(self._captures)

    @property
    def sample(self) -> str:
        """The text with a word for each capture, to check it before any place is known."""
        return _TEXT_CAPTURE.sub("word", self._text)

    def at(self, node: Node, escape: Callable[[str], str] = str) -> str | None:
        """The text for one place, with `escape` applied to what is captured.

        None if an optional capture finds nothing.
        """
        if any(capture.is_left_out(node) for capture in self._captures):
            return None
        return _TEXT_CAPTURE.sub(
            lambda found: (
                found[0].replace("<%%", "<%") if found[1] else escape(_capture(found[2]).text(node))
            ),
            self._text,
        )


class Template(Fragment):
    """A Fragment that may hold captures. `at` gives the value for one place."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        found = {part: _CAPTURE.findall(part.text) for part in parts_in(self.node)}
        self._holes = {part: list(map(_capture, sources)) for part, sources in found.items() if sources}

    def __reduce__(self) -> tuple[object, ...]:
        return Template, (self.text,)

    @property
    def has_captures(self) -> bool:
        """Whether the value depends on the place."""
        return bool(self._holes)

    def is_left_out(self, node: Node) -> bool:
        """Whether nothing remains of the value at this place, as its optional captures find nothing."""
        return self.node in self._left_out(node)

    def at(self, node: Node) -> Fragment:
        """The value with its captures taken from this place."""
        if not self._holes:
            return self
        edit, left_out = Editor(), self._left_out(node)
        if self.node in left_out:
            raise Decline("there is nothing to capture")
        for entry in left_out:
            edit.delete(entry)
        for scalar, captures in self._holes.items():
            if entry_holding(scalar) in left_out:
                continue
            found = list(_CAPTURE.finditer(scalar.text))
            if found[0][0] != scalar.source or scalar.is_key:
                edit.edit_text(scalar, *(Edit(*each.span(), _capture(each[1]).text(node)) for each in found))
            elif scalar is self.node:
                return captures[0].value(node)
            else:
                edit.set(scalar, captures[0].value(node))
        return Fragment(edit.result(self.file).text)

    def _left_out(self, node: Node) -> set[Node]:
        """Entries whose optional capture finds nothing, with all in them and any parent left empty."""
        left_out: set[Node] = set()
        for scalar, captures in self._holes.items():
            if any(capture.is_left_out(node) for capture in captures):
                left_out.update(entry_holding(scalar).walk())
                for parent in scalar.ancestors():
                    if left_out.issuperset(parent.children):
                        left_out.add(parent)
        return left_out


def with_text_replaced(
    fragment: Fragment, edits_for: Callable[[str], list[Edit]], *, keep_aliases: bool = False
) -> Fragment:
    """A copy in which each scalar and key is edited.

    What an alias takes from outside cannot be edited, so that is declined without `keep_aliases`.
    """
    edit = Editor()
    for part in scalars_in(fragment.node):
        edit.edit_text(part, *edits_for(part.text))
    if edit.drafts and not keep_aliases:
        anchors = {part.anchor for part in parts_in(fragment.node)}
        if label := next((each.label for each in fragment.file.aliases if each.label not in anchors), ""):
            raise Decline(
                f"the copy would take text from *{label}, where it cannot change", "copy it by hand"
            )
    return Fragment(edit.result(fragment.file).text)
