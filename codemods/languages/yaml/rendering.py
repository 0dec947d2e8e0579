"""Writing a fragment's nodes at a column of another file, in that file's style. Lines end in LF here."""

import re

from codemods.languages.yaml.decoding import read_block
from codemods.languages.yaml.layout import Style, column, entry_start, indicator_end, is_compact
from codemods.languages.yaml.nodes import Collection, Mapping, Node, Scalar, is_block_collection, scalars_in
from codemods.languages.yaml.quoting import fits_plain, quote
from codemods.model.edits import line_end, line_start
from codemods.model.errors import Decline


def shift(text: str, by: int) -> str:
    """Move every line but the first. Empty lines stay empty, and none moves left of column 0."""
    if by >= 0:
        return re.sub(r"\n(?=[^\r\n])", "\n" + " " * by, text) if by else text
    return re.sub(rf"\n {{1,{-by}}}", "\n", text)


def block_entries(node: Node, indent: int, style: Style) -> str:
    """A fragment's top collection as whole lines, with the comments around it and no final break."""
    text = node.file.text
    by = indent - column(text, node.start)
    above = shift("\n" + text[: line_start(text, node.head)], by)[1:]
    below = text[line_end(text, node.end) :].removesuffix("\n")
    return above + " " * indent + _entries(node, indent, style) + shift(below, by)


def _entries(node: Node, indent: int, style: Style) -> str:
    text = node.file.text
    by = indent - column(text, node.start)
    parts = []
    position = node.start
    for child in node.children:
        start = entry_start(child)
        gap = text[position:start]
        parts.append(shift(gap[: gap.rfind("\n")], by) + "\n" + " " * indent if gap else "")
        parts += shift(text[start : indicator_end(child)], by), after_indicator(child, indent, style)
        position = line_end(text, child.end)
    return "".join(parts)


def after_indicator(node: Node, indent: int, style: Style) -> str:
    """All that follows the colon or dash of a fragment's entry, when the entry is put at `indent`."""
    text, start = node.file.text, indicator_end(node)
    old_indent = column(text, entry_start(node))
    if not is_block_collection(node):
        source = text[start : line_end(text, node.end)]
        if not node.key and style.dash_width and source.startswith(" "):
            source = " " * (style.dash_width - 1) + source.lstrip(" ")
        if isinstance(node, Scalar) and node.is_block:
            block = read_block(text, node.start, old_indent)
            step = style.step if node.key else style.dash_width
            if step and not block.header.strip("|>+-"):
                return shift(source, indent + step - block.indent)
        return shift(source, indent - old_indent)
    own_step = column(text, node.start) - old_indent
    if is_compact(node):
        width = style.dash_width or own_step
        return " " * (width - 1) + _entries(node, indent + width, style)
    step = style.step if isinstance(node, Mapping) or not node.key else style.list_step
    if step is None:
        step = own_step and (style.step or own_step)
    above = shift(text[start : line_start(text, node.start) - 1], indent + step - old_indent - own_step)
    return f"{above}\n{' ' * (indent + step)}{_entries(node, indent + step, style)}"


def has_comments(node: Node) -> bool:
    """Whether a `#` stands anywhere in the node's file outside the scalars below the node."""
    return node.file.text.count("#") > sum(scalar.source.count("#") for scalar in scalars_in(node))


def flow_entry(node: Node) -> str:
    """An entry of a fragment, on one line, fit to stand between brackets."""
    return f"{flow_value(node.key)}: {flow_value(node)}" if node.key else flow_value(node)


def flow_value(node: Node) -> str:
    if isinstance(node, Collection) and not (node.flow and "\n" not in node.source):
        inner = ", ".join(flow_entry(child) for child in node.children)
        body = f"{{ {inner} }}" if isinstance(node, Mapping) else f"[{inner}]"
    elif isinstance(node, Scalar) and (
        "\n" in node.source or not (node.style or fits_plain(node.text, True))
    ):
        body = quote(node.text, flow=True)
    else:
        body = node.source
    return " ".join(filter(None, (node.anchor and "&" + node.anchor, node.tag, body)))


def refuse_comments_in_flow(node: Node) -> None:
    if has_comments(node):
        raise Decline("the new value has comments, which do not fit between brackets", "leave them out")
