"""Reading only the part of a file that a path can reach.

Building a node for every value is most of the cost of an edit. Here libyaml checks the whole text, and nodes
are built only for that part. Wherever that could give another answer, the whole file is parsed.
"""

import re
from collections.abc import Collection
from functools import cache

from codemods.languages.yaml.event_reader import Malformed, is_well_formed, read_with_libyaml
from codemods.languages.yaml.layout import column
from codemods.languages.yaml.nodes import Node, YamlFile
from codemods.languages.yaml.parser import is_plain, parse
from codemods.languages.yaml.trivia import skip_trivia
from codemods.model.edits import Edit, line_start, next_line_start, splice

_LEAD = re.compile(r" *(?:- +)*")
_SECTION = re.compile(r"\n(?=[A-Za-z]\w*:)")


def parse_through(text: str, path: str, key: str, words: Collection[str]) -> YamlFile:
    """Parse up to the end of a top-level key's section, for a path that starts with `$.key`: see `rest`.

    A list there is read only up to the last item that may hold all the `words`.
    """
    own = re.search(rf"(?m)^{re.escape(key)}:", text)
    following = own and _SECTION.search(text, own.end())
    if not (own and following):
        return parse(text, path)
    cut = _end_of_items(text, own.end(), following.end(), words)
    # The key may come again, or a merge key or a tag may hide it.
    may_recur = re.search(rf"\n(?:[<!]|['\"]?{re.escape(key)}\b)", text[own.end() :])
    if cut * 2 > len(text) or may_recur or not is_plain(text):
        return parse(text, path)
    if not _are_entries(text, [own.start(), following.end()]):
        return parse(text, path)
    try:
        # A cut inside quotes or brackets leaves them open, so a beginning that parses is whole.
        file = read_with_libyaml(text[:cut], path)
    except Malformed:
        return parse(text, path)
    file.rest = text[cut:]
    return file


def _end_of_items(text: str, start: int, end: int, words: Collection[str]) -> int:
    """The cut is made only before an item that opens with a word, so no `${{ else }}` is parted there."""
    dash = skip_trivia(text, start)
    if not words or not text.startswith("- ", dash):
        return end
    last = min(text.rfind(word, dash, end) for word in words)
    next_item = re.compile(rf"\n(?= {{{column(text, dash)}}}- +[A-Za-z])")
    found = next_item.search(text, max(last, dash), end)
    return found.end() if found else end


def parse_around(text: str, path: str, key: str) -> YamlFile:
    """Parse for a path that starts with `$..key`. Each of the `documents` may be one entry with this key."""
    starts = _keys_in(text, key) if is_plain(text) else None
    if not starts or not _are_entries(text, starts) or _may_repeat_a_key(text, starts):
        return parse(text, path)
    file = YamlFile(text, path, "libyaml")
    file.is_excerpt = True
    end = 0
    for start in starts:
        if start < end:
            continue  # It stands inside the last entry.
        depth = column(text, start)
        following = _entry_end(depth).search(text, next_line_start(text, start))
        end = following.start() if following else len(text)
        try:
            (entry,) = read_with_libyaml(" " * depth + text[start:end], path).documents
        except Malformed:  # libyaml lets a quoted value go on at a lesser indentation.
            return parse(text, path)
        file.documents.append(_moved(entry, file, start - depth))
    return file


def _keys_in(text: str, key: str) -> list[int] | None:
    """Where the word opens a line as a key, or None if it may also be a key in another form."""
    starts = []
    for found in re.finditer(rf"""{key}(?<![^\s'"{{\[,:]{key})(?![^\s'":,}}\]])""", text):
        lead = text[line_start(text, found.start()) : found.start()]
        if _LEAD.fullmatch(lead) and text.startswith((": ", ":\n", ":\r"), found.end()):
            starts.append(found.start())
        elif not lead.lstrip().startswith("#") and not re.search(r"\w +\Z", lead):
            return None
    return starts


def _are_entries(text: str, starts: list[int]) -> bool:
    """Whether the text is well-formed, and each start opens an entry of a block mapping.

    One reading tells both, since what is put before each start is valid nowhere else. The comment ends a
    block scalar too early, its quotes break a quoted one, and the `|` cannot stand between brackets.
    """
    probes = []
    for start in starts:
        top = line_start(text, start)
        probes.append(Edit(top, start, f"#'@\"@\n{text[top:start]}k: |\n{' ' * (start - top)}"))
    return is_well_formed(splice(text, probes))


def _may_repeat_a_key(text: str, starts: list[int]) -> bool:
    """An edit at or below a repeated key is declined, which takes the whole tree to tell."""
    deepest = max(column(text, start) for start in starts)
    open_mappings: list[tuple[int, set[str]]] = []
    for lead, name in _keys_up_to(deepest).findall("\n" + text):
        outermost = lead.index("-") if "-" in lead else len(lead)
        while open_mappings and open_mappings[-1][0] > outermost:
            open_mappings.pop()
        if not open_mappings or open_mappings[-1][0] < len(lead):
            open_mappings.append((len(lead), set()))
        names, name = open_mappings[-1][1], name.strip("'\" ")
        if name in names or name == "<<":
            return True
        names.add(name)
    return False


@cache
def _keys_up_to(depth: int) -> re.Pattern[str]:
    return re.compile(rf"\n([ -]{{0,{depth}}}+)([^\s#-][^\n:]*+):(?=\s)")


@cache
def _entry_end(depth: int) -> re.Pattern[str]:
    """The first line past an entry at this column, where its dashes or its `|` may stand too."""
    return re.compile(rf"(?m)^(?! {{{depth}}}(?:-\s|[|>])) {{0,{depth}}}[^\s#]")


def _moved(root: Node, file: YamlFile, shift: int) -> Node:
    for value in root.walk():
        for node in filter(None, (value.key, value)):
            node.file = file
            node.head, node.start, node.end = node.head + shift, node.start + shift, node.end + shift
    return root
