"""Evaluating the expressions of one file: text, `if`, `each`, `insert`, and variables in their order."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from codemods.azure.compiler.conversions import to_boolean
from codemods.azure.compiler.evaluation import Context, evaluate
from codemods.azure.compiler.expressions import Expression
from codemods.azure.compiler.forms import (
    Constant,
    Directive,
    Form,
    ListForm,
    MapForm,
    Parsed,
    Text,
    reads_of,
)
from codemods.azure.compiler.functions import check_size, text_of
from codemods.azure.compiler.journal import Journal
from codemods.azure.compiler.loops import any_item, turns_of
from codemods.azure.compiler.mappings import checked_map
from codemods.azure.compiler.undecided import inserted
from codemods.azure.compiler.values import (
    Map,
    Pair,
    Pending,
    Under,
    Unknown,
    Value,
    as_list,
    is_null,
    literal,
    marked,
    negated,
    to_string,
)
from codemods.azure.compiler.variables import TemplateVariables
from codemods.languages.yaml import Node
from codemods.languages.yaml.faults import fault
from codemods.model.errors import CodemodsError, did_you_mean

_ITEM = "\0item"  # the key of a pair that is really an item for the list around the mapping


@dataclass
class Filled:
    """Earlier work, which need not be done again."""

    # What a loop's body came to, by the loop and the values that the body reads.
    iterations: dict[tuple[Directive, Hashable], list[Pair]] = field(default_factory=dict)
    # The same for an item of a list, with the number of values that it counts for.
    items: dict[tuple[MapForm, Hashable], tuple[Map, int]] = field(default_factory=dict)
    # For reports: how each expression was written of which only a part with a digest is left.
    written: dict[str, str] = field(default_factory=dict)


@dataclass
class _Chain:
    """Where a run of `if`, `elseif` and `else` stands. `passed` holds if no undecided branch was taken."""

    state: Literal["none", "open", "taken"] = "none"
    passed: Under = ()


@dataclass
class Filler:
    """`include_variables` gives the entries that one item of a `variables` list stands for."""

    journal: Journal
    filled: Filled
    include_variables: Callable[[Value, TemplateVariables, Node], list[Value]]

    def value(self, form: Form, context: Context) -> Value:
        if isinstance(form, Constant):
            return form.value
        if isinstance(form, Text):
            return self._text(form, context)
        if isinstance(form, ListForm):
            return list(self._items(form, context))
        return self._gathered(list(self._mapping(form, context, _Chain())), form.node)

    def document(self, form: MapForm, context: Context) -> Map:
        """Fill in a whole file but for its `parameters`. Its variables are set before all else."""
        named = [(key.value if isinstance(key, Constant) else "", (key, body)) for key, body in form.entries]
        early = [entry for name, entry in named if name == "variables"]
        late = [entry for name, entry in named if name not in ("variables", "parameters")]
        pairs = list(self._pairs(MapForm(form.node, early + late, True), context, _Chain(), True))
        return checked_map(sorted(pairs, key=lambda pair: pair.node.start), form.node, self.journal)

    def _evaluate(self, parsed: Parsed, context: Context, node: Node) -> Value:
        if parsed.error:
            raise fault(node, parsed.error)
        try:
            value = evaluate(parsed.expression, context)
        except CodemodsError as error:
            raise type(error)(error.reason, node.file.path, node.line) from error
        if isinstance(value, Unknown) and "<object " in value.expression:
            self.filled.written.setdefault(value.expression, parsed.source)
        while context.undeclared:
            name = context.undeclared.pop()
            hint = did_you_mean(name, (pair.key for pair in context.parameters))
            self.journal.tolerate(fault(node, f"the parameter {name} is not declared.{hint}"))
        return value

    def _text(self, form: Text, context: Context) -> Value:
        if len(form.parts) == 1 and isinstance(form.parts[0], Parsed):
            return self._evaluate(form.parts[0], context, form.node)
        values = [
            part if isinstance(part, str) else self._evaluate(part, context, form.node) for part in form.parts
        ]
        try:
            text = "".join([value if isinstance(value, str) else text_of(value) for value in values])
            check_size(len(text))
        except CodemodsError as error:
            raise type(error)(error.reason, form.node.file.path, form.node.line) from error
        if "${{" not in text or not any(isinstance(value, Unknown) for value in values):
            return text
        likely = [value.likely if isinstance(value, Unknown) else to_string(value) for value in values]
        whole = None if None in likely else "".join(filter(None, likely))
        return Unknown(f"format({literal(text)})", text, whole, kind="string")

    def _items(self, form: ListForm, context: Context) -> Iterator[Value]:
        self.journal.spend(len(form.items), form.node)
        chain = _Chain()
        for item in form.items:
            if not isinstance(item, MapForm):
                chain.state = "none"
                value = self.value(item, context)
                if isinstance(item, Text) and (value is None or isinstance(value, list)):
                    self.journal.spend(len(value or ()), item.node)
                    yield from value or ()
                else:
                    yield value
                continue
            if item.reads is not None:
                chain.state = "none"
                yield self._item(item, item.reads, context)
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
                yield checked_map(pairs, item.node, self.journal)

    def _item(self, form: MapForm, reads: Iterable[Expression], context: Context) -> Map:
        """Most steps of a template come to the same for many callers. As one Map, they are examined once."""
        identity, journal = (form, _values_of(reads, context)), self.journal
        if known := self.filled.items.get(identity):
            journal.spend(known[1], form.node)
            return known[0]
        remarks, spent = journal.remarks, journal.spent
        item = checked_map(list(self._mapping(form, context, _Chain())), form.node, journal)
        if journal.remarks == remarks:
            self.filled.items[identity] = item, journal.spent - spent
        return item

    def _gathered(self, pairs: list[Pair], node: Node) -> Value:
        items = [pair for pair in pairs if pair.key is _ITEM]
        if not items:
            return checked_map(pairs, node, self.journal)
        if len(items) < len(pairs):
            raise fault(items[0].node, "a mapping was expected here")
        return items[0].value if len(items) == 1 and not items[0].node.children else [p.value for p in items]

    def _mapping(self, form: MapForm, context: Context, chain: _Chain) -> Iterator[Pair]:
        if form.is_scope:
            context = replace(context, variables=context.variables.nested())
        return self._pairs(form, context, chain, form.is_scope)

    def _pairs(self, form: MapForm, context: Context, chain: _Chain, is_scope: bool) -> Iterator[Pair]:
        self.journal.spend(len(form.entries), form.node)
        for key, body in form.entries:
            if isinstance(key, Directive):
                yield from self._directive(key, body, context, chain, is_scope)
                continue
            chain.state = "none"
            name = key.value if isinstance(key, Constant) else self._key(key, context)
            fill = self._variables if is_scope and name == "variables" else self.value
            yield Pair(name, fill(body, context), body.node)

    def _key(self, key: Form, context: Context) -> str:
        name = self.value(key, context)
        if isinstance(name, Map | list):
            raise fault(key.node, "a key must be text")
        return to_string(name)

    def _body(self, body: Form, context: Context, is_scope: bool) -> Iterator[Pair]:
        self.journal.take(body.node)
        if isinstance(body, MapForm) and body.is_scope:
            yield from self._mapping(body, context, _Chain())
        elif isinstance(body, MapForm):
            yield from self._pairs(body, context, _Chain(), is_scope)
        elif isinstance(body, ListForm):
            yield from (Pair(_ITEM, item, body.node) for item in self._items(body, context))
        elif isinstance(value := self.value(body, context), Map):
            yield from value
        else:
            yield from (Pair(_ITEM, item, body.node) for item in as_list(value))

    def _undecided(self, key: Pending, body: Form, context: Context, is_scope: bool) -> Pair:
        inner = replace(context, variables=context.variables.nested())
        pairs: list[Pair] = []
        with self.journal.branch(key.tests, body.node, lambda: _inputs_of(body, context)):
            pairs = list(self._body(body, inner, is_scope))
        context.variables.adopt(inner.variables, key.tests)
        if pairs[0].key is _ITEM if pairs else isinstance(body, ListForm):
            items = Pair(key, [pair.value for pair in pairs], body.node)
            return Pair(_ITEM, Map([items], body.node), body.node)
        return Pair(key, checked_map(pairs, body.node, self.journal), body.node)

    def _directive(
        self, key: Directive, body: Form, context: Context, chain: _Chain, is_scope: bool
    ) -> Iterable[Pair]:
        if key.word in ("if", "elseif", "else"):
            return self._branch(key, body, context, chain, is_scope)
        chain.state = "none"
        if key.expression:
            return self._loop(
                key, self._evaluate(key.expression, context, body.node), body, context, is_scope
            )
        self.journal.take(body.node)
        value = self.value(body, context)
        if isinstance(value, Unknown):
            return [inserted(value, body.node)]
        if not isinstance(value, Map) and not is_null(value) and value != "":
            raise fault(body.node, "${{ insert }} takes a mapping")
        return value if isinstance(value, Map) else ()

    def _branch(
        self, key: Directive, body: Form, context: Context, chain: _Chain, is_scope: bool
    ) -> Iterator[Pair]:
        if key.word == "if":
            chain.state, chain.passed = "open", ()
        if chain.state == "none":
            raise fault(body.node, f"${{{{ {key.word} }}}} must follow an if or elseif")
        if chain.state == "open":
            value = self._evaluate(key.expression, context, body.node) if key.expression else True
            if isinstance(value, Unknown):
                source = f"{'elseif' if chain.passed else 'if'} {value.expression}"
                yield self._undecided(
                    Pending(source, (*chain.passed, value.expression)), body, context, is_scope
                )
                chain.passed += (negated(value.expression),)
            elif to_boolean(value):
                chain.state = "taken"
                if chain.passed:
                    yield self._undecided(Pending("else", chain.passed), body, context, is_scope)
                else:
                    yield from self._body(body, context, is_scope)
        if key.word == "else":
            chain.state = "none"

    def _loop(
        self, key: Directive, items: Value, body: Form, context: Context, is_scope: bool
    ) -> Iterator[Pair]:
        def given(item: Value) -> Context:
            loops = {**context.loops, key.loop.lower(): item}
            return Context(context.parameters, context.variables, context.undeclared, loops)

        for item, under, is_several in turns_of(items, body.node):
            self.journal.spend(1, body.node)
            if is_several:
                source, item = any_item(item, context)
                pending = Pending(source, (*under, source))
                yield self._undecided(pending, body, given(item), is_scope)
            elif under:
                yield self._undecided(Pending.when(under), body, given(item), is_scope)
            else:
                yield from self._iteration(key, body, given(item), is_scope)

    def _iteration(self, key: Directive, body: Form, context: Context, is_scope: bool) -> Iterable[Pair]:
        """A shared template often loops over the same items for each of its callers."""
        if key.reads is None:
            return self._body(body, context, is_scope)
        identity = key, _values_of(key.reads, context)
        pairs = self.filled.iterations.get(identity)
        if pairs is None:
            remarks = self.journal.remarks
            pairs = list(self._body(body, context, is_scope))
            if self.journal.remarks == remarks:
                self.filled.iterations[identity] = pairs
        self.journal.spend(len(pairs), body.node)
        return pairs

    def _variables(self, form: Form, context: Context) -> Value:
        """Each variable is set before the next is evaluated."""
        variables = context.variables
        if isinstance(form, MapForm):
            pairs = []
            for pair in self._pairs(form, context, _Chain(), False):
                pairs.append(pair)
                variables.define([pair.value] if pair.key is _ITEM else Map([pair], form.node))
            return self._gathered(pairs, form.node)
        if not isinstance(form, ListForm):
            value = self.value(form, context)
            variables.define(value)
            return value
        entries = []
        for item in self._items(form, context):
            included = self.include_variables(item, variables, form.node)
            variables.define(included)
            entries += included
        return entries


def _inputs_of(body: Form, context: Context) -> Value:
    """Give a part of a file as it is written, with the templates that it names and all that it may read."""
    reads = reads_of(body)
    if reads is None:
        values = [context.parameters, *context.variables.own.values()]
    else:
        values = [evaluate(each, Context(context.parameters, context.variables)) for each in reads]
    calls = [Pair("template", node.text, node) for node in body.node.walk() if node.name == "template"]
    return [repr(body.node.meaning()), Map(calls, body.node), *values, *context.loops.values()]


def _values_of(reads: Iterable[Expression], context: Context) -> Hashable:
    """Make a key of all that a part of a file depends on."""
    quiet = Context(context.parameters, context.variables)
    return tuple(map(marked, [*[evaluate(each, quiet) for each in reads], *context.loops.values()]))
