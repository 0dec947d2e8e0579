"""The ways to give an entry a whole new value, where it has the example's old one."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from math import log2

from codemods.languages.yaml import Fragment, Mapping, Node, Scalar
from codemods.languages.yaml.rendering import flow_value
from codemods.learning import costs
from codemods.learning.action import Action, Argument, Offer, Value
from codemods.learning.comparing.traits import Trait
from codemods.learning.comparing.wording import of_change
from codemods.learning.offering.borrowing import Borrower, is_particular, with_captures
from codemods.learning.offering.rewording import replace_pattern

_VERSION = re.compile(r"^\d+(\.\d+)+$")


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
    if (
        isinstance(new, Mapping)
        and is_particular(old.text)
        and old.text in (each.text for each in new.children)
    ):
        # The short form of a setting becomes its long one, as `container: x` becomes `image: x`.
        value = Value.of(with_captures(Fragment.of(new).text, {old.text: "@"}))
        arguments = {"lacking": "@.*", "create": False, "value": value}
        yield Offer(Action("yaml.set", arguments, of_change(old, new), aim), old, costs.CARRIED)


def for_any_version(offers: list[Offer]) -> Iterator[Offer]:
    """Where a key gets the same version in place of two different ones, it gets it in place of any."""
    olds: dict[tuple[str, str], list[Offer]] = {}
    for offer in offers:
        new = Fragment(offer.action.new_text).node.text if offer.action.recipe == "yaml.set" else ""
        if offer.node.key and _VERSION.match(offer.node.text) and _VERSION.match(new):
            olds.setdefault((offer.node.name, new), []).append(offer)
    for (key, new), alike in olds.items():
        if len({offer.node.text for offer in alike}) > 1:
            action = replace_pattern(_VERSION.pattern, new, alike[0].action.summary, "")
            action = replace(action, aim=alike[0].action.aim)
            yield from (Offer(action, offer.node, marks=(Trait("key", key),)) for offer in alike)
