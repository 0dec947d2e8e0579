"""Evaluating the expressions of one file: text, `if`, `each`, `insert`, and variables in their order."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from codemods.azure.compiler.evaluation import Context, Variables, evaluate
from codemods.azure.compiler.forms import Checked, Constant, Directive, Form, ListForm, MapForm, Text
from codemods.azure.compiler.functions import check_size, text_of
from codemods.azure.compiler.values import (
    Map,
    Pair,
    Pending,
    Unknown,
    Value,
    condition_of,
    either,
    flattened,
    is_null,
    literal,
    marked,
    pending_body,
    to_boolean,
    to_string,
)
from codemods.languages.yaml import Node
from codemods.languages.yaml.faults import fault
from codemods.model.errors import CodemodsError

MAX_VALUES = 500_000
_MOST_REMEMBERED = 5000
_ITEM = "\0item"  # the key of a pair that is really an item for the list around the mapping


@dataclass
class _Chain:
    """Where a run of `if`, `elseif` and `else` stands."""

    state: Literal["none", "open", "taken", "undecided"] = "none"


class Filler:
    """`include_variables` gives the entries that one item of a `variables` list stands for."""

    def __init__(self, include_variables: Callable[[Value, Variables, Node], list[Value]]) -> None:
        self._include_variables = include_variables
        self._spent = 0

    def spend(self, amount: int, node: Node) -> None:
        self._spent += amount
        if self._spent > MAX_VALUES:
            raise fault(node, f"the pipeline expands past the limit of {MAX_VALUES:,} values")

    def value(self, form: Form, context: Context) -> Value:
        if isinstance(form, Constant):
            return form.value
        if isinstance(form, Text):
            return self._text(form, context)
        if isinstance(form, ListForm):
            return list(self._items(form, context))
        return self._gathered(list(self._mapping(form, context, _Chain())), form.node)

    def document(self, form: MapForm, context: Context) -> Map:
        """A whole file but for its `parameters`. Its variables are set before all else."""
        named = [(key.value if isinstance(key, Constant) else "", (key, body)) for key, body in form.entries]
        early = [entry for name, entry in named if name == "variables"]
        late = [entry for name, entry in named if name not in ("variables", "parameters")]
        pairs = list(self._pairs(MapForm(form.node, early + late, True), context, _Chain(), True))
        return _checked(sorted(pairs, key=lambda pair: pair.node.start), form.node)

    def _evaluate(self, checked: Checked, context: Context, node: Node) -> Value:
        if checked.error:
            raise fault(node, checked.error)
        try:
            return evaluate(checked.expression, context)
        except CodemodsError as error:
            raise fault(node, error.reason) from error

    def _text(self, form: Text, context: Context) -> Value:
        if len(form.parts) == 1 and isinstance(form.parts[0], Checked):
            return self._evaluate(form.parts[0], context, form.node)
        values = [
            part if isinstance(part, str) else self._evaluate(part, context, form.node) for part in form.parts
        ]
        try:
            text = "".join([value if isinstance(value, str) else text_of(value) for value in values])
            check_size(len(text))
        except CodemodsError as error:
            raise fault(form.node, error.reason) from error
        if "${{" not in text or not any(isinstance(value, Unknown) for value in values):
            return text
        likely = [value.likely if isinstance(value, Unknown) else to_string(value) for value in values]
        whole = None if None in likely else "".join(filter(None, likely))
        return Unknown(f"format({literal(text)})", text, whole)

    def _items(self, form: ListForm, context: Context) -> Iterator[Value]:
        self.spend(len(form.items), form.node)
        chain = _Chain()
        for item in form.items:
            if not isinstance(item, MapForm):
                chain.state = "none"
                value = self.value(item, context)
                if isinstance(item, Text) and (value is None or isinstance(value, list)):
                    self.spend(len(value or ()), item.node)
                    yield from value or ()
                else:
                    yield value
                continue
            pairs = []
            for pair in self._mapping(item, context, chain):
                if pair.key is _ITEM:
                    yield pair.value
                else:
                    pairs.append(pair)
            if pairs and all(isinstance(key, Pending) and isinstance(body, Map) for key, body, _ in pairs):
                yield from (Map([pair._replace(value=[pair.value])], item.node) for pair in pairs)
            elif pairs or not item.entries:
                yield _checked(pairs, item.node)

    def _gathered(self, pairs: list[Pair], node: Node) -> Value:
        items = [pair for pair in pairs if pair.key is _ITEM]
        if not items:
            return _checked(pairs, node)
        if len(items) < len(pairs):
            raise fault(items[0].node, "a mapping was expected here")
        return items[0].value if len(items) == 1 and not items[0].node.children else [p.value for p in items]

    def _mapping(self, form: MapForm, context: Context, chain: _Chain) -> Iterator[Pair]:
        if form.is_scope:
            own = context.variables.own.new_child()
            context = replace(context, variables=replace(context.variables, own=own))
        return self._pairs(form, context, chain, form.is_scope)

    def _pairs(self, form: MapForm, context: Context, chain: _Chain, is_scope: bool) -> Iterator[Pair]:
        self.spend(len(form.entries), form.node)
        for key, body in form.entries:
            if isinstance(key, Directive):
                yield from self._directive(key, body, context, chain, is_scope)
                continue
            chain.state = "none"
            name = key.value if isinstance(key, Constant) else self._key(key, context)
            if is_scope and name == "variables":
                yield Pair(name, self._variables(body, context), body.node)
            else:
                yield Pair(
                    name, body.value if isinstance(body, Constant) else self.value(body, context), body.node
                )

    def _key(self, key: Form, context: Context) -> str:
        name = self.value(key, context)
        if isinstance(name, Map | list):
            raise fault(key.node, "a key must be text")
        return to_string(name)

    def _body(self, body: Form, context: Context, is_scope: bool) -> Iterator[Pair]:
        if isinstance(body, MapForm):
            if body.is_scope:
                yield from self._mapping(body, context, _Chain())
            else:
                yield from self._pairs(body, context, _Chain(), is_scope)
        elif isinstance(body, ListForm):
            yield from (Pair(_ITEM, item, body.node) for item in self._items(body, context))
        elif isinstance(value := self.value(body, context), Map):
            yield from value
        elif not is_null(value):
            yield from (
                Pair(_ITEM, item, body.node) for item in (value if isinstance(value, list) else [value])
            )

    def _undecided(self, source: str, body: Form, context: Context) -> Pair:
        pairs = list(self._body(body, context, False))
        if pairs and pairs[0].key is _ITEM:
            inner = Pair(Pending(source), [pair.value for pair in pairs], body.node)
            return Pair(_ITEM, Map([inner], body.node), body.node)
        return Pair(Pending(source), _checked(pairs, body.node), body.node)

    def _directive(
        self, key: Directive, body: Form, context: Context, chain: _Chain, is_scope: bool
    ) -> Iterator[Pair]:
        state = "open" if key.word == "if" else chain.state
        chain.state = "none"
        if key.word == "insert":
            value = self.value(body, context)
            if isinstance(value, Unknown):
                yield Pair(Pending("insert"), value, body.node)
            elif isinstance(value, Map):
                yield from value
            elif not is_null(value) and value != "":
                raise fault(body.node, "${{ insert }} takes a mapping")
            return
        if key.word != "each" and state == "none":
            raise fault(body.node, f"${{{{ {key.word} }}}} must follow an if or elseif")
        value = state != "taken" or key.word == "each"
        if value and key.expression:
            value = self._evaluate(key.expression, context, body.node)
        if key.word == "each":
            yield from self._loop(key, value, body, context, is_scope)
            return
        if isinstance(value, Unknown):
            yield self._undecided(
                f"{'if' if state == 'open' else 'elseif'} {value.expression}", body, context
            )
            state = "undecided"
        elif to_boolean(value):
            if state == "open":
                yield from self._body(body, context, is_scope)
            else:
                yield self._undecided("else", body, context)
            state = "taken"
        chain.state = "none" if key.word == "else" else state

    def _loop(
        self, key: Directive, items: Value, body: Form, context: Context, is_scope: bool
    ) -> Iterator[Pair]:
        name = key.loop

        def given(item: Value) -> Context:
            loops = {**context.loops, name.lower(): item}
            return Context(context.parameters, context.strict, context.variables, loops)

        if isinstance(items, Unknown):
            yield self._undecided(f"each {name} in {items.expression}", body, given(Unknown(name)))
            return
        if isinstance(items, Map):
            items = [
                Map([Pair("key", key, node), Pair("value", value, node)], node)
                for key, value, node in items.settled()
            ]
        elif items not in (None, "") and not isinstance(items, list):
            raise fault(body.node, f"each needs a list or mapping, not {literal(items)}")
        self.spend(len(items or ()), body.node)
        for item, under in flattened(items or []):
            if under:
                source = f"if {' and '.join(map(condition_of, under))}"
                yield self._undecided(source, body, given(item))
            else:
                yield from self._iteration(key, body, given(item), is_scope)

    def _iteration(self, key: Directive, body: Form, context: Context, is_scope: bool) -> Iterable[Pair]:
        """A shared template often loops over the same items for each of its callers."""
        try:
            values = [*(evaluate(each, context) for each in key.reads or ()), *context.loops.values()]
        except CodemodsError:
            values = []  # the read may stand in a branch that is not taken
        if key.reads is None or not values or len(key.results) > _MOST_REMEMBERED:
            return self._body(body, context, is_scope)
        identity = tuple(map(marked, values))
        if identity not in key.results:
            key.results[identity] = list(self._body(body, context, is_scope))
        self.spend(len(key.results[identity]), body.node)
        return key.results[identity]

    def _variables(self, form: Form, context: Context) -> Value:
        """Each variable is set before the next is evaluated."""
        variables = context.variables
        if isinstance(form, MapForm):
            pairs = []
            for pair in self._pairs(form, context, _Chain(), False):
                pairs.append(pair)
                define([pair.value] if pair.key is _ITEM else Map([pair], form.node), variables)
            return self._gathered(pairs, form.node)
        if not isinstance(form, ListForm):
            value = self.value(form, context)
            define(value, variables)
            return value
        entries = []
        for item in self._items(form, context):
            included = self._include_variables(item, variables, form.node)
            define(included, variables)
            entries += included
        return entries


def variables_in(block: Value) -> Iterator[tuple[Pair, tuple[str, ...]]]:
    """The variables of a block in either form, each with the undecided branches that it stands under."""
    if isinstance(block, Map) and not pending_body(block):
        yield from ((pair, ()) for pair in block.settled())
        return
    for item, under in flattened(block):
        if isinstance(item, Map) and "name" in item:
            yield Pair(item.text("name"), item.settled().get("value"), item.node), under


def define(block: Value, variables: Variables) -> None:
    if isinstance(block, list):
        # A file of shared variables is included by every job, so each entry is read once.
        known: list[Any] = [item.variable or _as_variable(item) for item in block if isinstance(item, Map)]
        if all(known):
            variables.own.maps[0].update(known)
            variables.own.maps[0].pop("", None)  # a group or a template has no name
            return
    for pair, under in variables_in(block):
        value = pair.value if isinstance(pair.value, Unknown) else str(to_string(pair.value))
        if under:
            earlier = pair._replace(value=variables.get(pair.key))
            value = either(" and ".join(map(condition_of, under)), value, earlier)
        variables.own[pair.key.lower()] = value


def _as_variable(item: Map) -> tuple[str, str] | None:
    if not any(isinstance(key, Unknown) for key, _, _ in item):
        value = item.get("value")
        item.variable = (
            item.text("name").lower(),
            value if isinstance(value, Unknown) else str(to_string(value)),
        )
    return item.variable


def _checked(pairs: list[Pair], node: Node) -> Map:
    mapping = Map(pairs, node)
    if mapping.repeats:
        seen = set()
        for pair in pairs:
            if pair.key.lower() in seen and not isinstance(pair.key, Unknown):
                raise fault(pair.node, f"the key {pair.key} is defined twice")
            seen.add(pair.key.lower())
    return mapping
