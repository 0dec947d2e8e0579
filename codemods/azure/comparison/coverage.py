"""Which lines of a file the compilations of one version of a tree took in."""

from collections.abc import Iterator, Set

from codemods.azure.compiler.journal import Place, place_of
from codemods.azure.structure import declared_parameters, is_directive
from codemods.languages.yaml import Node


def unread_parts(root: Node, taken: Set[Place]) -> Iterator[tuple[Node, str]]:
    """Yield the parts of a file that was included and that no compilation read, each with the reason."""
    for declared in declared_parameters(root).values():
        default = declared if declared.key else declared.get("default")
        if default and place_of(default) not in taken:
            yield default, "no pipeline that was compared uses this default"
    pending = []
    for section in (each for each in root.children if each.name != "parameters"):
        if place_of(section) in taken or is_directive(section):
            pending.append(section)
        else:
            yield section, "the pipelines that include this file do not take this section from it"
    while pending:
        node = pending.pop()
        if is_directive(node) and place_of(node) not in taken:
            yield node, "no pipeline that was compared takes this branch and compiles"
        else:
            pending += node.children
