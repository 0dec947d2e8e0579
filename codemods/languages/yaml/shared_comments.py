"""Which of the comment lines above an entry are about more than that entry."""

import re

from codemods.languages.notices import is_for_next_line, is_notice
from codemods.languages.yaml.layout import comments_start, entry_start
from codemods.languages.yaml.nodes import Node, Scalar
from codemods.languages.yaml.spacing import blank_lines_above
from codemods.languages.yaml.uncommenting import Commented, commented_between
from codemods.model.edits import line_start, next_line_start

_LABEL = re.compile(r"todo|fixme|note|xxx|see|ref", re.IGNORECASE)
_MOST_TITLE_WORDS = 3
# Between brackets, an entry shows by its comma, or by quotes or brackets of its own.
_FLOW_ENTRY = re.compile(r"""(?m)^ *#+ *(?:(?:\S+: )?\S+,|["'{\[].*["'}\]],?)(?: +#.*)? *\r?$""")


def own_comments_start(first: Node, last: Node) -> int:
    """The start of the lines that are about nothing but the neighbouring entries from `first` to `last`."""
    text, top = first.file.text, comments_start(first)
    own = line_start(text, entry_start(first))
    if top == own or first.parent is None or _is_heading(text[top:own], first, last):
        return own
    ends = [top + line.end() - 1 for line in re.finditer(r".+", text[top:own]) if is_notice(line[0])]
    if first.in_flow:
        ends += (each.end() - 1 for each in _FLOW_ENTRY.finditer(text, top, own))
    else:
        commented = commented_between(first.parent, top, own)
        ends += (each.end for each in commented if _is_other_entry(each, first))
    return next_line_start(text, max(ends)) if ends else top


def _is_heading(comment: str, first: Node, last: Node) -> bool:
    """A title that opens a paragraph of one-line entries going on below `last`, and does not name `first`."""
    siblings = last.parent.children if last.parent else []
    is_title = len(re.findall(r"\w\S*", comment)) <= _MOST_TITLE_WORDS and not comment.rstrip().endswith(".")
    if not is_title or is_for_next_line(comment) or last is siblings[-1] or not blank_lines_above(first):
        return False
    lines = first.file.text[entry_start(first) : siblings[last.index + 1].end].split("\n")
    name = first.name if first.key else first.text
    is_named = name and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", comment)
    return len(lines) == last.index - first.index + 2 and not is_named


def _is_other_entry(found: Commented, node: Node) -> bool:
    """Prose, links, hints such as `renovate: a=1 b=2` and other values for the same key do not count."""
    entry = found.entry
    if entry.key and (entry.name == node.name or _LABEL.fullmatch(entry.name) or found.may_be_prose):
        return False
    is_plain = isinstance(entry, Scalar) and entry.source == entry.text
    return not is_plain or not re.search(r"^$| |://|=", entry.text)
