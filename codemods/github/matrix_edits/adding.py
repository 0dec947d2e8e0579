"""Adding a value to the matrix that some jobs share."""

from collections import Counter
from collections.abc import Collection, Sequence

from codemods.github.artifacts.transfers import UPLOAD, is_old, transfers
from codemods.github.expressions.in_yaml import expressions_in
from codemods.github.legs import Leg, legs_of
from codemods.github.matrix_edits.named import named_legs
from codemods.github.matrix_edits.parts import Parts, siblings_of, value_sets
from codemods.github.matrix_edits.runs import twins_in
from codemods.github.structure import Job, decline_at
from codemods.languages import yaml
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.pipelines.matrix_items import add_beside, refuse_stale_copy
from codemods.pipelines.swap import Scalars, Swap, scalars_of


def write_copies(edit: yaml.Editor, swap: Swap, jobs: Collection[Job]) -> dict[Parts, set[yaml.Node]]:
    """Return the items and entries that are copied, for each job that has any."""
    models: dict[yaml.Node, dict[yaml.Node, str]] = {}
    copied = {}
    for parts in (Parts(job, swap) for job in jobs):
        own = {item: parts.texts(item) for item in _models(parts)}
        for leg in named_legs(parts):
            if leg.kin() and not leg.namesake():
                own |= leg.texts
        for item, texts in own.items():
            if item not in parts.excluded:
                # The keys of a leg begin with that of the axis, which an item's own keys lack.
                legs = siblings_of(item) if item in parts.items else parts.sources.values()
                refuse_stale_copy(item, texts, swap, legs)
        if own:
            copied[parts] = set(own)
        models |= own
    for item, texts in models.items():
        add_beside(edit, item, texts)
    return copied


def add(
    file: File,
    edit: yaml.Editor,
    swap: Swap,
    jobs: Sequence[Job],
    chosen: Collection[Job],
    foreseen: Sequence[Job] = (),
) -> None:
    """Only the `chosen` jobs may change. The jobs as the edit leaves them may be `foreseen`."""
    copied = write_copies(edit, swap, chosen)
    if not copied:
        return
    gaining = {parts.job for parts in copied}
    twins = dict(zip(jobs, foreseen or twins_in(jobs[0].workflow.after(edit), jobs), strict=True))
    added = {job: _checked_new_legs(job, twin, job in gaining) for job, twin in twins.items()}
    _refuse_clashing_uploads(jobs, twins.values())
    for each, models in copied.items():
        for entry in (*each.own, *each.joined):
            if entry not in models:
                file.note(entry.line, f"this entry is particular to {swap.old}, and is not copied")
            elif (name := entry.get("name")) and name not in each.texts(entry):
                file.note(name.line, "the copy of this entry has the same name; give it its own")
        _note_unlike_steps(file, each, twins[each.job], added[each.job])


def _models(parts: Parts) -> list[yaml.Node]:
    """Give the items and entries that get a copy with the new value."""
    swap, legs = parts.swap, parts.sources.values()
    items = [item for item in parts.items if not swap.has_twin(scalars_of(item), siblings_of(item))]
    own = [entry for entry in parts.own if not swap.has_twin(scalars_of(entry), legs)]
    regular = [entry for entry in own if swap.has_kin(scalars_of(entry), legs)]
    if swap.is_series:
        items = [item for item in items if swap.has_kin(scalars_of(item), siblings_of(item))]
    elif parts.items:
        regular = []
    elif parts.joined:
        raise Decline("include adds the sibling to other legs, so it has none to copy")
    else:
        return regular or _plainest(parts, own)
    return list(dict.fromkeys([*items, *_entries_of(items, parts, own), *regular]))


def _entries_of(items: list[yaml.Node], parts: Parts, own: list[yaml.Node]) -> list[yaml.Node]:
    """List the entries without which the copies of these items of an axis would not make the same legs."""
    needed = _keys_of_every_leg(parts.legs)
    excluded = [entry for entry in parts.excluded if parts.refers_to(entry, items)]
    joined = [entry for entry in parts.joined if parts.refers_to(entry, items) and _keys(entry) <= needed]
    substitutes = [entry for entry in own if _keys(entry) <= needed and _stands_in(entry, excluded)]
    return [*excluded, *joined, *substitutes]


def _keys(entry: yaml.Node) -> set[str | int]:
    return {keys[0] for keys in scalars_of(entry) if keys}


def _stands_in(entry: yaml.Node, exclusions: Sequence[yaml.Node]) -> bool:
    """Tell whether it brings back, with one value changed, what an exclusion takes away."""
    own = {keys: node.text for keys, node in scalars_of(entry).items()}
    return any(
        sum(own.get(keys) != node.text for keys, node in scalars_of(each).items()) == 1 for each in exclusions
    )


def _plainest(parts: Parts, own: list[yaml.Node]) -> list[yaml.Node]:
    """Give the entries to copy when no other value has one that is quite alike."""

    def unnamed(scalars: Scalars) -> Scalars:
        return {keys: node for keys, node in scalars.items() if keys != ("name",)}

    legs = [unnamed(scalars) for scalars in parts.sources.values()]
    alike = [entry for entry in own if parts.swap.has_kin(unnamed(scalars_of(entry)), legs)]
    if not alike and len(own) > 1 and not all(map(parts.has_value, parts.legs)):
        raise Decline("no other value has a leg like the sibling's", "copy the right entries by hand")
    return alike or own


def _checked_new_legs(job: Job, twin: Job, may_gain: bool) -> list[Leg]:
    old, new = legs_of(job), legs_of(twin)
    was = value_sets(old)
    added = [leg for leg in new if not value_sets([leg]) <= was]
    if was - value_sets(new) or (added and not may_gain):
        raise decline_at(job.node, "other legs of this job would change too", "edit its matrix by hand")
    if may_gain and len(new) == len(old):
        raise decline_at(job.node, "exclude would leave the new value no leg", "edit its matrix by hand")
    needed = _keys_of_every_leg(old)
    if any(leg.entry is None and needed - _keys_of_every_leg([leg]) for leg in added):
        raise decline_at(job.node, "a new leg would lack a value that include gives to each other one")
    for written, node in zip(_working_scalars(job), _working_scalars(twin), strict=True):
        for expression in expressions_in(node):
            source = node.text[expression.start : expression.end]
            if all(leg.text(source) for leg in old) and not all(leg.text(source) for leg in added):
                raise decline_at(written, "this expression would be empty on a new leg", "extend it first")
    return added


def _note_unlike_steps(file: File, parts: Parts, twin: Job, added: Sequence[Leg]) -> None:
    siblings, swap = list(filter(parts.has_value, parts.legs)), parts.swap
    if not swap.old or not siblings:
        return
    for step, same in zip(parts.job.steps, twin.steps, strict=True):
        if any(leg.runs(step) for leg in siblings) != any(leg.runs(same) for leg in added):
            file.note(step.node.line, f"this step runs for only one of {swap.old} and {swap.new}")


def _working_scalars(job: Job) -> list[yaml.Scalar]:
    return [node for key in job.entries() if key != "strategy" for node in job.scalars(key)]


def _keys_of_every_leg(legs: Sequence[Leg]) -> set[str]:
    """Only the legs that the axes make count."""
    keys = [{key.lower() for key in leg.sources} for leg in legs if leg.entry is None]
    return set.intersection(*keys) if keys else set()


def _refuse_clashing_uploads(before: Collection[Job], after: Collection[Job]) -> None:
    was, now = (transfers(each, UPLOAD) for each in (before, after))
    old_counts, counts = (Counter(upload.name for upload in each) for each in (was, now))
    for upload in was:
        is_alone = old_counts[upload.name] == 1 and "${{" not in upload.name
        takes_one = not is_old(upload.step) and not upload.step.get("with", "overwrite")
        if is_alone and takes_one and counts[upload.name] > 1:
            raise decline_at(upload.step.node, "a new leg would upload an artifact of the same name")
