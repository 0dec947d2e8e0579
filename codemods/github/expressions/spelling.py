"""Values as text, so that two spellings of one expression come out alike and no two others do."""

import re

from codemods.github.expressions.parser import BINARY_OPERATORS
from codemods.github.expressions.terms import Term, Value, as_term
from codemods.github.expressions.values import is_primitive, to_text

_PROPERTY = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_FUNCTIONS = {name.lower(): name for name in ("startsWith", "endsWith", "toJSON", "fromJSON", "hashFiles")}
_STRENGTHS = {name: strength for strength, names in enumerate(BINARY_OPERATORS) for name in names}
_STRONGEST = len(BINARY_OPERATORS)


def as_text(value: Value) -> str:
    """Write the value as a workflow would hold it, with what only a run knows between `${{ }}`."""
    if is_primitive(value):
        return to_text(value).replace("${{", "${{ '${{' }}")
    term = as_term(value)
    if term.kind == "text":
        return "".join(as_text(part.value if part.kind == "literal" else part) for part in term.operands)
    return "${{ " + spelled(term) + " }}"


def spelled(term: Term) -> str:
    """Spell the term as it would stand between the braces."""
    parts = term.operands
    match term.kind:
        case "literal":
            return _literal(term.value)
        case "context":
            return term.name
        case "star":
            return f"{_inside(parts[0], _STRONGEST + 1)}.*"
        case "index":
            key, container = parts[1].value, _inside(parts[0], _STRONGEST + 1)
            is_property = isinstance(key, str) and _PROPERTY.fullmatch(key)
            return f"{container}.{key}" if is_property else f"{container}[{spelled(parts[1])}]"
        case "call":
            return f"{_FUNCTIONS.get(term.name, term.name)}({', '.join(map(spelled, parts))})"
        case "text":
            template = "".join(f"{{{position}}}" for position in range(len(parts)))
            return spelled(Term("call", "format", (as_term(template), *parts)))
    if term.name == "!":
        return "!" + _inside(parts[0], _STRONGEST)
    return f" {term.name} ".join(_inside(part, _STRENGTHS[term.name] + 1) for part in parts)


def _inside(term: Term, strength: int) -> str:
    is_looser = term.kind == "operator" and _STRENGTHS.get(term.name, _STRONGEST) < strength
    return f"({spelled(term)})" if is_looser else spelled(term)


def _literal(value: Value) -> str:
    # The language has no way to write a list or a mapping, so these two are for the reader only.
    if isinstance(value, list):
        return "[" + ", ".join(spelled(as_term(item)) for item in value) + "]"
    if isinstance(value, dict):
        entries = (f"{_literal(key)}: {spelled(as_term(each))}" for key, each in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "null" if value is None else to_text(value)
