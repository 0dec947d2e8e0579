"""Changing the version in a `uses`, with the comments that name it."""

import re

from codemods import Decline, Edit
from codemods.github.actions.uses import ActionRef
from codemods.github.actions.versions import numbers_of
from codemods.languages import yaml

_IN_PROSE = re.compile(r"\bv\d+|\b\d+\.\d+")


def set_version(edit: yaml.Editor, use: ActionRef, ref: str, label: str) -> None:
    """`label` is what comments are to call the version. Without one, a comment that names it is declined."""
    start = use.node.text.index("@") + 1
    edit.edit_text(use.node, Edit(start, start + len(use.ref), ref))
    for comment, start, end in use.labels:
        if label:
            edit.set_comment(use.node, comment, comment.text[:start] + label + comment.text[end:])
        elif ref != use.ref:
            raise Decline(f"the comment {comment.text} would become untrue", "set comment")
    if use.labels:
        return
    beside = yaml.line_comment(use.node)
    if beside and ref != use.ref and label != use.ref and _speaks_of_version(beside.text, use):
        raise Decline(f"the comment {beside.text} may become untrue", "edit both by hand")
    if label and label != ref and not (beside and label in beside.text.split()):
        edit.set_line_comment(_opening_line(use.node), f"{label} {beside.text}" if beside else label)


def _speaks_of_version(comment: str, use: ActionRef) -> bool:
    """An example is "keep v2 until the fix is out". Beside a commit, any version may be its own."""
    return any(use.is_pinned or numbers_of(each)[:1] == (use.major,) for each in _IN_PROSE.findall(comment))


def _opening_line(node: yaml.Node) -> yaml.Node:
    """In `- {uses: ...}` a comment can only follow the braces."""
    return next(each for each in (node, *node.ancestors()) if not each.in_flow or each.line != node.line)
