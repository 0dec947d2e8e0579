"""Adding and removing entries between brackets. Only the gaps between entries that stay are rewritten."""

import re
from collections.abc import Mapping, Sequence

from codemods.languages.lines import opens_line
from codemods.languages.yaml.as_json import is_json, json_entry
from codemods.languages.yaml.block_edits import Insertion, Removal
from codemods.languages.yaml.layout import entry_start
from codemods.languages.yaml.nodes import Collection, Node
from codemods.languages.yaml.rendering import flow_entry, refuse_comments_in_flow
from codemods.languages.yaml.shared_comments import own_comments_start
from codemods.languages.yaml.trivia import skip_trivia
from codemods.model.edits import Edit, line_start, newline_at
from codemods.model.errors import Decline


def edit_flow(
    collection: Collection, removed: Mapping[Node, Removal], insertions: Sequence[Insertion]
) -> list[Edit]:
    text, children = collection.file.text, collection.children
    if text[collection.start] not in "[{" or (
        children and (children[0].key or children[0]).head == collection.start
    ):
        raise Decline("the mapping is a single pair without braces", "put braces around it")
    for insertion in insertions:
        refuse_comments_in_flow(insertion.entries.node)
    edits = []
    previous: Node | None = None
    for following in [*(child for child in children if child not in removed), None]:
        first = previous.index + 1 if previous else 0
        last = following.index if following else len(children)
        new = [
            _written(child, collection)
            for insertion in sorted(insertions, key=lambda each: each.position)
            if first <= insertion.position <= last
            for child in insertion.entries.node.children
        ]
        if new or first < last:
            gone = {child: removed[child] for child in children[first:last]}
            edits.append(_rewrite_gap(collection, previous, gone, following, new))
        previous = following
    return edits


def _written(entry: Node, collection: Collection) -> str:
    if not is_json(collection.file):
        return flow_entry(entry)
    beside = collection.children[0] if collection.children else collection
    return json_entry(entry, beside).replace("\n", newline_at(collection.file.text, collection.start))


def _rewrite_gap(
    collection: Collection,
    previous: Node | None,
    gone: Mapping[Node, Removal],
    following: Node | None,
    new: Sequence[str],
) -> Edit:
    text, children = collection.file.text, collection.children
    start = previous.end if previous else collection.start + 1
    end = entry_start(following) if following else collection.end - 1
    gap = _gap_left(collection, start, end, gone)
    ends_in_comma = bool(children) and text[skip_trivia(text, children[-1].end)] == ","
    comma_after = "," if following or ends_in_comma else ""
    comma_before = "," if previous else ""
    model = previous or following or next(iter(gone), None)
    if not new:
        empty = not previous and not following and not gap.strip()
        return Edit(start, end, "" if empty else (comma_before and comma_after) + gap)
    if model and _has_own_line(model):
        lead = text[line_start(text, entry_start(model)) : entry_start(model)]
        line_break = newline_at(text, start) + re.sub(r"[^\t]", " ", lead)
        entries = line_break + f",{line_break}".join(new) + comma_after
        same_line = re.split(r"\r?\n", gap, maxsplit=1)[0] if "\n" in gap else ""
        return Edit(start, end, comma_before + same_line + entries + gap[len(same_line) :])
    separator = _separator(children)
    entries = separator.join(new)
    if previous:
        return Edit(start, end, separator + entries + comma_after + gap)
    padding = "" if gap.strip() else gap
    return Edit(start, end, gap + entries + (separator if following else padding))


def _gap_left(collection: Collection, start: int, end: int, gone: Mapping[Node, Removal]) -> str:
    """The spaces and comments that stay of this span, once its commas and the `gone` entries are out."""
    text = collection.file.text
    stops = [*(entry_start(node) for node in gone), end]
    gap = _without_comma(text, start, stops[0])
    for node, stop in zip(gone, stops[1:], strict=True):
        after = _without_comma(text, node.end, stop)
        gap = _close_up(gap, node, after, gone[node], is_last=stop == collection.end - 1)
    return gap


def _separator(entries: Sequence[Node]) -> str:
    return "," if len(entries) > 1 and entry_start(entries[1]) == entries[0].end + 1 else ", "


def _has_own_line(node: Node) -> bool:
    """Whether the collection is written one entry to a line, judging by this entry."""
    text = node.file.text
    siblings = node.parent.children if node.parent else []
    if node.index + 1 < len(siblings):
        return opens_line(text, entry_start(siblings[node.index + 1])) and (
            node.index == 0 or opens_line(text, entry_start(node))
        )
    return opens_line(text, entry_start(node))


def _without_comma(text: str, start: int, end: int) -> str:
    comma = skip_trivia(text, start)
    return text[start:comma] + text[comma + 1 : end] if comma < end else text[start:end]


def _close_up(before: str, node: Node, after: str, how: Removal, *, is_last: bool) -> str:
    """The one gap that is left when the entry between two gaps goes."""
    if "\n" in before and "\n" in after:
        attached = 0
        if opens_line(node.file.text, entry_start(node)) and not how.keep_above:
            top = own_comments_start(node, node)
            attached = entry_start(node) - top
        kept = before[: len(before) - attached] if attached else before[: before.rfind("\n") + 1]
        return kept + after[after.find("\n") + 1 :]
    if "\n" in after or (is_last and "#" not in before):
        return after
    return before
