"""Finding which changes can be made together."""

from collections.abc import Sequence
from dataclasses import replace

from codemods.model.change import Change, Draft, Findings, combine
from codemods.model.errors import Decline
from codemods.model.grouping import grouped, leaders_of


def fitting(changes: Sequence[Change], findings: Findings) -> list[Change]:
    """Keep as many changes as fit together, earlier ones first. The rest are declined."""
    return _added([], sound(changes, findings), findings)


def sound(changes: Sequence[Change], findings: Findings) -> list[Change]:
    """Drop the changes that fail their check even alone. Halving finds a few bad ones among thousands."""
    try:
        combine(changes)
    except Decline as why:
        if len(changes) == 1:
            findings.decline(changes[0], why)
            return []
        middle = len(changes) // 2
        return sound(changes[:middle], findings) + sound(changes[middle:], findings)
    return list(changes)


def _added(kept: list[Change], changes: list[Change], findings: Findings) -> list[Change]:
    try:
        combine(kept + changes)
    except Decline as why:
        if len(changes) == 1:
            findings.decline(changes[0], why)
            return kept
        middle = len(changes) // 2
        return _added(_added(kept, changes[:middle], findings), changes[middle:], findings)
    return kept + changes


def independent_groups(changes: Sequence[Change]) -> list[list[Change]]:
    """Split changes into groups that share no file."""
    leaders = leaders_of(change.paths for change in changes)
    return list(grouped(changes, lambda change: leaders[change.paths[0]]).values())


def first_round(changes: Sequence[Change]) -> tuple[list[Change], list[Change]]:
    """Split the changes into those that can be made now and those that clash with another file's."""
    taken: dict[str, str] = {}  # each file, with the file whose changes have it
    made: dict[str, list[Draft]] = {}
    now, later = list[Change](), list[Change]()
    for change in changes:
        mine = all(taken.get(path, change.path) == change.path for path in change.paths)
        if mine or _fits_among(made, change):
            now.append(change)
            taken |= dict.fromkeys(change.paths, change.path)
            for draft in change.drafts:
                made.setdefault(draft.path, []).append(draft)
        else:
            later.append(change)
    return now, later


def _fits_among(made: dict[str, list[Draft]], change: Change) -> bool:
    """Only the change's own files are checked, since the earlier drafts of all others fit already."""
    earlier = [draft for path in change.paths for draft in made.get(path, ())]
    try:
        combine([replace(change, drafts=[*earlier, *change.drafts])])
    except Decline:
        return False
    return True
