"""GitLab's regular expressions, which are RE2's."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from codemods.model.errors import CodemodsError

_WRITTEN = re.compile(r"/(.*)/([ismU]*)", re.DOTALL)
_WORD = r"(?:[\w/ @=,:-]|\\[./-])+"
_WORDS = re.compile(rf"\^(?:({_WORD})|\((?:\?:)?({_WORD}(?:\|{_WORD})*)\))\$")
_GROUP = re.compile(r"(?<!\\)\((?:\?\w*:|\?P?<\w+>)?((?:\\.|[^()\\])*)\)")
_PIECE = re.compile(r"(\[(?:\[:\w+:\]|\\.|[^]])+\]|\\.|.)([*+?]|\{(\d+)[\d,]*\})?\??", re.DOTALL)
_MOST_SAMPLES = 24


class Pattern(NamedTuple):
    body: str
    flags: str = ""

    @classmethod
    def written_as(cls, text: str) -> "Pattern | None":
        """Return None unless the text is of the form `/body/flags`."""
        found = _WRITTEN.fullmatch(text)
        return cls(found[1].replace("\\/", "/"), "".join(sorted(found[2]))) if found else None

    def __str__(self) -> str:
        escaped = self.body.replace("/", "\\/")
        return f"/{escaped}/{self.flags}"

    @property
    def is_valid(self) -> bool:
        return _compiled(self) is not None

    def matches(self, text: str) -> bool:
        """Raises CodemodsError if RE2 rejects the pattern."""
        if not self.is_valid:
            raise CodemodsError(f"{self} is no regular expression of RE2, which GitLab uses")
        return _compiled(self).search(text) is not None

    def words(self) -> list[str]:
        """List all that it matches, if it only has whole words as `^(main|next)$` does."""
        found = None if self.flags else _WORDS.fullmatch(self.body)
        return (found[1] or found[2]).replace("\\", "").split("|") if found else []

    def samples(self) -> list[str]:
        """Guess at texts that it matches, and at near misses. The caller tries them."""
        texts = [_sample(choice, times) for choice in _choices(self.body) for times in (1, 0, 2)]
        near = [form for text in texts for form in (f"{text}-x", f"x-{text}", text.swapcase(), text[:-1])]
        return list(dict.fromkeys([*texts, *near, *(text.replace(".", "x") for text in texts)]))


@lru_cache(maxsize=1024)
def _compiled(pattern: Pattern) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(f"(?{pattern.flags}){pattern.body}" if pattern.flags else pattern.body, options)
    except re2.error:
        return None


def _choices(body: str) -> list[str]:
    """Return the pattern without groups, once for each of the first ways through its alternatives."""
    pending, found = [body], list[str]()
    while pending and len(found) < _MOST_SAMPLES:
        text = pending.pop()
        if group := _GROUP.search(text):
            rest = text[group.end() :]
            options = group[1].split("|") + [""] * rest.startswith(("?", "*"))
            pending += (text[: group.start()] + each + rest.lstrip("?*+") for each in reversed(options))
        else:
            found += text.split("|")
    return found


def _sample(body: str, times: int) -> str:
    text = ""
    for piece, repeat, least in _PIECE.findall(body):
        count = int(least) if least else {"": 1, "?": min(times, 1), "+": max(times, 1), "*": times}[repeat]
        text += _character(piece) * count
    return text


def _character(piece: str) -> str:
    if piece in ("^", "$", r"\A", r"\z", r"\b"):
        return ""
    if len(piece) == 1:
        return "x" if piece == "." else piece
    pattern = Pattern(piece)
    return next((each for each in f"1xX{piece[1:]}-. " if pattern.is_valid and pattern.matches(each)), "")
