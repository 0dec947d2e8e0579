"""The data of a pipeline. Each value knows where it is written, however it was merged or copied."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from codemods.languages.yaml import Node
from codemods.languages.yaml.limits import MAX_VALUES
from codemods.model.errors import CodemodsError

Scalar = str | int | float | bool | None


@dataclass(frozen=True, eq=False)
class Value:
    """`node` holds the content. `written` is what stands at the key: that node, an alias or a reference.

    `via` is all else that it took to bring the value here, such as aliases and the defaults of inputs.
    `overridden` are the values that stood under the same key before a merge.
    """

    data: "Scalar | list[Value] | dict[str, Value]"
    node: Node
    written: Node
    via: tuple[Node, ...] = ()
    overridden: tuple["Value", ...] = ()
    size: int = field(init=False)

    def __post_init__(self) -> None:
        size = 1 + sum(child.size for child in self.children)
        if size > MAX_VALUES:
            raise self.error(f"it comes to more than the limit of {MAX_VALUES} values")
        object.__setattr__(self, "size", size)

    @property
    def entries(self) -> dict[str, "Value"]:
        return self.data if isinstance(self.data, dict) else {}

    @property
    def children(self) -> list["Value"]:
        return self.data if isinstance(self.data, list) else list(self.entries.values())

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.data, dict)

    @property
    def is_reference(self) -> bool:
        return self.node.tag == "!reference"

    @property
    def is_unseen(self) -> bool:
        """It is a reference that could not be followed, or has an input that only a run fills in."""
        return self.is_reference or is_open(self.text)

    @property
    def has_reference(self) -> bool:
        """Tell whether a part of it is a reference that has not been followed."""
        return any(each.is_reference for each in self.walk())

    @property
    def text(self) -> str:
        """Return a scalar as Ruby spells it. It is empty for all else."""
        return "" if isinstance(self.data, list | dict) else spelled(self.data)

    def get(self, *keys: str) -> "Value | None":
        """Return the value under these nested keys. A null counts as absent, as it does for GitLab."""
        value = self
        for key in keys:
            if key not in value.entries:
                return None
            value = value.entries[key]
        return None if value.data is None else value

    def text_at(self, *keys: str) -> str:
        value = self.get(*keys)
        return value.text if value else ""

    def items(self, *keys: str) -> list["Value"]:
        """List the items under these keys, with inner lists flattened. Another value is one item."""
        value = self.get(*keys)
        if value is None:
            return []
        if not isinstance(value.data, list) or value.is_reference:
            return [value]
        return [item for child in value.data for item in child.items() or _null(child)]

    def plain(self) -> Any:
        """Return the value as Python data. A reference that could not be followed is kept as text."""
        if isinstance(self.data, dict):
            return {key: value.plain() for key, value in self.data.items()}
        if isinstance(self.data, list):
            items = [each.plain() for each in self.data]
            return f"!reference {as_text(items)}" if self.is_reference else items
        return self.data

    def walk(self) -> Iterator["Value"]:
        pending = [self]
        while pending:
            value = pending.pop()
            yield value
            pending += reversed(value.children)

    def versions(self) -> Iterator["Value"]:
        """This value, and all that it overrides, from the strongest."""
        pending, seen = [self], set()
        while pending:
            value = pending.pop()
            if value not in seen:
                seen.add(value)
                yield value
                pending += reversed(value.overridden)

    def nodes(self) -> Iterator[Node]:
        """Yield all the nodes that have a part in it."""
        for value in self.walk():
            yield from (value.node, value.written, *value.via)

    def standing_at(self, written: Node, *via: Node) -> "Value":
        """This value as an alias, a reference or an input puts it somewhere else."""
        return replace(self, written=written, via=(*self.via, self.written, *via), overridden=())

    def error(self, reason: str) -> CodemodsError:
        return CodemodsError(reason, self.written.file.path, self.written.line)


def is_open(text: str) -> bool:
    """Tell whether the text holds an input that only a run can fill in."""
    return "$[[" in text


def _null(value: Value) -> list[Value]:
    return [value] if value.data is None else []


def spelled(scalar: Scalar) -> str:
    if scalar is None:
        return ""
    return str(scalar).lower() if isinstance(scalar, bool) else str(scalar)


def as_text(data: object) -> str:
    """Equal data has one spelling, and each type has another."""
    return json.dumps(data, sort_keys=True, ensure_ascii=False)


def merged(base: Value, over: Value, *, is_include: bool = False) -> Value:
    """Mappings merge key by key, and any other value replaces the one below it.

    A file is included in order to be overridden, so what loses there still has a part in the result.
    """
    overridden = (*over.overridden, base)
    if not (base.is_mapping and over.is_mapping):
        lost = tuple(base.nodes()) if is_include else ()
        return replace(over, via=(*over.via, *lost), overridden=overridden)
    entries = dict(base.entries)
    for key, value in over.entries.items():
        entries[key] = merged(entries[key], value, is_include=is_include) if key in entries else value
    via = tuple(dict.fromkeys((*over.via, base.node, base.written, *base.via)))
    return replace(over, data=entries, via=via, overridden=overridden)
