"""A move, as the matrices of the services take it."""

import re
from collections.abc import Iterable

from codemods.languages import yaml
from codemods.pipelines.swap import Swap
from codemods.versions.language import Mention, numbers_in, shown
from codemods.versions.moves import Move

# Under these keys, a number that equals the leg's version is that version. Elsewhere it may be a library's.
_LABEL = re.compile(r"(?i).*(?:name|label|title|session|tox(?:.?env)?|nox)|id|env|tag")
_FILE_NAME = re.compile(r"\w/\w|\.[A-Za-z]{2,}\b")


class VersionSwap(Swap):
    is_series = True

    def __init__(self, move: Move, nodes: Iterable[yaml.Node]) -> None:
        members = {node: move.respelled(node.text) or "" for node in nodes}
        self._move = move
        self._releases = {each.release for node in members for each in move.taken_in(node.text)}
        super().__init__(shown(max(self._releases)), shown(move.new), members)

    def value_in(self, member: yaml.Node, text: str) -> str | None:
        language = self._move.language
        if language.family(text) != language.family(member.text):
            return None
        return shown(language.mentions(text)[0].release)

    def succeeds(self, member: yaml.Node, value: str) -> bool:
        return self._move.is_served_by(member.text, numbers_in(value))

    def respelled(self, node: yaml.Node) -> str:
        plain = re.sub(r"\{\{.*?\}\}", lambda found: "_" * len(found[0]), node.text)
        files = [word.span() for word in re.finditer(r"\S+", plain) if _FILE_NAME.search(word[0])]

        def is_own(mention: Mention) -> bool:
            if any(start <= mention.start < end for start, end in files):
                return False
            is_in_label = _LABEL.fullmatch(node.name) is not None and not re.search(r"\d", mention.rest)
            return mention.release in self._releases and (bool(mention.name) or is_in_label)

        return self._move.language.respelled(node.text, self._move.new, is_own)
