"""The base class of recipes that edit command lines."""

import re
from collections.abc import Sequence
from typing import ClassVar

from codemods.commands.reading import FILES, kind_by_name
from codemods.languages.comments import comment_spans
from codemods.model.edits import Edit, splice
from codemods.model.recipe import Recipe
from codemods.model.workspace import MAX_FILE_BYTES, rough_text

# A conda recipe lists programs that it needs, and is no YAML until it is rendered.
_PACKAGES = re.compile(r"(?m)^( *)(?:requirements|requires):.*(?:\n(?:\1[ -].*|[ \t]*(?:[#{].*)?\r?$))*")


class CommandRecipe(Recipe):
    """A recipe for `FILES`. One that cannot be read fails the run only if it mentions what is retired."""

    files: ClassVar[Sequence[str]] = FILES

    def may_concern(self, path: str, data: bytes) -> bool:
        text = _PACKAGES.sub("", rough_text(data))
        kind = kind_by_name(path, text)
        if kind is None:
            return False
        # The end of such a file has not been seen.
        if len(data) > MAX_FILE_BYTES and (kind == "script" or re.search(r"(?:steps|script):", text)):
            return True
        if not self.is_mentioned_in(text):
            return False
        return self.is_mentioned_in(splice(text, [Edit(*span, "") for span in comment_spans(path, text)]))

    def is_mentioned_in(self, text: str) -> bool:
        """Whether the text may hold what the recipe works on. By default, that is what it retires."""
        retired = self.retires()
        return not retired or any(span for each in retired for span in each.spans_in(text))
