"""Where a value ends up, as it is handed on through arguments, defaults, variables and loops."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codemods.azure.compiler.expressions import Expression, FunctionCall, Literal, walk
from codemods.azure.expressions import Embedded, expressions_in, reads_below, run_time_expression
from codemods.azure.macros import lookup_of, macro_of, readers_of
from codemods.azure.reads import related_files, surroundings
from codemods.azure.structure import is_directive, scalars
from codemods.azure.templates import called_template
from codemods.languages import yaml
from codemods.model.workspace import Workspace

_ITEM = ""  # in a path of keys, stands for any item of a list

_Keys = tuple[str, ...]


class ValueUse(NamedTuple):
    """A scalar or key that reads a value, at `node.text[start:end]`.

    With `is_out_of_reach`, the node is an argument of a template that cannot be read.
    """

    node: yaml.Node
    start: int
    end: int
    is_out_of_reach: bool = False

    @property
    def embedded(self) -> Embedded | None:
        """Give the `${{ }}` that the read stands in."""
        return next((each for each in expressions_in(self.node) if each.start <= self.start < each.end), None)

    @property
    def span(self) -> tuple[int, int]:
        """Give the text that the value replaces: the read, with its braces if it has them to itself."""
        around = self.embedded
        is_bare = around and not around.keyword and around.source == self.node.text[self.start : self.end]
        return (around.start, around.end) if around and is_bare else (self.start, self.end)

    @property
    def expression(self) -> Embedded:
        """Give the expression that works on the value, when the pipeline is compiled or else when it runs."""
        around = self.embedded if self.span == (self.start, self.end) else None
        return around or run_time_expression(self.node.text)

    @property
    def trees(self) -> list[Expression]:
        """List the value, quoted or not, and each call or lookup around it, if it is an operand."""
        start, end = self.span
        parts = (tree for part in self.expression.parts for tree in walk(part))
        trees = [tree for tree in parts if tree.start <= start and end <= tree.end][::-1]
        is_operand = (
            trees and self.node.text[trees[0].start : trees[0].end].strip("'") == self.node.text[start:end]
        )
        return trees if is_operand else []

    @property
    def is_whole(self) -> bool:
        """Tell whether the node is the value and nothing more, but for a fallback."""
        text = self.node.text.strip()
        if text == self.node.text[slice(*self.span)]:
            return True
        expression = self.expression
        is_all = text.startswith("$") and text == self.node.text[expression.start : expression.end].strip()
        if not is_all or expression.keyword or expression.tree is None or not (trees := self.trees):
            return False
        return all(isinstance(tree, FunctionCall) and tree.name.lower() == "coalesce" for tree in trees[1:])

    @property
    def tests_presence(self) -> bool:
        """Tell whether an `${{ if }}` only asks if there is a value at all."""
        if self.expression.keyword not in ("if", "elseif"):
            return False
        match self.trees:
            case [_]:
                return True
            case [_, FunctionCall("length"), FunctionCall(_, arguments), *_]:
                return Literal(0) in arguments
            case [_, FunctionCall(name, arguments), *_]:
                is_comparison = name.lower() in ("eq", "ne") and Literal("") in arguments
                return is_comparison or name.lower() in ("not", "and", "or")
        return False


def uses_of(workspace: Workspace, value: yaml.Node) -> list[ValueUse]:
    """List the last readers of an argument, a parameter's default or choice, a variable, or a leg's value."""
    return list(dict.fromkeys(_Follower(workspace).uses(value, ()) or ()))


class _Follower:
    """`keys` always lead from the value at hand down to the one that is being followed."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._open: set[yaml.Node] = set()

    def uses(self, value: yaml.Node, keys: _Keys) -> list[ValueUse] | None:
        """Give None if the value stands where it gets no name, and so is itself a last reader."""
        if value in self._open:
            return []
        self._open.add(value)
        found = self._by_name(value, keys)
        uses = None if found is None else list(found)
        self._open.remove(value)
        return uses

    def _by_name(self, value: yaml.Node, keys: _Keys) -> Iterable[ValueUse] | None:
        node = value
        for owner in value.ancestors():
            if not is_directive(node) and not any(map(_is_spliced, node.children[:1])):
                keys = (node.name, *keys)
            if owner.get("job") or owner.get("deployment") or owner.get("stage") or owner.parent is None:
                return self._in_scope(owner, node, value, keys)
            if owner.get("template") and keys[0] == "parameters":
                if template := called_template(self._workspace, owner):
                    return self._reads([template], "parameters", keys[1:])
                return [ValueUse(value, 0, len(value.text), is_out_of_reach=True)]
            node = owner
        return None

    def _in_scope(
        self, scope: yaml.Node, section: yaml.Node, value: yaml.Node, keys: _Keys
    ) -> Iterable[ValueUse] | None:
        item = next((each for each in value.ancestors() if isinstance(each.parent, yaml.Sequence)), value)
        match keys:
            case ("parameters", "", "default", *below) | ("parameters", "", "values", "", *below):
                declared = next(each for each in section.children if each.holds(value))
                return self._reads([scope], "parameters", (declared.text_at("name"), *below))
            case ("parameters", name, *below) if name:
                return self._reads([scope], "parameters", (name, *below))
            case ("variables", "", "value"):
                return self._variable_reads(scope, item.text_at("name"))
            case ("variables", name) | ("strategy", "matrix", _, name):
                return self._variable_reads(scope, name)
        return None

    def _variable_reads(self, scope: yaml.Node, name: str) -> Iterator[ValueUse]:
        if scope.parent:
            parts = surroundings(self._workspace, scope)
        else:
            parts = related_files(self._workspace, scope.file.path)
        exact = re.compile(f"{macro_of(name)}|{lookup_of(name)}", re.IGNORECASE)
        for scalar in (scalar for part in parts for scalar in scalars(part)):
            for found in readers_of(name).finditer(scalar.text):
                if exact.fullmatch(found[0]):
                    yield from self._onward(ValueUse(scalar, *found.span()), ())
                elif "$" in scalar.text or not (scalar.is_key or scalar.name == "name"):
                    yield ValueUse(scalar, *found.span())

    def _reads(self, parts: Iterable[yaml.Node], name: str, keys: _Keys) -> Iterator[ValueUse]:
        """List the uses of what these keys lead to from `parameters` or from a loop's name."""
        for scalar, read in (found for part in parts for found in reads_below(part, name)):
            path = read.path[1:]
            if len(path) <= len(keys) and all(map(_may_look_up, path, keys)):
                yield from self._onward(ValueUse(scalar, read.start, read.end), keys[len(path) :])

    def _onward(self, use: ValueUse, keys: _Keys) -> Iterator[ValueUse]:
        node, around = use.node, use.embedded
        if keys and around and around.loop and around.path and node.parent:
            below = keys[1:] if keys[0] == _ITEM else ("value", *keys[1:])
            yield from self._reads(node.parent.children[node.index].children, around.loop, below)
        elif use.is_whole and not node.is_key:
            further = self.uses(node, keys)
            yield from [use] if further is None else further
        else:
            yield use


def _is_spliced(child: yaml.Node) -> bool:
    """Tell whether the list item that holds this entry stands for other items, and is no level of its own."""
    holder = child.parent
    return is_directive(child) and isinstance(child, yaml.Sequence) and holder is not None and not holder.key


def _may_look_up(index: str, key: str) -> bool:
    """An index that is computed may be any key."""
    return index in ("*", key.lower()) or (key == _ITEM and index.isdecimal())
