"""A verdict and its grounds in a person's words, in two screens unless all is asked for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemods.pipelines.findings import Finding
from codemods.pipelines.kinds import Kind, Rank
from codemods.pipelines.verdict import Verification
from codemods.reports.entries import Entry, Folding, Item, unreached_entries
from codemods.reports.fitting import Section, fitted, rows
from codemods.reports.terminal import count

# What gives the whole report. A run that wrote nothing leaves nothing for `diff --all` to compare.
ALL_OF_A_DIFF = "--all"
ALL_OF_A_RUN = "--verify --format json"
_OUT_OF_REACH = Kind("some of what is called is out of reach")
_MOST_ROWS = 48  # two screens of 24


class Report(NamedTuple):
    """`closing` are the sentences between the sections and the verdict."""

    sections: Sequence[Section]
    closing: Sequence[str] = ()


def as_text(verification: Verification, *, unfolded: bool = False, rest: str = ALL_OF_A_RUN) -> str:
    sections, closing = report(verification, unfolded=unfolded, rest=rest)
    lines = []
    for title, entries in sections:
        lines.append(f"{title}:")
        for head, items, _ in entries:
            lines += _item_as_text(head, "- ")
            lines += (line for item in items for line in _item_as_text(item, "    "))
    return "\n".join([*lines, *closing, verdict(verification)]) + "\n"


def _item_as_text(item: Item, opening: str) -> Iterator[str]:
    yield opening + " ".join(item.text.splitlines())
    yield from (f"      {line}" for line in item.lines)


def report(verification: Verification, *, unfolded: bool, rest: str) -> Report:
    """`rest` is the option that gives what a folded report leaves out."""
    differences, others = verification.comparison.differences, verification.others
    if unfolded:
        files = Section(
            "Other changed files, which were not compared", [Entry(Item(each), []) for each in others]
        )
        sections = _sections(verification, differences, unfolded=True)
        return Report([*sections, files] if others else sections)
    closing = [f"Not compared: {count(len(others), 'other changed file')}."] if others else []
    telling = _without_echoes(differences)
    whole = _sections(verification, telling, unfolded=False)
    # One row is kept for saying where the rest is.
    sections = fitted(whole, _MOST_ROWS - len(closing) - rows(verdict(verification)) - 1)
    if sections != whole or len(telling) < len(differences):
        closing.append(f"This is not all: {rest} gives the rest.")
    return Report(sections, closing)


def _without_echoes(differences: Sequence[Finding]) -> list[Finding]:
    """What a call hands on is only worth a line where nothing shows what comes of it."""
    explained = {_job_of(each) for each in differences if each.kind.rank != Rank.HANDED_ON}
    return [
        each for each in differences if each.kind.rank != Rank.HANDED_ON or _job_of(each) not in explained
    ]


def _job_of(finding: Finding) -> tuple[str, str]:
    return finding.pipeline, finding.job_without_leg


def _sections(verification: Verification, differences: Sequence[Finding], *, unfolded: bool) -> list[Section]:
    comparison = verification.comparison
    folded = Folding(comparison.pipelines, unfolded=unfolded).entries
    titled = {
        "The service would reject this, by its published schema": folded(verification.rejected),
        "Differences": folded(differences),
        "Unverified": [*folded(comparison.incomplete), *unreached_entries(verification.unreached)],
        "Warnings": folded(comparison.warnings),
        "Notes": folded(comparison.notes),
        "Not looked into": folded([each._replace(kind=_OUT_OF_REACH) for each in comparison.opaque]),
    }
    return [Section(title, entries) for title, entries in titled.items() if entries]


def as_data(verification: Verification) -> dict[str, object]:
    comparison = verification.comparison
    findings = {
        "rejected": verification.rejected,
        "differences": comparison.differences,
        "incomplete": comparison.incomplete,
        "warnings": comparison.warnings,
        "remarks": comparison.notes,
        "opaque": comparison.opaque,
    }
    return {
        "verdict": verification.verdict,
        "summary": verdict(verification),
        "pipelines": comparison.pipelines,
        "unverified": [each._asdict() for each in verification.unreached],
        **{name: [_as_data(each) for each in found] for name, found in findings.items()},
        "other_files": verification.others,
    }


def _as_data(finding: Finding) -> dict[str, object]:
    return {key: value for key, value in finding._asdict().items() if key != "kind"}


def verdict(verification: Verification) -> str:
    """Word the last line of a report, which starts with the verdict."""
    comparison = verification.comparison
    compared = f"{count(len(comparison.pipelines), 'pipeline')} compared"
    if verification.verdict == "differs":
        return f"differs: {compared}, {len({each.pipeline for each in comparison.differences})} different"
    if verification.verdict == "same":
        if comparison.pipelines:
            return f"same: {compared}, no difference"
        return (
            "same: only comments and layout change" if verification.cosmetic else "same: no CI file changes"
        )
    causes = [verification.doubt] if verification.doubt else []
    if lines := {(each.path, each.line) for each in verification.unreached}:
        causes.append(f"{count(len(lines), 'changed line')} not reached")
    if partial := {each.pipeline for each in comparison.incomplete}:
        causes.append(f"{count(len(partial), 'pipeline')} not compared in full")
    return f"unverified: {', '.join([compared, *causes])}"
