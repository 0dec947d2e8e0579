"""Steps that replace lines: for the comments, quotes and blank lines of YAML, and for any other text."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import partial

from codemods.languages import yaml
from codemods.languages.line_replacing import GAP
from codemods.learning.comparing.wording import joined
from codemods.learning.comparing.words import Hunk, brief, hunks, is_telling, line_set
from codemods.learning.passes.tidying import telling_line
from codemods.learning.progress import Progress
from codemods.learning.step import LearnedStep
from codemods.model.edits import split_lines
from codemods.model.globs import literal

_CONTEXTS = ((0, 0), (0, 1), (1, 0), (1, 1), (2, 2), (4, 4), (12, 12))  # lines above and below

# Gives the progress with one of the steps, which all make one hunk of the example at the path.
_Chooser = Callable[[list[LearnedStep], str, Progress], Progress | None]


def layout_steps(progress: Progress, start: Progress, others: Iterable[str]) -> Progress:
    """Add steps for what is no part of a YAML file's data."""
    if not any(step.action for step in progress.steps):
        progress = _with_headers(progress)
    known = line_set("\n".join([*start.texts.values(), *others]))
    choose = partial(_for_layout, start=start, known=known)
    for path in progress.texts:
        progress = _hunk_by_hunk(progress, path, "yaml.restyle", choose)
    return progress


def _with_headers(progress: Progress) -> Progress:
    """New comments at the very top, such as a licence, go there whatever a file starts with."""
    for path, goal in progress.goals.items():
        old, new = split_lines(progress.texts[path]), split_lines(goal)
        for hunk in hunks(old, new)[:1]:
            lines = split_lines("".join(new[: hunk.new_end]).rstrip("\n") + "\n")
            if (
                hunk.end == 0
                and lines != ["\n"]
                and all(line.startswith(("#", "---", "\n")) for line in lines)
            ):
                arguments = {"line": "".join(lines), "before": "^"}
                step = LearnedStep(
                    "text.insert-line", arguments, f"Start with {brief(''.join(lines))}", yaml.FILES
                )
                progress = progress.after_most(step, path) or progress
    return progress


def text_steps(
    progress: Progress, scoped: Callable[[LearnedStep, str, Progress], Progress | None]
) -> Progress:
    """Make whatever is left. `scoped` tries a step in the files that this example's edit is for."""

    def choose(steps: list[LearnedStep], path: str, progress: Progress) -> Progress | None:
        telling = [step for step in steps if is_telling(str(step.arguments["old"]))] or steps
        return next(filter(None, (scoped(step, path, progress) for step in telling)), None)

    # The example with the fewest hunks comes first, as it shows which of them can be made alone.
    for path in sorted(progress.texts, key=lambda path: len(_hunks_left(progress, path))):
        apart = _hunk_by_hunk(progress, path, "text.replace-lines", choose)
        parts = apart.steps[len(progress.steps) :]
        progress = (scoped(_together(parts), path, progress) or progress) if len(parts) > 1 else apart
    return progress


def _together(steps: Sequence[LearnedStep]) -> LearnedStep:
    """One hunk without the others may leave an `if` without its `fi`."""
    old, new = (
        GAP.join(map(_ended, (str(step.arguments[side]) for step in steps))) for side in ("old", "new")
    )
    return LearnedStep(steps[0].recipe, {"old": old, "new": new}, joined(step.summary for step in steps))


def _ended(lines: str) -> str:
    return lines if not lines or lines.endswith("\n") else lines + "\n"


def _hunks_left(progress: Progress, path: str) -> list[Hunk]:
    return hunks(split_lines(progress.texts[path]), split_lines(progress.goals[path]))


def _hunk_by_hunk(progress: Progress, path: str, recipe: str, choose: _Chooser) -> Progress:
    """Add a step for each hunk that is left, with as few lines around it as will do."""
    written, given_up = line_set("".join(step.text for step in progress.steps)), 0
    while left := _hunks_left(progress, path)[given_up:]:
        old, new = split_lines(progress.texts[path]), split_lines(progress.goals[path])
        result = choose(list(_replacements(recipe, old, new, left[0], written)), path, progress)
        progress, given_up = result or progress, given_up + (not result)
    return progress


def _for_layout(
    steps: list[LearnedStep], path: str, progress: Progress, *, start: Progress, known: Set[str]
) -> Progress | None:
    """Beside an edit of data, a change of layout may be by chance, and is then kept from other files.

    `known` are the lines that any file had. A step that needs another line touches only the recipe's work.
    """
    result = next(filter(None, map(progress.after, steps)), None)
    if result:
        is_all = not any(step.action for step in progress.steps)
        is_in_new_lines = not line_set(str(result.steps[-1].arguments["old"])) <= known
        if is_all or is_in_new_lines or len(result.changed_since(progress)) > 1:
            return result
        if [each for each, text in start.texts.items() if text != start.goals[each]] == [path]:
            return _with_the_edit(result, path, progress, start)
    limited = (replace(step, files=[literal(path)]) for step in steps)
    return next(filter(None, map(progress.after, limited)), None)


def _with_the_edit(result: Progress, path: str, progress: Progress, start: Progress) -> Progress | None:
    """Spacing around lines that any file may have is changed only in the files that got the edit."""
    step = result.steps[-1]
    old, new = str(step.arguments["old"]), str(step.arguments["new"])
    if old.split() != new.split() or not line_set(old) <= line_set(start.texts[path]):
        return result
    sign = telling_line([(progress.texts[path], start.texts[path])])
    return progress.after(
        replace(step, when={"contains": sign}) if sign else replace(step, files=[literal(path)])
    )


def _replacements(
    recipe: str, old: list[str], new: list[str], hunk: Hunk, written: Set[str]
) -> Iterator[LearnedStep]:
    """A line that the recipe has `written` is the better neighbour: each file with the edit has it."""
    gone, come = old[hunk.start : hunk.end], new[hunk.new_start : hunk.new_end]
    follows_edit = hunk.start > 0 and old[hunk.start - 1].strip() in written
    for up, down in [(0, 0), (1, 0), *_CONTEXTS[1:]] if follows_edit else _CONTEXTS:
        above, below = old[max(hunk.start - up, 0) : hunk.start], old[hunk.end : hunk.end + down]
        before, after = [*above, *gone, *below], [*above, *come, *below]
        if "".join(before).strip():
            indent = min(len(line) - len(line.lstrip(" \t")) for line in before + after if line.strip())
            arguments = {"old": _dedented(before, indent), "new": _dedented(after, indent)}
            yield LearnedStep(recipe, arguments, _summary("".join(gone), "".join(come), "".join(before)))


def _dedented(lines: list[str], indent: int) -> str:
    return "".join(line[indent:] if line.strip() else line for line in lines)


def _summary(gone: str, come: str, around: str) -> str:
    if gone.split() == come.split():
        return f"Change the spacing at {brief(around)}"
    if gone.strip() and come.strip():
        return f"Rewrite {brief(gone)}"
    return f"Add {brief(come)}" if come.strip() else f"Remove {brief(gone)}"
