"""One value of a matrix giving way to another, or gaining it as a sibling. No service is named here."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from codemods.languages import yaml
from codemods.languages.yaml.resolving import entries_of, items_of

Scalars = dict[tuple[str | int, ...], yaml.Node]  # by the keys that lead to each
_FILE_NAME = re.compile(r"/|\.[A-Za-z]{2}")


@dataclass
class Swap:
    """`members` are the scalars that hold the `old` value, each with the text that spells the `new` one.

    A member's text is empty if nothing takes its place. A subclass may know more spellings of a value.
    """

    old: str
    new: str
    members: Mapping[yaml.Node, str]

    # The values of a series, such as versions, are wanted wherever the others are, and leave no gap.
    is_series: ClassVar[bool] = False

    def value_in(self, member: yaml.Node, text: str) -> str | None:
        """Give the value that a text holds, if it is spelled in the member's way."""
        return text

    def succeeds(self, member: yaml.Node, value: str) -> bool:
        """Say whether a leg with this value leaves no need for the member's leg to get the new one."""
        return value.lower() == self.new.lower()

    def respelled(self, node: yaml.Node) -> str:
        """Respell another scalar of a leg for the new value: py312 becomes py313. A file's name stays."""
        if not re.fullmatch(r"\d+(?:\.\d+)+", self.old) or _FILE_NAME.search(node.text):
            return node.text
        return node.text if node.text.isdigit() else respelled(node.text, self.old, self.new)

    def is_left_in(self, text: str) -> bool:
        """Say whether a leg of the new value that has this text may still run the old one."""
        return False

    def members_in(self, scalars: Scalars) -> list[yaml.Node]:
        return [node for node in scalars.values() if node in self.members]

    def texts(self, item: yaml.Node, *, members_only: bool = False) -> dict[yaml.Node, str]:
        """Give the scalars that change when an item is given the new value, with their new text."""
        others = {node: self.respelled(node) for node in item.walk() if node.text and not members_only}
        changed = {node: text for node, text in others.items() if text != node.text}
        return changed | {node: self.members[node] for node in self.members_in(scalars_of(item))}

    def counterpart(self, own: Scalars, other: Scalars) -> str | None:
        """Give the value that `other` has in place of the old one, if the two are alike but for that."""
        held = {keys: node for keys, node in own.items() if node in self.members}
        if not held or own.keys() != other.keys():
            return None
        values = [self.value_in(node, other[keys].text) for keys, node in held.items()]
        member = next(iter(held.values()))
        old, value = self.value_in(member, member.text), values[0]
        if old is None or value is None or value.lower() == old.lower() or len(set(values)) > 1:
            return None
        rest = [(node.text, other[keys].text) for keys, node in own.items() if keys not in held]
        return value if all(theirs in (ours, respelled(ours, old, value)) for ours, theirs in rest) else None

    def has_kin(self, own: Scalars, others: Iterable[Scalars]) -> bool:
        """Say whether another value has one like it. A leg that lints has none, and is wanted only once."""
        return any(self.counterpart(own, other) is not None for other in others)

    def has_twin(self, own: Scalars, others: Iterable[Scalars]) -> bool:
        """Say whether the new value has one like it already."""
        values = (self.counterpart(own, other) for other in others)
        return any(value is not None and self.succeeds(self.members_in(own)[0], value) for value in values)


def respelled(text: str, old: str, new: str) -> str:
    """Replace a version in each spelling, as in py312, linux_3_12 or "Python 3.12"."""
    if not re.fullmatch(r"\d+(?:\.\d+)*", old):
        return text
    spellings = {old.replace(".", dot): new.replace(".", dot) for dot in (".", "_", "")}
    pattern = "|".join(map(re.escape, spellings))
    return re.sub(rf"(?<!\d)(?<!\d\.)(?:{pattern})(?!\d|\.\d)", lambda found: spellings[found[0]], text)


def scalars_of(value: yaml.Node | Mapping[str, yaml.Node]) -> Scalars:
    """Give the scalars of a node, or of a leg's values. Aliases are followed, and keys are in lower case."""
    node = yaml.followed(value) if isinstance(value, yaml.Node) else value
    if isinstance(node, yaml.Sequence):
        parts: dict[str | int, yaml.Node] = dict(enumerate(items_of(node)))
    elif isinstance(node, yaml.Mapping | Mapping):
        entries = entries_of(node) if isinstance(node, yaml.Node) else node
        parts = {key.lower(): part for key, part in entries.items()}
    else:
        return {(): node}
    return {(key, *keys): each for key, part in parts.items() for keys, each in scalars_of(part).items()}
