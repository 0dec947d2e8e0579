"""What goes, in place of being renamed, because the new runner label is there already."""

from collections.abc import Callable, Sequence

from codemods import github
from codemods.languages import yaml
from codemods.pipelines.swap import scalars_of

from .relabelling import Relabelling


def repeated_items(sources: Sequence[yaml.Node], labels: Relabelling) -> list[yaml.Node]:
    """Give the list items that the new label would make equal to a neighbour."""
    found = []
    for source in sources:
        item = next((n for n in (source, *source.ancestors()) if isinstance(n.parent, yaml.Sequence)), None)
        if item and item.parent and item.parent.name != "steps":
            others = [_data(each) for each in item.parent.children if each is not item]
            if _data(item, labels.applied) in others:
                found.append(item)
    return found


def needless_in_matrix(job: github.Job, sources: Sequence[yaml.Node], labels: Relabelling) -> list[yaml.Node]:
    """List the values and legs that the job has with the new label too, and the entries that serve them."""
    matrix = job.scalars("strategy", "matrix")
    found = repeated_items([node for node in sources if node in matrix], labels)
    axes = {node.parent.name.lower() for node in found if node.parent}
    legs = {leg: repr(sorted(leg.values.items())).lower() for leg in github.legs_of(job)}
    own_legs = {leg.entry: values for leg, values in legs.items()}
    holders = filter(None, (job.get("strategy", "matrix", key) for key in ("include", "exclude")))
    for entry in (entry for holder in holders for entry in holder.children):
        keys = {key.lower() for key, node in github.Part(entry).entries().items() if node in sources}
        if yaml.followed(entry) in own_legs:
            moved = labels.applied(own_legs[yaml.followed(entry)]).lower()
            is_needless = bool(keys) and moved in legs.values()
        else:
            is_needless = bool(keys & axes)
        if is_needless:
            found.append(entry)
    return found


def _data(item: yaml.Node, spell: Callable[[str], str] = str) -> dict[object, str]:
    """Return the item's texts by their keys, so that order, case and quotes do not count."""
    return {keys: spell(node.text).lower() for keys, node in scalars_of(item).items()}
