"""The rules in the settings, run as a gate. Nothing is written."""

import re
from collections.abc import Iterator

from codemods.checks.audit import Audit, FlaggedPlace, RuleResult, command_for
from codemods.checks.survey import UPGRADE, add_due
from codemods.engine.bulk import run_all
from codemods.engine.plan import Plan
from codemods.engine.result import Result
from codemods.engine.selection import Selection
from codemods.loading.rules import CheckRule
from codemods.loading.settings import Settings
from codemods.model.edits import line_number
from codemods.model.errors import CodemodsError, placed_at
from codemods.model.globs import Globs
from codemods.model.waivers import waived_lines
from codemods.model.workspace import Workspace
from codemods.reports.places import made_at


def gate(
    settings: Settings, workspace: Workspace, selection: Selection, *, strict: bool, python: bool
) -> Audit:
    """With `strict`, declined places count. `python` lets a rule run the repository's own Python."""
    audit, rules = Audit(settings.root, is_gate=True), settings.check or []
    plans = [_plan(rule, settings, python) if rule.recipe else None for rule in rules]
    for rule, plan in zip(rules, plans, strict=True):
        narrowed = selection.without(rule.exclude)
        if rule == CheckRule(UPGRADE, exclude=rule.exclude):
            # What is due stays due where the recipe has to decline it, and a newer version alone is not.
            add_due(audit, UPGRADE, settings, narrowed.files(workspace), workspace)
            audit.unknown.clear()  # A gate prints only what breaks it.
        elif plan:
            result = run_all(plan, workspace, narrowed, None).result()
            _report(audit, rule, plan, result, strict=strict or rule.strict)
        elif places := list(_banned(rule, workspace, narrowed, settings.file)):
            name = "ban-path" if rule.ban_path else "ban-text"
            audit.rules.append(RuleResult(name, "What the settings ban.", "", places))
    return audit


def _plan(rule: CheckRule, settings: Settings, python: bool) -> Plan:
    with placed_at(str(settings.root / settings.file)):
        entry = settings.catalogue.find(rule.recipe, settings.root)
        if entry.is_own_python and not python:
            raise CodemodsError(f"{rule.recipe} is this repository's Python, which runs only with --python")
        reference = rule.recipe if rule.recipe == entry.name else str(entry.file)
        return Plan(reference, rule.arguments, settings.catalogue, rule.files)


def _report(audit: Audit, rule: CheckRule, plan: Plan, result: Result, *, strict: bool) -> None:
    """Add what the rule's recipe would change to the audit, under the name of the step that does it."""
    audit.failed += [each for each in result.failed if each not in audit.failed]
    places = [
        (made.recipe, FlaggedPlace(made.path, made.line, made.description))
        for update in result.updates
        for made in made_at(result, update)
    ]
    if strict:
        places += (
            (each.recipe, FlaggedPlace(each.path, each.line, each.reason, each.advice))
            for each in result.declined
        )
    else:
        audit.declined += len(result.declined)
    options = [
        *(word for pattern in rule.files for word in ("--files", pattern)),
        *(word for pattern in rule.exclude for word in ("--exclude", pattern)),
    ]
    # The command would not mend what it declines.
    command = command_for(rule.recipe, rule.arguments, audit.root, *options) if result.updates else ""
    descriptions = {recipe.recipe_name: recipe.describe() for recipe in plan.recipes}
    # A step of the user's own recipe is a general operation, whose name would say nothing.
    has_named_steps = plan.catalogue.find(rule.recipe, audit.root).installed
    fired: dict[str, RuleResult] = {}
    for step, place in places:
        name = step if has_named_steps else plan.name
        fired.setdefault(name, RuleResult(name, descriptions.get(name, ""), command)).places.append(place)
    audit.rules += fired.values()


def _banned(
    rule: CheckRule, workspace: Workspace, selection: Selection, settings_file: str
) -> Iterator[FlaggedPlace]:
    wanted = Globs([rule.ban_path] if rule.ban_path else rule.files or ["*"])
    pattern = re.compile(rule.ban_text if rule.regex else re.escape(rule.ban_text), re.MULTILINE)
    for path in filter(wanted.__contains__, selection.files(workspace)):
        if rule.ban_path:
            yield FlaggedPlace(path, 0, f"{rule.ban_path} is banned", rule.reason)
            continue
        text = workspace.searchable_text(path)
        lines = {line_number(text, found.start()) for found in pattern.finditer(text)}
        if path == settings_file:  # The ban itself has to spell the text.
            lines -= {line_number(text, found.start()) for found in re.finditer("ban-text", text)}
        for line in sorted(lines - waived_lines(text, ["ban-text"])):
            yield FlaggedPlace(path, line, f"{rule.ban_text} is banned", rule.reason)
