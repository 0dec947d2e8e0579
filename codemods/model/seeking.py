"""Recipes that can tell by a file's words alone that they have no work in it."""

import re
from collections.abc import Iterable

from codemods.model.recipe import Recipe
from codemods.model.workspace import MAX_FILE_BYTES, rough_text


class SeekingRecipe(Recipe):
    """A file that cannot be read fails the run only if it holds all that is `sought`."""

    def sought(self) -> Iterable[str]:
        """Regular expressions that each match in any file that the recipe would change or report."""
        return ()

    def may_concern(self, path: str, data: bytes) -> bool:
        if len(data) > MAX_FILE_BYTES:  # The rest of such a file was not read.
            return True
        text = rough_text(data)
        # A pattern may be anchored to the ends of a line or of a string.
        parts = [text, *text.splitlines(), *re.split("['\"]", text)]
        # The encoding is not known, so only ASCII can be shown to be absent.
        patterns = (re.compile(each) for each in self.sought() if each.isascii())
        return all(any(map(pattern.search, parts)) for pattern in patterns)


def words_of(*texts: str) -> list[str]:
    """Patterns for what is left of the texts however they are quoted or wrapped."""
    return re.findall(r"\w+", " ".join(texts))
