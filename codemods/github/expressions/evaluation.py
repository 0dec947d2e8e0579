"""Working out an expression as far as its contexts are known. What is left is again an expression."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence

from codemods.github.expressions.functions import ARGUMENT_COUNTS, FUNCTIONS, STATUS_FUNCTIONS, format_parts
from codemods.github.expressions.terms import Partial, Term, Value, as_term, is_known
from codemods.github.expressions.values import (
    equals,
    is_less,
    is_primitive,
    is_truthy,
    key_in,
    to_number,
    to_text,
)
from codemods.model.errors import CodemodsError

Contexts = Mapping[str, Value]  # one that is missing is unknown

SUCCESS = Term("call", "success")
_COMPARISONS: dict[str, Callable[[Value, Value], bool]] = {
    "==": equals,
    "!=": lambda a, b: not equals(a, b),
    "<": is_less,
    ">": lambda a, b: is_less(b, a),
    "<=": lambda a, b: is_less(a, b) or equals(a, b),
    ">=": lambda a, b: is_less(b, a) or equals(a, b),
}


class _Filtered(list[Value]):
    """What `.*` gives. An index of it applies to each item."""


def evaluate(term: Term, contexts: Contexts) -> Value:
    if term.kind == "literal":
        return term.value
    if term.kind == "context":
        return contexts.get(term.name, term)
    if term.kind == "operator" and term.name in ("&&", "||"):
        return _logical(term.name, (evaluate(operand, contexts) for operand in term.operands))
    if term.kind == "operator" and term.name == "!":
        return _negated(truth(term.operands[0], contexts))
    operands = [evaluate(operand, contexts) for operand in term.operands]
    match term.kind:
        case "text":
            return joined(operands)
        case "index":
            return index(*operands)
        case "star":
            return _star(*operands)
        case "call":
            return _call(term.name, operands)
    if all(map(is_known, operands)):
        return _COMPARISONS[term.name](*operands)
    if term.name in ("==", "!=") and is_known(operands[0]):
        operands.reverse()
    return Term("operator", term.name, tuple(map(as_term, operands)))


def truth(term: Term, contexts: Contexts) -> bool | Term:
    """Where only true or false counts, more can be told: `x && false` is false whatever x is."""
    if term.kind == "operator" and term.name in ("&&", "||"):
        deciding, open_ones = term.name == "||", []
        for answer in (truth(operand, contexts) for operand in term.operands):
            if answer is deciding:
                return deciding
            if isinstance(answer, Term):
                open_ones.append(answer)
        return _chain(term.name, open_ones) if open_ones else not deciding
    value = evaluate(term, contexts)
    if not isinstance(value, Term):
        return is_truthy(value)
    has_fixed_text = value.kind == "text" and any(part.kind == "literal" for part in value.operands)
    return True if has_fixed_text else value


def _negated(answer: bool | Term) -> bool | Term:
    if not isinstance(answer, Term):
        return not answer
    if answer.kind == "operator" and answer.name in ("==", "!="):
        return Term("operator", "!=" if answer.name == "==" else "==", answer.operands)
    return Term("operator", "!", (answer,))


def condition(term: Term, contexts: Contexts) -> bool | Term:
    """Work out an `if`. One that calls no status function also asks for success so far."""
    if not any(part.kind == "call" and part.name in STATUS_FUNCTIONS for part in term.walk()):
        term = Term("operator", "&&", (SUCCESS, term))
    return truth(term, contexts)


def joined(parts: Iterable[Value]) -> str | Term:
    """Join the parts into one string."""
    pieces: list[Term] = []
    for part in map(as_term, parts):
        for piece in part.parts_as("text"):
            if piece.kind != "literal":
                pieces.append(piece)
                continue
            before = pieces.pop().value if pieces and pieces[-1].kind == "literal" else ""
            if text := to_text(before) + to_text(piece.value):
                pieces.append(as_term(text))
    if any(piece.kind != "literal" for piece in pieces):
        return Term("text", operands=tuple(pieces))
    return to_text(pieces[0].value) if pieces else ""


def index(container: Value, key: Value) -> Value:
    if isinstance(container, Term) or isinstance(key, Term):
        key = key.lower() if isinstance(key, str) and not _is_case_sensitive(container) else key
        return Term("index", operands=(as_term(container), as_term(key)))
    if isinstance(container, _Filtered):
        if any(isinstance(item, Term) for item in container):
            return index(Term("star", operands=(as_term(list(container)),)), key)
        return _Filtered(found for item in container for found in _entry(item, key))
    missing = index(container.whole, key) if isinstance(container, Partial) else None
    return next(iter(_entry(container, key)), missing)


def _is_case_sensitive(container: Value) -> bool:
    return container == Term("context", "env")


def _entry(container: Value, key: Value) -> Sequence[Value]:
    if isinstance(container, dict) and is_primitive(key):
        name = key_in(container, to_text(key))
        return [] if name is None else [container[name]]
    if isinstance(container, list) and 0 <= to_number(key) < len(container):
        return [container[math.floor(to_number(key))]]
    return []


def _star(container: Value) -> Value:
    holders = container if isinstance(container, _Filtered) else [container]
    if any(isinstance(holder, Term | Partial) for holder in holders):
        inner = _star(as_term(list(holders))) if holders is container else container
        return Term("star", operands=(as_term(inner),))
    found = _Filtered()
    for holder in holders:
        if isinstance(holder, list | dict):
            found += holder.values() if isinstance(holder, dict) else holder
    return found


def _logical(name: str, operands: Iterable[Value]) -> Value:
    """`&&` gives its first false operand and `||` its first true one, or else the last."""
    open_ones: list[Term] = []
    for last in operands:
        if isinstance(last, Term):
            open_ones.append(last)
        elif is_truthy(last) == (name == "||"):
            break
    if not open_ones:
        return last
    return _chain(name, open_ones if isinstance(last, Term) else [*open_ones, as_term(last)])


def _chain(name: str, operands: Sequence[Term]) -> Term:
    flat = [inner for each in operands for inner in each.parts_as("operator", name)]
    return Term("operator", name, tuple(flat)) if flat[1:] else flat[0]


def check_call(name: str, count: int) -> None:
    if name not in ARGUMENT_COUNTS:
        raise CodemodsError(f"there is no function {name}")
    least, most = ARGUMENT_COUNTS[name]
    if not least <= count <= most or (name == "case" and count % 2 == 0):
        raise CodemodsError(f"{name} cannot take {count} arguments")


def _call(name: str, arguments: list[Value]) -> Value:
    check_call(name, len(arguments))
    if name == "format" and is_known(arguments[0]):
        return joined(format_parts(to_text(arguments[0]), arguments[1:]))
    if name == "case":
        while arguments[1:] and arguments[0] is False:
            arguments = arguments[2:]
        if not arguments[1:] or arguments[0] is True:
            return arguments[1] if arguments[1:] else arguments[0]
    if name in FUNCTIONS and all(map(is_known, arguments)):
        return FUNCTIONS[name](*arguments)
    return Term("call", name, tuple(map(as_term, arguments)))
