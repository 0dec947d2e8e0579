"""Putting entries under a new key, such as `${{ if }}`, and taking them out again."""

from collections.abc import Sequence

from codemods.languages.lines import opens_line
from codemods.languages.yaml import nodes
from codemods.languages.yaml.conditionals import refuse_later_branch
from codemods.languages.yaml.layout import body_end, column, entry_start, indicator_end, style_at
from codemods.languages.yaml.nodes import Mapping, Node, entry_meaning
from codemods.languages.yaml.operations import Respelling
from codemods.languages.yaml.quoting import quote
from codemods.languages.yaml.rendering import shift
from codemods.model.edits import Edit, line_end, newline_at
from codemods.model.errors import Decline


def wrap(entries: Sequence[Node], key: str, first_of_item: str = "") -> Respelling:
    """Comments above the first entry stay above the new key; those inside and just below move right."""
    first, parent = entries[0], entries[0].parent
    if parent is None or parent.flow:
        raise Decline("only entries of a block mapping or list can be wrapped", "write it in block style")
    if list(entries) != parent.children[first.index : first.index + len(entries)]:
        raise Decline("the entries to wrap do not stand together")
    refuse_later_branch(first)
    text, start, end = first.file.text, entry_start(first), body_end(entries[-1])
    meanings = [entry_meaning(entry) for entry in entries]
    meaning: object
    if isinstance(parent, nodes.Sequence):
        style = style_at(first.file, parent.start)
        width = first.head - start if "\n" not in text[start : first.head] else 2
        opening, step = "-" + " " * (width - 1), width + (style.list_step or 0)
        meaning = ("{", [(key, meanings)])
    else:
        assert isinstance(parent, Mapping)
        opening, step = "", style_at(first.file, parent.start).step or 2
        meaning = (key, ("{", meanings))
    lead = ""
    if first_of_item:
        dash = style_at(first.file, parent.start).list_step or 0
        lead, step = (
            f"{newline_at(text, start)}{' ' * (column(text, start) + dash)}- {first_of_item}:",
            dash + 2,
        )
        meaning = (key, [("{", [(first_of_item, ("=", "")), *meanings])])
    body = lead + shift(newline_at(text, start) + " " * column(text, start) + text[start:end], step)
    return Respelling(
        [Edit(start, end, f"{opening}{quote(key)}:{body}")], entries, [(parent, first.index, meaning)]
    )


def unwrap(body: Node) -> Respelling:
    """A list under the only key of a list item replaces that item. A comment on the key's line moves up."""
    holder = body.parent if isinstance(body, nodes.Sequence) else body
    if body.key is None or holder is None or holder.parent is None or not nodes.is_block_collection(body):
        raise Decline("it is not a key with a block mapping or list under it")
    if type(holder.parent) is not type(body) or (holder is not body and len(holder.children) > 1):
        raise Decline("what stands under the key does not fit in the key's place")
    if body.anchor or body.tag:
        raise Decline(
            "the key's value has an anchor or a tag, which would have no place", "remove that first"
        )
    text, start = body.file.text, entry_start(holder)
    opening = text[indicator_end(body) : body.start].lstrip()
    if "#" in opening and not opens_line(text, start):
        raise Decline("a comment under the key would have no line of its own", "move the comment")
    by = column(text, start) - column(text, body.start)
    end = max(line_end(text, body.end), body_end(body))
    meanings = [(holder.parent, holder.index, entry_meaning(entry)) for entry in body.children]
    return Respelling([Edit(start, end, shift(opening + text[body.start : end], by))], [holder], meanings)
