"""A call's arguments, and the template's expressions with those arguments put in."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from codemods.azure.compiler import conversions, expressions, values
from codemods.azure.compiler.expressions import Expression, FunctionCall, Literal, Lookup, Name
from codemods.azure.compiler.functions import FUNCTIONS
from codemods.azure.expressions import sole_expression
from codemods.azure.structure import UNTYPED, is_directive, type_of
from codemods.languages import yaml
from codemods.languages.yaml.quoting import Unquoted
from codemods.model.errors import CodemodsError, Decline

from .._names import NAME
from . import places

_TAKE_LISTS = ("length", "join", "containsvalue", "converttojson", "coalesce", "iif")


@dataclass(frozen=True)
class Given:
    """A value as the caller or a default writes it, and the `type` that it is received as."""

    parameter: str
    node: yaml.Node
    type: str
    caller: yaml.Node | None  # the document whose parameters its expressions read

    @property
    def is_collection(self) -> bool:
        return not isinstance(self.node, yaml.Scalar)

    @property
    def is_text(self) -> bool:
        return self.type not in ("boolean", "number", "object", "stringList", *places.ITEM_TYPES)

    def inner(self, node: yaml.Node) -> "Given":
        return replace(self, node=node)

    def members(self) -> list[yaml.Node]:
        """Decline if an expression decides which there are."""
        for child in self.node.children:
            is_spliced = child.key is None and (
                (sole_expression(child.text) and not self.inner(child).is_one_value())
                or any(map(is_directive, child.children[:1]))
            )
            if is_spliced or "${{" in child.name:
                raise Decline("the template looks into an argument whose entries depend on an expression")
        return self.node.children

    def is_one_value(self) -> bool:
        return self._source_type(self._parsed()) in ("string", "boolean", "number")

    def expression(self) -> Expression:
        """Give a scalar, as it would be written inside `${{ }}`."""
        if "${{" not in self.node.text:
            return Literal(self._constant())
        if sole_expression(self.node.text):
            return self._converted(self._parsed())
        parts = expressions.split(self.node.text)
        pattern = "".join(
            f"{{{at // 2}}}" if at % 2 else part.replace("{", "{{").replace("}", "}}")
            for at, part in enumerate(parts)
        )
        return self._checked(
            FunctionCall("format", (Literal(pattern), *map(expressions.parse, parts[1::2]))), "string"
        )

    def _parsed(self) -> Expression:
        return expressions.parse(expressions.split(self.node.text)[1])

    def _constant(self) -> values.Value:
        assert isinstance(self.node, yaml.Scalar)
        text = self.node.text
        if self.node.source == "~":
            raise Decline("an argument is ~, which may be read as null or as text", "write null or '~'")
        written = text if self.node.style else Unquoted(text)
        if self.type == "boolean" and text.lower() in ("true", "false"):
            return text.lower() == "true"
        if self.type == "number" and (number := conversions.parse_number(text or "0")) is not None:
            return number
        if self.type in ("boolean", "number"):
            raise Decline(f"an argument is not of the type {self.type}, which its parameter has")
        if self.is_text:
            return "" if values.is_null(written) else text
        return None if self.type in places.ITEM_TYPES and not text else conversions.typed(written)

    def _source_type(self, expression: Expression) -> str:
        if name := expressions.member(expression, "parameters"):
            return type_of(self.caller, name)
        if isinstance(expression, FunctionCall) and expression.name.lower() in FUNCTIONS:
            return FUNCTIONS[expression.name.lower()].kind
        return "string" if expressions.member(expression, "variables") else ""

    def _converted(self, expression: Expression) -> Expression:
        source = self._source_type(expression)
        if self.type == UNTYPED and source not in ("boolean", "number"):
            return self._checked(expression, source if source == "string" else self.type)
        if self.is_text and source != "string":
            return FunctionCall("format", (Literal("{0}"), expression))
        return self._checked(expression, source)

    def _checked(self, expression: Expression, source: str) -> Expression:
        if self.type == "boolean" and source != "boolean":
            return FunctionCall("eq", (Literal("true"), expression))  # the text 'false' would count as true
        if self.type == "number" and source != "number":
            raise Decline("a number is passed as an expression that may be text")
        return expression

    def unwritable(self) -> Decline:
        return Decline(
            f"an expression that the call does not decide uses {self.parameter}, "
            "and a list or mapping cannot be written inside one",
            "keep the call",
        )

    def data(self) -> values.Value:
        """Give the whole value, if it holds no expression."""
        if "${{" in self.node.source or self.type in places.ITEM_TYPES:
            raise self.unwritable()
        if isinstance(self.node, yaml.Mapping):
            pairs = (values.Pair(each.name, self.inner(each).data(), each) for each in self.node.children)
            return values.Map(pairs, self.node)
        return (
            [self.inner(each).data() for each in self.node.children]
            if self.is_collection
            else self._constant()
        )


Term = Expression | Given
Names = Mapping[str, Given | Mapping[str, Term]]  # `parameters`, and the variables of unrolled loops


def resolved(expression: Expression, names: Names) -> Term:
    """Give the expression with the arguments put in, and worked out as far as they decide it."""
    if isinstance(expression, Name) and (bound := names.get(expression.name.lower())) is not None:
        if not isinstance(bound, Given):
            raise Decline(f"the template uses `{expression.name}` as a whole")
        return bound
    if isinstance(expression, Lookup):
        return _looked_up(expression, names)
    if isinstance(expression, FunctionCall):
        return _called(expression, [resolved(each, names) for each in expression.arguments])
    return expression


def as_expression(term: Term) -> Expression:
    if isinstance(term, Given) and term.is_collection:
        raise term.unwritable()
    return term.expression() if isinstance(term, Given) else term


def as_scalar(term: Term) -> Expression:
    """Write the term where no list fits. A parameter of the old form has turned other values into text."""
    if isinstance(term, Given) and term.type == UNTYPED and not term.is_collection:
        return replace(term, type="string").expression()
    return as_expression(term)


def _looked_up(lookup: Lookup, names: Names) -> Term:
    index = as_expression(resolved(lookup.index, names)) if lookup.index else None
    key = values.to_string(index.value).lower() if isinstance(index, Literal) else None
    bound = names.get(lookup.target.name.lower()) if isinstance(lookup.target, Name) else None
    if isinstance(bound, Mapping) and key is not None:
        return bound.get(key, Literal(None))
    target = resolved(lookup.target, names)
    if isinstance(target, Given) and target.is_collection and key is not None:
        if target.type in places.ITEM_TYPES:
            raise Decline("the template inspects the steps or jobs that it is given")
        found = (
            each for each in target.members() if (each.name if each.key else str(each.index)).lower() == key
        )
        return next((target.inner(each) for each in found), Literal(None))
    inner = as_expression(target)
    return Literal(None) if isinstance(inner, Literal) else Lookup(inner, index)


def _called(call: FunctionCall, terms: list[Term]) -> Term:
    name = call.name.lower()
    written = as_expression if name in _TAKE_LISTS else as_scalar
    arguments = [
        Literal(each.data()) if isinstance(each, Given) and each.is_collection else written(each)
        for each in terms
    ]
    known = [each.value for each in arguments if isinstance(each, Literal)]
    if name in FUNCTIONS and len(known) == len(arguments):
        with suppress(CodemodsError, TypeError):  # a faulty call stays as it is, and as faulty
            result = FUNCTIONS[name].apply(*known)
            if not isinstance(result, list | values.Map):
                return Literal(result)
    if name in ("and", "or"):
        if any(conversions.to_boolean(each) == (name == "or") for each in known):
            return Literal(name == "or")
        unknown = tuple(each for each in arguments if not isinstance(each, Literal))
        if len(unknown) > 1:
            return FunctionCall(call.name, unknown)
        if unknown and _is_test(unknown[0]):
            return unknown[0]
    return FunctionCall(call.name, tuple(map(written, terms)))


def _is_test(expression: Expression) -> bool:
    function = FUNCTIONS.get(expression.name.lower()) if isinstance(expression, FunctionCall) else None
    return function is not None and function.kind == "boolean"


def spelled(expression: Expression) -> str:
    """Spell the expression as a person would write it."""
    match expression:
        case Literal(bool(value)):
            return str(value).lower()
        case Literal(None):
            raise Decline("an argument is null, which cannot be written in an expression")
        case Lookup(target, Literal(str(key))) if NAME.fullmatch(key):
            return f"{spelled(target)}.{key}"
        case Lookup(target, index):
            return f"{spelled(target)}[{spelled(index)}]" if index else f"{spelled(target)}.*"
        case FunctionCall(name, arguments):
            return f"{name}({', '.join(map(spelled, arguments))})"
    return expressions.render(expression)
