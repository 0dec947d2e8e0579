"""Finding jobs, steps and parameters in a file as it is written, at any depth of `${{ if }}` and `each`."""

import re
from collections.abc import Iterator

from codemods.languages.yaml import Mapping, Node, Scalar, Sequence

_DIRECTIVE = re.compile(r"\$\{\{\s*(?:if|elseif|else|each|insert)\b")


def is_directive(node: Node) -> bool:
    """Whether this entry's key is `${{ if }}`, `elseif`, `else`, `each` or `insert`."""
    return _DIRECTIVE.match(node.name) is not None


def entries(mapping: Node | None) -> Iterator[Node]:
    """A mapping's entries, including those under directives."""
    for child in mapping.children if isinstance(mapping, Mapping) else ():
        if is_directive(child):
            yield from entries(child)
        else:
            yield child


def items(sequence: Node | None) -> Iterator[Node]:
    """A list's items, including those under directives."""
    for child in sequence.children if isinstance(sequence, Sequence) else ():
        bodies = child.children if isinstance(child, Mapping) else []
        if bodies and all(is_directive(body) and isinstance(body, Sequence) for body in bodies):
            for body in bodies:
                yield from items(body)
        else:
            yield child


def jobs(root: Node | None) -> list[Node]:
    """Every `job` and `deployment`: in stages, and in lists that are passed to templates, too."""
    if root is None:
        return []
    memo = root.file.memo
    if (jobs, root) not in memo:
        memo[jobs, root] = [node for node in root.walk() if node.children and _is_job(node)]
    found: list[Node] = memo[jobs, root]
    return found


def _is_job(node: Node) -> bool:
    is_item = isinstance(node.parent, Sequence) and isinstance(node, Mapping)
    return is_item and isinstance(node.get("job") or node.get("deployment"), Scalar)


def job_of(node: Node) -> Node | None:
    """The job that the node is written in."""
    return next(filter(_is_job, node.ancestors()), None)


def template_calls(root: Node | None) -> list[Node]:
    """Every list item, and the `extends` mapping, that has a `template` key."""
    if root is None:
        return []
    memo = root.file.memo
    if (template_calls, root) not in memo:
        named = (
            node.parent
            for node in root.walk()
            if node.key and node.key.text == "template" and isinstance(node, Scalar)
        )
        memo[template_calls, root] = [
            call for call in named if call and (isinstance(call.parent, Sequence) or call.name == "extends")
        ]
    calls: list[Node] = memo[template_calls, root]
    return calls


def declared_parameters(root: Node | None) -> dict[str, Node]:
    """Each parameter's list item or, in the old mapping form, its entry. Names are in lower case."""
    declared = root.get("parameters") if root else None
    if isinstance(declared, Mapping):
        return {child.name.lower(): child for child in declared.children}
    return {item.text_at("name").lower(): item for item in items(declared)}
