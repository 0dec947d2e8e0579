"""Steps that apply to a file together or not at all. They become one change."""

from collections.abc import Callable, Iterable, Sequence

from codemods.engine.plan import PlannedStep
from codemods.languages.diff import line_edits, relocate
from codemods.model.change import Findings, Rewrite, WholeDraft
from codemods.model.edits import Edit, line_number
from codemods.model.errors import CodemodsError, Decline
from codemods.model.file import File
from codemods.model.workspace import Workspace

# Gives what one step finds in a file, with its checked results and their descriptions.
Attempt = Callable[[PlannedStep, Workspace], tuple[Findings, Sequence[Rewrite], Sequence[str]]]


def visit_together(parts: Sequence[PlannedStep], file: File, attempt: Attempt) -> None:
    trial = file.workspace.copy()
    rewritten: dict[str, Rewrite] = {}
    descriptions: list[str] = []
    obstacles: list[Decline] = []
    notes: list[tuple[int, str]] = []
    for number, part in enumerate(parts, 1):
        if not part.takes(file.path):
            continue
        found, rewrites, described = attempt(part, trial)
        if found.failed:
            failure = found.failed[0]
            raise CodemodsError(failure.reason, failure.path, failure.line)
        text = trial.text(file.path) or ""
        _pass_on_declines(found, file, text)
        if found.declined:
            return
        notes += ((relocate([each.line], text, file.text)[0], each.message) for each in found.notes)
        if found.matched:
            file.mark_matched()
        else:
            sought = part.recipe.looks_for() or "it"
            reason = f"the steps apply together, and nothing here matches {sought} (step {number})"
            obstacles.append(Decline(reason, "edit it by hand, or exclude it"))
        for rewrite in rewrites:
            trial.put(*rewrite)
            earlier = rewritten.get(rewrite.path, rewrite)
            latest = rewrite if rewrite.is_whole else earlier
            rewritten[rewrite.path] = latest._replace(before=earlier.before, after=rewrite.after)
        descriptions += described
    whole = [WholeDraft(*each) for each in rewritten.values() if each.is_whole]
    edits = _edits_by_path(rewritten.values())
    if not whole and not any(edits.values()):
        return
    first = min((edit.start for edit in edits.get(file.path, ())), default=0)
    with file.change("; ".join(dict.fromkeys(descriptions)), line_number(file.text, first)) as change:
        if obstacles:
            raise obstacles[0]
        change.drafts += whole
        for path in edits:
            file.open(path).edit(change, *edits[path])
        for line, message in notes:
            file.note(line, message)


def _pass_on_declines(found: Findings, file: File, text: str) -> None:
    """Report them at the lines of the file as it is, since `text` holds the earlier steps' edits."""
    for each in [*found.declined, *(left.declined for left in found.left)]:
        line = relocate([each.line], text, file.text)[0] if each.path == file.path else each.line
        file.open(each.path).decline(line, each.reason, each.advice)


def _edits_by_path(rewrites: Iterable[Rewrite]) -> dict[str, list[Edit]]:
    edited = [each for each in rewrites if not each.is_whole]
    return {each.path: line_edits(each.before or "", each.after or "") for each in edited}
