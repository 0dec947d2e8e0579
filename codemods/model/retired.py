"""The text that a recipe means to do away with."""

import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Literal

from codemods.model.errors import CodemodsError


@dataclass(frozen=True)
class Retired:
    """Text that should be gone after a recipe. The result is searched for it, and what is left is declined.

    `text` counts only as a whole word, unless it is a `regex`. `called` names it for the user, as in "the
    runner ubuntu-20.04". A mention inside a match of the regular expression `unless` does not count, nor does
    one in a comment, unless `in_comments`. With `together`, a file changes only if all its mentions go.

    `reason` says why a mention may be left, as in "this recipe changes only runs-on".
    `also_in` widens the search past the recipe's own files: to the "scripts" that CI can run, or to all
    "code", which is every text file but prose. The second suits text that cannot mean anything else.
    """

    text: str
    called: str = ""
    _: KW_ONLY
    regex: bool = False
    ignore_case: bool = False
    unless: str = ""
    in_comments: bool = False
    together: bool = False
    advice: str = "change it by hand"
    reason: str = "this recipe does not change it there"
    also_in: Literal["scripts", "code"] | None = None

    def __post_init__(self) -> None:
        if not self.text:
            raise CodemodsError("the retired text cannot be empty")
        if self.regex and not self.called:
            raise CodemodsError(f"say what the retired pattern {self.text} is called")
        try:
            re.compile(self.unless)
            re.compile(self.text if self.regex else "")
        except re.error as error:
            raise CodemodsError(f"{error.pattern!r} is not a regular expression: {error}") from error

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        source = self.text if self.regex else _whole_word(self.text)
        return re.compile(source, re.MULTILINE | (re.IGNORECASE if self.ignore_case else 0))

    def spans_in(self, text: str) -> Iterator[tuple[int, int]]:
        """Where the text mentions it, comments too."""
        excused = re.finditer(self.unless, text, self._pattern.flags) if self.unless else iter(())
        around: tuple[int, int] | None = (0, 0)
        for mention in self._pattern.finditer(text):
            while around and around[1] < mention.end():
                around = next((each.span() for each in excused), None)
            if mention[0] and not (around and around[0] <= mention.start()):
                yield mention.span()


def _whole_word(text: str) -> str:
    word = re.escape(text)
    # The look-behind follows the word, which lets the search skip ahead by the word's first letters.
    # A dash before it makes a longer word, except in the shell's `${NAME:-word}`.
    before = rf"(?<!\w{word})(?<!(?<![:])-{word})" if re.match(r"[\w-]", text) else ""
    after = r"(?![\w-]|\.\d)" if re.match(r"\w", text[-1]) else ""
    return word + before + after
