"""The two things that happen to a set of versions: it loses a member, or it gains one."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar

from codemods.model.errors import Decline
from codemods.versions.language import Language, Release, Spelled, shown

Outcome = list[list[str]]
"""For each old text, those that stand in its place: none, itself, another, or itself and a new one."""

_SYSTEM_IN_TAG = re.compile(r":.*-(jessie|stretch|buster|bullseye|bookworm|alpine\d[\d.]*)")


def unchanged(texts: Iterable[str]) -> Outcome:
    return [[text] for text in texts]


class Move(ABC):
    """`version` is the one that the user named. What the move `takes` gives way to `new`, or is its model.

    `notes` gathers what the user should know about the place that is being edited, and `answered` the
    spans of the file that were changed or declined.
    """

    verb: ClassVar[str]

    def __init__(self, language: Language, version: Release, new: Release) -> None:
        self.language = language
        self.version = version
        self.new = new
        self.description = f"{self.verb} {language.title} {shown(version)}"
        self.notes: list[str] = []
        self.answered: list[tuple[int, int]] = []

    @abstractmethod
    def takes(self, release: Release) -> bool: ...

    @abstractmethod
    def members(
        self, texts: Sequence[str], beside: Iterable[str] = (), *, may_be_alone: bool = False
    ) -> Outcome:
        """Say what becomes of the members of a set, which also has those `beside`.

        One version alone is a choice and no set, unless it `may_be_alone`.
        """

    def taken_in(self, text: str) -> list[Spelled]:
        return [mention for mention in self.language.mentions(text) if self.takes(mention.release)]

    def respelled(self, text: str) -> str | None:
        """Return the text at the new version, or None if its implementation has no such version."""
        if not all(self.language.exists(mention, self.new) for mention in self.taken_in(text)):
            return None
        result = self.language.respelled(text, self.new, lambda mention: self.takes(mention.release))
        if result != text and "@sha256:" in text:
            raise Decline("the image is pinned by its digest", "look up the digest of the new tag")
        if result != text and (system := _SYSTEM_IN_TAG.search(text)):
            self.notes.append(f"see that there is an image of {shown(self.new)} for {system[1]}")
        return result

    def is_served_by(self, text: str, release: Release) -> bool:
        """Say whether a set that has this release in the text's spelling needs no member for the new one."""
        lags = any(map(self.language.lags, self.language.mentions(text)))
        return release == self.new or (lags and release > self.new)

    def _by_family(self, texts: Iterable[str]) -> dict[str, list[Release]]:
        families: dict[str, list[Release]] = {}
        for text in texts:
            for mention in self.language.mentions(text)[:1]:
                families.setdefault(self.language.family(text), []).append(mention.release)
        return families


class Drop(Move):
    """The version goes with all that are older than its successor, as no minimum could keep those.

    Unless the project `has_minimum`, its lists of versions to skip are all that keeps old ones out.
    """

    verb = "Drop"

    def __init__(self, language: Language, version: Release, *, has_minimum: bool) -> None:
        super().__init__(language, version, language.successor(version))
        self.has_minimum = has_minimum

    def takes(self, release: Release) -> bool:
        return release == self.version if self.language.is_short_lived(self.version) else release < self.new

    def members(
        self, texts: Sequence[str], beside: Iterable[str] = (), *, may_be_alone: bool = False
    ) -> Outcome:
        """A member goes or, if the set lacks the successor, moves up, so that the minimum is tested."""
        families, outcome = self._by_family([*texts, *beside]), unchanged(texts)
        for index, text in enumerate(texts):
            if self.taken_in(text):
                present = families[self.language.family(text)]
                is_served = any(self.is_served_by(text, release) for release in present)
                moved = None if is_served else self.respelled(text)
                outcome[index] = [moved] if moved else []
                present.append(self.new)
        return outcome


class Add(Move):
    """A set gains the version if it reaches up to `like`. One that stops short of it does so on purpose."""

    verb = "Add"

    def __init__(self, language: Language, version: Release, like: Release) -> None:
        super().__init__(language, version, version)
        self.like = like

    def takes(self, release: Release) -> bool:
        return self.like <= release < self.version

    def taken_in(self, text: str) -> list[Spelled]:
        return [mention for mention in super().taken_in(text) if not self.language.lags(mention)]

    def members(
        self, texts: Sequence[str], beside: Iterable[str] = (), *, may_be_alone: bool = False
    ) -> Outcome:
        families, outcome = self._by_family([*texts, *beside]), unchanged(texts)
        for index, text in enumerate(texts):
            taken, present = self.taken_in(text), families.get(self.language.family(text), [])
            if not taken or self.new in present or (len(set(present)) < 2 and not may_be_alone):
                continue
            is_newest = taken[0].release == max(filter(self.takes, present), default=None)
            if is_newest and (copy := self.respelled(text)):
                is_descending = len(present) > 1 and present == sorted(present, reverse=True)
                if is_descending:
                    outcome[index].insert(0, copy)
                else:
                    outcome[_last_variant(texts, index)].append(copy)
                present.append(self.new)
        return outcome


def _last_variant(texts: Sequence[str], index: int) -> int:
    """Return the index of a 3.14t that directly follows this 3.14, so that nothing comes between them."""
    own, following = (each.strip("'\"") for each in (texts[index], "".join(texts[index + 1 : index + 2])))
    is_variant = re.sub(r"(?<=\d)[a-z]\b", "", following) == own != following
    return index + 1 if is_variant else index
