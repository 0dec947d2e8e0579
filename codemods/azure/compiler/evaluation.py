"""Evaluating an expression. Where a part is unknown, the result is the expression that is left."""

from collections import ChainMap
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field

from codemods.azure.compiler.expressions import Call, Expression, Literal, Lookup, Name, walk
from codemods.azure.compiler.functions import FUNCTIONS, members
from codemods.azure.compiler.values import Map, Unknown, Value, literal, pending_body, to_boolean, to_string
from codemods.model.errors import CodemodsError, did_you_mean

CONTEXTS = ("parameters", "variables")
_VARIABLES = Unknown("variables")
_PREDEFINED = ("build.", "system.", "resources.", "pipeline.")
# For the functions that stop early: which value decides.
_DECIDES: dict[str, Callable[[Value], bool]] = {
    "and": lambda value: not to_boolean(value),
    "or": to_boolean,
    "coalesce": lambda value: value not in (None, ""),
}


@dataclass
class Variables:
    """By lower-case name. `outer` are those of the files that include this one."""

    own: ChainMap[str, Value]
    outer: Mapping[str, Value]
    asked: set[str] = field(default_factory=set)  # the names that were looked for in `outer`

    def get(self, name: str) -> Value:
        key = name.lower()
        for scope in self.own.maps:
            if key in scope:
                return scope[key]
        self.asked.add(key)
        if key in self.outer or key.startswith(_PREDEFINED):
            value = self.outer.get(key)
            return Unknown(f"variables[{literal(name)}]", likely=getattr(value, "likely", value))
        return None


@dataclass
class Context:
    parameters: Map
    strict: bool  # reading an undeclared parameter is an error
    variables: Variables
    loops: Mapping[str, Value] = field(default_factory=dict)


class _Filtered(list[Value]):
    """The result of `.*`: a further lookup applies to each item."""


def name_faults(expression: Expression, loops: Collection[str]) -> Iterator[str]:
    """What the service reports before it evaluates anything, so also past `and(false, ...)`."""
    for part in walk(expression):
        if isinstance(part, Name) and part.name.lower() not in (*CONTEXTS, *loops):
            yield f"unknown name {part.name}.{did_you_mean(part.name, [*CONTEXTS, *loops])}"
        if isinstance(part, Call):
            function = FUNCTIONS.get(part.name.lower())
            if function is None:
                yield f"{part.name} is not a function of template expressions"
            elif not function.least <= len(part.arguments) <= function.most:
                amount = "few" if len(part.arguments) < function.least else "many"
                yield f"too {amount} arguments for {part.name}"


def evaluate(expression: Expression, context: Context) -> Value:
    if isinstance(expression, Lookup):
        return _look_up(expression, context)
    if isinstance(expression, Literal):
        return expression.value
    if isinstance(expression, Call):
        return _call(expression, context)
    name = expression.name.lower()
    if name in context.loops:
        return context.loops[name]
    # The service adds its own variables, so the whole set is never known.
    return context.parameters if name == "parameters" else _VARIABLES


def _look_up(lookup: Lookup, context: Context) -> Value:
    target = evaluate(lookup.target, context)
    if lookup.key and isinstance(target, Map) and (pair := target.index.get(lookup.key)):
        return pair.value
    if lookup.index is None:
        if isinstance(target, Unknown):
            return Unknown(f"{target.expression}.*")
        items = target if isinstance(target, _Filtered) else [target]
        return _Filtered(each for item in items for each in members(item))
    index = evaluate(lookup.index, context)
    if isinstance(target, Unknown) or isinstance(index, Unknown):
        if getattr(target, "expression", "") == "variables" and not isinstance(index, Unknown):
            return context.variables.get(to_string(index))
        return Unknown(f"{literal(target)}[{literal(index)}]")
    if target is context.parameters and context.strict and to_string(index) not in target:
        hint = did_you_mean(to_string(index), (pair.key for pair in target))
        raise CodemodsError(f"the parameter {to_string(index)} is not declared.{hint}")
    if isinstance(target, _Filtered):
        return _Filtered(found for item in target if (found := _member(item, index)) is not None)
    return _member(target, index)


def _member(target: Value, index: Value) -> Value:
    if isinstance(target, Map):
        key = to_string(index)
        return target.get(key) if key in target else target.settled().get(key)
    position = to_string(index)
    if not isinstance(target, list) or not position.isdecimal():
        return None
    if any(map(pending_body, target[: int(position) + 1])):
        return Unknown(f"{literal(target)}[{position}]")
    return target[int(position)] if int(position) < len(target) else None


def _is_known(value: Value) -> bool:
    if isinstance(value, str):
        return not isinstance(value, Unknown)
    if isinstance(value, Map):
        return all(_is_known(key) and _is_known(each) for key, each, _ in value)
    return not isinstance(value, list) or all(map(_is_known, value))


def _call(call: Call, context: Context) -> Value:
    name = call.name.lower()
    decides = _DECIDES.get(name)
    values = []
    for argument in call.arguments:
        values.append(evaluate(argument, context))
        if decides and not isinstance(values[-1], Unknown) and decides(values[-1]):
            if name != "coalesce":
                return name == "or"
            break
    if decides or name == "iif":
        known = not any(isinstance(value, Unknown) for value in (values if decides else values[:1]))
    else:
        known = all(map(_is_known, values))
    if known:
        return FUNCTIONS[name].apply(*values)
    return Unknown(f"{call.name}({', '.join(map(literal, values))})")
