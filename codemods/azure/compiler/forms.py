"""A file's nodes with their expressions parsed. Syntax is checked here, in every branch."""

import re
from dataclasses import dataclass
from functools import lru_cache

from codemods.azure.compiler import expressions
from codemods.azure.compiler.evaluation import CONTEXTS, name_faults
from codemods.azure.compiler.expressions import Expression, FunctionCall, Lookup, Name
from codemods.azure.compiler.values import Map, Pair, Value
from codemods.languages.yaml import Alias, Mapping, Node, Scalar
from codemods.languages.yaml.faults import blaming, fault
from codemods.languages.yaml.quoting import Unquoted
from codemods.model.errors import CodemodsError

_DIRECTIVE = re.compile(r"(if|elseif|each)\b\s*(.*)|(else|insert)", re.DOTALL)
_LOOP = re.compile(r"([^\W\d]\w*)\s+in\s+(.+)", re.DOTALL)
_SCOPES = ("job", "deployment", "stage")


@dataclass(slots=True)
class Constant:
    node: Node
    value: Value


@dataclass(slots=True)
class Parsed:
    """An unknown name is an `error` only where the expression is reached."""

    expression: Expression
    source: str
    error: str = ""


@dataclass(slots=True)
class Text:
    node: Node
    parts: tuple[str | Parsed, ...]


@dataclass(slots=True, eq=False)
class Directive:
    word: str
    expression: Parsed | None = None
    loop: str = ""
    # For a loop: what its body reads, if that is all that it depends on.
    reads: tuple[Expression, ...] | None = None


@dataclass(slots=True)
class ListForm:
    node: Node
    items: list["Form"]


@dataclass(slots=True, eq=False)
class MapForm:
    node: Node
    entries: list[tuple["Form | Directive", "Form"]]
    is_scope: bool  # a job or stage: its variables are its own
    # For an item such as a step: what it reads, if that is all that it depends on.
    reads: tuple[Expression, ...] | None = None


Form = Constant | Text | ListForm | MapForm


def form_of(node: Node, loops: tuple[str, ...] = ()) -> Form:
    if isinstance(node, Alias) or node.anchor:
        raise fault(node, "Azure Pipelines does not read YAML anchors or aliases")
    if isinstance(node, Scalar):
        if "${{" not in node.text:
            return Constant(node, node.text if node.is_string else Unquoted(node.text))
        with blaming(node):
            return Text(node, _parts(node.text, loops))
    return _mapping_form(node, loops) if isinstance(node, Mapping) else _list_form(node, loops)


def _list_form(node: Node, loops: tuple[str, ...]) -> Form:
    items = [form_of(child, loops) for child in node.children]
    for item in items:
        if isinstance(item, MapForm) and _stands_alone(item):
            item.reads = reads_of(item)
    values = [item.value for item in items if isinstance(item, Constant)]
    # Each item of `variables` is looked at, since it may name a template.
    is_fixed = len(values) == len(items) and node.name != "variables" and not node.name.startswith("${{")
    return Constant(node, values) if is_fixed else ListForm(node, items)


def _mapping_form(node: Node, loops: tuple[str, ...]) -> Form:
    entries = []
    for child in node.children:
        if not isinstance(child.key, Scalar):
            raise fault(child, "Azure Pipelines does not read keys that are lists or mappings")
        key = _key(child.key, loops)
        inner = (*loops, key.loop.lower()) if isinstance(key, Directive) and key.loop else loops
        entries.append((key, form_of(child, inner)))
        if isinstance(key, Directive) and key.loop:
            key.reads = reads_of(entries[-1][1])
    is_scope = node.parent is None or (bool(node.children) and node.children[0].name in _SCOPES)
    fixed = [(k, v) for k, v in entries if isinstance(k, Constant) and isinstance(v, Constant)]
    if len(fixed) == len(entries) and not is_scope and not node.get("variables"):
        mapping = Map([Pair(k.value, v.value, v.node) for k, v in fixed], node)
        if not mapping.repeats:
            return Constant(node, mapping)
    return MapForm(node, entries, is_scope)


def _stands_alone(item: MapForm) -> bool:
    """Say whether it holds no branch or loop, and is no call, which is remembered by its arguments."""
    return not item.is_scope and not item.node.get("template") and not _has_directive(item)


def _has_directive(form: Form | Directive) -> bool:
    if isinstance(form, MapForm):
        return any(_has_directive(key) or _has_directive(body) for key, body in form.entries)
    return any(map(_has_directive, form.items)) if isinstance(form, ListForm) else isinstance(form, Directive)


def reads_of(body: Form) -> tuple[Expression, ...] | None:
    """List the parameters and variables that a body names, or None if it sets any or computes a name."""
    reads: dict[Expression, None] = {}
    pending: list[Form | Directive | Parsed | Expression | str | None] = [body]
    while pending:
        match part := pending.pop():
            case MapForm(is_scope=True) | Constant(value="variables"):
                return None
            case MapForm(entries=entries):
                pending += (each for entry in entries for each in entry)
            case ListForm():
                pending += part.items
            case Text():
                pending += part.parts
            case Directive() | Parsed():
                pending.append(part.expression)
            case Lookup() | FunctionCall():
                if any(expressions.member(part, context) is not None for context in CONTEXTS):
                    reads[part] = None
                else:
                    pending += expressions.parts_of(part)
            case Name(name=name) if name.lower() in CONTEXTS:
                return None
    return tuple(reads)


def _expression(source: str, loops: tuple[str, ...]) -> Parsed:
    expression = expressions.parse(source)
    return Parsed(expression, source.strip(), next(name_faults(expression, loops), ""))


@lru_cache(maxsize=4096)
def _parts(text: str, loops: tuple[str, ...]) -> tuple[str | Parsed, ...]:
    parts: list[str | Parsed] = []
    for index, part in enumerate(expressions.split(text)):
        if index % 2 and _DIRECTIVE.fullmatch(part):
            raise CodemodsError(f"${{{{ {part} }}}} must be a whole key, with a colon after it")
        if index % 2 or part:
            parts.append(_expression(part, loops) if index % 2 else part)
    return tuple(parts)


def _key(key: Scalar, loops: tuple[str, ...]) -> Form | Directive:
    if "${{" not in key.text:
        return Constant(key, key.text)
    with blaming(key):
        parts = expressions.split(key.text)
        found = _DIRECTIVE.fullmatch(parts[1]) if len(parts) == 3 and not parts[0] + parts[2] else None
        if not found:
            return Text(key, _parts(key.text, loops))
        if found[3]:
            return Directive(found[3])
        if found[1] != "each":
            return Directive(found[1], _expression(found[2], loops))
        loop = _LOOP.fullmatch(found[2])
        if not loop:
            raise CodemodsError("a loop is written ${{ each NAME in VALUE }}")
        if loop[1].lower() in (*CONTEXTS, *loops):
            raise CodemodsError(f"the name {loop[1]} is taken, so a loop cannot use it")
        return Directive("each", _expression(loop[2], loops), loop[1])
