"""Finding the cheapest selector for an action, going by the examples that have its edit."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import nsmallest
from itertools import islice
from math import log2

from codemods.languages.yaml import Fragment, Mapping, Node, Sequence
from codemods.learning import costs
from codemods.learning.action import Effect, Offer
from codemods.learning.comparing.identity import step_around
from codemods.learning.comparing.traits import naming_traits
from codemods.learning.selecting import clues
from codemods.learning.selecting.evidence import Evidence
from codemods.learning.selecting.selector import DOCUMENT, Condition, PathPart

_BEAM = 4
_MOST_CLUES = 5
_MOST_CONDITIONS = 40  # that are tried on one selector, the cheapest first
_NO_FILE = 0.2  # stands for the files that are not here, so that a rule may be of use to none of these
_PRIOR_FILES = 3

Clue = PathPart | Condition


@dataclass(frozen=True)
class Selector:
    """This is a selector with the places that it finds in the examples and in the other files."""

    cost: float  # of saying it
    here: frozenset[Node]
    elsewhere: frozenset[Node]
    clues: frozenset[Clue] = frozenset()


class Search:
    def __init__(self, offer: Offer, evidence: Evidence, to_make: int) -> None:
        """`to_make` is the number of differences that it, or a rival, could make."""
        self._to_make = to_make
        self.offer, self.evidence, self.action = offer, evidence, offer.action
        self.wanted = evidence.wanted[offer.action]
        self.showing = evidence.shown_by[offer.action.purpose]
        if evidence.served[offer.action.purpose]:  # a further rule for one edit has only its own examples
            self.showing = {node.file.path for node in self.wanted}
        steps = [step_around(node if node.children else node.parent) for node in self.wanted]
        kinds = {tuple(naming_traits(step)[:1]) for step in steps if step}
        is_into = offer.action.adds_entries and not offer.action.adds_beside
        self.is_into_mapping = is_into and isinstance(offer.node, Mapping)
        self._parts = clues.parts_for(offer)
        original = evidence.originals[offer.node.file.path].text
        self._definition, self._is_needed = clues.definition_for(offer.action, offer.node, original)
        self._expected = clues.expected_names(offer, in_one_kind_of_step=len(kinds) == 1)

    def best(self) -> Selector | None:
        """It spares what the offer's own file leaves alone. Other examples can be left out by name."""
        found = {selector.clues: selector for selector in self._starts() if self.offer.node in selector.here}
        beam = list(found.values())
        for _ in range(_MOST_CLUES):
            longer = (each for selector in beam for each in self._longer(selector))
            fresh = {each.clues: each for each in longer if each.clues not in found}
            found |= fresh
            beam = nsmallest(_BEAM, fresh.values(), key=lambda each: self.total(each) + self._to_go(each))
        return min((each for each in found.values() if not self._to_go(each)), key=self.total, default=None)

    def total(self, selector: Selector) -> float:
        said = {part.level for part in self._expected if part in selector.clues}
        unsaid = {part.level: cost for part, cost in self._expected.items() if part.level not in said}
        spoilt = {node.file for node in self.wrong(selector) if node.file.path in self.showing}
        spared = spoilt - {self.offer.node.file}
        made = sum(self.wanted.get(node, 0) for node in selector.here if node.file not in spared)
        return (
            selector.cost
            + sum(unsaid.values())
            + costs.ELSEWHERE * len(spared)
            + costs.DECLINING * bool(self._declined(selector))
            + costs.MADE * log2(made)
            + costs.UNMADE * log2(1 + max(self._to_make - made, 0))
            + self._of_other_files(selector)
        )

    def _of_other_files(self, selector: Selector) -> float:
        """People make a recipe for many files, which have about as many places each as an example has."""
        reach, files = self.reach(selector), len({node.file for node in selector.elsewhere})
        return -log2(reach) - log2((reach + _PRIOR_FILES) / (files + _PRIOR_FILES))

    def reach(self, selector: Selector) -> float:
        """Tell how many other files it is of use to. A neighbour that stands too often is a poor guide."""
        counts = Counter(node.file for node in selector.elsewhere).values()
        if not (self.action.adds_entries or self.action.recipe == "yaml.move"):
            return len(counts) + _NO_FILE
        right = [node for node in selector.here if node in self.wanted]
        usual = len(right) / len({node.file for node in right})
        return sum(min(count, usual) / max(count, usual) for count in counts) + _NO_FILE

    def wrong(self, selector: Selector) -> list[Node]:
        """Return the places that it would change, though the examples do not."""
        unwanted = selector.here.difference(self.wanted, self.evidence.doomed)
        if self.is_into_mapping:  # a condition will keep it from lists
            unwanted = frozenset(node for node in unwanted if not isinstance(node, Sequence))
        return self._with_effect(unwanted, "changes")

    def _declined(self, selector: Selector) -> list[Node]:
        return self._with_effect(
            (node for node in selector.here if node.file.path in self.showing), "declines"
        )

    def _with_effect(self, nodes: Iterable[Node], effect: Effect) -> list[Node]:
        found = (node for node in nodes if self.evidence.effect(self.action, node) == effect)
        return sorted(found, key=lambda node: (node.file.path, node.start))

    def _to_go(self, selector: Selector) -> float:
        """Return what it would cost at least to spare the wrong places in the offer's own file."""
        return costs.CONDITION * any(node.file is self.offer.node.file for node in self.wrong(selector))

    def _starts(self) -> Iterator[Selector]:
        examples, others = self.evidence.examples, self.evidence.others
        if self.action.looks_for:  # it needs no path
            yield self._start(examples.nodes, others.nodes)
            return
        for part in dict.fromkeys(self._first_parts()):
            start = self._start(examples.below(part.trait, part.level), others.below(part.trait, part.level))
            yield self.narrowed(start, part, self._parts.get(part, costs.PART))

    def _first_parts(self) -> list[PathPart]:
        """Return what the edit takes from the place, and the names of the place or of its parent."""
        marks = [PathPart(0, mark) for mark in self.offer.marks]
        return marks + [part for part in self._expected if part.level <= 1]

    def _start(self, in_examples: Iterable[Node], in_others: Iterable[Node]) -> Selector:
        evidence, action = self.evidence, self.action
        served, shown_by = evidence.served[action.purpose], evidence.shown_by[action.purpose]
        here = frozenset(
            node
            for node in in_examples
            if action.looks_for in node.text
            and (node.file in evidence.current or node.file.path not in shown_by)
            and evidence.effect(action, node) != "none"
        )
        there = [node for node in in_others if action.looks_for in node.text]
        if action.adds_entries:
            # A place that has the new entries already speaks for a path as much as one that lacks them.
            there = [node for node in there if action.collection_at(node) not in served]
        else:
            there = [node for node in there if evidence.effect(action, node) == "changes"]
        # What these conditions find elsewhere depends on the earlier steps, which were not run there.
        required = [self._definition] if self._definition and self._is_needed else []
        if absent := self._unless_added():
            required.append(absent)
            served_files = {node.file for node in served}
            there = [node for node in there if node.file not in served_files]
        for condition in required:
            here = condition.narrow(here, evidence.examples)
        return Selector(self.offer.cost, here, frozenset(there), frozenset(required))

    def _unless_added(self) -> Condition | None:
        """A second place for a new item is only for the files that lack the first."""
        action, places = self.action, frozenset(self.wanted)
        if (
            action.recipe != "yaml.insert"
            or "<%" in action.new_text
            or not self.evidence.served[action.purpose]
        ):
            return None
        item = Fragment(action.new_text).node.children[0]
        if item.key or not naming_traits(item):
            return None
        absent = Condition("lacking", DOCUMENT, naming_traits(item)[0])
        return absent if absent.narrow(places, self.evidence.examples) == places else None

    def _longer(self, selector: Selector) -> Iterator[Selector]:
        options: dict[Clue, float] = {part: self._parts.get(part, costs.PART) for part in self._expected}
        in_examples = [node for node in self.wrong(selector) if node.file.path in self.showing]
        in_own_file = [node for node in in_examples if node.file is self.offer.node.file]
        if unwanted := in_own_file or in_examples or self._declined(selector):
            options |= self.telling_apart(unwanted[0])
        if self._definition and not self._is_needed:
            options[self._definition] = costs.DEFINED
        fitting = (clue for clue in options if goes_with(clue, selector.clues))
        longer = (self.narrowed(selector, clue, options[clue]) for clue in fitting)
        return (each for each in longer if self.offer.node in each.here)

    def telling_apart(self, wrong: Node) -> dict[Clue, float]:
        """Return the clues that hold for the offer's place, and not for the wrong one."""
        seed = self.offer.node

        def tells(clue: Clue) -> bool:
            return clue.narrow(frozenset([seed, wrong]), self.evidence.examples) == {seed}

        conditions = clues.conditions_for(seed, wrong, self.evidence.edited_too[seed.file.path])
        cheapest = islice(filter(tells, sorted(conditions, key=conditions.__getitem__)), _MOST_CONDITIONS)
        found: dict[Clue, float] = {each: conditions[each] for each in cheapest}
        return found | {part: cost for part, cost in self._parts.items() if tells(part)}

    def narrowed(self, selector: Selector, clue: Clue, cost: float) -> Selector:
        return Selector(
            selector.cost + cost,
            clue.narrow(selector.here, self.evidence.examples),
            clue.narrow(selector.elsewhere, self.evidence.others),
            selector.clues | {clue},
        )


def goes_with(clue: Clue, others: frozenset[Clue]) -> bool:
    """A step takes one condition of each kind, and a path picks a node by its key or by a filter."""
    if isinstance(clue, Condition):
        return all(each.kind != clue.kind for each in others if isinstance(each, Condition))
    same_level = (each.trait for each in others if isinstance(each, PathPart) and each.level == clue.level)
    return all(
        {"key", "root"}.isdisjoint((clue.trait.kind, trait.kind)) and trait.key != clue.trait.key
        for trait in same_level
    )
