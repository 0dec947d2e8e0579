"""Replacing within plain text, in a way that a second run leaves alone."""

import re

from codemods.model.edits import Edit, splice
from codemods.model.errors import CodemodsError, Decline

__all__ = ["Replacement"]

_GOES_ON_LEFT = re.compile(r"(?:(?<=\w)|(?<=\w\.))\w")
_LISTED_LEFT = re.compile(r"(?<=\w[,;+-])\w")
_LISTED_RIGHT = re.compile(r"(?<=\w)[,;+-]\w")
_GOES_ON_RIGHT = re.compile(r"(?<=\w)\.?\w")


class Replacement:
    """With `regex`, `old` is a pattern in which ^ and $ match at each line, and `new` may hold `\\1`.

    With `words`, a match that is a part of a longer word or version does not count.
    With `whole`, several words that are only a part of a list such as `a,b,c` are declined.
    """

    def __init__(
        self, old: str, new: str, regex: bool = False, *, words: bool = False, whole: bool = False
    ) -> None:
        if not old:
            raise CodemodsError("parameter old: it cannot be empty")
        self._words, self._whole = words, whole
        self._new = new if regex else new.replace("\\", "\\\\")
        try:
            self.pattern = re.compile(old if regex else re.escape(old), re.MULTILINE)
            self.pattern.sub(self._new, "")
        except (re.error, IndexError) as error:
            raise CodemodsError(f"bad regular expression or replacement: {error}") from error

    def edits(self, text: str) -> list[Edit]:
        """Raises Decline if the result would be replaced again."""
        edits = self._edits(text)
        cut = next((edit for edit in edits if self._whole and _cuts_list(text, edit)), None)
        if cut:
            raise Decline(
                f"`{text[cut.start : cut.end]}` is only a part of a longer list here", "edit it by hand"
            )
        if edits and self._edits(splice(text, edits)):
            raise Decline(
                "the result would match again, so a second run would change it further",
                "give a narrower old=TEXT",
            )
        return edits

    def applied(self, text: str) -> str:
        """The text with its `edits` made."""
        return splice(text, self.edits(text))

    def _edits(self, text: str) -> list[Edit]:
        edits = [Edit(*found.span(), found.expand(self._new)) for found in self.pattern.finditer(text)]
        return [
            edit for edit in edits if not (_is_made(text, edit) or (self._words and _cuts_word(text, edit)))
        ]


def _cuts_word(text: str, edit: Edit) -> bool:
    return bool(_GOES_ON_LEFT.match(text, edit.start) or _GOES_ON_RIGHT.match(text, edit.end))


def _cuts_list(text: str, edit: Edit) -> bool:
    is_one_word = re.fullmatch(r"[\w.]*", text[edit.start : edit.end])
    return not is_one_word and bool(
        _LISTED_LEFT.match(text, edit.start) or _LISTED_RIGHT.match(text, edit.end)
    )


def _is_made(text: str, edit: Edit) -> bool:
    """Whether the match is a part of the new text, as `main` is of `main-next`."""
    old = text[edit.start : edit.end]
    offsets = (at for at in range(min(len(edit.text), edit.start) + 1) if edit.text.startswith(old, at))
    return any(text.startswith(edit.text, edit.start - at) for at in offsets) and bool(edit.text or not old)
