"""An update as a table of branch by recipe."""

import json
from collections.abc import Sequence

from codemods.branches.model import BranchResult, repository_names
from codemods.engine.result import Result
from codemods.reports.as_json import as_data, verdict_data
from codemods.reports.markdown import meaning_as_markdown
from codemods.reports.summary import folded_messages
from codemods.reports.terminal import count, in_markdown


def titles(results: Sequence[BranchResult]) -> list[str]:
    named = zip(repository_names(results), results, strict=True)
    return [f"{name}: {result.branch}" if name else result.branch for name, result in named]


def _cell(outcomes: Sequence[Result]) -> str:
    if not outcomes:
        return ""
    files = len({path for each in outcomes for path in each.changed})
    if not files and any(each.unmet for each in outcomes):
        return "skipped"
    declined = sum(len(each.declined) for each in outcomes)
    failed = sum(len(each.failed) for each in outcomes)
    sized = (files, count(files, "file")), (declined, f"{declined} declined"), (failed, f"{failed} failed")
    parts = [text for size, text in sized if size]
    return ", ".join(parts) or "-"


def _rows(results: Sequence[BranchResult]) -> list[list[str]]:
    recipes = list(dict.fromkeys(each.recipe for result in results for each in result.results))
    rows = [["branch", *recipes, "result"]]
    for title, result in zip(titles(results), results, strict=True):
        cells = [_cell([each for each in result.results if each.recipe == name]) for name in recipes]
        where = "" if result.is_in_place else f" on {result.destination}"
        commit = f" {result.commit[:9]}{where}" if result.commit and result.status != "behind" else ""
        reason = f": {result.reason}" if result.reason else ""
        verdict = f" ({result.verdict})" if result.verdict and result.whole.updates else ""
        rows.append([title, *cells, result.status + commit + verdict + reason])
    return rows


def as_table(results: Sequence[BranchResult]) -> str:
    rows = _rows(results)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def as_markdown(results: Sequence[BranchResult]) -> str:
    header, *rows = ([in_markdown(cell) for cell in row] for row in _rows(results))
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    for title, result in zip(titles(results), results, strict=True):
        if said := [message for each in result.results for message in folded_messages(each)]:
            lines += "", f"**{in_markdown(title)}**", ""
            lines += (f"- {kind}: {in_markdown(text)}" for kind, text in said)
        if result.whole.verification and result.whole.updates:
            lines += "", meaning_as_markdown(result.whole.verification, title=f"Meaning on {title}").rstrip()
    return "\n".join(lines) + "\n"


def as_json(results: Sequence[BranchResult]) -> str:
    branches = [
        {
            "repository": str(result.repository),
            "branch": result.branch,
            "destination": result.destination,
            "status": result.status,
            "reason": result.reason,
            "commit": result.commit or None,
            **verdict_data(result.whole),
            "recipes": [as_data(each) | {"written": result.status == "updated"} for each in result.results],
        }
        for result in results
    ]
    return json.dumps({"branches": branches}, indent=2) + "\n"
