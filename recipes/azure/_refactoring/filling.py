"""A template's text with one call's arguments filled in. What they do not decide stays as it is written."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal as OneOf
from typing import NamedTuple

from codemods.azure.compiler import conversions, expressions, values
from codemods.azure.compiler.expressions import FunctionCall, Literal
from codemods.azure.expressions import Embedded, expressions_in, sole_expression
from codemods.azure.structure import arguments_around, is_directive, scalars
from codemods.languages import yaml
from codemods.languages.lines import opens_line
from codemods.languages.yaml.layout import body_end, entry_start, indicator_end
from codemods.languages.yaml.quoting import quote
from codemods.model.edits import Edit, line_end, next_line_start, splice
from codemods.model.errors import Decline

from . import layout, places
from .arguments import Given, Names, Term, as_expression, as_scalar, resolved, spelled
from .values import SWITCHES


class Entry(NamedTuple):
    """A list item or a mapping's entry, as lines that start in column 0."""

    above: str  # comments and blank lines
    text: str
    is_item: bool


@dataclass
class _Chain:
    """Of an `if` and its other branches, none is written yet, one is, or one is taken for certain."""

    state: OneOf["unwritten", "written", "taken"] = "unwritten"


def text_of(entries: list[Entry]) -> str:
    return "".join(each.above + each.text for each in entries)


def filled(collection: yaml.Node, names: Names, chain: _Chain | None = None) -> list[Entry]:
    """List the entries that the collection's children come to."""
    chain = chain or _Chain()
    entries: list[Entry] = []
    for child in collection.children:
        if "${{" not in child.name and "${{" not in child.source:
            new = [_as_written(child)]
        elif is_directive(child):
            new = _directive(child, names, chain)
        elif isinstance(child, yaml.Scalar):
            new = _scalar(child, _filled_key(child, names), names)
        elif child.key:
            new = [_under(_filled_key(child, names), child, filled(child, names))]
        else:
            new = _item(child, filled(child, names, chain if isinstance(child, yaml.Mapping) else None))
        entries += (each._replace(above=_above(child) + each.above) for each in new[:1])
        entries += new[1:]
    if entries:
        entries[-1] = entries[-1]._replace(text=entries[-1].text + _comments_below(collection))
    return entries


def _comments_below(collection: yaml.Node) -> str:
    """Give the comments that close the collection. The file's last ones belong to its last section."""
    last, text, parent = collection.children[-1], collection.file.text, collection.parent
    if last.in_flow or parent is None:
        return ""
    ends_file = parent.parent is None and parent.children[-1] is collection
    start, end = next_line_start(text, body_end(last)), len(text) if ends_file else body_end(collection)
    lines = layout.lines_between(text, start, end, layout.column_of(last)).splitlines(keepends=True)
    return "".join(line.rstrip() + "\n" for line in lines if line.lstrip().startswith("#"))


def _above(node: yaml.Node) -> str:
    if node.in_flow or not opens_line(node.file.text, entry_start(node)):
        return ""
    start = layout.gap_start(node) if node.index or (node.parent and node.parent.parent) else 0
    return layout.lines_between(node.file.text, start, layout.first_line_start(node), layout.column_of(node))


def _as_written(node: yaml.Node) -> Entry:
    lines = yaml.Fragment.entry_of(node, comments_above=False, comments_below=True).text
    *_, last = node.walk()
    if isinstance(last, yaml.Scalar) and last.is_block and node.file.text.find("\n", node.end) < 0:
        # It ends the file without a line break, and must not gain one.
        lines = _without_final_break(lines)
    return Entry("", lines, node.key is None)


def _without_final_break(lines: str) -> str:
    *_, last = scalars(yaml.parse(lines).documents[0])
    is_stripped = "-" in last.source.split()[0]
    return lines if is_stripped else splice(lines, [Edit(last.start + 1, last.start + 1, "-")])


def _under(key: str, node: yaml.Node, entries: list[Entry]) -> Entry:
    """Give a key with these entries below it, in place of the node's."""
    text = node.file.text
    is_block = bool(node.children) and not node.in_flow and not getattr(node, "flow", False)
    comment = text[indicator_end(node) : line_end(text, indicator_end(node))] if is_block else ""
    if not entries:
        return Entry("", f"{key}: {'{}' if isinstance(node, yaml.Mapping) else '[]'}{comment}\n", False)
    body = layout.indented(text_of(entries).lstrip("\n"), 2)
    return Entry("", f"{key}:{comment}\n{body}", False)


def _item(node: yaml.Node, entries: list[Entry]) -> list[Entry]:
    """Make a list item that holds these entries. Items that a directive gave are spliced in."""
    if isinstance(node, yaml.Mapping) and all(each.is_item for each in entries):
        return entries
    if isinstance(node, yaml.Mapping) and any(each.is_item for each in entries):
        raise Decline("a directive gives both list items and keys")
    if not entries:
        return [Entry("", "- []\n", True)]
    body = text_of([entries[0]._replace(above=""), *entries[1:]])
    return [Entry(entries[0].above, "- " + layout.indented(body, 2)[2:], True)]


def _term(embedded: Embedded | None, names: Names) -> Term | None:
    """Give None if the expression reads no argument."""
    if embedded is None or not any(read.path[0] in names for read in embedded.reads):
        return None
    return resolved(expressions.parse(embedded.source), names)


def _whole_term(node: yaml.Node, names: Names) -> Term | None:
    return _term(sole_expression(node), names)


def _is_collection(term: Term | None) -> bool:
    return isinstance(term, Given) and term.is_collection


def _is_null(term: Term | None) -> bool:
    return term is not None and not _is_collection(term) and as_expression(term) == Literal(None)


def _directive(node: yaml.Node, names: Names, chain: _Chain) -> list[Entry]:
    header = sole_expression(node.name)
    if header and header.keyword in ("if", "elseif", "else"):
        return _branch(node, header, names, chain)
    if header and header.loop:
        term = _term(header, names)
        if isinstance(term, Given) and term.is_collection:
            bodies = (_body(node, {**names, header.loop.lower(): each}) for each in _loop_values(term))
            return [entry for body in bodies for entry in body]
        if term and as_expression(term) in (Literal(None), Literal("")):
            return []
        return _kept(node, f"each {header.loop} in {spelled(as_expression(term))}" if term else None, names)
    term = _whole_term(node, names)
    return _body(node, names) if _is_collection(term) or _is_null(term) else _kept(node, None, names)


def _loop_values(given: Given) -> Iterator[Given | dict[str, Term]]:
    for member in given.members():
        if member.key and given.type in places.ITEM_TYPES:
            raise Decline("the template inspects the steps or jobs that it is given")
        yield (
            {"key": Literal(member.name), "value": given.inner(member)} if member.key else given.inner(member)
        )


def _branch(node: yaml.Node, header: Embedded, names: Names, chain: _Chain) -> list[Entry]:
    word = header.keyword
    if word == "if":
        chain.state = "unwritten"
    if chain.state == "taken":
        return []
    term = Literal(True) if word == "else" else _term(header, names)
    test = Literal(True) if _is_collection(term) else term and as_scalar(term)
    is_first = chain.state == "unwritten"
    if isinstance(test, Literal):
        if not conversions.to_boolean(test.value):
            return []
        chain.state = "taken"
        return _body(node, names) if is_first else _kept(node, "else", names)
    chain.state = "written"
    new_word = "if" if is_first else "elseif"
    is_unchanged = test is None and new_word == word
    return _kept(
        node, None if is_unchanged else f"{new_word} {spelled(test) if test else header.source}", names
    )


def _kept(node: yaml.Node, directive: str | None, names: Names) -> list[Entry]:
    """Keep a directive that the arguments do not decide, with a new header if there is one."""
    assert node.key
    key = quote(f"${{{{ {directive} }}}}") if directive else node.key.source
    if isinstance(node, yaml.Scalar):
        return _scalar(node, key, names)
    return [_under(key, node, filled(node, names))]


def _body(node: yaml.Node, names: Names) -> list[Entry]:
    """Give what a directive that is taken puts in its own place."""
    if not isinstance(node, yaml.Scalar):
        comment, entries = yaml.line_comment(node), filled(node, names)
        beside = f"{comment.text}\n" if comment and not node.in_flow else ""
        return [each._replace(above=beside + each.above) for each in entries[:1]] + entries[1:]
    term = _whole_term(node, names)
    if isinstance(term, Given) and term.is_collection:
        return _copied(term)
    if node.is_empty or _is_null(term):
        return []
    raise Decline("a directive's body is one expression, which may be a list or a mapping")


def _copied(given: Given) -> list[Entry]:
    """Copy a list or mapping from the call. In an `object`, 3.10 has become 3.1, and true reads as True."""
    copy = yaml.Fragment.of(given.node).as_block()
    edits = []
    for node in scalars(copy.node):
        is_retyped = given.type == "object" and not node.is_key and not node.is_string
        if is_retyped and (constant := given.inner(node).data()) is not None:
            edits.append(Edit(node.start, node.end, _plain(constant, node)))
    return filled(yaml.parse(splice(copy.text, edits)).documents[0], {})


def _plain(value: values.Value, node: yaml.Node) -> str:
    """Give a boolean or number as YAML. `True` is what a boolean reads as wherever text is wanted."""
    is_switch = node.name in SWITCHES and node.parent is not None and node.parent.key is None
    text = values.to_string(value)
    return text.lower() if is_switch else text


def _filled_key(node: yaml.Node, names: Names) -> str:
    if edits := _edits(node.name, names):
        return quote(splice(node.name, edits))
    return node.key.source if node.key else ""


def _scalar(node: yaml.Scalar, key: str, names: Names) -> list[Entry]:
    term = _whole_term(node, names)
    if isinstance(term, Given) and term.is_collection:
        entries = _copied(term)
        if key:
            return [_under(key, term.node, entries)]
        return entries if isinstance(term.node, yaml.Sequence) else _item(term.node, entries)
    if not key and _is_null(term):
        return []
    copy = yaml.parse(_as_written(node).text)
    value = copy.documents[0].children[0]
    constant = as_expression(term) if term else None
    if isinstance(constant, Literal) and not isinstance(constant.value, str):
        nothing = "null" if _is_passed(node) else "''"
        text = splice(copy.text, [Edit(value.start, value.end, _plain(constant.value, node) or nothing)])
    elif isinstance(term, Given) and term.node.text and "\n" in term.node.source:
        block = yaml.Fragment.of(term.node)
        text = (block.entry(value.key.source) if value.key else block.item).text
    else:
        text = layout.with_texts(copy, [(value, _edits(node.text, names, _is_passed(node)))])
    return [Entry("", key + text[value.key.end :] if key and value.key else text, not key)]


def _is_passed(node: yaml.Node) -> bool:
    """Tell whether the node's value keeps its type, as a whole argument does."""
    return sole_expression(node) is not None and any(arguments_around(node))


def _edits(text: str, names: Names, keeps_type: bool = False) -> list[Edit]:
    terms = ((each, _term(each, names)) for each in expressions_in(text))
    return [Edit(each.start, each.end, _as_text(term, keeps_type)) for each, term in terms if term]


def _as_text(term: Term, keeps_type: bool) -> str:
    expression = as_expression(term)
    if isinstance(expression, Literal):
        if "${{" in values.to_string(expression.value):
            raise Decline("a value would read as an expression once it is filled in")
        return values.to_string(expression.value)
    is_formatted = isinstance(expression, FunctionCall) and expression.name == "format"
    if isinstance(term, Given) and is_formatted and not (keeps_type and sole_expression(term.node.text)):
        return term.node.text
    return f"${{{{ {spelled(expression)} }}}}"
