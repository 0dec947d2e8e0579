"""The functions of expressions. Those that only a run can answer have no body here."""

import json
import re
from collections.abc import Callable, Iterator, Sequence

from codemods.github.expressions.terms import Value
from codemods.github.expressions.values import equals, is_primitive, to_text
from codemods.model.errors import CodemodsError

STATUS_FUNCTIONS = ("success", "failure", "cancelled", "always")
# The least and the most arguments.
ARGUMENT_COUNTS = {
    **dict.fromkeys(("contains", "startswith", "endswith"), (2, 2)),
    **dict.fromkeys(("tojson", "fromjson"), (1, 1)),
    **dict.fromkeys(("format", "hashfiles"), (1, 255)),
    **dict.fromkeys(("success", "failure"), (0, 255)),
    **dict.fromkeys(("cancelled", "always"), (0, 0)),
    "join": (1, 2),
    "case": (3, 255),
}
_FORMAT_PART = re.compile(r"\{(\d+)\}|\{\{|\}\}|[^{}]+|.")


def format_parts(template: str, arguments: Sequence[Value]) -> Iterator[Value]:
    for part in _FORMAT_PART.finditer(template):
        if part[0] in ("{", "}") or int(part[1] or -1) >= len(arguments):
            raise CodemodsError(f"the format {template!r} does not fit its arguments")
        yield arguments[int(part[1])] if part[1] else part[0].replace("{{", "{").replace("}}", "}")


def _on_texts(test: Callable[[str, str], bool]) -> Callable[[Value, Value], bool]:
    return lambda a, b: is_primitive(a) and is_primitive(b) and test(to_text(a).upper(), to_text(b).upper())


def _contains(whole: Value, part: Value) -> bool:
    if isinstance(whole, list):
        return any(equals(part, item) for item in whole)
    return _on_texts(str.__contains__)(whole, part)


def _join(items: Value, separator: Value = ",") -> str:
    if isinstance(items, list):
        return (to_text(separator) if is_primitive(separator) else ",").join(map(to_text, items))
    return to_text(items) if is_primitive(items) else ""


def _from_json(text: Value) -> Value:
    try:
        value: Value = json.loads(to_text(text), parse_int=float)
    except (ValueError, RecursionError) as error:
        raise CodemodsError(f"fromJSON cannot read {to_text(text)!r}") from error
    return value


def to_data(value: Value) -> object:
    """Turn whole numbers into integers, for writing."""
    if isinstance(value, dict):
        return {key: to_data(each) for key, each in value.items()}
    if isinstance(value, list):
        return [to_data(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "contains": _contains,
    "startswith": _on_texts(str.startswith),
    "endswith": _on_texts(str.endswith),
    "join": _join,
    "fromjson": _from_json,
    "tojson": lambda value: json.dumps(to_data(value), indent=2, ensure_ascii=False),
}
