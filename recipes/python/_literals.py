"""Python expressions as data, for a JSONPath to search."""

import ast
from typing import Any

import libcst as cst

from codemods import Decline
from codemods.languages import python, yaml

from ._base import dotted

Keys = tuple[object, ...]
"""The way to an item, as in `name["a"][0]`. None stands for a key that is not known."""


class Literal:
    """This is an expression, as far as it is plain data. Unless it `is_final`, something may take its place.

    `keys` lead to it from the outermost literal.
    """

    def __init__(self, node: cst.BaseExpression, is_final: bool = True, keys: Keys = ()) -> None:
        self.node, self.is_final, self.keys = node, is_final, keys
        self.is_list = isinstance(node, cst.List | cst.Tuple)
        self.is_mapping = isinstance(node, cst.Dict) or (
            isinstance(node, cst.Call) and dotted(node.func) == "dict"
        )
        pairs = self.pairs()
        unknown = [index for index, (key, _) in enumerate(pairs) if key is None]
        self.is_open = bool(unknown) or not (self.is_list or self.is_mapping or _is_constant(node))
        self.children: dict[Any, Literal] = {}
        for index, (key, value) in enumerate(pairs):
            if self.is_list:  # a `*rest` shifts what follows it
                stays = not unknown or index < unknown[0]
                self.children[index] = Literal(value, is_final and stays, (*keys, index))
            elif key is not None:  # of a repeated key, Python keeps the last
                stays = not unknown or index > unknown[-1]
                self.children[key] = Literal(value, is_final and stays, (*keys, key))

    def pairs(self) -> list[tuple[Any, cst.BaseExpression]]:
        """The key is None where it is not known."""
        match self.node:
            case cst.Dict(elements=entries):
                return [
                    (key_of(each.key) if isinstance(each, cst.DictElement) else None, each.value)
                    for each in entries
                ]
            case cst.Call(args=args) if self.is_mapping:
                return [(each.keyword and each.keyword.value, each.value) for each in args]
            case cst.List(elements=items) | cst.Tuple(elements=items):
                return [
                    (i if isinstance(each, cst.Element) else None, each.value) for i, each in enumerate(items)
                ]
        return []

    def data(self) -> object:
        if self.is_mapping:
            return {key: child.data() for key, child in self.children.items()}
        if self.is_list:
            return [child.data() for child in self.children.values()]
        return key_of(self.node)

    def find(self, path: yaml.Path) -> list["Literal"]:
        found = []
        for location in path.locations(self.data()):
            found.append(self)
            for part in location:
                found[-1] = found[-1].children[part]
        return found

    def may_hide(self, path: yaml.Path) -> bool:
        """Say whether the path, which finds nothing, may lead through a part that is computed."""
        while (parts := path.split()) and not self.find(path):
            path = parts[0]
        if reached := self.find(path):
            return any(each.is_open for each in reached)
        return self.is_open or any(child.may_hide(path) for child in self.children.values())

    def as_mapping(self, new_key: str) -> cst.Dict | cst.Call:
        if new_key in map(str, self.children):
            raise Decline("the dict has this key, but not as a string", "edit it by hand")
        takes_keyword = self.is_mapping and not self.is_open and new_key.isidentifier()
        match self.node:
            case cst.Dict() if self.is_final:
                return self.node
            case cst.Call() if self.is_final and takes_keyword:
                return self.node
        raise Decline(
            "the key cannot be added here: what would hold it is not a plain dict", "edit it by hand"
        )


def key_of(node: cst.BaseExpression) -> object:
    """Return the value of a constant, or None for any other expression."""
    if not _is_constant(node):
        return None
    text = python.text_of(node)
    return ast.literal_eval(cst.Module([]).code_for_node(node)) if text is None else text


def _is_constant(node: cst.BaseExpression) -> bool:
    if isinstance(node, cst.UnaryOperation):
        return isinstance(node.operator, cst.Minus) and isinstance(node.expression, cst.Integer | cst.Float)
    is_word = dotted(node) in ("True", "False", "None")
    return is_word or isinstance(node, cst.Integer | cst.Float) or python.text_of(node) is not None
