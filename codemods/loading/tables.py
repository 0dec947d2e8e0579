"""Reading a TOML file, and checking the keys of its tables and the types of their values."""

from collections.abc import Mapping
from typing import Any

from codemods.model.errors import CodemodsError, did_you_mean
from codemods.model.workspace import decode

_CALLED = {dict: "a table", list: "a list of strings", bool: "true or false", str: "a string"}


def read_toml(data: bytes, name: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(decode(data, name))
    except tomllib.TOMLDecodeError as error:
        raise CodemodsError(f"not valid TOML: {error}", name) from error


def check_table(table: Mapping[str, Any], types: Mapping[str, type], unknown: str) -> None:
    """A `list` must hold strings. `unknown` is the error for any other key, with `{}` in the key's place."""
    for key, value in table.items():
        if key not in types:
            raise CodemodsError(f"{unknown.format(key)}.{did_you_mean(key, types)}")
        wanted = types[key]
        if not isinstance(value, wanted) or (wanted is list and not _are_strings(value)):
            raise CodemodsError(f"{key} must be {_CALLED[wanted]}")


def _are_strings(items: Any) -> bool:
    return all(isinstance(item, str) for item in items)
