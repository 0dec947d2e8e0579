"""Findings folded into the entries of a report: one for each kind, with what matters most first."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from codemods.model.grouping import grouped
from codemods.pipelines.compiled import ONLY_JOB
from codemods.pipelines.findings import BROKEN, Finding
from codemods.pipelines.kinds import PERMISSIONS, Rank
from codemods.pipelines.verdict import Unreached
from codemods.pipelines.wording import CHANGES
from codemods.reports.terminal import count

# Here the names of the jobs and files are the news, so each is listed.
_EACH_LISTED = (Rank.GONE, Rank.CHECKS, Rank.NEW)
_COMMIT = re.compile(r"(?<=@[0-9a-f]{10})[0-9a-f]{30}\b")  # what follows its usual abbreviation
_LONGEST_JOB = 50  # characters, with the values of its leg
_MOST_FORMS = 3  # of the change to one field
_MOST_NAMED = 2  # jobs or pipelines; more are counted


class Item(NamedTuple):
    """A sentence, and the lines of a script or value that go with it."""

    text: str
    lines: tuple[str, ...] = ()


class Entry(NamedTuple):
    head: Item
    items: Sequence[Item]
    rank: Rank = Rank.SETTINGS


class Folding:
    """With `unfolded`, each finding gets an item. Else paths and commits are shortened."""

    def __init__(self, pipelines: Sequence[str], *, unfolded: bool) -> None:
        self._unfolded = unfolded
        self._namesakes = Counter(posixpath.basename(path) for path in set(pipelines))

    def entries(self, findings: Sequence[Finding]) -> list[Entry]:
        kinds: dict[tuple[Rank, str], list[Finding]] = {}
        for finding in findings:
            rank = Rank.BROKEN if finding.topic.startswith(BROKEN) else finding.kind.rank
            kinds.setdefault((rank, finding.kind.title or finding.topic), []).append(finding)
        ordered = sorted(kinds, key=lambda key: (key[0], -len(kinds[key])))
        return [self._entry(title, kinds[rank, title], rank) for rank, title in ordered]

    def _entry(self, title: str, findings: list[Finding], rank: Rank) -> Entry:
        if len(findings) == 1:
            return Entry(self._alone(findings[0]), [], rank)
        extent, groups = self._extent(findings), _alike(findings)
        head = Item(f"{title} [{extent}]")
        if self._unfolded or rank in _EACH_LISTED:
            return Entry(head, [self._listed(each, title) for group in groups for each in group], rank)
        if len(groups) == 1:
            return Entry(self._shared(findings), [], rank)
        items = [self._shared(group) for group in groups]
        return Entry(head, [Item(text.removesuffix(f" [{extent}]"), lines) for text, lines in items], rank)

    def _listed(self, finding: Finding, title: str) -> Item:
        """Leave out what the entry's head has said."""
        if finding.topic == title:
            finding = finding._replace(topic="")
        if finding.kind.rank == Rank.CHECKS and not self._unfolded:
            finding = finding._replace(job="")  # its former name tells which
        return self._alone(finding)

    def _alone(self, finding: Finding) -> Item:
        said, detail = _with_when(finding), self._detail(finding)
        if said.startswith(BROKEN) and not self._unfolded:
            said = re.sub(rf": {re.escape(finding.pipeline)}:(?=\d)", ": line ", said, count=1)
        said = f"{said} ({detail})" if said and detail else said or detail
        place = self._name(finding.pipeline), self._job(finding)
        return self._item(": ".join(filter(None, (*place, said))), finding.lines)

    def _item(self, text: str, lines: tuple[str, ...]) -> Item:
        if self._unfolded:
            return Item(text, lines)
        return Item(_COMMIT.sub("", text), tuple(_COMMIT.sub("", line) for line in lines))

    def _job(self, finding: Finding) -> str:
        if finding.job == ONLY_JOB:
            return ""
        is_whole = self._unfolded or len(finding.job) <= _LONGEST_JOB or not finding.job.endswith(")")
        opening = finding.job[: max(_LONGEST_JOB - 4, len(finding.job_without_leg) + 2)]
        return finding.job if is_whole else opening.partition("$")[0] + "...)"

    def _detail(self, finding: Finding, *, is_in_pipeline: bool = True) -> str:
        detail = finding.detail
        if not self._unfolded:
            line = "line " if is_in_pipeline else f"{self._name(finding.pipeline)} line "
            detail = detail.replace(f"{finding.pipeline} line ", line)
        return f"{finding.step!r}, {detail}" if finding.step not in finding.topic else detail

    def _shared(self, group: Sequence[Finding]) -> Item:
        """The first finding stands for all."""
        first = group[0]
        if len(group) == 1:
            return self._alone(first)
        text = _with_when(first)
        # A line alone would not say of which pipeline it is.
        detail = self._detail(first, is_in_pipeline=all(each.pipeline == first.pipeline for each in group))
        if all(each.detail == first.detail for each in group):
            text += f" ({detail})" if first.detail else ""
        elif first.step:
            text += f" ({detail}, and other steps)"
        elif first.detail:
            text += f" (as in {self._job(first) or self._name(first.pipeline)}: {detail})"
        forms = len({_form(each) for each in group})
        variety = f"; this is one of {forms} such changes" if forms > 1 else ""
        return self._item(f"{text} [{self._extent(group)}{variety}]", first.lines)

    def _extent(self, findings: Sequence[Finding]) -> str:
        jobs = dict.fromkeys((each.pipeline, each.job) for each in findings if each.job)
        paths = [self._name(path) for path in dict.fromkeys(each.pipeline for each in findings)]
        if not jobs:
            return ", ".join(paths) if len(paths) <= _MOST_NAMED else count(len(paths), "pipeline")
        if len(paths) > 1:
            return f"{count(len(jobs), 'job')} in {len(paths)} pipelines"
        without_legs = dict.fromkeys(each.job_without_leg for each in findings if each.job)
        if ONLY_JOB in without_legs:
            return paths[0]
        named = f": {', '.join(without_legs)}" if len(without_legs) <= _MOST_NAMED else ""
        return f"{count(len(jobs), 'job')} in {paths[0]}{named}"

    def _name(self, path: str) -> str:
        name = posixpath.basename(path)
        is_clear = self._namesakes[name] == 1 and not name.startswith("action.")
        return name if is_clear and not self._unfolded else path


def _with_when(finding: Finding) -> str:
    return ", ".join(filter(None, (finding.topic, finding.when and f"when {finding.when}")))


def _alike(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Group the findings that say the same, the most common first.

    So do those on one field, where it changes in many ways: each job may have its own name in it.
    No trigger or permission is ever hidden behind an example.
    """
    forms: dict[tuple[str, str], set[object]] = {}
    for each in findings:
        forms.setdefault((each.field, each.detail), set()).add(_form(each))
    groups: dict[object, list[Finding]] = {}
    for each in findings:
        is_varied = each.field and len(forms[each.field, each.detail]) > _MOST_FORMS
        key = (each.field, each.detail) if is_varied and each.kind.rank > Rank.ACCESS else _form(each)
        groups.setdefault((key, each.when), []).append(each)
    return sorted(groups.values(), key=lambda group: (_grants_writing(group[0]), len(group)), reverse=True)


def _grants_writing(finding: Finding) -> bool:
    """One job that may now write matters more than many that may not."""
    return finding.kind == PERMISSIONS and "write" in finding.topic.rpartition(" to ")[2]


def _form(finding: Finding) -> tuple[str, tuple[str, ...]]:
    """Give what it says. Its lines only count where its words do not tell."""
    return finding.topic, finding.lines if finding.topic.endswith(CHANGES) else ()


def unreached_entries(unreached: Sequence[Unreached]) -> list[Entry]:
    entries = []
    for reason, own in grouped(unreached, lambda each: each.reason).items():
        files = grouped(own, lambda each: each.path)
        entries.append(
            Entry(Item(reason), [Item(f"{path}: {_lines(lines)}") for path, lines in files.items()])
        )
    return entries


def _lines(unreached: Sequence[Unreached]) -> str:
    now = {each.line for each in unreached if each.side == "after"}
    gone = {each.line for each in unreached} - now
    return "; ".join(
        f"{name} {_ranges(lines)}" for name, lines in (("line", now), ("old line", gone)) if lines
    )


def _ranges(lines: set[int]) -> str:
    runs = (
        [line for _, line in run] for _, run in groupby(enumerate(sorted(lines)), lambda at: at[1] - at[0])
    )
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
