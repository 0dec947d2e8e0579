"""What an `each` loop goes over."""

from collections.abc import Iterator

from codemods.azure.compiler.evaluation import Context
from codemods.azure.compiler.undecided import flattened
from codemods.azure.compiler.values import Map, Pair, Pending, Under, Unknown, Value, literal, spelling_of
from codemods.languages.yaml import Node
from codemods.languages.yaml.faults import fault


def turns_of(items: Value, node: Node) -> Iterator[tuple[Value, Under, bool]]:
    """Yield what a loop goes over. True marks an Unknown that stands for any number of items."""
    if isinstance(items, Unknown):
        yield items, (), True
    elif isinstance(items, Map):
        for (key, value, at), under in items.branches():
            if isinstance(key, Pending) and isinstance(value, Unknown):
                yield value, under, True
            else:
                yield Map([Pair("key", key, at), Pair("value", value, at)], at), under, False
    elif isinstance(items, list):
        for item, under in flattened(items):
            yield item, under, isinstance(item, Unknown) and item.may_be_list
    elif items not in (None, ""):
        raise fault(node, f"each needs a list or mapping, not {literal(items)}")


def any_item(items: Unknown, context: Context) -> tuple[str, Unknown]:
    """Name a loop's header and item after the list, so that the loop's own name makes no difference."""
    visible = " ".join(map(spelling_of, (context.parameters, *context.loops.values())))
    number = 1
    while (name := f"item{number}({items.expression})") in visible:
        number += 1
    return f"each {name}", Unknown(name)
