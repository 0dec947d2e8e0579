"""Putting things in groups: by a key, or by their ties to each other."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
K = TypeVar("K")


def grouped(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """The things under their keys. Keys and things keep their order."""
    groups: dict[K, list[T]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return groups


def leaders_of(ties: Iterable[Sequence[T]]) -> dict[T, T]:
    """Give each member of the ties, with the one that stands for all that are tied to it."""
    leaders: dict[T, T] = {}

    def find(member: T) -> T:
        while leaders.setdefault(member, member) != member:
            leaders[member] = leaders[leaders[member]]
            member = leaders[member]
        return member

    for tie in ties:
        for member in tie:
            leaders[find(member)] = find(tie[0])
    return {member: find(member) for member in leaders}


def overlapping(things: Collection[T], parts: Callable[[T], Iterable[object]]) -> list[list[T]]:
    """Put the things in groups, such that no two groups share a part."""
    leaders = leaders_of([thing, *parts(thing)] for thing in things)
    return list(grouped(things, leaders.get).values())


def closure(start: T, neighbours: Callable[[T], Iterable[T]]) -> list[T]:
    """List the start and all that its neighbours lead to, each once and the nearest first."""
    found, seen = [start], {start}
    for each in found:
        for other in neighbours(each):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found
