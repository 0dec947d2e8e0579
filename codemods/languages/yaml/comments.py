"""Finding comments. The parsers drop them, but they can only stand outside scalars."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codemods.languages.lines import opens_line
from codemods.languages.yaml.layout import body_end, entry_start
from codemods.languages.yaml.nodes import Node, Scalar, scalars_in
from codemods.model.edits import Edit, line_end, line_start
from codemods.model.errors import Decline

_COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")
_ONE_SPACE = re.compile(r"\S # ")
_TWO_SPACES = re.compile(r"\S  # ")


class Comment(NamedTuple):
    """`text` begins with the `#` at offset `start` of the file."""

    start: int
    text: str


def comments_in(node: Node) -> Iterator[Comment]:
    """The comments from the start of the node's entry to its end, with those indented below it."""
    text, position = node.file.text, entry_start(node)
    end = line_end(text, node.end) if node.in_flow or node.parent is None else body_end(node)
    for scalar in scalars_in(node):
        stop = line_end(text, scalar.start) if scalar.is_block else scalar.start
        yield from (Comment(match.start(), match[0]) for match in _COMMENT.finditer(text, position, stop))
        position = scalar.end
    yield from (Comment(match.start(), match[0]) for match in _COMMENT.finditer(text, position, end))


def line_comment(node: Node) -> Comment | None:
    """The comment at the end of the first line of the node's entry."""
    text, start = node.file.text, entry_start(node)
    end = line_end(text, start)
    if "#" not in text[start:end]:
        return None
    # Between brackets, the line may go on with other entries whose text holds a #.
    holder = next(each for each in (node, *node.ancestors()) if not each.in_flow)
    comment = next((each for each in comments_in(holder) if each.start >= start), None)
    return comment if comment and comment.start < end else None


def comment_text(node: Node) -> str:
    """The `line_comment` without its #, or an empty text."""
    comment = line_comment(node)
    return comment.text[1:].strip() if comment else ""


def has_room_for_comment(node: Node) -> bool:
    """There is no room if the entry's first line ends inside a scalar."""
    end = line_end(node.file.text, entry_start(node))
    scalars = (each for each in node.walk() if isinstance(each, Scalar) and not each.is_block)
    return not any(each.start < end < each.end for each in scalars)


def spaced_comment(node: Node, comment: str) -> str:
    """A comment for the end of the entry's first line, after the gap that is there or usual in the file."""
    text = node.file.text
    if old := line_comment(node):
        code = text[line_start(text, old.start) : old.start]
        gap = code[len(code.rstrip()) :]
    else:
        whole = node.file.whole_text
        gap = " " if len(_ONE_SPACE.findall(whole)) > len(_TWO_SPACES.findall(whole)) else "  "
    return f"{gap}# {' '.join(comment.splitlines())}" if comment else ""


def line_comment_edit(node: Node, spaced: str) -> Edit:
    """Make `spaced` all that follows the code on the entry's first line."""
    text, start = node.file.text, entry_start(node)
    if not has_room_for_comment(node) or (node.in_flow and not opens_line(text, start)):
        raise Decline("there is no room for the comment on that line", "give the entry a line of its own")
    old, end = line_comment(node), line_end(text, start)
    return Edit(start + len(text[start : old.start if old else end].rstrip(" \t")), end, spaced)
