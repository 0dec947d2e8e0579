"""Putting things in groups: by a key, or by their ties to each other."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
K = TypeVar("K")


def grouped(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """The things under their keys. Keys and things keep their order."""
    groups: dict[K, list[T]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return groups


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
