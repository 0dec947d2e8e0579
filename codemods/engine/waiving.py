"""Taking out of a visit's findings what a `codemods: ignore` comment waives."""

from collections.abc import Callable, Collection, Iterator
from functools import cache

from codemods.engine.plan import Plan
from codemods.model.change import Change, Findings, Note, combine
from codemods.model.edits import line_number
from codemods.model.errors import Decline, did_you_mean
from codemods.model.waivers import names_in_waiver, waived_lines
from codemods.model.workspace import Workspace

Waived = Callable[[str], set[int]]  # the waived lines of a file


def waivers_in(workspace: Workspace, recipes: Collection[str]) -> Waived:
    @cache
    def lines_of(path: str) -> set[int]:
        return waived_lines(workspace.searchable_text(path), recipes)

    return lines_of


def drop_waived_changes(findings: Findings, waived: Waived) -> None:
    """A change that starts elsewhere and needs a waived line is declined, since it has work left."""
    kept = []
    for change in findings.changes:
        if change.line in waived(change.path):
            continue
        if place := _waived_edit(change, waived):
            findings.decline(change, Decline(f"it needs a change to {place}, which a comment waives"))
        else:
            kept.append(change)
    findings.changes = kept


def drop_waived_messages(findings: Findings, waived: Waived) -> None:
    findings.declined = [each for each in findings.declined if each.line not in waived(each.path)]
    findings.notes = [each for each in findings.notes if each.line not in waived(each.path)]
    findings.left = [each for each in findings.left if each.declined.line not in waived(each.declined.path)]


def mistyped_waivers(path: str, text: str, plan: Plan) -> Iterator[Note]:
    """A waiver that names no recipe protects nothing, which its writer should hear."""
    known = {plan.name, *plan.catalogue.files}
    for number, line in enumerate(text.split("\n"), 1):
        for name in names_in_waiver(line) or ():
            if name not in known and (hint := did_you_mean(name, known)):
                yield Note(path, number, plan.name, f"this comment waives {name}, which is no recipe.{hint}")


def _waived_edit(change: Change, waived: Waived) -> str | None:
    """The first waived place that the change edits."""
    if not any(map(waived, change.paths)):
        return None
    from codemods.languages.diff import line_edits

    try:
        rewrites = combine([change])
    except Decline:
        return None  # it will be declined for its own reason
    for rewrite in rewrites:
        before, lines = rewrite.before or "", waived(rewrite.path)
        for edit in line_edits(before, rewrite.after or ""):
            first, last = line_number(before, edit.start), line_number(before, max(edit.end - 1, edit.start))
            touched = lines.intersection(range(first, last + 1))
            # New lines directly above a waived place are not in it.
            if touched and (edit.end > edit.start or first - 1 in lines):
                return f"{rewrite.path}:{min(touched)}"
    return None
