"""Declaring a recipe's parameters, and giving arguments to the recipes that it calls."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from codemods.languages import yaml
from codemods.languages.yaml.faults import blaming, fault
from codemods.loading.yaml_recipes import reading
from codemods.loading.yaml_recipes.filling import Filler, as_yaml, names_in
from codemods.model.parameters import Parameter, Regex

TYPES: dict[str, Any] = {
    "text": str,
    "boolean": bool,
    "integer": int,
    "list": list[str],
    "mapping": dict[str, str],
    "yaml": yaml.Fragment,
    "jsonpath": yaml.Path,
    "regex": Regex,
}
PARAMETER_KEYS = ("description", "type", "choices", "default", "optional")
NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:-[A-Za-z0-9]+)*")
_FLAG = Parameter("", name="optional", type=bool)


def declare(node: yaml.Node) -> Parameter:
    """Read an entry of `parameters`. A description alone declares required text."""
    if not NAME.fullmatch(node.name):
        raise fault(node, f"{node.name!r} cannot name a parameter; use letters, digits and hyphens")
    if isinstance(reading.followed(node), yaml.Scalar):
        return Parameter(reading.text(node).strip(), name=node.name)
    keys = reading.entries(node, PARAMETER_KEYS)
    description = reading.text(keys.get("description")).strip()
    parameter = Parameter(description, name=node.name, type=_type(keys))
    with blaming(keys.get("optional", node)):
        if "optional" in keys and _FLAG.convert(reading.text(keys["optional"])):
            parameter = replace(parameter, type=parameter.type | None, default=None)
    if default := keys.get("default"):
        if any(names_in(default.source)):
            raise fault(default, "a default cannot use parameters")
        parameter = replace(parameter, default=argument(default, parameter, Filler({})))
    return parameter


def _type(keys: Mapping[str, yaml.Node]) -> Any:
    name = reading.one_of(keys["type"], TYPES) if "type" in keys else "text"
    if "choices" not in keys:
        return TYPES[name]
    choices = tuple(reading.texts(keys["choices"]))
    if name != "text" or not choices:
        raise fault(keys["choices"], "choices are one or more texts, for a parameter of type text")
    return Literal[choices]


def arguments_for(
    parameters: Mapping[str, Parameter], given: Mapping[str, yaml.Node], filler: Filler
) -> dict[str, object]:
    """Return the typed arguments of a step. One that only forwards an absent parameter is left out."""
    values: dict[str, object] = {}
    # `regex: true` makes `old` a pattern and `new` its replacement, so it is read first.
    for name in sorted(given, key=lambda name: name != "regex"):
        sole = filler.sole_name(reading.followed(given[name]).text)
        if not sole or filler.values[sole] is not None:
            values[name] = argument(given[name], parameters[name], filler, values.get("regex") is True)
    return values


def argument(node: yaml.Node, parameter: Parameter, filler: Filler, regex: bool = False) -> object:
    with blaming(node):
        return parameter.convert(_untyped(node, parameter, filler, regex))


def _untyped(node: yaml.Node, parameter: Parameter, filler: Filler, regex: bool) -> object:
    value = reading.followed(node)
    sole = filler.sole_name(value.text)
    if parameter.type_name == "YAML":
        fragment = reading.fragment(node)
        if sole and fragment.text == value.text + "\n":
            return as_yaml(filler.values[sole]).text
        return filler.value(fragment)
    if parameter.type_name in ("list", "mapping") and sole and isinstance(filler.values[sole], list | dict):
        return filler.values[sole]
    if parameter.type_name == "list":
        return filled_texts(node, filler)
    if parameter.type_name == "mapping":
        pairs = reading.entries(node).items()
        return {filler.text(key): filler.text(reading.text(each)) for key, each in pairs}
    text = reading.text(node)
    if parameter.type_name == "JSONPath":
        return filler.path(text.strip())
    if parameter.type_name == "regex" or (regex and parameter.name == "old"):
        return filler.regex(text)
    return filler.replacement(text) if regex and parameter.name == "new" else filler.text(text)


def filled_texts(node: yaml.Node | None, filler: Filler) -> list[str]:
    """Return a list of texts. A list parameter that stands as an item gives all its items."""
    found: list[str] = []
    for item in reading.one_or_more(node):
        text = reading.text(item)
        sole = filler.sole_name(text)
        value = filler.values[sole] if sole else text
        if isinstance(value, list):
            found += value
        elif value is not None:
            with blaming(item):
                found.append(filler.text(text))
    return found
