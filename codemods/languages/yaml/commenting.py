"""Turning entries into comments, and writing new comments."""

import re

from codemods.languages.lines import opens_line
from codemods.languages.yaml.comments import has_room_for_comment, line_comment
from codemods.languages.yaml.layout import body_end, column, entry_start, indent_of
from codemods.languages.yaml.nodes import Collection, Node, entry_meaning
from codemods.languages.yaml.operations import Respelling
from codemods.languages.yaml.uncommenting import Commented
from codemods.model.edits import Edit, line_end, line_start, newline_at
from codemods.model.errors import Decline


def comment_out(node: Node) -> Respelling:
    text, start = node.file.text, entry_start(node)
    if node.parent is None or node.in_flow or not opens_line(text, start):
        raise Decline("it shares its line with something that stays", "give it lines of its own")
    if len(node.parent.children) == 1:
        raise Decline(
            "it is the only entry there, and its parent would become null", "comment out the parent"
        )
    top, end, indent = line_start(text, start), body_end(node), column(text, start)
    # Comments that would read as more of the entry get a second mark, so that they never come back with it.
    goes_on = "  | - " if node.key else "  "
    below = re.compile(rf"(?:\s*\n {{{indent}}}#(?:{goes_on})[^\r\n]*)+").match(text, end)
    end = below.end() if below else end
    marked = re.sub(rf"(?m)^( {{{indent}}})(?=[^\r\n])", r"\1# ", text[top:end])
    return Respelling([Edit(top, end, marked)], [node])


def add_comment(node: Node, comment: str, beside: bool) -> list[Edit]:
    text, start = node.file.text, entry_start(node)
    lines = [f"# {line}".rstrip() for line in comment.splitlines()]
    if beside:
        end = line_end(text, start)
        if len(lines) != 1 or not has_room_for_comment(node):
            raise Decline("there is no room for the comment on that line", "put it above")
        if text[start:end].endswith(lines[0]):
            return []
        if line_comment(node):
            raise Decline("the line has a comment already", "put the new one above")
        return [Edit(len(text[:end].rstrip(" \t")), end, f"  {lines[0]}")]
    top = line_start(text, start)
    indent = " " * indent_of(text[top : start + 1])
    block = "".join(indent + line + newline_at(text, start) for line in lines)
    above = re.search(r"(?m)(?:^[ \t]*#[^\n]*\n)*\Z", text[max(top - 10_000, 0) : top])
    return [] if above and block in above[0] else [Edit(top, top, block)]


def uncomment(collection: Node, found: Commented) -> Respelling:
    assert isinstance(collection, Collection)
    if found.is_doubtful:
        raise Decline(
            "the commented lines may belong to another list or mapping",
            "line them up with their neighbours",
            line=collection.file.line_at(found.start),
        )
    indent = " " * column(collection.file.text, collection.start)
    edits = [line._replace(text=line.text and indent + line.text) for line in found.lines]
    position = sum(child.end <= found.start for child in collection.children)
    return Respelling(edits, (), [(collection, position, entry_meaning(found.entry))])
