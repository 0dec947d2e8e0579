"""Typed recipe parameters, and reading their values from text."""

import csv
import re
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from codemods.model.errors import CodemodsError, did_you_mean

REQUIRED: Any = object()
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_TYPE_NAMES = {str: "text", bool: "boolean", int: "integer", list: "list", dict: "mapping"}


class Regex(str):
    """A parameter that is a regular expression, in Python's dialect."""

    type_name = "regex"

    def __init__(self, text: str) -> None:
        try:
            re.compile(text)
        except re.error as error:
            raise CodemodsError(f"{text!r} is not a regular expression: {error}") from error


@dataclass(frozen=True)
class Parameter:
    """`type` is str, bool, int, list[str], dict[str, str], a Literal, or a class that is built from one
    string and names itself in `type_name`. With `| None` the value may be absent."""

    help: str
    default: Any = REQUIRED
    name: str = ""
    type: Any = str

    @property
    def required(self) -> bool:
        return self.default is REQUIRED

    @property
    def kind(self) -> Any:
        """The type without `| None`."""
        if get_origin(self.type) in (Union, UnionType):
            return next(each for each in get_args(self.type) if each is not NoneType)
        return self.type

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.kind) if get_origin(self.kind) is Literal else ()

    @property
    def type_name(self) -> str:
        base = get_origin(self.kind) or self.kind
        return " | ".join(self.choices) or _TYPE_NAMES.get(base) or getattr(base, "type_name", "text")

    def convert(self, value: object) -> object:
        """The typed value, from text or from a value that has the type already."""
        if value is None and self.kind is not self.type:
            return None
        try:
            return self._convert(value)
        except CodemodsError as error:
            raise CodemodsError(f"parameter {self.name}: {error.reason}") from error
        except ValueError as error:
            raise CodemodsError(
                f"parameter {self.name}: {value!r} is not a valid {self.type_name}"
            ) from error

    def _convert(self, value: object) -> object:
        if self.choices:
            if value in self.choices:
                return value
            hint = did_you_mean(str(value), self.choices)
            raise CodemodsError(f"{value!r} is not one of {', '.join(self.choices)}.{hint}")
        base = get_origin(self.kind) or self.kind
        if base is list and isinstance(value, dict):
            return [f"{key}={text}" for key, text in value.items()]
        if base is list and isinstance(value, list | tuple):
            return [str(item) for item in value]
        if isinstance(value, base):
            return value
        if not isinstance(value, str):
            raise ValueError(value)
        if base is bool:
            if value.lower() not in _BOOLEANS:
                raise CodemodsError(f"expected true or false, not {value!r}")
            return _BOOLEANS[value.lower()]
        if base is list:
            return _items(value, "[]")
        if base is dict:
            pairs = [re.split(r"=|: ", item, maxsplit=1) for item in _items(value, "{}")]
            if any(len(pair) != 2 for pair in pairs):
                raise CodemodsError(f"expected KEY=VALUE pairs with commas between, not {value!r}")
            return {key.strip(): text.strip() for key, text in pairs}
        return base(value)


def _items(text: str, brackets: str) -> list[str]:
    """`a,b` or `[a, b]`. Double quotes protect a comma."""
    if text[:1] + text[-1:] == brackets:
        text = text[1:-1]
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [item.strip() for row in rows for item in row if item.strip()]


def param(help: str, *, default: Any = REQUIRED) -> Any:
    """Declare a recipe's parameter: `keep: bool = param("Keep the old key.", default=False)`."""
    return Parameter(help, default)


def as_typed(value: object) -> str:
    """The value as it is given after `-p NAME=`."""
    if isinstance(value, dict):
        value = [f"{key}={text}" for key, text in value.items()]
    if isinstance(value, list):
        return ",".join(f'"{item}"' if "," in item else item for item in map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def default_in_words(parameter: Parameter) -> str:
    if parameter.required:
        return "required"
    if parameter.default in (None, "", [], (), {}):
        return "optional"
    return f"default {as_typed(parameter.default)}"
