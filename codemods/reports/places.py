"""Where a result's changes were made."""

from collections.abc import Iterator
from itertools import groupby

from codemods.engine.result import Result
from codemods.languages.diff import relocate
from codemods.model.change import Made
from codemods.model.workspace import FileUpdate


def made_at(result: Result, update: FileUpdate) -> Iterator[Made]:
    """Yield the changes to one file, each with its line in the file before the first step."""
    for text, group in groupby(result.made.get(update.path, ()), lambda each: each.text):
        own = list(group)
        lines = [each.line for each in own]
        if text is not None:
            lines = relocate(lines, text, (update.before or b"").decode())
        for each, line in zip(own, lines, strict=True):
            yield each._replace(line=line)
