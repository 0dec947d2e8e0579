"""Differences in a few words, for a recipe's description and for the title of a change."""

from collections.abc import Iterable

from codemods.languages.yaml import Node
from codemods.languages.yaml.rendering import flow_value
from codemods.learning.comparing.differences import Added, Difference, Moved, Removed, Renamed
from codemods.learning.comparing.identity import essence, label
from codemods.learning.comparing.words import brief

_MOST_NAMED = 3


def of_difference(difference: Difference) -> str:
    name = brief(label(difference.node))
    match difference:
        case Added(entries=[entry]) if essence(entry):
            return f"Use {brief(entry.text)}"
        case Added(entries=[entry]) if entry.name == "run":
            return f"Run {brief(entry.text)}"
        case Added(entries=entries):
            return f"Add {brief(', '.join(map(label, entries)))}"
        case Removed():
            return f"Remove {name}"
        case Moved():
            return f"Move {name}"
        case Renamed(new=new):
            return f"Rename {name} to {new.name}"
    return of_change(difference.node, difference.new)


def of_change(old: Node, new: Node) -> str:
    if essence(old):
        return f"Use {brief(new.text)}"
    if not old.key:
        return f"Replace {brief(label(old))} with {brief(label(new))}"
    if "\n" in new.text.strip():
        return f"Change the lines of {old.name}"
    return f"Set {old.name} to {brief(new.text or flow_value(new)) or 'nothing'}"


def joined(summaries: Iterable[str]) -> str:
    """Join the summaries into one sentence, without its full stop."""
    first, *others = dict.fromkeys(summaries)
    others = [each[0].lower() + each[1:] for each in others]
    if len(others) > _MOST_NAMED:
        others[_MOST_NAMED - 1 :] = [f"{len(others) - _MOST_NAMED + 1} more edits"]
    return "; ".join([first, *others])
