"""List items as lines of text: taking them out of a file, and putting others in their place."""

import re
from collections.abc import Iterable, Sequence

from codemods.azure.structure import scalars
from codemods.languages import yaml
from codemods.languages.yaml.layout import body_end, column, entry_start, indicator_end, style_at
from codemods.languages.yaml.rendering import block_entries, shift
from codemods.languages.yaml.scalar_edits import edit_scalar
from codemods.model.edits import Edit, line_start, newline_at, next_line_start, splice
from codemods.model.errors import Decline

_KEEPS_BLANK_LINES = re.compile(r"[|>]\d?\+")


def require_movable(node: yaml.Node) -> None:
    """Decline what would read differently in another file."""
    if any(isinstance(each, yaml.Alias) or each.anchor or each.tag for each in node.walk()):
        raise Decline("it has an anchor, alias or tag")
    if any(_KEEPS_BLANK_LINES.match(each.source) for each in scalars(node)):
        raise Decline("it has a text that keeps the blank lines after it", "take the + out of |+ or >+")


def indented(text: str, by: int) -> str:
    return shift("\n" + text, by)[1:]


def column_of(entry: yaml.Node) -> int:
    return column(entry.file.text, entry_start(entry))


def first_line_start(entry: yaml.Node) -> int:
    return line_start(entry.file.text, entry_start(entry))


def gap_start(entry: yaml.Node) -> int:
    """Say where the comments and blank lines between the entry and the one before it begin."""
    assert entry.parent
    text = entry.file.text
    if entry.index:
        before = body_end(entry.parent.children[entry.index - 1])
    else:
        before = indicator_end(entry.parent) if entry.parent.parent else entry_start(entry)
    return min(next_line_start(text, before), first_line_start(entry))


def lines_between(text: str, start: int, end: int, indent: int) -> str:
    """Give whole lines, moved left by `indent`. They end in LF."""
    return indented(text[start:end].replace("\r\n", "\n"), -indent)


def with_texts(file: yaml.YamlFile, edits: Iterable[tuple[yaml.Node, Sequence[Edit]]]) -> str:
    """Give the file's text with parts of its scalars replaced, and quoted where they then have to be."""
    edited = ((node, parts) for node, parts in edits if parts and isinstance(node, yaml.Scalar))
    return splice(file.text, [edit for node, parts in edited for edit in edit_scalar(node, parts)])


def styled_like(neighbour: yaml.Node, text: str, indent: int) -> str:
    """Move a block list or mapping to this column, styled as the neighbour's file. It has no final break."""
    root = yaml.parse(text).root
    assert root
    return block_entries(root, indent, style_at(neighbour.file, neighbour.end))


def replacing(start: int, items: Sequence[yaml.Node], text: str) -> Edit:
    """Give the edit that puts a block list where these items are, from the line at `start` on."""
    source = items[0].file.text
    lines = styled_like(items[0], text, column_of(items[0]))
    return Edit(start, body_end(items[-1]), lines.replace("\n", newline_at(source, start)))
