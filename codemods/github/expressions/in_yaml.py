"""The expressions and the value of a YAML node."""

from collections.abc import Iterator
from typing import NamedTuple

from codemods.github.expressions.evaluation import SUCCESS, Contexts, condition, evaluate
from codemods.github.expressions.parser import parse_text, term_of
from codemods.github.expressions.terms import Term, Value, as_term
from codemods.github.expressions.values import from_plain
from codemods.languages.yaml import Mapping, Node, Scalar, Sequence
from codemods.languages.yaml.faults import blaming
from codemods.languages.yaml.resolving import entries_of, followed, items_of

_CONDITIONS = ("if", "pre-if", "post-if")
# Under these, `if` is a name that the author chose.
_FREE_MAPPINGS = ("with", "env", "outputs", "secrets", "matrix")
_TESTS = ("==", "!=", "<", "<=", ">", ">=", "!", "contains", "startswith", "endswith", "hashfiles")


class Read(NamedTuple):
    """A place of a context that an expression reads, such as `("matrix", "os")`.

    `path` is in lower case, and has "*" for a filter or a computed key. `spans` says where each name of it
    stands in the scalar's text, without quotes. `start` and `end` enclose the whole. It `is_shown` if its
    text can become a part of the result, unlike one that is only tested.
    """

    path: tuple[str, ...]
    spans: tuple[tuple[int, int], ...]
    start: int
    end: int
    is_shown: bool = True


class Expression(NamedTuple):
    """One expression of a scalar. `start` and `end` are offsets in the scalar's text, and take in the braces.

    `source` is what stands between the braces, and `reads` the places of contexts that it reads.
    """

    source: str
    start: int
    end: int
    reads: tuple[Read, ...]


def expressions_in(node: Node) -> list[Expression]:
    """List the expressions in a scalar's text. A bare `if` is one. Raises CodemodsError for a bad one."""
    found = []
    with blaming(node):
        for term, start, end in parse_text(node.text, is_condition(node)):
            source = node.text[start:end].removeprefix("${{").removesuffix("}}").strip()
            found.append(Expression(source, start, end, tuple(_reads(term, node.text))))
    return found


def reads_in(node: Node) -> list[Read]:
    """List all that the expressions of a scalar read."""
    return [read for expression in expressions_in(node) for read in expression.reads]


def is_condition(node: Node) -> bool:
    if node.name not in _CONDITIONS:
        return False
    keys = [each.name for each in node.ancestors() if each.key][::-1]
    below_job = keys[2:] if keys[:1] == ["jobs"] else keys
    return not any(key in _FREE_MAPPINGS for key in below_job)


def _reads(term: Term, text: str, is_shown: bool = True) -> Iterator[Read]:
    keys: list[Term | None] = []
    base = term
    while base.kind in ("index", "star"):
        keys.insert(0, base.operands[1] if base.kind == "index" else None)
        base = base.operands[0]
    if base.kind == "context":
        path, spans = [base.name], [(base.start, base.end)]
        for key in keys:
            is_fixed = key is not None and isinstance(key.value, str)
            start, end = (key.start, key.end) if key else (term.end, term.end)
            path.append(str(key.value).lower() if key and is_fixed else "*")
            spans.append((start + 1, end - 1) if is_fixed and text[start] == "'" else (start, end))
        yield Read(tuple(path), tuple(spans), term.start, term.end, is_shown)
    for inner in base.operands:
        # What stands before && is the result only when it is empty or false.
        is_tested = base.name in _TESTS or (base.name == "&&" and inner is not base.operands[-1])
        yield from _reads(inner, text, is_shown and not is_tested)
    for key in filter(None, keys):
        yield from _reads(key, text, is_shown)


def value_of(node: Node | None, contexts: Contexts) -> Value:
    """Give the node's data, typed as GitHub types it, with its expressions worked out."""
    node = node and followed(node)
    if isinstance(node, Mapping):
        return {key: value_of(each, contexts) for key, each in entries_of(node).items()}
    if isinstance(node, Sequence):
        return [each for item in items_of(node) for each in spliced(item, contexts)]
    if not isinstance(node, Scalar):
        return None
    if is_condition(node):
        return condition_of(node, contexts)
    if "${{" in node.text:
        with blaming(node):
            return evaluate(term_of(node.text), contexts)
    return typed(node)


def typed(node: Node) -> Value:
    """Give a scalar as GitHub types it, with its expressions left as text."""
    is_plain = isinstance(node, Scalar) and not node.style
    return from_plain(node.text) if node.tag != "!!str" and (is_plain or node.tag) else node.text


def spliced(item: Node, contexts: Contexts) -> list[Value]:
    """Work out a list's item. An expression that gives a list stands for that list's items."""
    value = value_of(item, contexts)
    return value if isinstance(value, list) and isinstance(item, Scalar) else [value]


def condition_of(node: Node | None, contexts: Contexts) -> bool | Term:
    """Give the answer of an `if`, which may be absent."""
    if node is None or not node.text.strip():
        return SUCCESS
    with blaming(node):
        written = typed(node)
        return condition(term_of(written, True) if isinstance(written, str) else as_term(written), contexts)
