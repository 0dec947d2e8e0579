"""The differences between two compiled versions of one pipeline."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from codemods.model.grouping import grouped
from codemods.pipelines import kinds
from codemods.pipelines.compiled import CompiledLeg, CompiledStep, Pipeline
from codemods.pipelines.findings import Comparison, Finding
from codemods.pipelines.graph import graph_of, has_same_shape, waiting_changes
from codemods.pipelines.kinds import Kind, Rank
from codemods.pipelines.pairing import pair_legs
from codemods.pipelines.step_pairing import StepChange, changed_steps
from codemods.pipelines.wording import Wording, change_in, changed_keys, from_to, short

# For the old version and the new, what turns a compared text back into the author's.
Writers = tuple[Callable[[str], str], Callable[[str], str]]

_NEW_JOB = "a new job runs"
_OUTLINED = (kinds.PERMISSIONS, kinds.SECRETS, kinds.MACHINES, kinds.JOB_CONDITIONS)
_JOBS_GO = Kind("jobs no longer run", Rank.GONE)
_JOBS_COME = Kind("new jobs run", Rank.NEW)
_ORDER = Kind("jobs wait for other jobs than before", Rank.CONDITIONS)
_STEPS_GO = Kind("steps no longer run", Rank.STEPS)
_STEPS_COME = Kind("new steps run", Rank.STEPS)
_STEPS_MOVE = Kind("steps run in another order", Rank.STEPS)


def compare_pipelines(path: str, old: Pipeline, new: Pipeline) -> Comparison:
    """Fills in `differences`, `incomplete`, `notes` and `graphs`."""
    twins = pair_legs(old.legs, new.legs)
    names = {leg: f"{leg.title}, which is new" for leg in new.legs}
    names |= {leg: leg.title for leg in old.legs} | {other: one.title for one, other in twins.items()}
    result = Comparison()
    found = list(_setting_changes(old.settings, new.settings, (old.as_written, new.as_written)))
    if not has_same_shape(old.legs, new.legs, twins):
        result.graphs.append(graph_of(path, old.legs, new.legs))
        found += _shape_changes(old.legs, new.legs, twins, names)
    for one, other in twins.items():
        if one.job != other.job:
            result.notes.append(Finding("the job's id changes", f"to {other.job}", one.title))
    for legs in grouped(twins, lambda leg: leg.job_title).values():
        found += _job_changes({leg: twins[leg] for leg in legs}, names)
    result.differences += dict.fromkeys(found)
    if not found:
        for one, other in twins.items():
            result.incomplete += (Finding(each, job=other.job_title) for each in one.doubts(other))
    result.assign_to(path)
    return result


def _shape_changes(
    old: Sequence[CompiledLeg],
    new: Sequence[CompiledLeg],
    twins: Mapping[CompiledLeg, CompiledLeg],
    names: Mapping[CompiledLeg, str],
) -> Iterator[Finding]:
    for each in _unpaired(old, set(twins), "a job no longer runs", "a leg goes", "legs go"):
        yield each._replace(kind=_JOBS_GO)
    jobs = grouped(new, lambda leg: leg.job_title)
    for each in _unpaired(new, set(twins.values()), _NEW_JOB, "a leg is new", "legs are new"):
        facts, steps = outline_of(jobs[each.job], names) if each.topic == _NEW_JOB else ([], "")
        lines = filter(None, ("; ".join(facts), steps and f"steps: {steps}"))
        yield each._replace(kind=_JOBS_COME, lines=tuple(f"+ {line}" for line in lines))
    for each in waiting_changes(old, new, twins):
        yield each._replace(kind=_ORDER)


def outline_of(legs: Sequence[CompiledLeg], names: Mapping[CompiledLeg, str]) -> tuple[list[str], str]:
    """Say what one job's legs may do, where and when they run, and then their steps."""
    facts: dict[str, Rank] = {}
    steps: dict[str, None] = {}
    for leg in legs:
        work = leg.work(leg, names)
        steps |= dict.fromkeys(step.title for step in work.steps)
        for subject, text in work.settings.items():
            kind, name = kinds.kind_of_setting(subject), subject.partition("'s ")[2]
            if (kind in _OUTLINED or name == "uses") and text != "the default":
                facts[f"{name} {leg.as_written(text)}"] = kind.rank
        facts |= {f"secret {name}": Rank.ACCESS for name in sorted(leg.secrets())}
    if needs := dict.fromkeys(each.job_title for leg in legs for each in leg.needs):
        facts[f"waits for {', '.join(needs)}"] = Rank.CONDITIONS
    return sorted(facts, key=facts.__getitem__), "; ".join(steps)


def _unpaired(
    legs: Sequence[CompiledLeg], paired: set[CompiledLeg], job: str, leg: str, several: str
) -> Iterator[Finding]:
    """The last three word the finding: for a whole job, for one of its legs, and for several."""
    staying = {each.job_title for each in paired}
    unpaired = (each for each in legs if each not in paired)
    for title, own in grouped(unpaired, lambda each: each.job_title).items():
        topic = job
        if title in staying and all(each.name for each in own):
            topic = leg if len(own) == 1 else f"{len(own)} {several}"
        yield Finding(topic, _listed(own), title)


def _listed(legs: Sequence[CompiledLeg]) -> str:
    if legs[0].IS_CHECK and legs[0].shown_name:
        names = ", ".join(repr(leg.shown_name) for leg in legs)
        return f"the check {names}" if len(legs) == 1 else f"the {len(legs)} checks {names}"
    return "; ".join(leg.name for leg in legs if leg.name)


def _job_changes(
    twins: Mapping[CompiledLeg, CompiledLeg], names: Mapping[CompiledLeg, str]
) -> Iterator[Finding]:
    work = {one: (one.work(other, names), other.work(one, names)) for one, other in twins.items()}
    remaining = {step.title for _, new in work.values() for step in new.steps}
    for one, other in twins.items():
        (old, new), writers = work[one], (one.as_written, other.as_written)
        found = []
        if one.shown_name != other.shown_name:
            renaming = f"from {one.shown_name!r} to {other.shown_name!r}"
            found.append(Finding(one.RENAMED, renaming, kind=Kind(rank=Rank.CHECKS)))
        found += _setting_changes(old.settings, new.settings, writers)
        found += one.further_differences(other)
        for change in changed_steps(old.steps, new.steps):
            lost = None if change.new else change.old
            if lost and one.name and lost.title not in remaining:
                topic = f"the step {lost.title!r} no longer runs on any leg"
                yield Finding(topic, lost.where, one.job_title, kind=_STEPS_GO)
            else:
                found += _step_changes(change, writers)
        yield from (each._replace(job=one.title) for each in found)


def _setting_changes(old: Mapping[str, str], new: Mapping[str, str], writers: Writers) -> Iterator[Finding]:
    for subject in changed_keys(old, new):
        kind = kinds.kind_of_setting(subject)
        predicate, lines = _worded(old.get(subject), new.get(subject), writers, kind)
        yield Finding(f"{subject} {predicate}", field=subject, lines=lines, kind=kind)


def _step_changes(change: StepChange, writers: Writers) -> Iterator[Finding]:
    old, new, is_moved = change
    if old and new:
        # Equal steps are only paired where their place has changed, and that must never go unsaid.
        if is_moved or old.fields == new.fields:
            yield Finding(f"the step {new.title!r} runs at another point", new.where, kind=_STEPS_MOVE)
        yield from _field_changes(old, new, writers)
    elif old:
        yield Finding(f"the step {old.title!r} no longer runs here", old.where, kind=_STEPS_GO)
    elif new and new.kind.startswith("./"):
        yield Finding(f"the job now calls the local action {new.fields['uses']}", new.where, kind=_STEPS_COME)
    elif new:
        yield Finding(f"the step {new.title!r} now runs here", new.where, kind=_STEPS_COME)


def _field_changes(old: CompiledStep, new: CompiledStep, writers: Writers) -> Iterator[Finding]:
    added = {key.lower(): key for key in new.fields if key not in old.fields}
    respelled = {key: added[key.lower()] for key in old.fields.keys() - new.fields if key.lower() in added}
    for former in (key for key in changed_keys(old.fields, new.fields) if key not in respelled.values()):
        key = respelled.get(former, former)
        kind, before, after = kinds.kind_of_field(key), old.fields.get(former), new.fields.get(key)
        subject = former if kind.rank == Rank.HANDED_ON else f"a step's {former}"
        written = old.written.get(former), new.written.get(key)
        predicate, lines = _worded(before, after, writers, kind, written)
        if key != former:
            predicate = f"is now spelled {key}" + ("" if before == after else f", and {predicate}")
        yield Finding(f"{subject} {predicate}", new.where, step=new.title, field=key, lines=lines, kind=kind)


def _worded(
    old: str | None,
    new: str | None,
    writers: Writers,
    kind: Kind,
    written: Sequence[str | None] = (None, None),
) -> Wording:
    before = written[0] or (None if old is None else writers[0](old))
    after = written[1] or (None if new is None else writers[1](new))
    if before is not None and after is not None:
        if before == after and kind in (kinds.JOB_CONDITIONS, kinds.STEP_CONDITIONS):
            lines = f"- {old or 'the default'}", f"+ {new or 'the default'}"
            return Wording("is written as before, but what it comes to changes", lines)
        if before == after:
            return Wording("is written as before, but what it reads changes")
        if kind == kinds.PERMISSIONS or (before.isdecimal() and after.isdecimal()):
            return Wording(from_to(before, after))
        if kind.rank == Rank.LABELS and (short(before), short(after)) == (before, after):
            return Wording(from_to(repr(before), repr(after)))
    return change_in(before, after, is_script=kind == kinds.SCRIPTS)
