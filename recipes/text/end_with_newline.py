import re

from codemods import CodemodsError, Decline, Edit, File, Recipe
from codemods.model.edits import newline_at

_BLOCK_HEADER = re.compile(r"[|>][-+\d]*(?:[ \t]+#.*)?[ \t]*\r?$", re.MULTILINE)
_KEEPS_BREAKS = re.compile(r"[|>]\d?\+")


class EndWithNewline(Recipe):
    """End a file with exactly one line break: add a missing one, or remove empty lines after it.

    A `|` or `>` block that ends a YAML file takes a new break into its value, which is noted. Empty lines
    that are a part of a `|+` block are declined.
    """

    def visit(self, file: File) -> None:
        body = file.text.rstrip("\r\n")
        if not file.text or file.text[len(body) :] in ("\n", "\r\n"):
            return
        line, ending = body.count("\n") + 1, newline_at(file.text, len(body))
        with file.change("End the file with one line break", line) as change:
            if _changes_last_value(file, body + ending):
                if body != file.text:
                    raise Decline("the empty lines are a part of the last value, which is written with +")
                file.note(line, "the last value is a block, and its text now ends with a line break too")
            file.edit(change, Edit(len(body), len(file.text), ending))


def _changes_last_value(file: File, result: str) -> bool:
    if not file.path.endswith((".yml", ".yaml")) or not _BLOCK_HEADER.search(file.text):
        return False
    from codemods.languages import yaml

    try:
        before, after = (
            [each.meaning() for each in yaml.parse(text, file.path).documents] for text in (file.text, result)
        )
    except CodemodsError:
        if _KEEPS_BREAKS.search(file.text):
            raise
        return False  # such as a template, which can still get its line break
    return before != after
