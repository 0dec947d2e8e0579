"""The edit that makes the script of actions/github-script read a variable where an expression stood."""

import re

from codemods import Decline, Edit
from codemods.languages.holes import masked

from ._scripts import BY_HAND
from ._splicing import STILL_CODE, Splice

_EVALUATES = re.compile(r"\b(?:eval|Function|execSync)\(\s*\Z")


def in_javascript(text: str, splice: Splice) -> list[Edit]:
    from codemods.languages import javascript

    code, variable = masked(text), f"process.env.{splice.name}"
    root = javascript.parse(code)
    node = root.named_descendant_for_byte_range(splice.start, splice.end)
    if root.has_error or node is None or node.parent is None:
        raise Decline("the JavaScript cannot be read", BY_HAND)
    if splice.is_json and node.type == "identifier" and node.byte_range == (splice.start, splice.end):
        return [Edit(splice.start, splice.end, f"JSON.parse({variable})")]
    inserted = Edit(splice.start, splice.end, f"${{{variable}}}")
    start, end = node.parent.byte_range
    if node.type == "string_fragment" and _EVALUATES.search(code, 0, start):
        raise Decline(STILL_CODE, BY_HAND)
    if node.type == "comment" or (node.type, node.parent.type) == ("string_fragment", "template_string"):
        return [inserted]
    # Where a variable cannot stand for the string, as for a key, the result would not parse.
    if node.type == "string_fragment" and not javascript.parse(f"{code[:start]}a.b{code[end:]}").has_error:
        if (start + 1, end - 1) == (splice.start, splice.end):
            return [Edit(start, end, variable)]
        if not re.search(r"`|\$\{|\\\d", code[start:end]):
            return [inserted, Edit(start, start + 1, "`"), Edit(end - 1, end, "`")]
    raise Decline("in JavaScript, the expression must stand in a plain string or template", BY_HAND)
