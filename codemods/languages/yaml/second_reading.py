"""No result is offered until it has been read again.

The parser that gave the spans reads the whole result, which catches a splice that changed a neighbour.
Another parser then reads the entries that changed, which catches a quirk of the first.

An edit that keeps a scalar on its one line can reach no neighbour. Then both parsers read only those lines.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from codemods.languages.yaml.event_reader import read_with_libyaml, read_with_ruamel
from codemods.languages.yaml.intent import Intent
from codemods.languages.yaml.layout import column, entry_start, is_scalar_on_one_line
from codemods.languages.yaml.nodes import Node, YamlFile, entry_meaning, is_block_collection
from codemods.languages.yaml.parser import parse, parse_unlinked
from codemods.languages.yaml.trivia import skip_trivia
from codemods.model.edits import Edit, line_end, line_start, next_line_start, splice
from codemods.model.errors import CodemodsError, Decline
from codemods.model.grouping import grouped

_BY_HAND = "make this edit by hand"
_REACHES_OUT = re.compile(r"[\r\n|>*!]")  # a line break, or what may be a block scalar, an alias or a tag


def confirm(file: YamlFile, edits: Sequence[Edit], intent: Intent) -> YamlFile:
    """The edited file, if it holds exactly the intended data. Raises Decline otherwise."""
    intended = intent.documents()
    # A fragment's aliases are linked only where it lands.
    read = parse if all(alias.target for alias in file.aliases) else parse_unlinked
    try:
        result = read(splice(file.text, edits), file.path)
    except CodemodsError as error:
        raise Decline(
            f"the result would be {error.reason}".replace("be not ", "not be "), _BY_HAND
        ) from error
    if result.parser not in ("libyaml", file.parser):
        raise Decline("the result would be YAML that libyaml cannot read", _BY_HAND)
    if [document.meaning() for document in result.documents] != intended:
        raise Decline(
            "the edit would also change the data beside it, such as a block scalar's text", _BY_HAND
        )
    if not intent.values_alone():
        _check_repeated_anchors(file, result)
    for run in _changed_entries(result, edits):
        if not _others_agree(run):
            raise Decline("a second YAML parser reads the result differently", _BY_HAND)
    return result


def _check_repeated_anchors(before: YamlFile, after: YamlFile) -> None:
    """An alias means the last anchor of its name above it, so a move can give it another."""
    if not after.aliases:
        return
    for old, new in zip(before.documents, after.documents, strict=True):
        anchors = Counter(node.anchor for node in old.walk() if node.anchor)
        for label in sorted(name for name, times in anchors.items() if times > 1):
            if _meant_by(label, new) - _meant_by(label, old):
                raise Decline(
                    f"*{label} would mean another of the anchors of that name", "rename one of them"
                )


def _meant_by(label: str, document: Node) -> Counter[str]:
    aliases = (each for each in document.file.aliases if each.label == label and document.holds(each))
    return Counter(repr(each.target.meaning()) for each in aliases if each.target)


def holds_line_by_line(file: YamlFile, edits: Sequence[Edit], intent: Intent) -> bool:
    """Whether the result is confirmed without building its nodes. If not, `confirm` must judge it."""
    from codemods.languages.yaml.tree_reader import read_with_tree_sitter

    text, values = file.text, intent.values_alone()
    edits_by_line = grouped(edits, lambda edit: line_start(text, edit.start))
    if not values or file.aliases or file.parser != "libyaml":
        return False
    for node, meaning in values.items():
        start, end = entry_start(node), line_end(text, node.end)
        # libyaml allows a tab on a blank line only below a plain scalar.
        if not _is_entry_on_one_line(node) or "\t" in text[end : skip_trivia(text, end)]:
            return False
        own = edits_by_line.pop(line_start(text, start), [])
        if not all(
            start < edit.start and edit.end <= end and not _REACHES_OUT.search(edit.text) for edit in own
        ):
            return False
        line = splice(text[start:end], [Edit(a - start, b - start, new) for a, b, new in own]) + "\n"
        intended = [(node.key.meaning(), meaning) if node.key else meaning]
        if any(
            _read_by(read, line, False) != intended for read in (read_with_libyaml, read_with_tree_sitter)
        ):
            return False
    return not edits_by_line


def _is_entry_on_one_line(node: Node) -> bool:
    is_simple = is_scalar_on_one_line(node) and is_block_collection(node.parent)
    return is_simple and "\n" not in node.file.text[entry_start(node) : node.end]


def _changed_entries(result: YamlFile, edits: Sequence[Edit]) -> Iterator[list[Node]]:
    """Runs of sibling entries, or single documents, that cover the new text."""
    seen = set()
    growth = 0
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: edit[:2]):
        start = edit.start + growth
        growth += len(edit.text) - (edit.end - edit.start)
        run = _covering(
            result, start + len(edit.text) - len(edit.text.lstrip(", \r\n")), start + len(edit.text)
        )
        if (run[0], run[-1]) not in seen:
            seen.add((run[0], run[-1]))
            yield run


def _covering(file: YamlFile, start: int, end: int) -> list[Node]:
    run = [file.documents[max(bisect_right(file.documents, start, key=lambda node: node.head) - 1, 0)]]
    while len(run) == 1 and run[0].children and (run[0].parent is None or run[0].start <= start):
        children = run[0].children
        first = max(bisect_right(children, start, key=entry_start) - 1, 0)
        if end <= children[first].end:
            run = [children[first]]
        else:
            run = children[first : max(bisect_left(children, end, key=entry_start), first + 1)]
    return run


def _others_agree(run: list[Node]) -> bool:
    file, whole = run[0].file, run[0].parent is None
    start = entry_start(run[0])
    if run[0].in_flow:
        piece = ("{%s }" if run[0].key else "[%s ]") % file.text[start : run[-1].end]
    else:
        lead = "--- " if whole else " " * column(file.text, start)
        piece = lead + file.text[start : next_line_start(file.text, run[-1].end)]
    from codemods.languages.yaml.tree_reader import read_with_tree_sitter

    other = read_with_tree_sitter if file.parser == "libyaml" else read_with_libyaml
    meanings = list(map(entry_meaning, run))
    return any(_read_by(read, piece, whole) == meanings for read in (other, read_with_ruamel))


@lru_cache(maxsize=64)  # most edits write the same text in many places
def _read_by(read: Callable[[str, str], YamlFile], piece: str, whole: bool) -> list[object] | None:
    try:
        root = read(piece, "").root
    except CodemodsError:
        return None
    return list(map(entry_meaning, [] if root is None else [root] if whole else root.children))
