"""Template calls: where they take effect, their arguments, and what they came to."""

import posixpath
from collections import ChainMap
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from codemods.azure.compiler.forms import form_of
from codemods.azure.compiler.sources import Template, constant
from codemods.azure.compiler.undecided import inserted
from codemods.azure.compiler.values import Map, Pair, Pending, Unknown, Value, is_null, marked
from codemods.azure.compiler.variables import TemplateVariables
from codemods.languages import yaml
from codemods.languages.yaml.faults import fault
from codemods.model.errors import CodemodsError, place


class Site(NamedTuple):
    """Where a call takes effect: the file that its path starts from, and the variables around it.

    For a call in an argument, `home` is the template that receives it, and `passer` the file that passes it.
    """

    home: Template
    outer: Mapping[str, Value]
    passer: Template | None = None

    def within(self, scope: Map) -> "Site":
        options = scope.options("variables")
        if not options:
            return self
        variables = TemplateVariables(ChainMap(dict(self.outer)))
        for pair, under in options:
            variables.define(pair.value, under)
        return self._replace(outer=variables.own.maps[0])


class Inclusion(NamedTuple):
    """What a call came to. It holds wherever the variables that it asked for have the same values."""

    items: list[Value]
    files: set[str]
    asked: dict[str, Hashable]


@contextmanager
def included_from(call: Map) -> Iterator[None]:
    """An error inside tells how it was reached."""
    try:
        yield
    except CodemodsError as error:
        step = f"\n  included from {place(call.node.file.path, call.node.line)}"
        reason = error.reason if step in error.reason else error.reason + step
        raise type(error)(reason, error.path, error.line) from error


def split_by_template(call: Map) -> Iterator[tuple[Map, Pending]]:
    """Split a call whose `template` stands under undecided branches into one call for each."""
    rest = [
        Pair(Pending.when(under), Map([pair], pair.node), pair.node) if under else pair
        for pair, under in call.branches()
        if pair.key != "template"
    ]
    for pair, under in call.options("template"):
        yield Map([pair, *rest], call.node), Pending.when(under)


def own_arguments(template: Template, values: Mapping[str, Value]) -> Map:
    """Make a pipeline's own arguments. A parameter with listed values and no default takes the first."""
    root, declared = template.form.node, template.signature.parameters
    pairs = {
        key: Pair(each.name, each.values[0], root)
        for key, each in declared.items()
        if each.values and not each.default
    }
    for name, value in values.items():
        parameter = declared.get(name.lower())
        if type(value) is str and parameter and not parameter.is_scalar:
            value = constant(form_of(yaml.Fragment(value).node))
        pairs[name.lower()] = Pair(name, value, root)
    return Map(pairs.values(), root)


def arguments_in(call: Map) -> Map:
    pairs: list[Pair] = []
    for (_, value, node), under in call.options("parameters"):
        if isinstance(value, Unknown):
            value = Map([inserted(value, node)], node)
        if isinstance(value, Map):
            pairs += [Pair(Pending.when(under), value, node)] if under else value.pairs
        elif not is_null(value) and value != "":
            raise fault(call.node, "a template's parameters must be a mapping")
    return Map(pairs, call.node)


def key_of(home: Template, passer: Template | None, section: str, call: Map) -> Hashable:
    """Give None for a call that is not worth remembering."""
    arguments = call.get("parameters")
    if len(call.pairs) != (2 if isinstance(arguments, Map) else 1):
        return None
    given = tuple([(marked(key), marked(value)) for key, value, _ in arguments or ()])
    folders = tuple((each.alias, posixpath.dirname(each.path)) for each in (home, passer) if each)
    return section, folders, marked(call.get("template")), given
