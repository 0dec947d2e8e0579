"""From edits of a string's value to edits of its source."""

from collections.abc import Sequence
from os.path import commonprefix

from codemods.languages.groovy.forms import CONTINUATION, encode
from codemods.languages.groovy.nodes import String
from codemods.languages.groovy.scanner import Scanner
from codemods.model.edits import Edit, newline_at, splice
from codemods.model.errors import CodemodsError, Decline


def source_edits(string: String, edits: Sequence[Edit]) -> list[Edit]:
    """Return the smallest edits after which the literal, read again, has the edited value."""
    wanted = splice(string.text, edits).replace(CONTINUATION, "")
    trimmed = [_trim(string, edit) for edit in edits]
    real = [edit for edit in trimmed if edit.start < edit.end or edit.text]
    for cautious in False, True:
        attempt = [
            Edit(*string.span(edit.start, edit.end), _source(string, edit.text, cautious))
            for edit in (_widen(string, real) if cautious else real)
        ]
        if _reads_as(string, attempt, wanted):
            return attempt
    raise Decline(
        f"a {string.quote}...{string.form.closing} string cannot hold the new text",
        "change it to a quoted string first",
    )


def _trim(string: String, edit: Edit) -> Edit:
    """Leave out what stays the same, so that its escapes and continuations stay too."""
    if CONTINUATION in edit.text:
        return edit
    old = string.text[edit.start : edit.end]
    head = len(commonprefix([old, edit.text]))
    tail = len(commonprefix([old[head:][::-1], edit.text[head:][::-1]]))
    return Edit(edit.start + head, edit.end - tail, edit.text[head : len(edit.text) - tail])


def _widen(string: String, edits: Sequence[Edit]) -> list[Edit]:
    """Also rewrite the neighbours that new text could run into: `$name`, a quote, a short escape."""
    changed = {index for edit in edits for index in range(edit.start, edit.end)}
    near = {index for edit in edits for index in (edit.start - 2, edit.start - 1, edit.end)} - changed
    neighbours = [index for index in sorted(near) if 0 <= index < len(string.text)]
    return [*edits, *(Edit(index, index + 1, string.text[index]) for index in neighbours)]


def _source(string: String, text: str, cautious: bool) -> str:
    encoded = encode(text, string.form, newline_at(string.document, string.start), cautious=cautious)
    if cautious:
        return "".join(_parts(string, encoded))
    return string.show(encoded)


def _braced(interpolation: str) -> str:
    return interpolation if interpolation.startswith("${") else f"${{{interpolation[1:]}}}"


def _reads_as(string: String, edits: Sequence[Edit], wanted: str) -> bool:
    literal = splice(
        string.source, [Edit(start - string.start, end - string.start, text) for start, end, text in edits]
    )
    scanner, original = Scanner(literal), Scanner(string.source)
    try:
        tokens = scanner.scan().tokens
    except CodemodsError:
        return False
    original.scan()
    if len(tokens) != 1 or len(scanner.flaws) > len(original.flaws):
        return False
    result = tokens[0]
    return (
        isinstance(result, String)
        and result.source == literal
        and _parts(result, result.text) == _parts(string, wanted)
    )


def _parts(string: String, text: str) -> list[str]:
    return [_braced(string.placeholders[each]) if each in string.placeholders else each for each in text]
