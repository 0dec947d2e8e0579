"""The ways to add entries."""

from collections.abc import Iterator

from codemods.languages.yaml import Fragment, Mapping, Node, Scalar
from codemods.languages.yaml.fragment import text_of_entries
from codemods.languages.yaml.spacing import blank_lines_above
from codemods.learning import costs
from codemods.learning.action import Action, Argument, Offer, Value
from codemods.learning.comparing.differences import Added
from codemods.learning.comparing.identity import label
from codemods.learning.comparing.words import brief
from codemods.learning.offering.borrowing import Borrower


def to_add(added: Added, borrower: Borrower) -> Iterator[Offer]:
    """Offer places beside either neighbour, at either end, among a step's settings, and in order."""
    entries = list(added.entries)
    plain, summary = text_of_entries(entries), f"Add {brief(', '.join(map(label, entries)))}"
    for node, where, cost in _positions(added):
        for text, of_captures in borrower.templates(plain, node):
            arguments: dict[str, Argument] = {} if where == "after" else {"where": where}
            action = Action("yaml.insert", {**arguments, "value": Value.of(text)}, summary, Value.of(text))
            yield Offer(action, node, cost + of_captures, len(entries))
    if found := _as_setting(added, plain):
        step, value = found
        # The example had no such setting, so it says nothing of a file that has chosen its own.
        action = Action(
            "yaml.merge", {"value": Value.of(value), "overwrite": False}, summary, Value.of(plain)
        )
        yield Offer(action, step, costs.SETTING, len(entries))
    if _is_in_order(added):
        for entry in entries:
            arguments = {"value": Value.of(Fragment.of(entry).text), "ordered": True}
            aim = Value.of(text_of_entries([entry]))
            yield Offer(Action("yaml.append", arguments, f"Add {brief(entry.text)}", aim), added.node)


def _positions(added: Added) -> Iterator[tuple[Node, str, float]]:
    """Yield each with its cost. New entries most likely belong to the neighbour that they touch."""
    collection, below = added.node, added.entries[-1].index + 1
    is_apart_above = bool(blank_lines_above(added.entries[0]))
    is_apart_below = any(map(blank_lines_above, added.new.children[below : below + 1]))
    if added.after:
        yield added.after, "after", costs.APART * (is_apart_above and not is_apart_below)
    elif collection.parent:
        yield collection, "first", costs.END_OF_COLLECTION
    if added.before:
        of_gap = costs.APART * (is_apart_below and not is_apart_above)
        yield added.before, "before", costs.SECOND_CHOICE + of_gap
    elif collection.parent:
        yield collection, "last", costs.END_OF_COLLECTION


def _is_in_order(added: Added) -> bool:
    """Tell whether the list is in alphabetical order, and too long for that to be chance."""
    items = added.new.children
    texts = [item.text.lower() for item in items if isinstance(item, Scalar) and not item.key]
    return len(texts) == len(items) > 3 and texts == sorted(texts) and added.before is not None


def _as_setting(added: Added, entries: str) -> tuple[Node, str] | None:
    """Return the item and the value to merge. A `with` goes in whether or not there is one yet."""
    if added.before or not added.entries[0].key:
        return None
    item, value = added.node, Fragment(entries)
    if item.key and item.parent:
        value, item = value.entry(item.key.source), item.parent
    if item.key or not item.parent or not all(isinstance(each, Mapping) for each in value.node.children):
        return None
    return item, value.text
