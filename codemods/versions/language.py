"""How a language numbers its versions, and how people spell them."""

import re
from collections.abc import Callable
from datetime import date
from typing import ClassVar, NamedTuple

from codemods.model.edits import Edit, splice
from codemods.model.facts import Table

Release = tuple[int, ...]  # (3, 9) for Python, and (18,) for Node


class Spelled(NamedTuple):
    """This is a version in a text. Its span encloses its `number` and the `rest`, such as a patch level.

    `name` is the word before it that says what it is a version of, such as `py`, in lower case.
    """

    release: Release
    start: int
    end: int
    name: str
    number: str
    rest: str

    @property
    def is_prerelease(self) -> bool:
        return re.search(r"[a-uw]", self.rest) is not None


def shown(release: Release) -> str:
    return ".".join(map(str, release))


def numbers_in(text: str) -> Release:
    return tuple(map(int, re.findall(r"\d+", text)))


class Language:
    """`facts` is its table in the facts on languages."""

    title: ClassVar[str]
    example: ClassVar[str]
    version: ClassVar[re.Pattern[str]]  # as the user gives one
    sign: ClassVar[re.Pattern[str]]  # a quick test that each text with a version passes
    spelling: ClassVar[re.Pattern[str]]  # with the groups name, number and rest

    def __init__(self, facts: Table) -> None:
        self.facts = facts
        self.ends: dict[Release, date] = {numbers_in(key): day for key, day in facts.get("ends", {}).items()}

    def for_minimum(self, minimum: Release) -> "Language":
        """Return the language as a project with this minimum writes it, which may take in an older line."""
        return self

    def release_of(self, number: str) -> Release:
        return numbers_in(number)

    def spelled_like(self, number: str, release: Release) -> str:
        return shown(release)

    def exists(self, mention: Spelled, release: Release) -> bool:
        """Say whether the mention's implementation has this release."""
        return True

    def lags(self, mention: Spelled) -> bool:
        """Say whether it names an implementation of which projects test only a version or two."""
        return False

    def is_short_lived(self, release: Release) -> bool:
        """Say whether it ends before some older ones do."""
        return shown(release) in self.facts.get("short-lived", ())

    def successor(self, release: Release) -> Release:
        following = (*release[:-1], release[-1] + 1)
        return self.successor(following) if self.is_short_lived(following) else following

    def predecessor(self, release: Release) -> Release:
        previous = (*release[:-1], release[-1] - 1)
        return self.predecessor(previous) if self.is_short_lived(previous) else previous

    def mentions(self, text: str) -> list[Spelled]:
        mentions = []
        for found in self.spelling.finditer(text):
            name, number, rest = found.group("name", "number", "rest")
            if release := self.release_of(number):
                span = found.start("number"), found.end()
                mentions.append(Spelled(release, *span, (name or "").lower(), number, rest))
        return mentions

    def releases(self, text: str) -> set[Release]:
        return {mention.release for mention in self.mentions(text)}

    def family(self, text: str) -> str:
        """Return the text without its versions. 3.9.18 and 3.10 are one family, without pypy3.9 or 3.13t."""
        blanked = splice(text, (Edit(each.start, each.end, "#") for each in self.mentions(text)))
        # What the braces of `py39-{a,b}` hold often differs from one version to the next.
        blanked = re.sub(r"\{[^{}#]*,[^{}#]*\}", "*", blanked.lower())
        return re.sub(r"""[-_ '"{}]|\bv(?=#)""", "", blanked)

    def respelled(self, text: str, release: Release, which: Callable[[Spelled], bool]) -> str:
        """Move those mentions to another release. A wildcard stays, and a patch level cannot."""
        edits = []
        for mention in filter(which, self.mentions(text)):
            rest = "" if re.search(r"[^.x*]", mention.rest) else mention.rest
            edits.append(Edit(mention.start, mention.end, self.spelled_like(mention.number, release) + rest))
        return splice(text, edits)
