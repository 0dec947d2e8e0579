"""A move, as the matrices of the services take it."""

import re
from collections.abc import Container, Iterable

from codemods.languages import yaml
from codemods.pipelines.swap import Swap, respelled
from codemods.versions.language import Spelled, numbers_in, shown
from codemods.versions.moves import Move

# Under these keys, a number that equals the leg's version is that version. Elsewhere it may be a library's.
_LABEL = re.compile(r"(?i).*(?:name|label|title|session|tox(?:.?env)?|nox)|id|env|tag")
_VARIANT = re.compile(r"(?:[A-Za-z]+[-_])+[\d.]+")  # as in free-threaded-3.14
_FILE_NAME = re.compile(r"\w/\w|\.[A-Za-z]{2,}\b")


class VersionSwap(Swap):
    """The `nodes` are the members. `declaring` has each scalar that stands where a version does."""

    is_series = True

    def __init__(self, move: Move, nodes: Iterable[yaml.Node], declaring: Container[yaml.Node]) -> None:
        members = {node: move.respelled(node.text) or "" for node in nodes}
        self._move = move
        self._declaring = declaring
        self._releases = {each.release for node in members for each in move.taken_in(node.text)}
        super().__init__(shown(max(self._releases)), shown(move.new), members)

    def value_in(self, member: yaml.Node, text: str) -> str | None:
        language = self._move.language
        if language.family(text) != language.family(member.text):
            return None
        return shown(language.mentions(text)[0].release)

    def succeeds(self, member: yaml.Node, value: str) -> bool:
        return self._move.is_served_by(member.text, numbers_in(value))

    def is_left_in(self, text: str) -> bool:
        is_mentioned = not self._releases.isdisjoint(self._move.language.releases(text))
        return is_mentioned or respelled(text, self.old, self.new) != text

    def respelled(self, node: yaml.Node) -> str:
        plain = re.sub(r"(?s)\{\{.*?\}\}", lambda found: "_" * len(found[0]), node.text)
        files = [word.span() for word in re.finditer(r"\S+", plain) if _FILE_NAME.search(word[0])]
        is_variant = node in self._declaring and _VARIANT.fullmatch(node.text) is not None

        def is_own(mention: Spelled) -> bool:
            if any(start <= mention.start < end for start, end in files):
                return False
            is_in_label = _LABEL.fullmatch(node.name) is not None and not re.search(r"\d", mention.rest)
            return mention.release in self._releases and (bool(mention.name) or is_in_label or is_variant)

        return self._move.language.respelled(node.text, self._move.new, is_own)
