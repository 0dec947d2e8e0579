"""What the examples and the other files say about each action."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from codemods.languages.yaml import Node, YamlFile
from codemods.learning.action import Action, Effect, Offer
from codemods.learning.comparing.differences import Added, Changed, Removed
from codemods.learning.comparing.traits import Trait, naming_traits
from codemods.learning.offering.borrowing import Borrower
from codemods.learning.offering.offers import offers_for
from codemods.learning.offering.patterns import also_fitting, for_any_value
from codemods.learning.offering.places import Detail, LocalEdit, local_edits
from codemods.learning.offering.rewording import Reworded
from codemods.learning.progress import Progress
from codemods.learning.selecting.index import Index


class Evidence:
    """Call `update` after each step. The other files stay as they were: no step is run on them here."""

    def __init__(self, start: Progress, others: Iterable[YamlFile], first: Iterable[str]) -> None:
        self.originals = start.files
        self.edited = {path for path, text in start.texts.items() if text != start.goals[path]}
        self.growth = {path: max(len(start.goals[path]) - len(text), 0) for path, text in start.texts.items()}
        self.spreading: set[str] = set()  # the examples whose rules reach other files
        self.first = set(first)
        self.others = Index(others)
        self.offers: dict[LocalEdit, list[Offer]] = {}
        self.shown_by: dict[Hashable, set[str]] = defaultdict(set)  # the examples that have each purpose
        self.served: dict[Hashable, set[Node]] = defaultdict(set)  # where rules make it in the other files
        self.overwritten: set[Node] = set()
        self.doomed: set[Node] = set()  # what happens inside an entry that goes is neither right nor wrong
        self.gained: set[tuple[Node, str]] = set()  # mappings, with each new key
        self.edited_too: dict[str, set[Trait]] = defaultdict(set)  # what each example replaces or removes
        self._borrower = Borrower(self.others.files)
        self._effects: dict[tuple[Action, Node], Effect] = {}
        self.update(start)
        self.own_edits = Counter(
            edit.anchor.file.path
            for edit, own in self.offers.items()
            if all(len(self.shown_by[offer.action.purpose]) == 1 for offer in own)
        )

    def update(self, progress: Progress) -> None:
        self.current = set(progress.files.values())
        # An example may have had the place for an edit before an earlier step gave it another.
        self.examples = Index(dict.fromkeys([*progress.files.values(), *self.originals.values()]))
        edits = local_edits(each for found in progress.differences.values() for each in found)
        self._note(edits)
        self.offers = {edit: offers_for(edit, self._borrower) for edit in edits}
        owners = {(each.action.aim, each.node): edit for edit, own in self.offers.items() for each in own}
        for offer in for_any_value([each for own in self.offers.values() for each in own]):
            self.offers[owners[offer.action.aim, offer.node]].append(offer)
        for own, offer in list(also_fitting(self.offers.values())):
            own.append(offer)
        self.wanted: dict[Action, dict[Node, int]] = defaultdict(dict)
        self.to_make: Counter[Hashable] = Counter()  # the differences that are left, by purpose
        for own in self.offers.values():
            self.to_make.update({offer.action.purpose: offer.share for offer in own})
            for offer in own:
                self.wanted[offer.action][offer.node] = offer.share
                self.shown_by[offer.action.purpose].add(offer.node.file.path)

    def _note(self, edits: list[LocalEdit]) -> None:
        going: list[Node] = []
        for detail in (each for edit in edits for each in edit.details):
            node = detail.node
            if isinstance(detail, Added):
                self.gained.add((node, detail.entries[0].name))
            elif isinstance(detail, Changed | Reworded | Removed):
                going += node.walk()
                self.edited_too[node.file.path].update(_as_found(detail))
                self.overwritten.add(node)
                if isinstance(detail, Removed):
                    self.doomed.update(inner for child in node.children for inner in child.walk())
        self._borrower.overwritten = [node for node in going if node.text]

    def effect(self, action: Action, node: Node) -> Effect:
        if (action, node) not in self._effects:
            self._effects[action, node] = action.effect_on(node)
        return self._effects[action, node]


def _as_found(detail: Detail) -> list[Trait]:
    """Return the traits by which a condition can find what is edited."""
    node = detail.node
    if not (node.key and node.text and node.parent and node.parent.parent):
        return naming_traits(node)[:1]
    if isinstance(detail, Reworded):
        return [Trait("essence", node.name, detail.replacement[0].strip().partition("\n")[0])]
    return [Trait("holds", node.name, node.text)]
