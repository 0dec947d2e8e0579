"""Evaluating an expression. Where a part is unknown, the result is the expression that is left."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from codemods.azure.compiler.conversions import to_boolean
from codemods.azure.compiler.expressions import Expression, FunctionCall, Literal, Lookup, Name, walk
from codemods.azure.compiler.functions import FUNCTIONS, check_size, members
from codemods.azure.compiler.undecided import pending_body
from codemods.azure.compiler.values import Map, Unknown, Value, as_text, decided, kind_of, literal, to_string
from codemods.azure.compiler.variables import TemplateVariables
from codemods.model.errors import CodemodsError, did_you_mean

CONTEXTS = ("parameters", "variables")
_VARIABLES = Unknown("variables")
# To these, an argument of the old form is as text: that form turns every scalar into text.
_OF_SCALARS = ("eq", "ne", "in", "notin", "startswith", "endswith", "and", "or", "not")
# For the functions that stop early: which value decides.
_DECIDES: dict[str, Callable[[Value], bool]] = {
    "and": lambda value: not to_boolean(value),
    "or": to_boolean,
    "coalesce": lambda value: value not in (None, ""),
}


@dataclass
class Context:
    parameters: Map
    variables: TemplateVariables
    # Gathers the reads of parameters that are not declared. None where a file need not declare them.
    undeclared: list[str] | None = None
    loops: Mapping[str, Value] = field(default_factory=dict)


class _Filtered(list[Value]):
    """The result of `.*`: a further lookup applies to each item."""


def name_faults(expression: Expression, loops: Collection[str]) -> Iterator[str]:
    """Yield what the service reports before it evaluates anything, so also past `and(false, ...)`."""
    for part in walk(expression):
        if isinstance(part, Name) and part.name.lower() not in (*CONTEXTS, *loops):
            yield f"unknown name {part.name}.{did_you_mean(part.name, [*CONTEXTS, *loops])}"
        if isinstance(part, FunctionCall):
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
    if isinstance(expression, FunctionCall):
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
        items = target if isinstance(target, _Filtered) else [target]
        if not all(map(_has_known_members, items)):
            return Unknown(f"{literal(target)}.*", kind="object")
        return _Filtered(each for item in items for each in members(item))
    index = evaluate(lookup.index, context)
    if isinstance(target, Unknown) or isinstance(index, Unknown):
        if getattr(target, "expression", "") == "variables" and not isinstance(index, Unknown):
            return context.variables.get(to_string(index))
        return Unknown(f"{literal(target)}[{literal(index)}]")
    if target is context.parameters and context.undeclared is not None and to_string(index) not in target:
        context.undeclared.append(to_string(index))
    if isinstance(target, _Filtered):
        return _Filtered(found for item in target if (found := _member(item, index)) is not None)
    return _member(target, index)


def _has_known_members(value: Value) -> bool:
    if isinstance(value, list):
        return not any(
            pending_body(each) or (isinstance(each, Unknown) and each.may_be_list) for each in value
        )
    return not value.undecided if isinstance(value, Map) else not isinstance(value, Unknown)


def _member(target: Value, index: Value) -> Value:
    key = to_string(index)
    if isinstance(target, Map):
        if key in target or not target.undecided:
            return target.get(key)
        if not any(isinstance(pair.key, Unknown) for pair, _ in target.branches()):
            return decided([(pair.value, under) for pair, under in target.options(key)], lambda: None)
        target = Map([pair for pair in target if isinstance(pair.key, Unknown)], target.node)
    elif isinstance(target, list) and key.isdecimal():
        if _has_known_members(target[: int(key) + 1]):
            return target[int(key)] if int(key) < len(target) else None
    elif not isinstance(target, Unknown):
        return None
    return Unknown(f"{literal(target)}[{literal(index)}]")


def _is_known(value: Value) -> bool:
    if isinstance(value, str):
        return not isinstance(value, Unknown)
    if isinstance(value, Map):
        return all(_is_known(key) and _is_known(each) for key, each, _ in value)
    return not isinstance(value, list) or all(map(_is_known, value))


def _call(call: FunctionCall, context: Context) -> Value:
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
    return FUNCTIONS[name].apply(*values) if known else _left_over(name, values)


def _left_over(name: str, values: list[Value]) -> Value:
    """Spell the call. One that only restates a boolean, as `eq(flag, true)` does, is that boolean."""
    function = FUNCTIONS[name]
    if name in _OF_SCALARS:
        values = [as_text(each) if kind_of(each) == "legacyObject" else each for each in values]
    flag, *others = (value for value in values if not _is_known(value))
    if not others and isinstance(flag, Unknown) and flag.kind == function.kind == "boolean":
        with suppress(CodemodsError):
            on, off = (
                function.apply(*(state if v is flag else v for v in values)) for state in (True, False)
            )
            if on != off:
                return flag if on else Unknown(f"not({flag.expression})", kind="boolean")
    expression = f"{name}({', '.join(map(literal, values))})"
    check_size(len(expression))
    return Unknown(expression, kind=function.kind)
