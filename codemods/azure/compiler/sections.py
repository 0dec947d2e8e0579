"""What a called file gives to the file that calls it."""

from codemods.azure.callers import START_KEYS
from codemods.azure.compiler.items import variable_list
from codemods.azure.compiler.journal import Journal
from codemods.azure.compiler.values import Map, Pair, Pending, Unknown, Value, as_list, is_null
from codemods.languages.yaml.faults import fault

SECTIONS = ("stages", "jobs", "steps", "variables")


def section_of(called: Map, section: str, journal: Journal) -> list[Value]:
    """Give what a template adds to the list that calls it."""
    items: list[Value] = []
    for key, value, node in called:
        if isinstance(key, Pending) and isinstance(value, Map):
            with journal.branch(key.tests, node, value):
                items.append(Map([Pair(key, section_of(value, section, journal), node)], node))
            continue
        if key != section and not isinstance(key, Unknown):
            if key in SECTIONS:
                raise fault(node, f"a template that is called from {section} cannot hold {key}")
            continue
        journal.take(node)
        if isinstance(value, Map) and section == "variables":
            items += variable_list(value)
        elif isinstance(value, list | Unknown):
            items += as_list(value)
        elif not is_null(value) and not (isinstance(value, Map) and not value.pairs):
            raise fault(node, f"{section} must be a list")
    return items


def extended_by(own: Map, base: Map, journal: Journal) -> Map:
    """Add what a pipeline extends. Resources add up, and of other settings the pipeline's own count."""
    pairs = list(own)
    # Triggers are read from the pipeline's own file alone.
    base = Map([pair for pair in base if pair.key not in START_KEYS], base.node)
    for pair, _ in base.branches():
        if pair.key in SECTIONS and pair.key in own:
            raise fault(pair.node, f"{pair.key} is defined both here and in the pipeline that extends it")
        if pair.key == "resources" or pair.key not in own:
            journal.take(pair.node)
    for pair in base:
        earlier = None if isinstance(pair.key, Unknown) else own.pair(pair.key)
        if earlier is None:
            pairs.append(pair)
        elif pair.key == "resources":
            pairs[pairs.index(earlier)] = earlier._replace(value=_joined(earlier.value, pair.value))
    return Map(pairs, own.node)


def _joined(one: Value, other: Value) -> Value:
    if is_null(one) or is_null(other):
        return other if is_null(one) else one
    if not isinstance(one, Map) or not isinstance(other, Map):
        return as_list(one) + as_list(other)
    shared = [pair.key for pair in other if pair.key in one and not isinstance(pair.key, Unknown)]
    joined = [p._replace(value=_joined(p.value, other.get(p.key))) if p.key in shared else p for p in one]
    return Map([*joined, *(pair for pair in other if pair.key not in shared)], one.node)
