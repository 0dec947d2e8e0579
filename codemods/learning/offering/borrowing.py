"""Parts of a new value that come from the file it lands in: its name, its job's, or a value that moves."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from codemods.languages.yaml import Fragment, Node, YamlFile
from codemods.languages.yaml.captures import with_text_replaced
from codemods.learning import costs
from codemods.learning.comparing.identity import identity
from codemods.learning.comparing.traits import path_between
from codemods.model.edits import Edit
from codemods.model.errors import CodemodsError, Decline

FILE_NAME = "$file | stem"
_NAME = re.compile(r"[\w./-]+")
_SHORTEST = 3
_MOST_SOURCES = 3
_RARE = 0.3  # a text is a file's own if no more than this share of the other files have it


class Borrower:
    def __init__(self, others: Sequence[YamlFile]) -> None:
        self._others = others
        self.overwritten: list[Node] = []  # the scalars of the examples that get a new value, or go

    def templates(self, text: str, at: Node) -> Iterator[tuple[str, float]]:
        """Yield the value as it is, and with a capture in place of a part. Each comes with its cost."""
        yield from self.with_file_name(text, at)
        for holder in at, *at.ancestors():
            name = identity(holder)
            if name and name.name in ("job", "stage", "name") and name is not at:
                yield from self._with_name(text, name.text, path_between(at, name))
            elif holder.key and holder.parent and holder.parent.name == "jobs":
                yield from self._with_name(text, holder.name, f"{path_between(at, holder)} | key")
        yield from self._with_moved_values(text, at)

    def with_file_name(self, text: str, at: Node) -> Iterator[tuple[str, float]]:
        yield text, 0
        yield from self._with_name(text, PurePosixPath(at.file.path).stem, FILE_NAME)

    def _with_name(self, text: str, name: str, capture: str) -> Iterator[tuple[str, float]]:
        if len(name) < _SHORTEST or not is_particular(name) or name not in text:
            return
        template = with_captures(text, {name: capture})
        if template == text:
            return
        yield template, costs.CARRIED if self._is_own(name) else costs.BORROWED
        # In `github.yml`, the name is the file's own in `report-github`, but not in `github.ref`.
        if (fewer := with_captures(text, {name: capture}, self._is_own)) not in (text, template):
            yield fewer, costs.CARRIED

    def _with_moved_values(self, text: str, at: Node) -> Iterator[tuple[str, float]]:
        """Capture a whole value that the edit takes from another place."""
        values = {node.text for node in Fragment(text).node.walk()}
        going = (node for node in self.overwritten if node.file is at.file and node is not at)
        sources = [node for node in going if node.text in values and is_particular(node.text)]
        # Past its first word, the same position in another file's list holds something unrelated.
        sources = [node for node in sources if node.key or not node.index]
        for node in sources[:_MOST_SOURCES]:
            path = path_between(at, node)
            yield (
                with_captures(text, {node.text: path}),
                costs.CARRIED + costs.SECOND_CHOICE + costs.LETTER * len(path),
            )

    def _is_own(self, text: str) -> bool:
        return sum(text in file.text for file in self._others) <= len(self._others) * _RARE


def is_particular(text: str) -> bool:
    """Tell whether it is no chance that a value stands on both sides of an edit."""
    return len(text) > 1 and text.lower() not in ("true", "false", "yes", "no", "null")


def with_captures(text: str, captures: Mapping[str, str], is_meant: Callable[[str], bool] = bool) -> str:
    """`captures` are by the text that they stand for. `is_meant` is asked of each name that has one."""
    if not captures:
        return text
    choice = "|".join(map(re.escape, sorted(captures, key=len, reverse=True)))
    # Before an @, as in `actions/checkout@v4`, the word is a part of an action's name.
    pattern = re.compile(rf"(?<![A-Za-z0-9])(?<!\d\.)(?:{choice})(?![A-Za-z0-9]|\.\d|[\w./-]*@)")

    def edits(scalar: str) -> list[Edit]:
        names = [name for name in _NAME.finditer(scalar) if pattern.search(name[0]) and not is_meant(name[0])]
        return [
            Edit(*found.span(), f"<% {captures[found[0]]} %>")
            for found in pattern.finditer(scalar)
            if not any(name.start() <= found.start() and found.end() <= name.end() for name in names)
        ]

    try:
        return with_text_replaced(Fragment(text), edits).text
    except (CodemodsError, Decline):
        return text
