"""Where the parts of an entry stand, and how the text around it is laid out."""

import re
from bisect import bisect_right
from typing import NamedTuple

from codemods.languages.lines import opens_line
from codemods.languages.yaml.nodes import Mapping, Node, Scalar, Sequence, YamlFile, is_block_collection
from codemods.languages.yaml.parser import parse
from codemods.languages.yaml.trivia import skip_trivia
from codemods.model.edits import line_end, line_start, next_line_start
from codemods.model.errors import Decline

_OPENING = re.compile(r"(?:[ \t\r\n]+|#[^\r\n]*|^%[^\r\n]*|^---)*+", re.MULTILINE)


def column(text: str, offset: int) -> int:
    return offset - line_start(text, offset)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def parent_column(node: Node) -> int:
    """The column of the nearest block collection around the node; -1 if there is none."""
    blocks = (column(node.file.text, each.start) for each in node.ancestors() if not each.flow)
    return next(blocks, -1)


def entry_start(node: Node) -> int:
    """Where the node's entry begins: at its dash, its `?` or its key."""
    parent, text = node.parent, node.file.text
    if parent is None:
        return node.head
    if node.index == 0:
        return skip_trivia(text, parent.start + 1) if parent.flow else parent.start
    position = skip_trivia(text, parent.children[node.index - 1].end)
    return skip_trivia(text, position + 1) if parent.flow else position


def indicator_end(node: Node) -> int:
    """Just after the colon or dash that introduces the node."""
    if node.key is None:
        return entry_start(node) + 1
    position = skip_trivia(node.file.text, node.key.end)
    if not node.file.text.startswith(":", position):
        raise Decline("the key has no colon after it", "add the colon", line=node.line)
    return position + 1


def comments_start(node: Node) -> int:
    """The start of the entry's first line, counting the comment lines that belong to it.

    Those stand directly above it at its own indentation, and do not open the file.
    """
    text, start = node.file.text, entry_start(node)
    own = top = line_start(text, start)
    floor = previous_end(node)
    while top > floor:
        above = line_start(text, top - 1)
        if above < floor or not text.startswith(text[own:start] + "#", above):
            break
        top = above
    opening = _OPENING.match(text)
    opens_file = opening and opening.end() >= start and not re.search(r"#.*\n\s*\n", text[:top])
    return own if opens_file else top


def previous_end(node: Node) -> int:
    """The end of the value before this one, so that script text is never taken for a comment."""
    for each in (node, *node.ancestors()):
        if each.parent and each.index:
            return each.parent.children[each.index - 1].end
    return 0


def body_end(node: Node) -> int:
    """The end of the entry's last line, counting comments after it that are indented as part of it."""
    text = node.file.text
    limit = column(text, entry_start(node))
    end = line_end(text, node.end)
    position = next_line_start(text, end)
    while position < len(text):
        line = text[position : line_end(text, position)]
        if line.strip():
            if not line.lstrip().startswith("#") or indent_of(line) <= limit:
                break
            end = position + len(line)
        position = next_line_start(text, position)
    return end


class Style(NamedTuple):
    """None means that the file has no example."""

    step: int | None = None  # of a mapping under a key
    list_step: int | None = None  # of a list under a key; 0 if the dashes line up with the key
    dash_width: int | None = None  # from a dash to the key that follows it


def style_at(file: YamlFile, offset: int, within: Node | None = None) -> Style:
    """Take each habit from the last example that starts at or before `offset`, else the first after it.

    An example inside `within` goes before any outside it.
    """
    if style_at not in file.memo:
        is_partial = file.rest or file.is_excerpt
        file.memo[style_at] = _examples(parse(file.whole_text, file.path) if is_partial else file)
    step, list_step, dash_width = (_nearest(found, offset, within) for found in file.memo[style_at])
    return Style(step or list_step or None, list_step, dash_width)


def _nearest(examples: list[tuple[int, int]], offset: int, within: Node | None) -> int | None:
    index = bisect_right(examples, offset, key=lambda example: example[0])
    around = examples[max(index - 1, 0) : index + 1]
    inside = [(start, habit) for start, habit in around if within and within.start < start < within.end]
    return (inside or around)[0][1] if around else None


def is_one_line(node: Node) -> bool:
    """Whether a value is written the same in any style of indentation."""
    return not is_block_collection(node) and "\n" not in node.source


def is_scalar_on_one_line(node: Node) -> bool:
    return isinstance(node, Scalar) and not node.is_block and "\n" not in node.source


def _examples(file: YamlFile) -> tuple[list[tuple[int, int]], ...]:
    steps: list[tuple[int, int]] = []
    list_steps: list[tuple[int, int]] = []
    dash_widths: list[tuple[int, int]] = []
    columns: dict[Node, int] = {}
    for node in file.collections:
        lead = "" if node.flow else file.text[line_start(file.text, node.start) : node.start]
        columns[node] = len(lead)
        if node.parent and not node.flow:
            example, own_line = (node.start, len(lead) - columns[node.parent]), not lead.strip(" \t")
            if own_line and isinstance(node.parent, Mapping):
                (list_steps if isinstance(node, Sequence) else steps).append(example)
            elif not own_line and isinstance(node.parent, Sequence):
                dash_widths.append(example)
    return steps, list_steps, dash_widths


def is_compact(node: Node) -> bool:
    """A block collection that starts on its parent's dash line."""
    return is_block_collection(node) and not opens_line(node.file.text, node.start)
