"""Which parts of one version of a tree a comparison took in."""

from codemods.languages.yaml import Node, YamlFile

_NOT_READ = "no pipeline that was compared reads it"


class Reach:
    """Nothing counts as reached until it is added. Of two spans that hold a place, the smaller decides.

    So a service may add a whole file, then `miss` a branch of it, then add a part of that branch.
    It is plain data, which a worker process can return.
    """

    def __init__(self) -> None:
        self._spans: dict[str, dict[tuple[int, int], str]] = {}  # the reason, or "" for what was reached
        self._files: dict[str, str] = {}

    def add(self, node: Node) -> None:
        """The entry, with its key and all below it, was compared. That outweighs a miss of it."""
        self._spans.setdefault(node.file.path, {})[_span(node)] = ""

    def miss(self, node: Node, why: str) -> None:
        """The entry was not compared, unless another pipeline adds this very entry."""
        self._spans.setdefault(node.file.path, {}).setdefault(_span(node), why)

    def miss_file(self, path: str, why: str) -> None:
        """Say why the parts of this file that were not added were not compared."""
        self._files.setdefault(path, why)

    def update(self, other: "Reach") -> None:
        for path, spans in other._spans.items():
            own = self._spans.setdefault(path, {})
            for span, why in spans.items():
                own[span] = why and own.get(span, why)
        self._files = other._files | self._files

    def has(self, path: str) -> bool:
        """Say whether anything is known about the file."""
        return path in self._spans or path in self._files

    def has_all_of(self, file: YamlFile) -> bool:
        """Say whether every part of the file was compared."""
        is_missed = any(self._spans.get(file.path, {}).values())
        return not is_missed and not any(map(self.why_not, file.documents))

    def why_not(self, node: Node) -> str:
        """Say why the node was not compared, or nothing if it was."""
        path, (start, end) = node.file.path, _span(node)
        around = [
            (last - first, why)
            for (first, last), why in self._spans.get(path, {}).items()
            if first <= start and end <= last
        ]
        return min(around)[1] if around else self._files.get(path, _NOT_READ)


def _span(node: Node) -> tuple[int, int]:
    return (node.key or node).head, node.end
