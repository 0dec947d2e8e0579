"""The ways to give an entry a whole new value, where it has the example's old one."""

from collections.abc import Hashable, Iterator
from math import log2

from codemods.languages.yaml import Fragment, Mapping, Node, Scalar
from codemods.languages.yaml.rendering import flow_value
from codemods.learning import costs
from codemods.learning.action import Action, Argument, Offer, Value
from codemods.learning.comparing.wording import of_change
from codemods.learning.offering.borrowing import Borrower, is_particular, with_captures


def to_set(old: Node, new: Node, aim: Hashable, borrower: Borrower) -> Iterator[Offer]:
    equals = old.text if isinstance(old, Scalar) else flow_value(old)
    arguments: dict[str, Argument] = {"equals": equals}
    if not equals:  # a missing key would count as empty, and a workflow would gain a trigger
        arguments["create"] = False
    # The longer a value, the less likely it is that another file has all of it.
    of_length = log2(len(equals.split()) or 1) / 2
    for text, cost in borrower.templates(Fragment.of(new).text, old):
        action = Action("yaml.set", {**arguments, "value": Value.of(text)}, of_change(old, new), aim)
        yield Offer(action, old, cost + of_length)
    is_kept_inside = isinstance(new, Mapping) and old.text in (each.text for each in new.children)
    if is_kept_inside and is_particular(old.text):
        # The short form of a setting becomes its long one, as `container: x` becomes `image: x`.
        value = Value.of(with_captures(Fragment.of(new).text, {old.text: "@"}))
        arguments = {"lacking": "@.*", "create": False, "value": value}
        yield Offer(Action("yaml.set", arguments, of_change(old, new), aim), old, costs.CARRIED)
