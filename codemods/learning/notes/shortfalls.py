"""Where a learned recipe falls short of its examples, in words."""

from collections.abc import Iterator, Sequence

from codemods.learning.comparing.words import hunks
from codemods.learning.example import Example
from codemods.learning.learner import Learned
from codemods.learning.selecting.selector import CONDITIONS
from codemods.learning.step import LearnedStep
from codemods.learning.trying import applied
from codemods.model.edits import split_lines
from codemods.reports.terminal import some


def unexpressed(learned: Learned) -> Iterator[str]:
    """Run the recipe itself on the examples' own bytes, twice."""
    examples = learned.lesson.examples
    results = {example.path: example.before for example in examples}
    results = applied(learned.plan, results) if learned.steps else results
    for example in examples:
        yield from _missing_hunks(example, results[example.path])
    again = applied(learned.plan, results) if learned.steps else results
    for path in (path for path, text in results.items() if again[path] != text):
        yield f"{path}: a second run would change it further; narrow the step that does"


def _missing_hunks(example: Example, result: str) -> Iterator[str]:
    got, wanted = split_lines(result), split_lines(example.after)
    for hunk in hunks(got, wanted):
        gone, come = got[hunk.start : hunk.end], wanted[hunk.new_start : hunk.new_end]
        where = f"{example.path}:{hunk.new_start + 1}"
        if [line.strip("\ufeff\r\n") for line in gone] == [line.strip("\ufeff\r\n") for line in come]:
            yield f"{where}: only a line ending or the BOM differs here, and recipes keep those"
        else:
            lines = [sign + line.rstrip("\r\n") for sign, part in (("-", gone), ("+", come)) for line in part]
            yield "\n    ".join(
                [f"{where}: no step makes this part of the edit; add one by hand", *some(lines)]
            )


def contradictions(learned: Learned) -> Iterator[str]:
    """Name the examples that give one place different values, each set of them once."""
    for step in _disputes(learned):
        shown, other = _listed(step.shown_by), _listed(step.disputed_by)
        yield (
            f'examples contradict each other: "{step.summary}" is in {shown}, but that place gets another '
            f"edit in {other}. "
            f"{_told_apart(step)} If one of them is a slip, mend it and learn again"
        )


def _disputes(learned: Learned) -> list[LearnedStep]:
    disputed = (step for step in learned.steps if step.disputed_by)
    return list({frozenset([*step.shown_by, *step.disputed_by]): step for step in disputed}.values())


def guesses(learned: Learned) -> list[str]:
    """Name the steps that were narrowed, since an example has the place but not the edit."""
    named = _disputes(learned)
    said = (
        f'"{step.summary}" is in {_listed(step.shown_by)}, but not in {_listed(step.lacking_in)}. '
        + _told_apart(step)
        for step in learned.steps
        if step.lacking_in and not (step in named or (step.disputed_by and step.files))
    )
    found = list(dict.fromkeys(said))  # one edit may take two steps
    if paths := learned.lesson.passed_over:
        found.append(
            f"the commit leaves {_listed(paths)} alone, so the recipe does too. "
            "To carry the edit further, name the commit's files as examples"
        )
    return found


def _told_apart(step: LearnedStep) -> str:
    if step.files:
        return f"The step is only for {_listed(step.files)}."
    if step.exclude:
        return f"The step leaves out {_listed(step.exclude)} by name."
    name = next((name for name in CONDITIONS if name in step.arguments), "path")
    return f"The step tells them apart by `{name}: {step.arguments[name]}`, which is a guess."


def _listed(paths: Sequence[str]) -> str:
    return ", ".join(some([path.lstrip("/") for path in paths], 3))
