"""Taking values from a recipe file's nodes. Every fault names the file and line."""

from collections.abc import Collection
from pathlib import Path

from codemods.languages.yaml import Alias, Fragment, Mapping, Node, Scalar, Sequence
from codemods.languages.yaml.faults import blaming, fault
from codemods.languages.yaml.parser import parse_unlinked
from codemods.model.edits import line_end
from codemods.model.errors import CodemodsError, did_you_mean
from codemods.model.workspace import decode

FORMAT = 1  # of recipes and of plans


def read_document(
    file: Path, shown_as: str, shape: str = "a recipe is a mapping with a description and steps"
) -> Node:
    # An alias in a value may refer to an anchor of the file that it lands in.
    parsed = parse_unlinked(decode(file.read_bytes(), shown_as).replace("\r\n", "\n"), shown_as)
    if len(parsed.documents) > 1:
        raise fault(parsed.documents[1], "the file must hold one document")
    if not isinstance(parsed.root, Mapping):
        raise CodemodsError(shape, shown_as, 1)
    if (version := parsed.root.get("format")) and text(version) != str(FORMAT):
        raise fault(version, f"format {version.text} is not one that this version reads; upgrade codemods")
    return parsed.root


def description_of(root: Node) -> str:
    node = root.get("description")
    if description := text(node).strip():
        return description
    raise fault(node or root, "a recipe needs a description")


def followed(node: Node) -> Node:
    """Return the anchor's node, if this is an alias of an anchor in the recipe."""
    if not isinstance(node, Alias):
        return node
    earlier = [
        each for each in node.file.documents[0].walk() if each.anchor == node.label and each.end <= node.start
    ]
    return earlier[-1] if earlier else node


def _title(node: Node) -> str:
    return node.name or (f"an item of {_title(node.parent)}" if node.parent else "the recipe")


def entries(node: Node, known: Collection[str] | None = None) -> dict[str, Node]:
    """Return a mapping's values by key. An empty value counts as an empty mapping."""
    mapping = followed(node)
    if not isinstance(mapping, Mapping) and mapping.source:
        raise fault(
            node, f"{_title(node)} must be a mapping" + (f" with {', '.join(known)}" if known else "")
        )
    found: dict[str, Node] = {}
    for child in mapping.children:
        if child.name in found:
            raise fault(child, f"the key {child.name} is repeated")
        if known is not None and child.name not in known:
            hint = did_you_mean(child.name, known) or f" The keys here are: {', '.join(known)}."
            raise fault(child, f"unknown key {child.name}.{hint}")
        found[child.name] = child
    return found


def one_or_more(node: Node | None) -> list[Node]:
    """Return a list's items, where one item may stand without the list."""
    if node is None:
        return []
    value = followed(node)
    return value.children if isinstance(value, Sequence) else [node]


def text(node: Node | None) -> str:
    """Return a scalar as it is written: `6.10` and `on` are not retyped. An absent one is empty."""
    if node is None:
        return ""
    value = followed(node)
    if isinstance(value, Alias):
        raise fault(node, f"no anchor is named {value.label}; a text that starts with * needs quotes")
    if value.tag and not value.tag.startswith("!!"):
        raise fault(node, f"{value.tag} is read as a tag; a text that starts with ! needs quotes")
    if not isinstance(value, Scalar):
        raise fault(node, f"{_title(node)} must be text; put it in quotes or write it after |")
    return value.text


def texts(node: Node | None) -> list[str]:
    return [text(each) for each in one_or_more(node)]


def one_of(node: Node, known: Collection[str]) -> str:
    """Return the name of a type, guard or service. The node's key says which."""
    name = text(node)
    if name not in known:
        hint = did_you_mean(name, known) or f" The {node.name}s are: {', '.join(known)}."
        raise fault(node, f"unknown {node.name} {name}.{hint}")
    return name


def fragment(node: Node) -> Fragment:
    """Return a value with its style, the comments inside it, and the comment on its line."""
    value = followed(node)
    with blaming(node):
        copy = Fragment.of(value)
        rest = value.file.text[value.end : line_end(value.file.text, value.end)]
        if value.source and rest.lstrip().startswith("#") and not copy.text.endswith(rest + "\n"):
            return Fragment(f"{copy}{rest}")
        return copy
