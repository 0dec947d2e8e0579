"""Where a file changes a dict or list after making it."""

from collections.abc import Iterator

import libcst as cst
from libcst.metadata import FunctionScope, ImportAssignment

from codemods.languages import python
from codemods.languages.python.bindings import unpacked
from codemods.languages.python.syntax import is_same_value

from ._assignments import stored
from ._literals import Keys, Literal, key_of

_REORDERING = ("clear", "insert", "pop", "popitem", "remove", "reverse", "sort")


def mutations(source: python.PythonFile, name: str, root: str) -> Iterator[tuple[int, Keys]]:
    """Yield the line of each statement that may replace, move or delete an item of `name`, and that item."""
    for item, keys in _changed(source):
        while isinstance(item, cst.Subscript) and not is_same_value(source.source(item), name):
            keys = (_index(item), *keys)
            item = item.value
        if keys and is_same_value(source.source(item), name) and not _is_local(source, item, root):
            yield source.line(item), keys


def may_overlap(one: Keys, other: Keys) -> bool:
    """Say whether they may be the same item, or one may hold the other."""
    return all(left is None or left == right for left, right in zip(one, other, strict=False))


def _is_local(source: python.PythonFile, node: cst.CSTNode, name: str) -> bool:
    bindings = (each for each in source.scope(node)[name] if not isinstance(each, ImportAssignment))
    return any(isinstance(each.scope, FunctionScope) for each in bindings)


def _changed(source: python.PythonFile) -> Iterator[tuple[cst.BaseExpression, Keys]]:
    """Yield each expression that is changed, with the keys that lead on from it."""
    yield from ((target, ()) for target in stored(source))
    for target in (each for statement in source.find(cst.Del) for each in unpacked(statement.target)):
        if isinstance(target, cst.Subscript) and isinstance(_index(target), int):  # later items move up
            yield target.value, (None,)
        else:
            yield target, ()
    for call in source.find(cst.Call):
        if isinstance(call.func, cst.Attribute):
            yield from ((call.func.value, (key,)) for key in _keys_changed(call.func.attr.value, call))


def _keys_changed(method: str, call: cst.Call) -> Iterator[object]:
    if method == "update":
        for each in call.args:
            if each.keyword:
                yield each.keyword.value
            elif isinstance(each.value, cst.Dict):
                yield from (key for key, _ in Literal(each.value).pairs())
            else:
                yield None
    elif method in _REORDERING:
        yield python.text_of(call.args[0].value) if method == "pop" and call.args else None


def _index(item: cst.Subscript) -> object:
    """Return the key, or None if it is not known. An index that counts from the end is not."""
    match item.slice:
        case [cst.SubscriptElement(slice=cst.Index(value=value))]:
            return None if isinstance(value, cst.UnaryOperation) else key_of(value)
    return None
