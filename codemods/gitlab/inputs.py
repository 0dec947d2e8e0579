"""Filling `$[[ inputs.name ]]` from a file's `spec` and the values that its includer gives."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import replace

from codemods.gitlab.conditions.patterns import Pattern
from codemods.gitlab.values import Value, as_text, is_open
from codemods.languages.yaml import Node
from codemods.model.errors import did_you_mean

_BLOCK = re.compile(r"\$\[\[\s*(.*?)\s*\]\](?!\])")
_ACCESS = re.compile(r"inputs\.([\w-]+)")
_TRUNCATE = re.compile(r"truncate\(\s*(\d+)\s*,\s*(\d+)\s*\)")
_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
}


def arguments_for(header: Value, given: Mapping[str, Value], caller: Value) -> dict[str, Value]:
    """Give each declared input a value. Raises CodemodsError if one is missing, unknown or unfit."""
    section = header.get("spec", "inputs")
    declared = section.entries if section else {}
    path = header.node.file.path
    for name, value in given.items():
        if name not in declared:
            raise value.error(f"{path} has no input {name}.{did_you_mean(name, declared)}")
    arguments = {}
    for name, declaration in declared.items():
        argument = given.get(name) or declaration.entries.get("default")
        if argument is None:
            raise caller.error(f"{path} needs the input {name}")
        _check(name, declaration, argument)
        limits = [each for key, each in declaration.entries.items() if key != "default"]
        checked = (declaration.written, *(node for each in limits for node in each.nodes()))
        arguments[name] = replace(argument, via=(*argument.via, *checked))
    return arguments


def _check(name: str, declaration: Value, argument: Value) -> None:
    if argument.data is None or is_open(argument.text):
        return
    kind = declaration.text_at("type") or "string"
    # GitLab takes any scalar for a string.
    if kind == "string" and not isinstance(argument.data, list | dict):
        pattern = declaration.text_at("regex")
        if pattern and not Pattern(pattern).matches(argument.text):
            raise argument.error(f"the input {name} does not match {pattern}")
    elif type(argument.data) not in _TYPES.get(kind, ()):
        raise argument.error(f"the input {name} takes a value of the type {kind}")
    options = [option.text for option in declaration.items("options")]
    if options and kind != "array" and argument.text not in options:
        raise argument.error(f"the input {name} takes one of {', '.join(options)}")


def filled(value: Value, arguments: Mapping[str, Value]) -> Value:
    if isinstance(value.data, list):
        return replace(value, data=[filled(each, arguments) for each in value.data])
    if isinstance(value.data, dict):
        entries = {}
        for key, each in value.data.items():
            name, via = _filled_text(key, each, arguments)
            entry = filled(each, arguments)
            entries[name] = replace(entry, via=(*entry.via, *via)) if via else entry
        return replace(value, data=entries)
    if not is_open(value.text):
        return value
    blocks = list(_BLOCK.finditer(value.text))
    if blocks and blocks[0][0] == value.text:
        argument = _result(blocks[0][1], value, arguments)
        if isinstance(argument.data, list | dict):
            return argument.standing_at(value.written, value.node, *value.via)
        return replace(value, data=argument.data, via=(*value.via, *argument.nodes()))
    text, via = _filled_text(value.text, value, arguments)
    return replace(value, data=text, via=(*value.via, *via))


def _filled_text(text: str, at: Value, arguments: Mapping[str, Value]) -> tuple[str, list[Node]]:
    via: list[Node] = []

    def fill(block: re.Match[str]) -> str:
        argument = _result(block[1], at, arguments)
        via.extend(argument.nodes())
        return as_text(argument.plain()) if isinstance(argument.data, list | dict) else argument.text

    return _BLOCK.sub(fill, text), via


def _result(block: str, at: Value, arguments: Mapping[str, Value]) -> Value:
    """What cannot be worked out stays a block, with the value that it starts from."""
    access, *functions = (part.strip() for part in block.split("|"))
    found = _ACCESS.match(access)
    if found is None:
        return replace(at, data=f"$[[ {block} ]]")
    if found[1] not in arguments:
        raise at.error(f"there is no input {found[1]}.{did_you_mean(found[1], arguments)}")
    argument = arguments[found[1]]
    if rest := access[found.end() :]:
        text = f"$[[ {as_text(argument.plain())}{rest} ]]"
        argument = replace(at, data=text, via=tuple(argument.nodes()))
    for function in functions:
        if not isinstance(argument.data, str):
            raise at.error(f"{function} takes a string")
        argument = replace(argument, data=_applied(function, argument.data))
    return argument


def _applied(function: str, text: str) -> str:
    if not is_open(text):
        if limits := _TRUNCATE.fullmatch(function):
            return text[int(limits[1]) :][: int(limits[2])]
        if function == "expand_vars" and not re.search("[$%]", text):
            return text
        if function == "posix_escape" and shlex.quote(text) == text and not re.search("[%=]", text):
            return text
    return f"$[[ {as_text(text)} | {function} ]]"
