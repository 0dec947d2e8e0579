"""Removing a value from the matrix that some jobs share."""

import re
from collections.abc import Collection, Sequence
from copy import copy

from codemods.github.artifacts.transfers import UPLOAD, refuse_lost_downloads, transfers
from codemods.github.calls import family_of
from codemods.github.legs import legs_of
from codemods.github.matrix_edits.named import Fates, named_legs
from codemods.github.matrix_edits.parts import Parts, siblings_of, value_sets, values_lost
from codemods.github.matrix_edits.runs import twins_in
from codemods.github.structure import Job, decline_at
from codemods.languages import yaml
from codemods.languages.yaml.resolving import entries_of
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.pipelines.matrix_items import delete_items, rewrite
from codemods.pipelines.swap import Swap, scalars_of
from codemods.pipelines.work import is_workaround


class Removal:
    """The places of some jobs' matrix that go, and those that get the new value."""

    def __init__(self, swap: Swap, jobs: Collection[Job]) -> None:
        self.named = Fates([leg for job in jobs for leg in named_legs(Parts(job, swap))])
        kept = {node for leg, _ in self.named.kept for entry in leg.entries for node in entry.walk()}
        self.swap = copy(swap)
        self.swap.members = {node: text for node, text in swap.members.items() if node not in kept}
        self.parts = [Parts(job, self.swap) for job in jobs]
        self.inherited = [entry for each in self.parts for entry in _inherited(each)]
        moving = {item: each.texts(item) for each in self.parts for item in _moving(each)}
        moving |= {entry: swap.texts(entry) for entry in self.inherited} | self.named.moving
        self.moving = {item: texts for item, texts in moving.items() if item not in self.named.going}

    def write(self, edit: yaml.Editor) -> None:
        for texts in self.moving.values():
            for scalar, text in texts.items():
                rewrite(edit, scalar, text)
        places = [*(item for each in self.parts for item in each.places), *self.named.going]
        delete_items(edit, (item for item in places if item not in self.moving), self.swap)

    def report(self, file: File) -> None:
        for leg, reason in reversed(self.named.kept):
            file.decline(leg.item.line, reason, "move what is still needed, and delete the leg")
            for node in (leg.item, *leg.entries):
                file.dismiss(node.start, node.end)
        for each in self.parts:
            for entry in each.joined:
                if entry not in self.moving and entry not in self.named.going:
                    _note_lost_entry(file, each, entry)


def remove(
    file: File,
    edit: yaml.Editor,
    swap: Swap,
    jobs: Sequence[Job],
    chosen: Collection[Job],
    foreseen: Sequence[Job] = (),
) -> Sequence[Job]:
    """Only the `chosen` jobs may change. Returns the edited jobs, which may be `foreseen`."""
    removal, workflow = Removal(swap, chosen), jobs[0].workflow
    removal.write(edit)
    twins = foreseen or twins_in(workflow.after(edit), jobs)
    for job, twin in zip(jobs, twins, strict=True):
        _check(Parts(job, removal.swap if job in chosen else Swap(swap.old, swap.new, {})), twin, removal)
        for value in values_lost(job, twin):
            edit.note(f"exclude now leaves no leg with {value}")
    if transfers(jobs, UPLOAD):
        for relative in family_of(workflow):
            refuse_lost_downloads(relative, edit)
    removal.report(file)
    return twins


def _inherited(parts: Parts) -> list[yaml.Node]:
    """Give the entries that give work, such as `coverage: true`, to no other legs than those that go.

    A setting with a number in it is as a rule a pin or a runner that the old value needed.
    """
    swap, found = parts.swap, []
    taken = {keys for leg in parts.legs if not parts.has_value(leg) for keys in parts.sources[leg]}
    for entry in filter(parts.is_on_axis, parts.joined):
        scalars = scalars_of(entry)
        added = {keys: node for keys, node in scalars.items() if keys and keys[0] not in parts.axes}
        words = " ".join(f"{keys[0]} {node.text}" for keys, node in added.items())
        is_work = bool(added) and not re.search(r"\d|\bfalse\b", words) and not is_workaround(words)
        has_heir = swap.is_series and all(swap.members[each] for each in swap.members_in(scalars))
        if is_work and has_heir and taken.isdisjoint(added):
            found.append(entry)
    return _one_of_each(parts, found)


def _moving(parts: Parts) -> list[yaml.Node]:
    """Give the places that get the new value. The others go."""
    swap = parts.swap

    def can_move(item: yaml.Node) -> bool:
        return all(swap.members[member] for member in swap.members_in(scalars_of(item)))

    emptied = [item for item in parts.items if item.parent and set(item.parent.children) <= set(parts.items)]
    added_to_legs = [entry for entry in parts.joined if not parts.is_on_axis(entry)]
    items = _one_of_each(parts, parts.items if swap.is_series else emptied)
    items = [
        item for item in items if can_move(item) and not swap.has_twin(scalars_of(item), siblings_of(item))
    ]
    entries = [entry for entry in (*parts.joined, *parts.excluded) if parts.refers_to(entry, items)]
    own = [entry for entry in parts.own if not swap.has_twin(scalars_of(entry), parts.sources.values())]
    moving = [*items, *entries, *added_to_legs, *filter(can_move, _one_of_each(parts, own))]
    is_left_empty = all(map(parts.has_value, parts.legs)) or emptied
    if not all(map(can_move, moving)) or (is_left_empty and not moving):
        raise Decline("the job would be left with no such value", "give a successor")
    return moving


def _one_of_each(parts: Parts, items: list[yaml.Node]) -> list[yaml.Node]:
    """Keep the first of the items that would be equal once they have the new value."""
    found: dict[object, yaml.Node] = {}
    for item in items:
        texts = parts.texts(item)
        result = frozenset((keys, texts.get(node, node.text)) for keys, node in scalars_of(item).items())
        found.setdefault((item.parent, result), item)
    return list(found.values())


def _check(parts: Parts, twin: Job, removal: Removal) -> None:
    """The legs without the value stay as they are, and each other leg is one that moved."""
    moved = {scalar for texts in removal.moving.values() for scalar in texts}
    gained = {key.lower() for entry in removal.inherited for key in entries_of(entry)} - parts.axes.keys()
    staying = value_sets((leg for leg in parts.legs if not parts.has_value(leg)), gained)
    losing = [leg for leg in parts.legs if parts.has_value(leg)]
    moving = [leg for leg in losing if not moved.isdisjoint(parts.sources[leg].values())]
    now = legs_of(twin)
    new = [leg for leg in now if not value_sets([leg], gained) <= staying]
    shapes = {frozenset(leg.values) for leg in moving}
    are_moved = len(value_sets(new)) <= len(moving) and all(frozenset(leg.values) in shapes for leg in new)
    if not staying <= value_sets(now, gained) or not are_moved:
        raise decline_at(parts.job.node, "other legs of this job would change too", "edit its matrix by hand")


def _note_lost_entry(file: File, parts: Parts, entry: yaml.Node) -> None:
    swap = parts.swap
    staying = [leg for leg in parts.legs if not parts.has_value(leg)]
    lost = [key for key in entries_of(entry) if all(key not in leg.sources for leg in staying)]
    if swap.has_twin(scalars_of(entry), siblings_of(entry)):
        return
    if swap.new:
        file.note(entry.line, "this entry only added to legs that go, so the successor does not get it")
    elif lost:
        file.note(entry.line, f"no leg is left with {', '.join(lost)}; see whether another should have it")
