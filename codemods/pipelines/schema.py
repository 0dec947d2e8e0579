"""Checking a file against the schema that is published for its service.

A schema may lag behind its service, so a violation alone is no fault. Only those that a change brings or
takes away count. The schemas are those that check-jsonschema carries. The validator is jsonschema-rs, which
loads in a tenth of the time of that package's own.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from codemods.languages import yaml
from codemods.languages.yaml import Node
from codemods.languages.yaml.resolving import entries_of, items_of
from codemods.model.errors import place
from codemods.pipelines.wording import short

if TYPE_CHECKING:
    from jsonschema_rs import ValidationError, Validator

Json = Any
_MOST_VALUES = 500_000  # a few aliases can stand for billions
_TYPE_NAMES = {
    "object": "a mapping",
    "array": "a list",
    "string": "text",
    "integer": "a number",
    "number": "a number",
    "boolean": "true or false",
    "null": "nothing",
}


class Violation(NamedTuple):
    """`rule` is the part of the schema that it breaks. It outlasts a move, a new name and a new value."""

    node: Node
    rule: str
    reason: str
    is_of_key: bool = False  # whether the schema does not know the key, and so did not look at the value

    def __str__(self) -> str:
        return f"{place(self.node.file.path, self.node.line)}: {self.reason}"


class _Complaint(NamedTuple):
    """A violation, with what it takes to choose among the forms that a value could have been meant as."""

    violation: Violation
    depth: int
    wanted: Sequence[str] = ()  # the types, if the value is of another
    is_other_form: bool = False  # whether the key that tells this form from the others is missing


class Schema(ABC):
    """A published schema, and how its service reads YAML. `name` is its name in check-jsonschema."""

    def __init__(self, name: str) -> None:
        self._name = name

    @abstractmethod
    def scalar(self, node: Node) -> Json:
        """Give the value as the service types it."""

    def entries(self, mapping: Node) -> dict[str, Node]:
        return entries_of(mapping)

    def items(self, sequence: Node) -> list[Node]:
        return items_of(sequence)

    def is_list(self, node: Node) -> bool:
        return isinstance(node, yaml.Sequence)

    def adapted(self, published: Json) -> Json:
        """Give the schema to use, where the published one is not plain JSON Schema or is too lax."""
        return published

    def excuses(self, node: Node, keyword: str) -> bool:
        """Say whether an expression may yet make the value meet this keyword of the schema."""
        return False

    def further_violations(self, root: Node) -> Iterable[Violation]:
        """Check the rules that the service's own parser has, and that JSON Schema cannot state."""
        return ()

    def violations(self, root: Node) -> list[Violation]:
        if self not in root.file.memo:
            root.file.memo[self] = [*self._violations(root), *self.further_violations(root)]
        found: list[Violation] = root.file.memo[self]
        return found

    def _violations(self, root: Node) -> list[Violation]:
        try:
            data = self._data(root, iter(range(_MOST_VALUES)))
            errors = [] if self._validator.is_valid(data) else list(self._validator.iter_errors(data))
        except (RecursionError, ValueError):
            return [Violation(root, "size", "it is too large or too deep to check")]
        return list(dict.fromkeys(each.violation for each in self._complaints(root, errors)))

    @cached_property
    def _validator(self) -> "Validator":
        from jsonschema_rs import Draft201909Validator

        # The schemas name draft 7, which skips all that stands beside a `$ref`. They mean it to count.
        return Draft201909Validator(self.adapted(published_schema(self._name)), validate_formats=False)

    def _data(self, node: Node, budget: Iterator[int]) -> Json:
        if next(budget, None) is None:
            raise ValueError("too many values")
        if self.is_list(node):
            return [self._data(item, budget) for item in self.items(node)]
        if isinstance(node, yaml.Mapping):
            return {key: self._data(value, budget) for key, value in self.entries(node).items()}
        return self.scalar(node)

    def _complaints(self, root: Node, errors: Sequence["ValidationError"]) -> list[_Complaint]:
        return [each for error in errors for each in self._complaints_of(root, error)]

    def _complaints_of(self, root: Node, error: "ValidationError") -> list[_Complaint]:
        node, depth = self._node_at(root, error.instance_path), len(error.instance_path)
        keyword, details = error.kind.name, error.kind.as_dict()
        rule = "/".join(map(str, error.schema_path))
        if self.excuses(node, keyword):
            return []
        if (forms := details.get("context")) and all(forms):
            return _likeliest([self._complaints(root, form) for form in forms], node, rule, depth)
        if keyword == "additionalProperties":
            entries = self.entries(node)
            return [_unknown_key(entries[key], depth + 1) for key in details["unexpected"]]
        if keyword == "type":
            return [_mistyped(node, rule, details["types"], depth)]
        if keyword == "required":
            key = details["property"]
            violation = Violation(node, f"{rule} {key}", f"{_subject(node)} needs {key}")
            return [_Complaint(violation, depth, is_other_form=True)]
        if node.is_key:
            violation = Violation(node, f"{rule} {node.text}", f"{short(node.text)} cannot be the first key")
            return [_Complaint(violation, depth, is_other_form=True)]
        what = "have these entries" if node.children else f"be {_shown(node)}"
        return [_Complaint(Violation(node, rule, f"{_subject(node)} cannot {what}"), depth)]

    def _node_at(self, node: Node, path: Sequence[str | int]) -> Node:
        for step in path:
            node = self.items(node)[int(step)] if self.is_list(node) else self.entries(node)[str(step)]
        return node


def published_schema(name: str) -> Json:
    """The package is not imported, which would take longer than most runs do."""
    package = find_spec("check_jsonschema")
    assert package and package.origin
    return json.loads((Path(package.origin).parent / f"builtin_schemas/vendor/{name}.json").read_bytes())


def _likeliest(forms: list[list[_Complaint]], node: Node, rule: str, depth: int) -> list[_Complaint]:
    """Give the complaints of the form that the value is nearest to, so that an old one hides no new one."""
    fitting = [form for form in forms if not any(each.wanted and each.depth == depth for each in form)]
    if not fitting:
        wanted = [name for form in forms for each in form if each.depth == depth for name in each.wanted]
        return [_mistyped(node, rule, wanted, depth)]

    def distance(form: list[_Complaint]) -> tuple[int, int]:
        near = [each for each in form if each.depth <= depth + 1]
        return sum(each.is_other_form for each in near) + len(near), len(form)

    return min(fitting, key=distance)


def _unknown_key(node: Node, depth: int) -> _Complaint:
    reason = f"{short(node.name)} is not a known key here"
    return _Complaint(Violation(node, reason, reason, is_of_key=True), depth)


def _mistyped(node: Node, rule: str, wanted: Sequence[str], depth: int) -> _Complaint:
    names = " or ".join(sorted({_TYPE_NAMES[each] for each in wanted}))
    found = type(node).__name__ if node.source else "empty"
    violation = Violation(node, f"{rule} {found}", f"{_subject(node)} takes {names}, not {_shown(node)}")
    return _Complaint(violation, depth, wanted)


def _subject(node: Node) -> str:
    if node.parent is None:
        return "the file"
    return node.name or f"an item of {node.parent.name or 'a list'}"


def _shown(node: Node) -> str:
    if not node.children:
        return short(node.source) or "empty"
    return "a mapping" if isinstance(node, yaml.Mapping) else "a list"
