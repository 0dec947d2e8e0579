"""The rules in the settings, run as a gate. Nothing is written."""

import re
import shlex
from collections.abc import Iterator, Sequence

from codemods.checks.audit import Audit, FlaggedPlace, RuleResult, command_for
from codemods.checks.survey import UPGRADE, survey
from codemods.engine.bulk import run_all
from codemods.engine.plan import Plan
from codemods.engine.selection import Selection
from codemods.loading.rules import CheckRule
from codemods.loading.settings import Settings
from codemods.model.edits import line_number
from codemods.model.errors import CodemodsError
from codemods.model.globs import Globs
from codemods.model.waivers import waived_lines
from codemods.model.workspace import Workspace
from codemods.reports.places import made_at
from codemods.storage.folder import Folder


def gate(
    settings: Settings, rules: Sequence[CheckRule], selection: Selection, *, strict: bool, python: bool
) -> Audit:
    """With `strict`, declined places count. `python` lets a rule run the repository's own Python."""
    audit, workspace = Audit(settings.root, is_gate=True), Workspace(Folder(settings.root))
    plans = [_plan(rule, settings, python) if rule.recipe else None for rule in rules]
    for rule, plan in zip(rules, plans, strict=True):
        narrowed = selection.without(rule.exclude)
        if rule == CheckRule(UPGRADE, exclude=rule.exclude):
            # What is due stays due where the recipe has to decline it, and a newer version alone is not.
            surveyed = survey(settings, narrowed)
            audit.rules += surveyed.due
            audit.failed += surveyed.failed
        elif plan:
            audit.rules += _broken_rules(
                rule, plan, workspace, narrowed, settings, audit, strict or rule.strict
            )
        elif places := list(_banned(rule, workspace, narrowed, settings.file)):
            name = "ban-path" if rule.ban_path else "ban-text"
            audit.rules.append(RuleResult(name, "What the settings ban.", "", places))
    return audit


def _plan(rule: CheckRule, settings: Settings, python: bool) -> Plan:
    catalogue = settings.catalogue
    try:
        entry = catalogue.find(rule.recipe, settings.root)
        if entry.is_python and not entry.installed and not python:
            raise CodemodsError(f"{rule.recipe} is this repository's Python, which runs only with --python")
        reference = rule.recipe if rule.recipe == entry.name else str(entry.file)
        return Plan(reference, rule.arguments, catalogue, rule.files)
    except CodemodsError as error:
        raise CodemodsError(
            error.reason, error.path or str(settings.root / settings.file), error.line
        ) from error


def _broken_rules(
    rule: CheckRule,
    plan: Plan,
    workspace: Workspace,
    selection: Selection,
    settings: Settings,
    audit: Audit,
    strict: bool,
) -> list[RuleResult]:
    result = run_all(plan, workspace, selection, None).result()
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
    command = f"{command_for(rule.recipe, rule.arguments, settings.root)} {shlex.join(options)}".rstrip()
    command = command if result.updates else ""  # It would not mend what it declines.
    descriptions = {recipe.recipe_name: recipe.describe() for recipe in plan.recipes}
    # A step of the user's own recipe is a general operation, whose name would say nothing.
    has_named_steps = plan.catalogue.find(rule.recipe, settings.root).installed
    fired: dict[str, RuleResult] = {}
    for step, place in places:
        name = step if has_named_steps else plan.name
        fired.setdefault(name, RuleResult(name, descriptions.get(name, ""), command)).places.append(place)
    return list(fired.values())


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
