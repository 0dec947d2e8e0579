"""The places of one job's matrix that hold a value."""

from collections.abc import Collection, Iterable

from codemods.github.legs import Leg, axes_of, legs_of
from codemods.github.structure import Job
from codemods.languages import yaml
from codemods.pipelines.swap import Scalars, Swap, scalars_of


def value_sets(legs: Iterable[Leg], without: Collection[str] = ()) -> set[frozenset[tuple[str, str]]]:
    return {frozenset(pair for pair in leg.values.items() if pair[0] not in without) for leg in legs}


class Parts:
    """`items` are those of the axes. Of the `include` entries, `own` are legs and `joined` add to others."""

    def __init__(self, job: Job, swap: Swap) -> None:
        self.job = job
        self.swap = swap
        self.legs = legs_of(job)
        self.sources = {leg: scalars_of(leg.sources) for leg in self.legs}
        self.axes = axes_of(job)
        self.items = [item for axis in self.axes.values() for item in self._holding(axis)]
        self.excluded = self._holding(job.get("strategy", "matrix", "exclude"))
        included = self._holding(job.get("strategy", "matrix", "include"))
        entries = {leg.entry for leg in self.legs}
        self.own = [entry for entry in included if yaml.followed(entry) in entries]
        self.joined = [entry for entry in included if entry not in self.own]

    def _holding(self, holder: yaml.Node | None) -> list[yaml.Node]:
        children = holder.children if holder else []
        return [child for child in children if self.swap.members_in(scalars_of(child))]

    @property
    def places(self) -> list[yaml.Node]:
        return [*self.items, *self.own, *self.joined, *self.excluded]

    def has_value(self, leg: Leg) -> bool:
        return bool(self.swap.members_in(self.sources[leg]))

    def is_on_axis(self, entry: yaml.Node) -> bool:
        """Tell whether the entry holds the value under the key of an axis."""
        held = (keys for keys, node in scalars_of(entry).items() if node in self.swap.members)
        return any(keys[0] in self.axes for keys in held if keys)

    def refers_to(self, entry: yaml.Node, items: Iterable[yaml.Node]) -> bool:
        """Tell whether the entry has the value as one of these items of an axis spells it."""
        own = {node.text.lower() for node in self.swap.members_in(scalars_of(entry))}
        return any(
            node.text.lower() in own for item in items for node in self.swap.members_in(scalars_of(item))
        )

    def texts(self, item: yaml.Node) -> dict[yaml.Node, str]:
        """The other keys of an exclusion name values of other axes, which stay."""
        return self.swap.texts(item, members_only=item in self.excluded)


def siblings_of(item: yaml.Node) -> list[Scalars]:
    assert item.parent
    return [scalars_of(each) for each in item.parent.children]


def values_lost(job: Job, twin: Job) -> list[str]:
    """List the values that the twin's axes still have, and that `exclude` now keeps from each leg."""
    was, now = (
        {(key, node.text) for leg in legs_of(each) for key, node in leg.sources.items()}
        for each in (job, twin)
    )
    axes = twin.entries("strategy", "matrix")
    listed = [(key, item.text) for key in axes for item in twin.items("strategy", "matrix", key) if item.text]
    return [f"{key} {text}" for key, text in listed if (key, text) in was - now]
