"""What is out of date, by asking each upgrade's recipe for a quick look."""

import inspect
from collections.abc import Iterator

from codemods.checks.audit import Audit, FlaggedPlace, RuleResult, command_for
from codemods.engine.plan import Plan
from codemods.engine.selection import Selection
from codemods.loading.catalogue import Catalogue, reporting_faults
from codemods.loading.settings import Settings
from codemods.model.change import Failed, Findings
from codemods.model.due import Due
from codemods.model.edits import line_number
from codemods.model.errors import CodemodsError
from codemods.model.file import File
from codemods.model.globs import kept_globs
from codemods.model.recipe import Recipe
from codemods.model.waivers import waived_lines
from codemods.model.workspace import Workspace
from codemods.services import service_of

UPGRADE = "ci.upgrade"
# These are a project's own decisions, so they never fail a check.
_ADVICE = ("python.drop-version", "node.drop-version", "github.harden")


def survey(settings: Settings, workspace: Workspace, selection: Selection) -> Audit:
    audit, paths = Audit(settings.root, is_gate=False), selection.files(workspace)
    for outer in UPGRADE, *_ADVICE:
        add_due(audit, outer, settings, paths, workspace)
    audit.facts_date = settings.facts.date
    return audit


def add_due(audit: Audit, outer: str, settings: Settings, paths: list[str], workspace: Workspace) -> None:
    """Add to the audit what the recipe `outer` and its steps find due in these files."""
    rules: dict[str, RuleResult] = {}
    for recipe in _recipes_in(outer, settings.catalogue):
        for due, place in _places(recipe, outer, paths, workspace, audit.failed):
            if due.is_unknown:
                audit.unknown.append(place)
                continue
            command = command_for(recipe.recipe_name, due.arguments, audit.root)
            rule = RuleResult(recipe.recipe_name, recipe.describe(), command, is_advice=outer in _ADVICE)
            rules.setdefault(command, rule).places.append(place)
            rules[command].needs_releases |= due.needs_releases
    audit.rules += rules.values()


def _recipes_in(name: str, catalogue: Catalogue) -> list[type[Recipe]]:
    """List the recipe and its steps. One that needs arguments has no steps yet; its `due` names them."""
    recipe = catalogue.load(name)
    if any(parameter.required for parameter in recipe.parameters.values()):
        return [recipe]
    return list(dict.fromkeys(type(each) for each in Plan(name, {}, catalogue).recipes if each.recipe_name))


def _places(
    recipe: type[Recipe], outer: str, paths: list[str], workspace: Workspace, failed: list[Failed]
) -> Iterator[tuple[Due, FlaggedPlace]]:
    if inspect.getattr_static(recipe, "due") is inspect.getattr_static(Recipe, "due"):
        return
    files, exclude = kept_globs(tuple(recipe.files)), kept_globs(tuple(recipe.exclude))
    for path in paths:
        if path not in files or path in exclude:
            continue
        try:
            with reporting_faults(recipe.recipe_name):
                file = File(path, workspace, recipe.recipe_name, Findings())
                found = list(recipe.due(file))
        except CodemodsError as error:
            # Only a pipeline that cannot be read leaves the answer in doubt.
            failure = Failed(error.path or path, error.line or 0, error.reason)
            if failure not in failed and service_of(workspace, path):
                failed.append(failure)
            continue
        waived = waived_lines(file.text, (outer, recipe.recipe_name))
        for due in found:
            line = line_number(file.text, due.at)
            if line not in waived:
                yield due, FlaggedPlace(path, line, due.thing, due.why, due.deadline)
