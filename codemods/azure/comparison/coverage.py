"""Which lines of a file the compilations of one version of a tree took in."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, field

from codemods.azure.compiler.expansion import Shared
from codemods.azure.structure import declared_parameters, is_directive
from codemods.languages.yaml import Node

Place = tuple[str, int, int]  # of a value: its file, start and end


@dataclass
class Coverage:
    """It holds what Shared does, but as plain data, which a worker process can return."""

    files: set[str] = field(default_factory=set)
    taken: set[Place] = field(default_factory=set)
    broken: set[Place] = field(default_factory=set)

    @classmethod
    def moved_from(cls, shared: Shared) -> "Coverage":
        """What a compiler took in since the last call. Work that it reuses was counted in an earlier one."""
        result = cls(set(shared.files), set(map(_place, shared.taken)), set(map(_place, shared.broken)))
        for each in (shared.files, shared.taken, shared.broken):
            each.clear()
        return result

    def update(self, other: "Coverage") -> None:
        self.files |= other.files
        self.taken |= other.taken
        self.broken |= other.broken


def _place(node: Node) -> Place:
    return node.file.path, node.start, node.end


def unread_parts(root: Node, taken: Set[Place]) -> Iterator[tuple[Node, str]]:
    """The parts of a file that was included and that no compilation read, each with the reason."""
    for declared in declared_parameters(root).values():
        default = declared if declared.key else declared.get("default")
        if default and _place(default) not in taken:
            yield default, "no pipeline that was compared uses this default"
    pending = []
    for section in (each for each in root.children if each.name != "parameters"):
        if _place(section) in taken or is_directive(section):
            pending.append(section)
        else:
            yield section, "the pipelines that include this file do not take this section from it"
    while pending:
        node = pending.pop()
        if is_directive(node) and _place(node) not in taken:
            yield node, "no pipeline that was compared takes this branch and compiles"
        else:
            pending += node.children
