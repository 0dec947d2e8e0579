"""Removing a value from the matrix that some jobs share."""

from collections.abc import Collection, Sequence

from codemods.github.artifacts.transfers import refuse_lost_downloads
from codemods.github.calls import family_of
from codemods.github.legs import legs_of
from codemods.github.matrix_edits.parts import Parts, siblings_of, value_sets, values_lost
from codemods.github.matrix_edits.runs import twins_in
from codemods.github.structure import Job, decline_at
from codemods.languages import yaml
from codemods.languages.yaml.resolving import entries_of
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.pipelines.matrix_items import delete_items, rewrite
from codemods.pipelines.swap import Swap, scalars_of


def remove(
    file: File, edit: yaml.Editor, swap: Swap, jobs: Sequence[Job], chosen: Collection[Job]
) -> list[Job]:
    """Only the `chosen` jobs may change. Returns all the jobs as the edit leaves them."""
    parts = [Parts(job, swap) for job in chosen]
    moving = {item: each.texts(item) for each in parts for item in _moving(each)}
    for texts in moving.values():
        for scalar, text in texts.items():
            rewrite(edit, scalar, text)
    delete_items(edit, (item for each in parts for item in each.places if item not in moving), swap)
    workflow = jobs[0].workflow
    twins = twins_in(workflow.after(edit), jobs)
    for job, twin in zip(jobs, twins, strict=True):
        own = Parts(job, swap if job in chosen else Swap(swap.old, swap.new, {}))
        _check(own, twin, {scalar for texts in moving.values() for scalar in texts})
        for value in values_lost(job, twin):
            edit.note(f"exclude now leaves no leg with {value}")
    for relative in family_of(workflow):
        refuse_lost_downloads(relative, edit)
    for each in parts:
        for entry in each.joined:
            if entry not in moving:
                _note_lost_entry(file, each, entry)
    return twins


def _moving(parts: Parts) -> list[yaml.Node]:
    """The places that get the new value. The others go."""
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


def _check(parts: Parts, twin: Job, moved: set[yaml.Node]) -> None:
    """The legs without the value stay as they are, and each other leg is one that moved."""
    staying = value_sets(leg for leg in parts.legs if not parts.has_value(leg))
    losing = [leg for leg in parts.legs if parts.has_value(leg)]
    moving = [leg for leg in losing if not moved.isdisjoint(parts.sources[leg].values())]
    now = legs_of(twin)
    new = [leg for leg in now if not value_sets([leg]) <= staying]
    shapes = {frozenset(leg.values) for leg in moving}
    are_moved = len(value_sets(new)) <= len(moving) and all(frozenset(leg.values) in shapes for leg in new)
    if not staying <= value_sets(now) or not are_moved:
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
