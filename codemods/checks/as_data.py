"""Audits for programs: as JSON and as SARIF."""

from collections.abc import Sequence

from codemods.checks.as_text import things_in
from codemods.checks.audit import Audit, FlaggedPlace, RuleResult, pins_command, shown
from codemods.model.workspace import Workspace
from codemods.reports.as_json import as_json
from codemods.storage.folder import Folder


def audits_as_json(audits: Sequence[Audit]) -> str:
    facts = min(filter(None, (each.facts_date for each in audits)), default=None)
    return as_json(
        {
            "facts": facts and facts.isoformat(),
            "rules": [_rule(rule, audit) for audit in audits for rule in audit.rules],
            "unknown": [_unknown(audit) for audit in audits if audit.unknown],
            "failed": [
                {"root": shown(audit.root), **each._asdict()} for audit in audits for each in audit.failed
            ],
        }
    )


def _unknown(audit: Audit) -> dict[str, object]:
    things = _things(audit.unknown)
    return {
        "root": shown(audit.root),
        "command": pins_command(audit.root),
        "count": len(things),
        "things": things,
    }


def _things(places: Sequence[FlaggedPlace]) -> list[dict[str, object]]:
    return [
        {
            "thing": thing.name,
            "why": thing.places[0].why,
            "deadline": thing.deadline and thing.deadline.isoformat(),
            "places": [{"path": each.path, "line": each.line} for each in thing.places],
        }
        for thing in things_in(places)
    ]


def _rule(rule: RuleResult, audit: Audit) -> dict[str, object]:
    return {
        "root": shown(audit.root),
        "recipe": rule.rule,
        "command": rule.command or None,
        "releases": pins_command(audit.root) if rule.needs_releases else None,
        "advice": rule.is_advice,
        "count": len(rule.places),
        "things": _things(rule.places),
    }


def audits_as_sarif(audits: Sequence[Audit]) -> str:
    """The log has one run for each repository."""
    from codemods.reports import sarif

    runs = []
    for audit in audits:
        findings = sarif.failures(audit.failed)
        rules = {}
        for rule in audit.rules:
            how = f"Run `{audit.command_of(rule)} --write`." if rule.command else "Mend it by hand."
            rules[rule.rule] = rule.description or rule.rule, how
            for each in rule.places:
                deadline = f"deadline {each.deadline}" if each.deadline else ""
                text = "; ".join(filter(None, (each.thing, each.why, deadline)))
                level = "note" if rule.is_advice else "warning"
                findings.append(sarif.Alert(rule.rule, level, each.path, each.line, text))
        runs.append(sarif.run_of(findings, rules, Workspace(Folder(audit.root))))
    return sarif.log_of(runs)
