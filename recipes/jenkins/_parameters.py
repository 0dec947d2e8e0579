"""The declarations of a job's parameters."""

from collections.abc import Iterator
from typing import NamedTuple

from codemods import File
from codemods.languages import groovy

from ._base import bracketed

_KINDS = {
    "BooleanParameterDefinition": "booleanParam",
    "StringParameterDefinition": "string",
    "TextParameterDefinition": "text",
    "ChoiceParameterDefinition": "choice",
}
# Within these, a `name` is that of a question's parameter, another job's, a variable or a stash.
_OF_OTHER_THINGS = {"input", "build", "when", "axis", "stash", "unstash"}


class Declaration(NamedTuple):
    """This is a call such as `string(name: 'A')`, or a map such as `[$class: '...', name: 'A']`."""

    node: groovy.Call | groovy.Group
    kind: str
    arguments: dict[str | None, groovy.Argument]


def declarations_of(script: groovy.Script, name: str) -> list[Declaration]:
    """Look in `parameters { }` and `parameters([ ])`, and at any call with a default or choices."""
    return [
        each
        for each in _candidates(script)
        if _text(each.arguments.get("name")) == name and _is_the_jobs(each.node)
    ]


def decline_unread(file: File, name: str, read: list[Declaration]) -> bool:
    """Decline what may declare the parameter in another form, such as `stringParam('A', '')`. True if any."""
    script, known = groovy.read(file), {each.arguments["name"].value.string for each in read}
    unread = [
        each for each in script.strings if each.text == name and each not in known and _may_declare(each)
    ]
    for string in unread:
        file.decline(
            script.line(string), "the parameter may be declared in a form that is not read", "edit it by hand"
        )
    return bool(unread)


def _may_declare(string: groovy.String) -> bool:
    call = string.parent
    if not _is_the_jobs(string) or (call and call.argument("value")):
        return False
    is_listed = any(each.name == "parameters" for each in string.ancestors())
    return string.argument == "name" or (is_listed and string.argument is None)


def _candidates(script: groovy.Script) -> Iterator[Declaration]:
    for call in script.calls:
        is_listed = call.parent is not None and call.parent.name == "parameters"
        if is_listed or call.argument("defaultValue") or call.argument("choices"):
            yield Declaration(call, call.name, {each.name: each for each in call.arguments})
        if call.name in ("parameters", "properties"):
            for group in _maps_in(call.arguments):
                items = {each.name: each for each in group.items}
                if kind := _text(items.get("$class")):
                    yield Declaration(group, _KINDS.get(kind.rpartition(".")[2], kind), items)


def _maps_in(arguments: list[groovy.Argument]) -> Iterator[groovy.Group]:
    for group in filter(None, (bracketed(each.value) for each in arguments)):
        yield group
        yield from _maps_in(group.items)


def _is_the_jobs(node: groovy.Node) -> bool:
    return not any(each.name in _OF_OTHER_THINGS for each in node.ancestors())


def _text(argument: groovy.Argument | None) -> str | None:
    return argument.value.string.text if argument and argument.value.string else None
