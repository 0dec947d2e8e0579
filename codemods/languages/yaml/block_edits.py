"""Adding and removing entries of a block mapping or list."""

import re
from collections import abc
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from codemods.languages.lines import opens_line
from codemods.languages.yaml.fragment import Fragment
from codemods.languages.yaml.layout import (
    Style,
    body_end,
    column,
    comments_start,
    entry_start,
    indicator_end,
    is_compact,
    is_one_line,
    style_at,
)
from codemods.languages.yaml.nodes import Collection, Mapping, Node, is_block_collection
from codemods.languages.yaml.rendering import block_entries
from codemods.languages.yaml.shared_comments import own_comments_start
from codemods.languages.yaml.spacing import (
    Spacing,
    blank_lines_above,
    blank_lines_below,
    wanted_gaps,
    with_blank_lines,
)
from codemods.model.edits import Edit, line_end, line_start, newline_at, next_line_start
from codemods.model.grouping import grouped


class Insertion(NamedTuple):
    """New entries at `position` among the children of `collection`."""

    collection: Collection
    position: int
    entries: Fragment
    cling_to_next: bool = False  # below any blank lines, next to the entry that follows
    spacing: Spacing = "keep"


class Removal(NamedTuple):
    spacing: Spacing = "keep"
    keep_above: bool = False  # all the comments above it, and not only those about more than this entry


def edit_block(
    collection: Collection, removed: abc.Mapping[Node, Removal], insertions: Sequence[Insertion]
) -> list[Edit]:
    children, text = collection.children, collection.file.text
    edits = []
    at = grouped(insertions, lambda insertion: insertion.position)
    in_order = enumerate(sorted(removed, key=lambda child: child.index))
    for _, group in groupby(in_order, lambda pair: pair[1].index - pair[0]):
        run = [child for _, child in group]
        # New entries that touch a removed run take its place.
        taking = [each for index in range(run[0].index, run[-1].index + 2) for each in at.pop(index, [])]
        if len(run) == len(children) and not taking:
            return _empty(collection)
        spacing = "keep" if taking else removed[run[0]].spacing
        replacement = "\n".join(_render(each) for each in taking)
        edits += _remove(run, replacement, spacing, removed[run[0]].keep_above)
    for position, group_at in at.items():
        for clings, together in groupby(group_at, lambda each: each.cling_to_next):
            edits.append(_insert(list(together), before=clings or position == 0))
    return [edit._replace(text=edit.text.replace("\n", newline_at(text, edit.start))) for edit in edits]


def _render(insertion: Insertion) -> str:
    collection = insertion.collection
    file = collection.file
    neighbour = collection.children[max(insertion.position - 1, 0)]
    is_simple = all(map(is_one_line, insertion.entries.node.children))
    on_one_line = "\n" not in file.text[entry_start(neighbour) : neighbour.head]
    style = Style() if is_simple and on_one_line else style_at(file, neighbour.end - 1, collection)
    indent = column(file.text, collection.start)
    if not isinstance(collection, Mapping) and on_one_line:
        width = neighbour.head - entry_start(neighbour)
        style = style._replace(dash_width=width) if width > 1 else style
    return block_entries(insertion.entries.node, indent, style)


def _insert(insertions: Sequence[Insertion], *, before: bool) -> Edit:
    collection, position = insertions[0][:2]
    text = collection.file.text
    above, below = map(
        max, zip(*(wanted_gaps(collection, position, each.spacing) for each in insertions), strict=True)
    )
    lines = ("\n" * (1 + max(above, below))).join(_render(each) for each in insertions)
    if before:
        following = collection.children[position]
        start, breaks = entry_start(following), "\n" * (1 + below)
        if not opens_line(text, start):
            return Edit(start, start, lines.lstrip(" ") + breaks + " " * column(text, start))
        top = comments_start(following)
        return Edit(top, top, "\n" * (above - len(blank_lines_above(following))) + lines + breaks)
    end = body_end(collection.children[position - 1])
    lacking = below - len(blank_lines_below(text, end)) if next_line_start(text, end) < len(text) else 0
    return Edit(end, end, "\n" * (1 + above) + lines + "\n" * lacking)


def _remove(
    run: Sequence[Node],
    replacement: str,
    spacing: Spacing = "keep",
    keep_above: bool = False,
) -> list[Edit]:
    """Comments that belong to no entry of the run stay, and so do blank lines if `spacing` keeps them."""
    text = run[0].file.text
    first = entry_start(run[0])
    groups = [[run[0]]]
    for previous, node in pairwise(run):
        top = own_comments_start(node, run[-1])
        between = text[next_line_start(text, previous.end) : top]
        if between.strip() or (between and spacing == "keep"):
            groups.append([])
        groups[-1].append(node)
    spans = [_span(group[0], group[-1], spacing) for group in groups]
    if keep_above:
        spans[0] = line_start(text, first), spans[0][1]
    edits = []
    if not opens_line(text, first):
        _, end = spans.pop(0)
        if replacement:
            edits.append(Edit(first, end, replacement.lstrip(" ")))
        else:
            # What comes next moves up to the dash.
            while spans and not text[end : spans[0][0]].strip():
                _, end = spans.pop(0)
            edits.append(Edit(first, len(text) - len(text[end:].lstrip()), ""))
    elif replacement:
        edits.append(Edit(*spans.pop(0), replacement))
    return edits + [_without_lines(text, *span) for span in spans]


def _span(first: Node, last: Node, spacing: Spacing) -> tuple[int, int]:
    """Below comments that stay, the blank lines stay too."""
    if (top := own_comments_start(first, last)) != comments_start(first):
        return top, line_end(first.file.text, last.end)
    return with_blank_lines(first, last, spacing)


def _without_lines(text: str, start: int, end: int) -> Edit:
    """Lines go with the break before them, so that a last line without one leaves the file without one."""
    if start == 0:
        return Edit(0, next_line_start(text, end), "")
    if end == len(text) or newline_at(text, start - 1) == newline_at(text, end):
        return Edit(line_end(text, start - 1), end, "")
    return Edit(start, next_line_start(text, end), "")


def _empty(collection: Collection) -> list[Edit]:
    brackets = "{}" if isinstance(collection, Mapping) else "[]"
    text = collection.file.text
    if is_compact(collection) or not is_block_collection(collection.parent):
        edits = _remove(collection.children, brackets)
        return [edit._replace(text=edit.text.replace("\n", newline_at(text, edit.start))) for edit in edits]
    position = indicator_end(collection)
    if collection.head < collection.start:
        properties = re.compile(r"[&!]\S*(?:\s+[&!]\S*)?").match(text, collection.head, collection.start)
        position = properties.end() if properties else position
    return [
        Edit(position, position, " " + brackets),
        *_remove(collection.children, ""),
    ]
