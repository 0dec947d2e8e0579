"""What goes, in place of being renamed, because the new runner label is there already."""

from collections.abc import Sequence

from codemods import github
from codemods.languages import yaml

from ._label_flow import Relabelling


def repeated_items(sources: Sequence[yaml.Node], labels: Relabelling) -> list[yaml.Node]:
    """The list items that the new label would make equal to a neighbour."""
    found = []
    for source in sources:
        item = next((n for n in (source, *source.ancestors()) if isinstance(n.parent, yaml.Sequence)), None)
        if item and item.parent and item.parent.name != "steps":
            others = [_data(each).lower() for each in item.parent.children if each is not item]
            if labels.applied(_data(item)).lower() in others:
                found.append(item)
    return found


def needless_in_matrix(job: github.Job, sources: Sequence[yaml.Node], labels: Relabelling) -> list[yaml.Node]:
    """The values and legs that the job has with the new label too, and the entries that only serve them."""
    matrix = job.scalars("strategy", "matrix")
    found = repeated_items([node for node in sources if node in matrix], labels)
    axes = {node.parent.name.lower() for node in found if node.parent}
    legs = {leg: repr(sorted(leg.values.items())).lower() for leg in github.legs_of(job)}
    own_legs = {leg.entry: values for leg, values in legs.items()}
    holders = filter(None, (job.get("strategy", "matrix", key) for key in ("include", "exclude")))
    for entry in (entry for holder in holders for entry in holder.children):
        keys = {key.lower() for key, node in github.Part(entry).entries().items() if node in sources}
        if yaml.followed(entry) in own_legs:
            is_needless = (
                bool(keys) and labels.applied(own_legs[yaml.followed(entry)]).lower() in legs.values()
            )
        else:
            is_needless = bool(keys & axes)
        if is_needless:
            found.append(entry)
    return found


def _data(node: yaml.Node) -> str:
    """Return the keys and values as text, whatever their order and quotes."""
    part = github.Part(node)
    if isinstance(yaml.followed(node), yaml.Mapping):
        return " ".join(sorted(f"{key}: ( {_data(value)} )" for key, value in part.entries().items()))
    return " , ".join(map(_data, part.items())) if yaml.followed(node).children else yaml.followed(node).text
