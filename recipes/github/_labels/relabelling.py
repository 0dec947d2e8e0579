"""The old and the new runner label, and how a text changes from one to the other."""

import re

from codemods.pipelines.images.moving import whole_label


class Relabelling:
    """Labels ignore case. `whole` finds the old one where it is no part of a longer label."""

    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new
        self.whole = whole_label(old)
        longest_first = sorted((old, new), key=len, reverse=True)
        self._either = re.compile("|".join(map(re.escape, longest_first)), re.IGNORECASE)

    def applied(self, text: str) -> str:
        return self.whole.sub(lambda _: self.new, text)

    def counterpart(self, part: str) -> str:
        """Give what the new label has for this part of the old: ubuntu-24 for ubuntu-22."""
        if part.lower() == self.old.lower():
            return self.new
        old, new, own = (re.split(r"([-.])", each) for each in (self.old.lower(), self.new, part.lower()))
        starts = range(len(old)) if old[1::2] == new[1::2] else ()
        start = next((at for at in starts if old[at : at + len(own)] == own), None)
        return part if start is None else "".join(new[start : start + len(own)])

    def has_new(self, text: str) -> bool:
        return self.new.lower() in self.whole.sub("", text).lower()

    def masked(self, text: str) -> str:
        """Give a text that is equal for two that differ only in which of the labels they have."""
        return self._either.sub("\0", text)
