"""The rule that a mapping holds each key once, also after its branches are merged into it."""

from itertools import combinations

from codemods.azure.compiler.journal import Journal
from codemods.azure.compiler.values import Map, Pair, Under, Unknown, negated
from codemods.languages.yaml import Node
from codemods.languages.yaml.faults import fault


def checked_map(pairs: list[Pair], node: Node, journal: Journal) -> Map:
    mapping = Map(pairs, node)
    if not mapping.repeats and not mapping.undecided:
        return mapping
    places: dict[str, list[Under]] = {}
    for pair, under in mapping.branches():
        earlier = places.setdefault(pair.key.lower(), [])
        if not under and () in earlier and not isinstance(pair.key, Unknown):
            raise fault(pair.node, f"the key {pair.key} is defined twice")
        earlier.append(under)
    for key, unders in places.items():
        for one, other in combinations(unders, 2):
            if not any(negated(test) in other for test in one):
                journal.doubt(f"the key {key} may be defined twice", one + other)
    return mapping
