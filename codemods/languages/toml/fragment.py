"""New TOML, before it is placed."""

import json
import re
from collections.abc import Iterable
from typing import Any

from codemods.languages.toml.document import check
from codemods.model.errors import CodemodsError


class Fragment:
    """This is a value written as TOML. Other text, such as >=3.10, is taken as a string."""

    type_name = "TOML"

    def __init__(self, text: str) -> None:
        self.source = text.strip().replace("\r\n", "\n")
        try:
            # A comment or a second pair after the value would not fit in an array.
            (self.data,) = check(f"value = [{self.source}]")["value"]
            check(f"value = {self.source}")
        except (CodemodsError, ValueError) as error:
            if self.source.startswith(("[", "{", '"', "'")):
                raise CodemodsError(f"{text!r} is not one TOML value; a string in it needs quotes") from error
            self.source, self.data = quote(text), text

    def __str__(self) -> str:
        return self.source

    def like(self, neighbour: str) -> "Fragment":
        """Take the quotes of a neighbour, given as source. A number beside a string becomes one: 3.10."""
        style = neighbour[:1]
        if style not in ("'", '"') or "\n" in self.source:
            return self
        if isinstance(self.data, str):
            return Fragment(quote(self.data, style))
        return Fragment(quote(self.source, style)) if type(self.data) in (int, float) else self


def quote(text: str, style: str = '"') -> str:
    """Return a string on one line, in the given quotes if they can hold it."""
    if style == "'" and text.isprintable() and "'" not in text:
        return f"'{text}'"
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def dotted(keys: Iterable[str | int]) -> str:
    """Return the keys as a header or a pair names them, which is without indexes."""
    names = (key for key in keys if isinstance(key, str))
    return ".".join(name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else quote(name) for name in names)


def comparable(data: Any) -> object:
    """Return a form in which 1, 1.0 and true differ, and nan is nan."""
    if isinstance(data, dict):
        return {key: comparable(value) for key, value in data.items()}
    return [comparable(item) for item in data] if isinstance(data, list) else repr(data)
