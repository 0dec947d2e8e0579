"""Files that are tied to each other, directly or through others."""

from collections.abc import Iterable, Sequence


def leaders_of(ties: Iterable[Sequence[str]]) -> dict[str, str]:
    """Each path of the ties, with the one path that stands for all that are tied to it."""
    leaders: dict[str, str] = {}

    def find(path: str) -> str:
        while leaders.setdefault(path, path) != path:
            leaders[path] = leaders[leaders[path]]
            path = leaders[path]
        return path

    for tie in ties:
        for path in tie:
            leaders[find(path)] = find(tie[0])
    return {path: find(path) for path in leaders}
