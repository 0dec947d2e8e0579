"""Finding entries that stand commented out."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from codemods.languages.yaml.layout import column, entry_start, indent_of
from codemods.languages.yaml.nodes import Node, Scalar, is_block_collection
from codemods.languages.yaml.parser import parse_unlinked
from codemods.model.edits import Edit, next_line_start
from codemods.model.errors import CodemodsError

_COMMENTS_BELOW = re.compile(r"[^\n]*(?:\n[ \t]*(?:#[^\n]*|\r?(?=\n)))*")
_LINE = re.compile(r"(?m)^([ \t]*)(?:#([^\r\n]*))?(?=\r?$)")
_KEY_ALONE = re.compile(r"[^-].*:(?: +[&!]\S+)*(?: +#.*)? *")
_OPENS_VALUE = re.compile(r"(?::|^-)(?: +(?:[|>&!\[{'\"]|#).*)? *$")


class Commented(NamedTuple):
    """Comment lines that read as one entry. `source` is that entry, at column 0."""

    start: int
    end: int
    source: str
    entry: Node
    lines: tuple[Edit, ...] = ()  # each comment line, with what it reads as
    is_doubtful: bool = False  # it may belong to another list or mapping

    @property
    def may_be_prose(self) -> bool:
        """Whether it may be a sentence that happens to hold a colon, such as `Note: it is slow`."""
        key, entry = self.entry.name, self.entry
        is_words = isinstance(entry, Scalar) and entry.source == entry.text and " " in entry.text
        return _is_prose(key) or (key[:1].isupper() and is_words)


def commented_entries(collection: Node) -> Iterator[Commented]:
    """The entries that stand commented out among those of a block mapping or list."""
    if not is_block_collection(collection):
        return
    text, children = collection.file.text, collection.children
    top = 0 if collection.parent is None else next_line_start(text, (collection.key or collection).head)
    yield from _entries_between(top, collection.start, collection, [])
    for above, below in pairwise(children):
        start = next_line_start(text, above.end)
        yield from _entries_between(start, entry_start(below), collection, _ending_with(above))
    tail = _COMMENTS_BELOW.match(text, collection.end)
    ending_here = (each for each in (collection, *collection.ancestors()) if each.end == collection.end)
    around = [each.parent for each in ending_here if each.parent]
    start, end = next_line_start(text, collection.end), tail.end() if tail else collection.end
    yield from _entries_between(start, end, collection, [*_ending_with(children[-1]), *around])


def commented_between(collection: Node, start: int, end: int) -> Iterator[Commented]:
    """Yield the entries that stand commented out in these lines only."""
    return _entries_between(start, end, collection, [])


def _ending_with(node: Node) -> list[Node]:
    """The node and its last descendants, as far as they are block collections."""
    return [node, *_ending_with(node.children[-1])] if is_block_collection(node) else []


def _entries_between(start: int, end: int, collection: Node, rivals: list[Node]) -> Iterator[Commented]:
    """`rivals` are the other collections that an entry at this place could go on with."""
    lines = list(_LINE.finditer(collection.file.text, start, end))
    read_to = claimed_to = 0
    for index, line in enumerate(lines):
        found = _entry_at(lines[index:]) if line[2] and line.start() >= read_to else None
        if found is None:
            continue
        alike = [each for each in (collection, *rivals) if type(each) is type(found.entry.parent)]
        owner = next((each for each in alike if _lines_up(line, each)), None)
        if collection in alike:
            read_to = found.end
            if owner in (None, collection):
                yield found._replace(is_doubtful=found.start < claimed_to or (not owner and len(alike) > 1))
        elif owner and not _is_prose(found.entry.name):
            claimed_to = found.end


def _lines_up(line: re.Match[str], collection: Node) -> bool:
    """A space after the # may be a part of the mark or of the indentation."""
    indent = len(line[1]) + indent_of(line[2])
    return column(collection.file.text, collection.start) in (indent, indent - line[2].startswith(" "))


def _is_prose(key: str) -> bool:
    return " " in key and not key.startswith("${{")


def _lines_of_entry(lines: list[re.Match[str]]) -> list[Edit | None]:
    """What each line of the first entry reads as. A blank line or a comment further left gives None."""
    margin, opening = lines[0][1], lines[0][2].lstrip(" ")
    indent = len(margin) + indent_of(lines[0][2])
    goes_on = ("]", "}", "- ") if _KEY_ALONE.fullmatch(opening) else ("]", "}")
    read: list[Edit | None] = [Edit(*lines[0].span(), opening)]
    length = 1
    # Below `#a: 1`, the space in `# text` is a part of the mark, and does not continue the value.
    is_tight = lines[0][2] == opening and not _OPENS_VALUE.search(opening)
    for line in lines[1:]:
        if line[2] is None or len(line[1]) < len(margin):
            read.append(None)
            continue
        text = line[1] + line[2]
        is_filler = not text.strip() or text[indent:].startswith("#")
        if text[:indent].strip() or not (is_filler or text[indent:].startswith((" ", *goes_on))):
            break
        if is_tight and len(line[1]) == len(margin) and re.match(r" [^\s#]", line[2]):
            break
        read.append(Edit(*line.span(), text[indent:]))
        length = length if is_filler and not text[indent:].startswith(("#  ", "# - ")) else len(read)
    return read[:length]


def _entry_at(lines: list[re.Match[str]]) -> Commented | None:
    """The entry that opens on the first line. Blank lines, and comments further left, stay as they are."""
    read = _lines_of_entry(lines)
    source = "\n".join(each.text if each else "" for each in read)
    edits = tuple(filter(None, read))
    ending = "\n" if edits[-1].end < len(lines[0].string) else ""  # a block scalar's text depends on it
    try:
        root = parse_unlinked(source + ending, "").root
    except CodemodsError:
        return None
    if root is None or not is_block_collection(root) or len(root.children) > 1:
        return None
    return Commented(edits[0].start, edits[-1].end, source, root.children[0], edits)
