"""Following a value back through the names that hand it on."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from codemods.languages.yaml import Node
from codemods.pipelines.matrices import Wanted

Name = tuple[str, str]  # a context such as "variables", and the name in it
Reads = Callable[[Node], Iterable[tuple[int, Name]]]  # each name that a scalar takes in, and where


def sources_of(
    scalars: Sequence[Node], defined: Mapping[Name, Sequence[Node]], reads: Reads, wanted: Wanted
) -> list[Node]:
    """List the defining scalars whose text can end up in a wanted read of one of `scalars`."""
    pending = [name for node in scalars for start, name in reads(node) if wanted(node, start)]
    left, found = dict(defined), []
    while pending:
        for node in left.pop(pending.pop(), ()):
            found.append(node)
            pending += (name for _, name in reads(node))
    return list(dict.fromkeys(found))
