"""A result as SARIF 2.1.0, with all that GitHub's code scanning requires."""

import hashlib
import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version
from itertools import accumulate, groupby
from typing import NamedTuple
from urllib.parse import quote

from codemods.engine.result import Result
from codemods.languages.diff import changed_spans
from codemods.model.change import Failed
from codemods.model.edits import split_lines
from codemods.model.workspace import FileUpdate, Workspace
from codemods.reports.places import made_at

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LONGEST_DESCRIPTION = 1024
_OTHER_RULES = {
    "declined": ("A place that the recipe could not change safely.", "Change it by hand."),
    "failed": ("A file that could not be read.", "Mend the file, or leave it out with --exclude."),
    "note": ("Something for a person to know.", "See whether it needs an edit."),
}


class Alert(NamedTuple):
    rule: str
    level: str
    path: str
    line: int
    text: str
    replacements: Sequence[object] = ()


def as_sarif(result: Result, description: str, files: Workspace) -> str:
    """`files` holds the text that the lines of the result's messages refer to."""
    alerts = [each for update in result.updates if not update.moved_from for each in _changes(result, update)]
    for each in result.declined:
        text = "; ".join(filter(None, (each.reason, each.advice)))
        alerts.append(Alert("declined", "warning", each.path, each.line, text))
    alerts += (
        Alert("note", "note", each.path, each.line, each.message) for each in result.notes if each.path
    )
    alerts += failures(result.failed)
    how = f"Run `codemods run {result.recipe} --write`, with the same parameters, to make the change."
    return log_of([run_of(alerts, {result.recipe: (description or result.recipe, how)}, files)])


def failures(failed: Iterable[Failed]) -> list[Alert]:
    return [Alert("failed", "error", each.path, each.line, each.reason) for each in failed]


def run_of(
    alerts: Iterable[Alert], rules: Mapping[str, tuple[str, str]], files: Workspace
) -> dict[str, object]:
    """Each rule has its description and its advice."""
    driver = {
        "name": "codemods",
        "version": version("codemods"),
        "rules": [_rule(name, *texts) for name, texts in {**rules, **_OTHER_RULES}.items()],
    }
    ordered = sorted(alerts, key=lambda each: (each.path, each.line))
    results = [
        each
        for path, own in groupby(ordered, lambda each: each.path)
        for each in _results(own, files.searchable_text(path).split("\n"))
    ]
    return {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}


def log_of(runs: Sequence[dict[str, object]]) -> str:
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": runs}, indent=2) + "\n"


def _rule(name: str, description: str, advice: str) -> dict[str, object]:
    return {
        "id": name,
        "shortDescription": {"text": description.partition("\n")[0][:_LONGEST_DESCRIPTION]},
        "fullDescription": {"text": description[:_LONGEST_DESCRIPTION]},
        "help": {"text": advice},
    }


def _results(alerts: Iterable[Alert], lines: Sequence[str]) -> Iterator[dict[str, object]]:
    """Yield the results for one file. A fingerprint stays the same when its line moves."""
    seen = Counter[tuple[str, str]]()
    for each in alerts:
        number = max(each.line, 1)
        line = "".join(lines[number - 1 : number]).rstrip()
        content = line.lstrip()
        columns = {"startColumn": len(line) - len(content) + 1, "endColumn": len(line) + 1}
        artifact = {"uri": quote(each.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
        location = {
            "artifactLocation": artifact,
            "region": {"startLine": number, "endLine": number, **columns},
        }
        seen[each.rule, content] += 1
        fingerprint = f"{hashlib.sha256(content.encode()).hexdigest()[:16]}:{seen[each.rule, content]}"
        fix = {"artifactChanges": [{"artifactLocation": artifact, "replacements": each.replacements}]}
        yield {
            "ruleId": each.rule,
            "level": each.level,
            "message": {"text": each.text.replace("{", "{{").replace("}", "}}")},
            "locations": [{"physicalLocation": location}],
            "partialFingerprints": {"primaryLocationLineHash": fingerprint},
            **({"fixes": [fix]} if each.replacements else {}),
        }


def _changes(result: Result, update: FileUpdate) -> Iterator[Alert]:
    """Yield an alert for each line where a change was made, with the replacements up to the next."""
    # A fix cannot delete or move a file.
    replacements = [] if update.after is None else list(_replacements(update))
    places: dict[int, list[str]] = {}
    for made in made_at(result, update):
        places.setdefault(made.line or (replacements[0][0] if replacements else 1), []).append(
            made.description
        )
    lines = sorted(places)
    shares: dict[int, list[object]] = {line: [] for line in lines}
    for line, replacement in replacements:
        shares[lines[max(bisect_right(lines, line) - 1, 0)]].append(replacement)
    for line in lines:
        text = "; ".join(dict.fromkeys(places[line])) or result.recipe
        yield Alert(result.recipe, "warning", update.path, line, text, shares[line])


def _replacements(update: FileUpdate) -> Iterator[tuple[int, dict[str, object]]]:
    """Yield each with its line. Byte offsets mean the same to every reader, which columns do not."""
    old, new = (split_lines((data or b"").decode()) for data in (update.before, update.after))
    offsets = [0, *accumulate(len(line.encode()) for line in old)]
    for i1, i2, j1, j2 in changed_spans(old, new):
        is_line_for_line = i2 - i1 == j2 - j1
        pieces = (
            [(i, i + 1, new[j1 + i - i1]) for i in range(i1, i2)]
            if is_line_for_line
            else [(i1, i2, "".join(new[j1:j2]))]
        )
        for start, end, text in pieces:
            region = {"byteOffset": offsets[start], "byteLength": offsets[end] - offsets[start]}
            line = start + 1 if end > start else max(start, 1)  # an insertion belongs to the line above
            yield line, {"deletedRegion": region, "insertedContent": {"text": text}}
