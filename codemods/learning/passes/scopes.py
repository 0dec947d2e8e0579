"""Keeping the rules of one edit to the same files, so that none is left half edited."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codemods.languages import yaml
from codemods.learning.progress import Progress
from codemods.learning.step import LearnedStep
from codemods.learning.trying import applied

_ADDING = ("yaml.insert", "yaml.merge")


def kept_together(steps: Sequence[LearnedStep], start: Progress) -> Sequence[LearnedStep]:
    scoped = _unless_changing([_scoped(step, steps) for step in steps], steps, start)
    gated = list(_gated(scoped, start))
    return _unless_changing([_with_its_successor(step, gated) for step in gated], gated, start)


def _unless_changing(
    scoped: Sequence[LearnedStep], steps: Sequence[LearnedStep], start: Progress
) -> tuple[LearnedStep, ...]:
    """A step keeps its own scope if the narrower one would change its work on the examples."""
    if all(one is other for one, other in zip(steps, scoped, strict=True)):
        return tuple(steps)
    texts, chosen = start.texts, []
    for step, narrow in zip(steps, scoped, strict=True):
        result = applied(step.plan, texts)
        chosen.append(narrow if narrow is step or applied(narrow.plan, texts) == result else step)
        texts = result
    return tuple(chosen)


def _scoped(step: LearnedStep, steps: Sequence[LearnedStep]) -> LearnedStep:
    narrower = [
        each
        for each in steps
        if each.lacking_in and each.shown_by == step.shown_by and each.spares & step.reach
    ]
    for other in sorted(narrower, key=lambda each: len(each.reach)):
        if other.files and not step.files:
            return replace(step, files=other.files, exclude=(), reach=step.reach & other.reach)
        _, is_deep, trait = str(other.arguments.get("having", "")).partition("..")
        if is_deep:
            return replace(step, when={"has": "$.." + trait}, reach=step.reach - other.spares)
    return step


def _with_its_successor(step: LearnedStep, steps: Sequence[LearnedStep]) -> LearnedStep:
    """A step may go because another gains a setting. A file that lacks that other one is declined."""
    if step.when or step.files or str(step.arguments.get("new")).strip() != "[]":
        return step
    fellows = (each for each in steps if each.shown_by == step.shown_by and not each.files)
    gaining = [each for each in fellows if each.action and each.action.gives_settings]
    if not gaining:
        return step
    widest = max(gaining, key=lambda each: len(each.reach))
    return replace(
        step, when={"has": str(step.arguments["path"])}, requires={"has": str(widest.arguments["path"])}
    )


def _gated(steps: Sequence[LearnedStep], start: Progress) -> Iterator[LearnedStep]:
    """A step that removes or replaces finds its own text, but one that adds may find its neighbour anywhere.

    So it runs only in the files that have the place of the widest of those, if its examples all have one.
    """
    for at, step in enumerate(steps):
        # An earlier step may have taken its own place away.
        finding = [each for each in steps[at + 1 :] if each.reach and each.recipe not in _ADDING]
        fellows = [each for each in finding if set(each.shown_by) >= set(step.shown_by)]
        gate = max(fellows, key=lambda each: len(each.reach), default=None)
        if gate and step.recipe in _ADDING and not step.when and step.reach - gate.reach:
            path = str(gate.arguments["path"])
            if all(yaml.Path(path).find_in(start.files[each]) for each in step.shown_by):
                step = replace(step, when={"has": path})
        yield step
