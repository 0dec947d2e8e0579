"""Replacing one value with another."""

from codemods.languages.yaml.as_json import is_json, json_value
from codemods.languages.yaml.comments import line_comment_edit
from codemods.languages.yaml.decoding import BLOCK_HEADER, read_block
from codemods.languages.yaml.fragment import Fragment
from codemods.languages.yaml.layout import (
    Style,
    column,
    indicator_end,
    is_compact,
    is_one_line,
    is_scalar_on_one_line,
    parent_column,
    style_at,
)
from codemods.languages.yaml.nodes import Node, Scalar, Sequence, is_block_collection
from codemods.languages.yaml.quoting import quote
from codemods.languages.yaml.rendering import after_indicator, flow_value, refuse_comments_in_flow, shift
from codemods.model.edits import Edit, line_end, line_start, newline_at
from codemods.model.errors import Decline


def replace_value(node: Node, value: Fragment, comment: str | None = None) -> list[Edit]:
    """The node's anchor stays. So does its first line's comment, unless one is given or the value has one."""
    text = node.file.text
    if node.anchor and value.node.anchor not in ("", node.anchor):
        raise Decline(f"the value has the anchor &{node.anchor} already")
    value = _in_old_quotes(node, value)
    if comment is None and _is_word_for_word(node, value):
        return [Edit(node.start, node.end, value.node.source)]
    if is_json(node.file):
        refuse_comments_in_flow(value.node)
        edits = [Edit(node.start, node.end, json_value(value.node, node))]
    elif node.in_flow:
        refuse_comments_in_flow(value.node)
        edits = [_inline(node, flow_value(value.node), value)]
    elif node.parent is None:
        edits = [_whole_document(node, value)]
    else:
        edits = _in_block(node, value, comment)
    if comment is not None and (node.in_flow or node.parent is None):
        edits.append(line_comment_edit(node, comment))
    return [edit._replace(text=edit.text.replace("\n", newline_at(text, edit.start))) for edit in edits]


def _is_word_for_word(node: Node, value: Fragment) -> bool:
    """Whether one bare scalar replaces another in a block. Most edits do, and they need no layout."""
    if node.parent is None or node.in_flow or value.text != f"{value.node.source}\n":
        return False
    return all(each.source and not each.tag and is_scalar_on_one_line(each) for each in (node, value.node))


def _in_old_quotes(node: Node, value: Fragment) -> Fragment:
    new = value.node
    if not (isinstance(node, Scalar) and node.style in ("'", '"') and isinstance(new, Scalar)):
        return value
    if not new.is_string or new.style == node.style or new.is_block or new.tag or "\n" in new.source:
        return value
    return Fragment(value.text[: new.start] + quote(new.text, node.style) + value.text[new.end :])


def _anchor(node: Node, value: Fragment) -> str:
    return f" &{node.anchor}" if node.anchor and not value.node.anchor else ""


def _inline(node: Node, source: str, value: Fragment) -> Edit:
    text = node.file.text
    if node.anchor and not node.tag and not value.node.anchor and node.start < node.end:
        return Edit(node.start, node.end, source)
    if node.head == node.end:
        space = "" if text[node.end - 1] == " " else " "
        lead = ": " if node.key and node.key.end == node.end else space
        return Edit(node.end, node.end, lead + source)
    start = node.head
    if not source and not node.anchor:
        start = len(text[: node.head].rstrip(" \t"))
    return Edit(start, node.end, f"{_anchor(node, value)} {source}".strip(" "))


def _whole_document(node: Node, value: Fragment) -> Edit:
    text = node.file.text
    if node.anchor:
        raise Decline("the document has an anchor")
    end = line_end(text, node.end) if is_block_collection(node) else node.end
    if is_block_collection(value.node) and column(text, node.head):
        return Edit(len(text[: node.head].rstrip(" ")), end, "\n" + str(value))
    return Edit(node.head, end, f" {value}" if node.head == node.end else str(value))


def _in_block(node: Node, value: Fragment, comment: str | None) -> list[Edit]:
    text, indent = node.file.text, parent_column(node)
    holder = value.entry("key") if node.key else value.item
    new = holder.node.children[0]
    rendered = after_indicator(new, indent, _style_for(node, new))
    edits = []
    start = indicator_end(node)
    if above := holder.text[: line_start(holder.text, holder.node.start)]:
        top = line_start(text, start)
        edits.append(Edit(top, top, shift("\n" + above, indent)[1:]))
    below = shift(holder.text[line_end(holder.text, new.end) :].removesuffix("\n"), indent)
    first, newline, rest = rendered.partition("\n")
    if (own := _first_comment(new)) and first.endswith(own):
        first, comment = first.removesuffix(own), own if comment is None else comment
    if _is_inline(node) and _is_inline(new) and not below:
        edit = _inline(node, (first + newline + rest).lstrip(" "), value)
        if comment is None:
            return [*edits, edit]
        if not newline and "\n" not in text[start : node.end]:
            return [*edits, Edit(edit.start, line_end(text, node.end), edit.text + comment)]
    if anchor := _anchor(node, value):
        if is_compact(new):
            first, newline, rest = "", "\n", " " * (indent + 1) + rendered
        first = anchor + first
    first += _first_comment(node) if comment is None else comment
    return [*edits, Edit(start, line_end(text, node.end), first + newline + rest + below)]


def _is_inline(node: Node) -> bool:
    return not is_block_collection(node) and not (isinstance(node, Scalar) and node.is_block)


def _first_comment(node: Node) -> str:
    """The comment that describes the whole entry, with the spaces before it."""
    text, start = node.file.text, indicator_end(node)
    if is_compact(node):
        return ""
    if "\n" not in text[start : node.start]:
        header = None if _is_inline(node) else BLOCK_HEADER.match(text, node.start)
        start = header.end() if header else node.end
    elif "#" not in text[start : line_end(text, start)] and _is_inline(node):
        start = node.end
    line = text[start : line_end(text, start)]
    code, mark, comment = line.partition("#")
    return code[len(code.rstrip()) :] + mark + comment if mark else ""


def _style_for(old: Node, new: Node) -> Style:
    """A block that replaces one of its own kind keeps that one's column."""
    text, indent = old.file.text, parent_column(old)
    if is_one_line(new) and old.key:
        return Style()
    style = style_at(old.file, old.start)
    if isinstance(old, Scalar) and old.is_block and old.text.strip() and isinstance(new, Scalar):
        step = read_block(text, old.start, indent).indent - indent
        return style._replace(step=step) if old.key else style
    if is_block_collection(old) and old.key and isinstance(old, Sequence):
        return style._replace(list_step=column(text, old.start) - indent)
    return style
