"""One step on one file: ask the recipe, then sort its changes into sound and declined."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from codemods.engine.fitting import fitting
from codemods.engine.plan import PlannedStep
from codemods.engine.waiving import drop_waived_changes, drop_waived_messages, waivers_in
from codemods.loading.catalogue import describe_fault
from codemods.model.change import Declined, Failed, Findings, Made, Rewrite, combine
from codemods.model.errors import CodemodsError, Decline
from codemods.model.file import File
from codemods.model.workspace import BinaryFile, FileUpdate, Workspace


@dataclass
class Outcome:
    """These are findings whose changes have been made."""

    findings: Findings = field(default_factory=Findings)
    rewrites: list[Rewrite] = field(default_factory=list)
    made: list[Made] = field(default_factory=list)


class Finished(NamedTuple):
    """It holds the outcome of one file as bytes, so that a worker leaves the main process little to do."""

    findings: Findings
    updates: list[FileUpdate]
    made: list[Made]


class Unsettled(Enum):
    """Why a file has no outcome."""

    BINARY = auto()
    NOTHING_FOUND = auto()  # as in most files of a large run, so it is cheap to send
    REACHES_OTHER_FILES = auto()  # such changes are for the main process to make


def visit(step: PlannedStep, path: str, workspace: Workspace, named: bool) -> Findings | None:
    """What the step finds in a file, or None for an unrelated one that cannot be read."""
    findings = _visit(step, path, workspace, named)
    if findings and (findings.declined or findings.notes or findings.left):
        drop_waived_messages(findings, waivers_in(workspace, step.names))
        findings.declined = [each._replace(advice=step.usable(each.advice)) for each in findings.declined]
        findings.left = [
            each._replace(declined=each.declined._replace(advice=step.usable(each.declined.advice)))
            for each in findings.left
        ]
        findings.notes = [each._replace(message=step.usable(each.message)) for each in findings.notes]
    return findings


def _ask(step: PlannedStep, file: File, findings: Findings) -> None:
    if not all(recipe.applies_to(file) for recipe in step.recipes):
        return
    if not all(condition(file) for condition in step.conditions):
        file.mark_matched()  # it is passed over on purpose, so its lack of a match is no news
        return
    if step.parts:
        from codemods.engine.together import visit_together

        visit_together(step.parts, file, partial(_attempt, file.path))
    else:
        step.recipe.visit(file)
    texts = {draft.base or "" for change in findings.changes for draft in change.drafts}
    if any("codemods:" in text for text in texts):
        drop_waived_changes(findings, waivers_in(file.workspace, step.names))
    if not findings.changes and (file.path, 0, len(file.text)) in findings.dismissed:
        return
    if any(span for each in step.retired for span in each.spans_in(file.text)):
        _account(step, file, findings)


def _visit(step: PlannedStep, path: str, workspace: Workspace, named: bool) -> Findings | None:
    findings = Findings()
    try:
        file = File(path, workspace, step.name, findings)
        file.is_named = named
        _ask(step, file, findings)
    except Decline as why:
        declined = Declined(why.path or path, why.line or 1, step.name, why.reason, why.advice)
        return Findings(declined=[declined], matched=True)
    except CodemodsError as error:
        culprit = error.path or path
        if culprit == path and not named and _is_unrelated(step, path, workspace, error):
            return None
        findings = Findings(failed=[Failed(culprit, error.line or 0, error.reason)])
        if culprit != path:
            findings.declined.append(
                Declined(path, 1, step.name, f"it depends on {culprit}, which cannot be read")
            )
    except Exception as error:
        return Findings(failed=[Failed(path, 0, f"the recipe {step.name} raised {describe_fault(error)}")])
    return findings


def _is_unrelated(step: PlannedStep, path: str, workspace: Workspace, error: CodemodsError) -> bool:
    if isinstance(error, BinaryFile):
        return not step.recipe.creates()
    try:
        data = workspace.read(path) or b""
        recipes = [part.recipe for part in step.parts] or [step.recipe]
        return not any(each.may_concern(path, data) for each in recipes)
    except CodemodsError:
        return False


def _attempt(path: str, step: PlannedStep, workspace: Workspace) -> tuple[Findings, list[Rewrite], list[str]]:
    outcome = settle(visit(step, path, workspace, named=True) or Findings())
    return outcome.findings, outcome.rewrites, [each.description for each in outcome.made]


def _account(step: PlannedStep, file: File, findings: Findings) -> None:
    from codemods.engine.mentions import account

    after = next((rewrite.after for rewrite in _combined(findings) if rewrite.path == file.path), file.text)
    account(file.path, file.text, after or "", step.retired, step.name, findings)


def _combined(findings: Findings) -> list[Rewrite]:
    """The result of as many of the changes as fit together, earlier ones first. The rest are declined."""
    if findings.combined is None:
        try:
            findings.combined = combine(findings.changes)
        except Decline:
            findings.changes = fitting(findings.changes, findings)
            findings.combined = combine(findings.changes)
    return findings.combined


def settle(findings: Findings) -> Outcome:
    """Make the changes, but for those that do not fit."""
    outcome = Outcome(findings, _combined(findings))
    changes, findings.changes, findings.combined = findings.changes, [], None
    rewritten = {rewrite.path for rewrite in outcome.rewrites}
    outcome.made = [
        Made(path, change.line if path == change.path else 0, change.description, change.recipe, change.paths)
        for change in changes
        for path in change.paths
        if path in rewritten
    ]
    return outcome
