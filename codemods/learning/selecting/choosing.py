"""Choosing how far a rule reaches, given the examples that have the place for its edit, but not the edit.

The selector is found without them. So such an example can only take files away from a rule, and takes more
than its own only if that is a shorter description than naming it.
"""

from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import replace
from functools import cached_property
from math import inf, log2
from typing import NamedTuple

from codemods.languages import yaml
from codemods.learning import costs
from codemods.learning.action import Argument, Offer
from codemods.learning.comparing.likeness import likeness
from codemods.learning.selecting import clues
from codemods.learning.selecting.evidence import Evidence
from codemods.learning.selecting.searching import Search, Selector, goes_with
from codemods.learning.selecting.selector import PathPart, as_arguments
from codemods.learning.step import LearnedStep
from codemods.model.globs import Globs, literal

_MOST_CANDIDATES = 6


class Candidate(NamedTuple):
    cost: float
    step: LearnedStep
    offer: Offer
    elsewhere: frozenset[yaml.Node]


class _Scope(NamedTuple):
    """One way to spare the examples that lack the edit."""

    cost: float
    selector: Selector
    files: Sequence[str] = ()
    exclude: Sequence[str] = ()

    @property
    def reach(self) -> frozenset[str]:
        return frozenset(node.file.path for node in self.selector.elsewhere)


def candidates(offers: Sequence[Offer], evidence: Evidence) -> Iterator[Candidate]:
    """Yield a step for each of the best offers, the best first."""
    to_make = max((evidence.to_make[offer.action.purpose] for offer in offers), default=0)
    searches = (Search(offer, evidence, to_make) for offer in offers)
    found = [(search, _Scope(search.total(each), each)) for search in searches if (each := search.best())]
    found = sorted(found, key=lambda pair: pair[1].cost)[:_MOST_CANDIDATES]
    for search, scope in found:
        step = _Chooser(search, scope.selector).step(_doubts(scope, [rival for _, rival in found]))
        elsewhere = frozenset(node for node in scope.selector.elsewhere if node.file.path in step.reach)
        yield Candidate(scope.cost, step, search.offer, elsewhere)


class _Chooser:
    def __init__(self, search: Search, selector: Selector) -> None:
        self._search, self._selector, self._evidence = search, selector, search.evidence
        self._wrong = search.wrong(selector)
        self._showing = search.showing
        self._with_purpose = self._evidence.shown_by[search.action.purpose]
        self._lacking = {node.file.path for node in self._wrong} - self._showing

    def step(self, of_selector: dict[str, float]) -> LearnedStep:
        """`of_selector` are the doubts about the action and its path. A correction outweighs those."""
        of_spreading = self._of_spreading()
        spreading = [self._all_but(), *self._by_clue(), *self._by_pattern()]
        scopes = [
            *(each._replace(cost=each.cost + of_spreading) for each in spreading),
            self._only_in_examples(),
        ]
        best, action = min(scopes, key=lambda each: each.cost), self._search.action
        disputing = {node.file.path for node in self._wrong if self._is_disputed(node)}
        return LearnedStep(
            action.recipe,
            self._arguments(best.selector) | action.arguments,
            action.summary,
            best.files,
            best.exclude,
            action=action,
            reach=best.reach,
            spares=_Scope(0, self._selector).reach - best.reach,
            shown_by=sorted(self._showing),
            lacking_in=sorted(self._lacking),
            disputed_by=sorted(disputing - self._showing),
            doubts=_doubts(best, scopes) if self._lacking else of_selector,
        )

    def _of_spreading(self) -> float:
        """Add up what speaks against making the edit in any other file, however those are chosen."""
        evidence, offer = self._evidence, self._search.offer
        path = offer.node.file.path
        cost = costs.WITHOUT_PLACE * len(evidence.edited - self._with_purpose - self._lacking)
        if len(self._with_purpose) == 1 < len(evidence.edited):
            cost += costs.DELETING * (offer.action.new_text.strip() in ("[]", "{}"))
            cost += costs.OWN_EDITS * log2(max(evidence.own_edits[path] / 2, 1))
        if self._lacking and evidence.spreading and evidence.spreading.isdisjoint(self._showing):
            cost += costs.SECOND_EDIT
        if len(self._lacking) > len(self._showing):
            cost += costs.LETTER * evidence.growth[path]
        if offer.action.recipe == "yaml.move" and offer.node.text and not offer.node.key:
            cost += costs.TIDYING
        return cost

    def _all_but(self) -> _Scope:
        """The scope is every file but the examples that lack the edit."""
        cost = self._of_likeness(self._wishes.keys())
        for path in self._lacking:
            cost += costs.EDITED_OTHERWISE if path in self._evidence.edited else costs.LEFT_OUT
        return _Scope(cost, self._selector, exclude=self._to_exclude(self._selector))

    def _only_in_examples(self) -> _Scope:
        cost = costs.KEPT_TO * len(self._showing)
        cost += costs.OVERTURNING * bool(self._showing & self._evidence.first)
        cost += costs.IN_VAIN * (self._evidence.edited == self._showing)
        cost += self._of_likeness(set())
        right = {node.file.path for node in self._selector.here if node in self._search.wanted}
        files = map(literal, sorted(right - {node.file.path for node in self._wrong}))
        return _Scope(cost, replace(self._selector, elsewhere=frozenset()), list(files))

    def _to_exclude(self, selector: Selector) -> list[str]:
        wrong = (node.file for node in self._search.wrong(selector))
        return sorted({literal(file.path) for file in wrong if file in self._evidence.current})

    def _by_clue(self) -> Iterator[_Scope]:
        search, selector = self._search, self._selector
        lacking = [node for node in self._wrong if node.file.path in self._lacking]
        if not lacking:
            return
        right = selector.here.intersection(search.wanted)
        for clue, cost in search.telling_apart(lacking[0]).items():
            if goes_with(clue, selector.clues):
                narrowed = search.narrowed(selector, clue, 0)
                if narrowed.here >= right and narrowed.here.isdisjoint(lacking):
                    cost = max(cost, costs.CONDITION) if isinstance(clue, PathPart) else cost
                    yield _Scope(
                        cost + self._of_sparing(narrowed), narrowed, exclude=self._to_exclude(narrowed)
                    )

    def _by_pattern(self) -> Iterator[_Scope]:
        for pattern, cost in clues.patterns_for(self._search.offer.node.file.path):
            globs = Globs([pattern])
            taken = {path for path in self._showing | self._lacking if path in globs}
            if self._lacking and taken == self._showing:
                elsewhere = frozenset(node for node in self._selector.elsewhere if node.file.path in globs)
                narrowed = replace(self._selector, elsewhere=elsewhere)
                excluded = [path for path in self._to_exclude(narrowed) if path.lstrip("/") in globs]
                yield _Scope(cost + self._of_sparing(narrowed), narrowed, [pattern], excluded)

    def _of_sparing(self, narrowed: Selector) -> float:
        """The examples are a sample of the files. A condition that most files fail makes them improbable."""
        reached = {node.file for node in narrowed.elsewhere}
        if not reached:
            return inf
        share = (len(reached) + 1) / (len(self._wishes) + 2)
        of_sample = -len(self._showing) * log2(share) - len(self._lacking) * log2(1 - share)
        return of_sample + self._of_likeness(reached)

    def _of_likeness(self, reached: Set[yaml.YamlFile]) -> float:
        """Score by the share of the files that it treats as the example that is most like each."""
        if not self._lacking:
            return 0
        agreeing = sum(wish if file in reached else 1 - wish for file, wish in self._wishes.items())
        return min(-costs.UNLIKE * log2((agreeing + 2) / (len(self._wishes) + 4)), costs.MOST_UNLIKE)

    @cached_property
    def _wishes(self) -> dict[yaml.YamlFile, float]:
        """Give each other file with the place 1 if the example most like it has the edit, else 0."""
        originals, wishes = self._evidence.originals, {}
        for file in {node.file for node in self._selector.elsewhere}:
            having, lacking = (
                max((likeness(file.text, originals[path].text) for path in paths), default=0)
                for paths in (self._showing, self._lacking)
            )
            wishes[file] = 0.5 if having == lacking else having > lacking
        return wishes

    def _is_disputed(self, node: yaml.Node) -> bool:
        """Tell whether its example gives the place another value."""
        action = self._search.action
        if not action.adds_entries:
            return node in self._evidence.overwritten
        key = next(iter(yaml.Fragment(action.new_text).node.children), node).name
        return bool(key) and (node.parent if action.adds_beside else node, key) in self._evidence.gained

    def _arguments(self, selector: Selector) -> dict[str, Argument]:
        arguments: dict[str, Argument] = {**as_arguments(selector.clues, self._search.offer.node)}
        places = selector.elsewhere | selector.here
        if self._search.is_into_mapping and any(isinstance(node, yaml.Sequence) for node in places):
            arguments.setdefault("lacking", "@[0]")  # in a list, the entries would become an item
        action = self._search.action
        is_shown_once = action.adds_beside and not _share_a_list(self._search.wanted)
        if is_shown_once and "<%" not in action.new_text and _share_a_list(selector.elsewhere):
            arguments["once"] = True
        return arguments


def _share_a_list(nodes: Collection[yaml.Node]) -> bool:
    return len({node.parent for node in nodes}) < len(nodes)


def _doubts(best: _Scope, rivals: list[_Scope]) -> dict[str, float]:
    """Give each file the odds of the likeliest rival that treats it otherwise."""
    doubts: dict[str, float] = {}
    for rival in rivals:
        for path in best.reach ^ rival.reach:
            doubts[path] = max(doubts.get(path, 0), 2 ** min(best.cost - rival.cost, 0))
    return doubts
