"""Legs that an axis only names, as in `name: [Node 18, Node 20]`, and that `include` gives their value."""

from typing import NamedTuple

from codemods.github.matrix_edits.parts import Parts
from codemods.languages import yaml
from codemods.pipelines.swap import Scalars, scalars_of
from codemods.pipelines.work import lacking


class NamedLeg(NamedTuple):
    """`item` is its name on the axis `key`, and `entries` are those of the matrix that have that name."""

    parts: Parts
    key: str
    item: yaml.Node
    new_name: str
    entries: list[yaml.Node]

    @property
    def texts(self) -> dict[yaml.Node, dict[yaml.Node, str]]:
        """Return, for each place of the leg, the scalars that change when it gets the new value."""
        own = {entry: self.parts.swap.texts(entry) for entry in self.entries}
        return {self.item: {self.item: self.new_name}} | own

    def kin(self) -> dict[yaml.Node, str]:
        """Give the names of the axis that differ from its own only by a value, each with that value."""
        others = (each for each in self.parts.axes[self.key].children if each is not self.item)
        values = {each: self.parts.swap.value_in(self.item, each.text) for each in others}
        return {each: value for each, value in values.items() if value}

    def namesake(self) -> yaml.Node | None:
        """Give the name that the new value has already."""
        swap = self.parts.swap
        return next((each for each, value in self.kin().items() if swap.succeeds(self.item, value)), None)

    def settings_under(self, name: yaml.Node) -> Scalars:
        legs = (leg for leg in self.parts.legs if leg.sources.get(self.key) is name)
        return {keys: node for leg in legs for keys, node in self.parts.sources[leg].items()}


def named_legs(parts: Parts) -> list[NamedLeg]:
    """Find the legs whose value and name both tell the old value. A name such as `oldest` fits any value."""
    found: dict[yaml.Node, NamedLeg] = {}
    if not parts.swap.is_series:
        return []
    entries = [
        each for kind in ("include", "exclude") for each in parts.job.items("strategy", "matrix", kind)
    ]
    for entry in parts.joined:
        for key, axis in parts.axes.items():
            name = scalars_of(entry).get((key,))
            if name is None or parts.is_on_axis(entry) or parts.swap.respelled(name) == name.text:
                continue
            own = [each for each in entries if _text_under(key, each) == name.text]
            for item in axis.children:
                if item.text == name.text:
                    found[item] = NamedLeg(parts, key, item, parts.swap.respelled(name), own)
    return list(found.values())


def _text_under(key: str, entry: yaml.Node) -> str:
    return scalars_of(entry).get((key,), entry).text


class Fates:
    """What a removal does to named legs. Those that are `kept` come with the reason."""

    def __init__(self, legs: list[NamedLeg]) -> None:
        self.moving: dict[yaml.Node, dict[yaml.Node, str]] = {}
        self.going: list[yaml.Node] = []
        self.kept: list[tuple[NamedLeg, str]] = []
        # Of several that could move up, the last is as a rule the newest.
        for leg in reversed(legs):
            self._settle(leg)

    def _settle(self, leg: NamedLeg) -> None:
        swap = leg.parts.swap
        heir = leg.namesake() or next((each for each in leg.kin() if each in self.moving), None)
        if heir is None and _can_move(leg):
            self.moving |= leg.texts
        elif heir is None:
            self.kept.append((leg, f"no leg of {swap.new} has a name like {leg.item.text}"))
        elif lacking(leg.settings_under(leg.item), leg.settings_under(heir), swap):
            self.kept.append((leg, f"{leg.item.text} has settings that {heir.text} lacks"))
        else:
            self.going += [leg.item, *leg.entries]


def _can_move(leg: NamedLeg) -> bool:
    """The name must say what its number is a version of, or be no more than that number."""
    swap, name = leg.parts.swap, leg.item.text
    members = swap.members_in(leg.settings_under(leg.item))
    is_clear = swap.respelled(leg.item) != name or name.lstrip("v")[:1].isdigit()
    return is_clear and all(swap.members[member] for member in members)
