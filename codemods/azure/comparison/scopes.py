"""The variables of a pipeline, stage, job or leg at run time, as far as the YAML tells."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

from codemods.azure.compiler.values import (
    Map,
    Under,
    Unknown,
    Value,
    either,
    literal,
    qualified,
    spelling_of,
    to_string,
)
from codemods.azure.compiler.variables import entries_of
from codemods.azure.macros import MACRO, lookup_of
from codemods.model.errors import CodemodsError

RUNTIME = re.compile(r"\s*\$\[(.*)\]\s*", re.DOTALL)
_MAX_MACRO_DEPTH = 50
_MAX_TEXT = 1_000_000


class Variable(NamedTuple):
    name: str
    value: str
    level: str  # pipeline, stage, job or leg
    groups_before: int
    traits: str = ""  # such as `readonly`


class Scope(NamedTuple):
    """`groups` are variable groups and all else that may set variables of any name, in their order."""

    variables: Mapping[str, Variable] = {}  # by name, in lower case
    groups: tuple[str, ...] = ()

    def with_blocks(self, owner: Map, level: str) -> "Scope":
        scope = self
        for pair, under in owner.options("variables"):
            scope = scope.with_block(pair.value, level, under)
        return scope

    def with_block(self, block: Value, level: str, around: Under = ()) -> "Scope":
        variables, groups = dict(self.variables), list(self.groups)
        for entry, under in entries_of(block, around):
            is_direct = not under and level != "leg" and isinstance(entry, Map)
            if is_direct and (plain := _plain(entry, level, len(groups))):
                key, variable = plain
                earlier = variables.get(key)
                variables[key] = (
                    variable._replace(traits=earlier.traits) if earlier and earlier.traits else variable
                )
                continue
            name = entry.get("name") if isinstance(entry, Map) else None
            if name is None or isinstance(name, Unknown):
                groups.append(_group_of(entry, level, under))
                continue
            name = to_string(name)
            earlier, value = variables.get(name.lower()), _value_of(entry)
            traits = (earlier.traits if earlier else "") + _traits_of(entry, under)
            if under:
                value = either(under, value, _fallback(earlier, groups))
            if level != "leg" or not name.lower().startswith("system."):
                variables[name.lower()] = Variable(name, value, level, len(groups), traits)
        return Scope(variables, tuple(groups))

    def later_groups(self, variable: Variable) -> int:
        return len(self.groups) - variable.groups_before

    def read_too_early(self, name: str) -> list[str]:
        """List the `$[ ]` variables that this one reads, and that stand after it. They may not be set yet."""
        names, text = list(self.variables), self.variables[name].value
        return sorted(
            later
            for later in names[names.index(name) + 1 :]
            if RUNTIME.fullmatch(self.variables[later].value)
            and re.search(lookup_of(later), text, re.IGNORECASE)
        )

    def known(self, name: str) -> str | None:
        """Give the value of a variable that nothing else may override."""
        variable = self.variables.get(name)
        if variable is None or self.later_groups(variable) or RUNTIME.fullmatch(variable.value):
            return None
        return variable.value

    def substituted(self, text: str, unsure: Collection[str] = (), inside: tuple[str, ...] = ()) -> str:
        """Replace each macro whose value is known, but for those in `unsure`."""

        if "$(" not in text:
            return text

        def fill(macro: re.Match[str]) -> str:
            name = macro[1].lower()
            value = None if name in unsure or name in inside else self.known(name)
            if value is None:
                return macro[0]
            return (
                self.substituted(value, unsure, (*inside, name)) if len(inside) < _MAX_MACRO_DEPTH else value
            )

        result = MACRO.sub(fill, text)
        if len(result) > _MAX_TEXT and inside:
            raise CodemodsError(f"the variable {inside[0]} grows past the limit of {_MAX_TEXT:,} characters")
        return result


@lru_cache(maxsize=4096)
def _plain(entry: Map, level: str, groups_before: int) -> tuple[str, Variable] | None:
    """Read an entry that has only a name and a value. Shared ones are included by every job."""
    name = entry.text("name")
    is_plain = entry.index.keys() == {"name", "value"} and not isinstance(name, Unknown)
    return (name.lower(), Variable(name, _value_of(entry), level, groups_before)) if is_plain else None


def _value_of(entry: Map) -> str:
    value = entry.get("value")
    return literal(value) if isinstance(value, Map | list) else entry.text("value")


def _traits_of(entry: Map, under: Under) -> str:
    return "".join(
        qualified(f", {key}: {literal(value).lower()}", tests)
        for (key, value, _), tests in entry.branches(under)
        if key not in ("name", "value") and (key, to_string(value).lower()) != ("readonly", "false")
    )


def _group_of(entry: Value, level: str, under: Under) -> str:
    is_group = isinstance(entry, Map) and entry.index.keys() == {"group"}
    return qualified(f"{spelling_of(entry.get('group') if is_group else entry)} of the {level}", under)


def _fallback(earlier: Variable | None, groups: list[str]) -> Value:
    """Give what a variable holds if the branch that sets it is not taken. A later group may have set it."""
    if earlier is None:
        return None
    later = groups[earlier.groups_before :]
    return [earlier.value, *later] if later else earlier.value
