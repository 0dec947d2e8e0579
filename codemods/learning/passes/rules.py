"""Finding the steps that give the examples their data, one edit at a time."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from codemods.languages.yaml import YamlFile
from codemods.learning import costs
from codemods.learning.action import Action, Offer
from codemods.learning.offering.places import LocalEdit, kind_of
from codemods.learning.passes.scopes import kept_together
from codemods.learning.progress import Progress
from codemods.learning.selecting.choosing import Candidate, candidates
from codemods.learning.selecting.evidence import Evidence
from codemods.learning.step import LearnedStep

_WITH_SPACING = ("yaml.insert", "yaml.append", "yaml.merge", "yaml.delete", "yaml.move", "yaml.rewrite")
_MOST_STRAY_LINES = 3


def data_steps(start: Progress, others: Sequence[YamlFile], first: Iterable[str]) -> Progress:
    """Each step is run on the examples, and the next one is learned from what is left."""
    progress, evidence = start, Evidence(start, others, first)
    given_up: set[Hashable] = set()
    while waiting := [edit for edit in evidence.offers if _mark(edit) not in given_up]:
        edit = min(waiting, key=lambda each: (each.turn, -_support(each, evidence)))
        best = _best_tried(progress, candidates(_rivals(edit, evidence), evidence))
        if not best:
            given_up.add(_mark(edit))
            continue
        candidate, progress = best
        action = candidate.offer.action
        evidence.served[action.purpose].update(map(action.collection_at, candidate.elsewhere))
        if candidate.elsewhere:
            evidence.spreading.update(candidate.step.shown_by)
        evidence.update(progress)
    steps = kept_together(progress.steps[len(start.steps) :], start)
    return replace(progress, steps=(*start.steps, *steps))


def _mark(edit: LocalEdit) -> Hashable:
    """The mark is the same after other steps have changed other places."""
    return edit.anchor.file.path, edit.anchor.source, frozenset(map(kind_of, edit.details))


def _support(edit: LocalEdit, evidence: Evidence) -> float:
    """Tell how much of the examples one action for this edit can make."""
    return max((sum(evidence.wanted[offer.action].values()) for offer in evidence.offers[edit]), default=0)


def _rivals(edit: LocalEdit, evidence: Evidence) -> list[Offer]:
    """Return the edit's own offers, and those by which other places get the same edit in another way."""
    own = evidence.offers[edit]
    purposes = {offer.action.purpose for offer in own}
    rivals: dict[Action, Offer] = {}
    for offers in (own, *evidence.offers.values()):
        for offer in sorted(offers, key=lambda each: each.cost):
            if offer.action.purpose in purposes:
                rivals.setdefault(offer.action, offer)
    return list(rivals.values())


def _best_tried(progress: Progress, ranked: Iterable[Candidate]) -> tuple[Candidate, Progress] | None:
    """Run the best steps on the examples. One that also gets the layout right may beat a better one."""
    best, lowest = None, float("inf")
    for candidate in ranked:
        if candidate.cost >= lowest:
            break
        for step in _spacings(candidate.step):
            result = progress.after_most(step, candidate.offer.node.file.path)
            if not result:
                break
            blank = result.blank_lines_left(progress)
            stray = min(result.stray_lines(progress) + blank / 10, _MOST_STRAY_LINES)
            if (cost := candidate.cost + costs.STRAY_LINE * stray) < lowest:
                best, lowest = (candidate, result), cost
            if not blank:
                break
    return best


def _spacings(step: LearnedStep) -> Iterator[LearnedStep]:
    yield step
    if step.recipe in _WITH_SPACING:
        for spacing in "neighbours", "above", "below", "both":
            yield replace(step, arguments={**step.arguments, "spacing": spacing})
