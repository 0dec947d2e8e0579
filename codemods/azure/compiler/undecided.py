"""Lists and mappings that hold a branch, loop or insertion which only a run can decide."""

from collections.abc import Iterator
from itertools import islice

from codemods.azure.compiler.values import Map, Pair, Pending, Under, Unknown, Value, as_list
from codemods.languages.yaml import Node


def inserted(mapping: Unknown, node: Node) -> Pair:
    """Give what stands in a mapping for the pairs of one that is not known."""
    return Pair(Pending("insert", (f"insert {mapping.expression}",)), mapping, node)


def pending_body(item: Value) -> tuple[Pending, list[Value]] | None:
    """Give the key and body, if this list item is an undecided branch or loop."""
    if isinstance(item, Map) and item.undecided and len(item.pairs) == 1:
        key, body, _ = item.pairs[0]
        if isinstance(key, Pending) and isinstance(body, list):
            return key, body
    return None


def flattened(items: Value, under: Under = (), *, ordered: bool = False) -> Iterator[tuple[Value, Under]]:
    """Yield a list's items, each with the tests of the undecided branches that it stands under.

    Two items in one loop run in another order than in two. So `ordered` marks where each loop starts.
    """
    for item in as_list(items):
        if pending := pending_body(item):
            key, body = pending
            inner = flattened(body, under + key.tests, ordered=ordered)
            if ordered and key.expression.startswith("each "):
                yield from ((first, (*tests, "its start")) for first, tests in islice(inner, 1))
            yield from inner
        else:
            yield item, under
