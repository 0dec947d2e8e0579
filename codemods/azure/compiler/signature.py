"""The parameters that a file declares, and the checks that arguments must pass."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from codemods.azure.compiler.conversions import parse_number, typed
from codemods.azure.compiler.items import in_long_form, misfits
from codemods.azure.compiler.journal import Journal
from codemods.azure.compiler.values import (
    Map,
    Pair,
    Under,
    Unknown,
    Value,
    as_list,
    as_text,
    decided,
    is_null,
    literal,
)
from codemods.languages.yaml import Node
from codemods.languages.yaml.faults import fault
from codemods.model.errors import CodemodsError, did_you_mean

_SECTIONS = {"step": "steps", "job": "jobs", "deployment": "jobs", "stage": "stages"}
_OF_PIPELINES = ("environment", "filePath", "pool", "secureFile", "serviceConnection")
_TEXTS = ("string", *_OF_PIPELINES)
_SCALARS = ("string", "number", "boolean")
_KEYS = ("name", "displayName", "type", "default", "values")
_TYPES = (
    *_TEXTS,
    *("number", "boolean", "object", "legacyObject", "stringList"),
    *(kind + suffix for kind in (*_SECTIONS, "container") for suffix in ("", "List")),
)
Include = Callable[[str, list[Value], Node], list[Value]]  # expands the templates in a section's items


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    node: Node
    default: Pair | None
    values: tuple[Value, ...] = ()
    declaration: Map | None = None  # none in the old form, which has only defaults

    @property
    def is_scalar(self) -> bool:
        return self.kind in _SCALARS

    @property
    def declared_type(self) -> str:
        """`kind` is `string` for all types of text."""
        return (self.declaration and self.declaration.text("type")) or self.kind

    @property
    def section(self) -> str | None:
        """The section whose items it takes, if any."""
        return _SECTIONS.get(self.kind.removesuffix("List"))

    @cached_property
    def choices(self) -> tuple[str, ...]:
        """All that it can be, or nothing if there is no end to that."""
        if self.kind == "boolean":
            return "false", "true"
        return tuple(map(_as_strings, self.values)) if self.is_scalar else ()

    @cached_property
    def fixed_default(self) -> Value:
        """It is converted once, since some run to hundreds of lines. It must be unable to call templates."""
        assert self.default
        return self.converted(self.default)

    def unknown(self) -> Unknown:
        return Unknown(f"parameters.{self.name}", kind=self.kind, choices=self.choices)

    def converted(self, argument: Pair) -> Value:
        value, kind = argument.value, self.kind
        if kind == "legacyObject":
            return _as_strings(value)
        if kind == "object":
            return typed(value)
        if self.is_scalar:
            result = _scalar(value, kind)
        elif kind.endswith("List"):
            result = [] if is_null(value) or value == "" else value if isinstance(value, list) else None
        else:
            result = value if isinstance(value, Map) else None
        if result is None:
            shown = {Map: "a mapping", list: "a list"}.get(type(value)) or literal(value)
            raise fault(
                argument.node, f"the parameter {self.name} is of type {kind}, and cannot take {shown}"
            )
        if self.is_scalar:
            self._check_values([result], argument)
        elif kind == "stringList":
            self._check_values(_as_strings(result), argument)
        return result

    def _check_values(self, given: list[Value], argument: Pair) -> None:
        kind = self.kind
        allowed = [_scalar(each, kind) for each in self.values]
        for each in given:
            if isinstance(each, list) or (isinstance(each, Map) and not each.undecided):
                raise fault(
                    argument.node, f"the parameter {self.name} is of type {kind}, and takes only texts"
                )
            if allowed and each not in allowed and not isinstance(each, Unknown | Map):
                choices = ", ".join(map(literal, allowed))
                raise fault(
                    argument.node, f"{literal(each)} is not a value of {self.name}, which takes {choices}"
                )

    def declaration_faults(self) -> Iterator[CodemodsError]:
        """The service checks a default even if every caller passes a value."""
        for key, value, node in self.declaration or ():
            if key not in _KEYS:
                yield fault(node, f"a parameter has no setting {key}.{did_you_mean(key, _KEYS)}")
            elif key == "values" and not isinstance(value, list):
                yield fault(node, f"the values of {self.name} must be a list")
        if self.default and self.kind not in ("object", "legacyObject"):
            try:
                items = self.converted(self.default)
            except CodemodsError as error:
                yield error
            else:
                yield from (self.misfit(pair) for pair, is_sure in misfits(items, self.kind) if is_sure)

    def misfit(self, first: Pair) -> CodemodsError:
        return fault(
            first.node, f"the parameter {self.name} is of type {self.kind}, and takes no {first.key}"
        )

    def given_unknown(self, value: Unknown, journal: Journal) -> str:
        """A change of type shows in the expression, since a test or a comparison can tell."""
        if self.values and not (value.choices and set(value.choices) <= set(self.choices)):
            journal.doubt(f"{value.expression} must be one of {literal(list(self.values))}")
        if self.kind in (value.kind, "object"):
            return value
        if (self.kind == "string" and not value.may_be_list) or (
            self.kind == "legacyObject" and value.kind in _SCALARS
        ):
            return as_text(value)
        if self.is_scalar or value.kind not in ("", "object", "legacyObject"):
            journal.doubt(f"{value.expression} must be of type {self.kind}")
        keeps_text = "" if self.is_scalar else value
        return Unknown(f"{self.kind}({value.expression})", keeps_text, kind=self.kind)


class Signature:
    def __init__(self, declarations: Value, node: Node) -> None:
        self._node = node
        self.strict = isinstance(declarations, list)
        if isinstance(declarations, Map):
            declared = [Parameter(pair.key, "legacyObject", pair.node, pair) for pair in declarations]
        elif self.strict or is_null(declarations):
            declared = [_declaration(item, node) for item in declarations or ()]
        else:
            raise fault(node, "parameters must be a list or a mapping")
        self.parameters: dict[str, Parameter] = {}  # by name, in lower case
        for each in declared:
            if self.parameters.setdefault(each.name.lower(), each) is not each:
                raise fault(each.node, f"the parameter {each.name} is declared twice")
        self._faults = [error for each in declared for error in each.declaration_faults()]
        self.template_faults = [
            fault(each.node, f"a template's parameter cannot be of type {each.declared_type}; use string")
            for each in declared
            if each.declared_type in _OF_PIPELINES
        ]

    def bind(
        self, arguments: Map, call: Node, journal: Journal, from_caller: Include, from_here: Include
    ) -> Map:
        """Give the parameters' values. `from_caller` expands calls in arguments, `from_here` in defaults."""
        journal.tolerate(*self._faults)
        given, unnamed = _by_name(arguments)

        def default(parameter: Parameter, is_certain: bool) -> Value:
            if parameter.default is None:
                if is_certain and not unnamed:
                    raise fault(call, f"the parameter {parameter.name} needs a value")
                journal.doubt(f"the parameter {parameter.name} needs a value in {literal(arguments)}")
                value = None
            else:
                journal.take(parameter.default.node)
                if parameter.section:
                    value = _value(parameter, parameter.default, journal, from_here)
                else:
                    value = parameter.fixed_default
            if unnamed:
                passed = f"argument({literal(parameter.name)}, {', '.join(unnamed)}, {literal(value)})"
                return Unknown(passed, kind=parameter.kind)
            return value

        bound = []
        extra = {
            key: _undeclared(options[0][0]) for key, options in given.items() if key not in self.parameters
        }
        for key, parameter in (self.parameters | extra).items():
            options = []
            for pair, under in given.get(key, ()):
                with journal.branch(under, pair.node, pair.value):
                    options.append((self._argument(parameter, pair, journal, from_caller), under))
            value = decided(options, partial(default, parameter, not options))
            bound.append(Pair(parameter.name, value, parameter.node))
        if not self.strict:
            bound += (pair for pair in arguments if unnamed and isinstance(pair.key, Unknown))
        return Map(bound, self._node)

    def _argument(self, parameter: Parameter, argument: Pair, journal: Journal, include: Include) -> Value:
        if self.strict and parameter.name.lower() not in self.parameters:
            hint = did_you_mean(argument.key, (each.name for each in self.parameters.values()))
            raise fault(argument.node, f"{self._node.file.path} has no parameter {argument.key}.{hint}")
        return _value(parameter, argument, journal, include)


def _by_name(arguments: Map) -> tuple[dict[str, list[tuple[Pair, Under]]], list[str]]:
    """Give the places that may give each argument, and a spelling of those whose names are not known."""
    given: dict[str, list[tuple[Pair, Under]]] = {}
    unnamed = []
    for pair, under in arguments.branches():
        if isinstance(pair.key, Unknown):
            unnamed.append(f"{literal(pair.key)}: {literal(pair.value)} when {' and '.join(under)}")
        else:
            given.setdefault(pair.key.lower(), []).append((pair, under))
    return given, unnamed


def _undeclared(argument: Pair) -> Parameter:
    return Parameter(argument.key, "legacyObject", argument.node, argument._replace(value=None))


def _value(parameter: Parameter, argument: Pair, journal: Journal, include: Include) -> Value:
    if isinstance(argument.value, Unknown):
        return parameter.given_unknown(argument.value, journal)
    value, section = parameter.converted(argument), parameter.section
    for first, is_sure in misfits(value, parameter.kind):
        if is_sure:
            journal.tolerate(parameter.misfit(first))
        else:
            journal.doubt(f"{parameter.name}, of type {parameter.kind}, must take {first.key}")
    if section is None:
        return value
    items = in_long_form(include(section, as_list(value), argument.node), section)
    return items if isinstance(value, list) or len(items) != 1 else items[0]


def _declaration(item: Value, node: Node) -> Parameter:
    if not isinstance(item, Map) or not item.pairs or item.pairs[0].key != "name":
        raise fault(item.node if isinstance(item, Map) else node, "a parameter must start with its name")
    kind = item.text("type") or "string"
    if kind not in _TYPES:
        raise fault(item.node, f"unknown parameter type {kind}.{did_you_mean(kind, _TYPES)}")
    values = item.get("values")
    listed = tuple(values) if isinstance(values, list) else ()
    kind = "string" if kind in _TEXTS else str(kind)
    return Parameter(item.text("name"), kind, item.node, item.pair("default"), listed, item)


def _as_strings(value: Value) -> Value:
    if isinstance(value, Map):
        return Map([pair._replace(value=_as_strings(pair.value)) for pair in value], value.node)
    if isinstance(value, list):
        return [_as_strings(item) for item in value]
    if isinstance(value, Unknown):
        return as_text(value) if value.kind in _SCALARS else value
    return "" if is_null(value) else as_text(value)


def _scalar(value: Value, kind: str) -> Value:
    """Give None if the value does not fit."""
    if isinstance(value, Map | list):
        return None
    text = _as_strings(value)
    if kind == "boolean":
        return {"true": True, "false": False}.get(text.lower())
    # None is a lookup that missed here, and may not on the service.
    return parse_number("0" if value is None else text) if kind == "number" else text
