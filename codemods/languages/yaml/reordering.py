"""Giving a list's items another order. Each takes its text and comments into another's place."""

import re
from collections.abc import Sequence

from codemods.languages.lines import opens_line
from codemods.languages.notices import is_notice
from codemods.languages.yaml.comments import comments_in
from codemods.languages.yaml.layout import body_end, comments_start, entry_start
from codemods.languages.yaml.nodes import Node
from codemods.languages.yaml.operations import Respelling
from codemods.model.edits import Edit, line_start, next_line_start
from codemods.model.errors import Decline

_ABOUT_ORDER = re.compile(r"\b(?:sorted|alphabetical(?:ly)?|alphabeti[sz]ed)\b", re.IGNORECASE)


def reorder(items: Sequence[Node]) -> Respelling:
    parent, text = next(items[0].ancestors()), items[0].file.text
    if parent.flow and any(each.start < parent.end for each in comments_in(parent)):
        raise Decline("comments stand between its brackets", "write it with dashes first")
    pairs = list(zip(sorted(items, key=lambda item: item.index), items, strict=True))
    spans = {item: _span(item) for pair in pairs if pair[0] is not pair[1] for item in pair}
    if (first := pairs[0][0]) in spans and not parent.flow:
        spans[first] = _below_heading(first, spans[first][0]), spans[first][1]
    return Respelling(
        [Edit(*spans[old], text[slice(*spans[new])]) for old, new in pairs if old is not new],
        items,
        [(parent, old.index, new.meaning()) for old, new in pairs],
    )


def _span(item: Node) -> tuple[int, int]:
    """With the comment lines directly above it, however they are indented."""
    text, parent = item.file.text, next(item.ancestors())
    if parent.flow:
        return item.head, item.end
    if not opens_line(text, entry_start(item)):
        raise Decline("the list starts on its parent's line", "give each item a line of its own")
    top = comments_start(item)
    floor = body_end(parent.children[item.index - 1]) if item.index else top
    while (above := line_start(text, top - 1)) > floor and text[above:top].lstrip().startswith("#"):
        top = above
    return top, body_end(item)


def _below_heading(first: Node, top: int) -> int:
    """A notice, or a request such as `keep sorted`, is about all the items and stays at their top."""
    text = first.file.text
    lines = re.compile(r"#.*").finditer(text, top, entry_start(first))
    shared = [line for line in lines if is_notice(line[0]) or _ABOUT_ORDER.search(line[0])]
    return next_line_start(text, shared[-1].start()) if shared else top
