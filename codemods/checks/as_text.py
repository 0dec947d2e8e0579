"""Audits in a person's words. What is due fits one screen, the nearest deadline first."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from codemods.checks.audit import (
    Audit,
    FlaggedPlace,
    RuleResult,
    command_for,
    pins_command,
    shown,
    with_releases,
)
from codemods.checks.survey import UPGRADE
from codemods.model.errors import place
from codemods.model.grouping import grouped
from codemods.reports.terminal import count, visible

_SCREEN = 24
_WIDEST_THING = 44
_MOST_ADVICE = 4


class Thing(NamedTuple):
    """The places that share what is out of date."""

    name: str
    places: list[FlaggedPlace]

    @property
    def deadline(self) -> date | None:
        return min(filter(None, (each.deadline for each in self.places)), default=None)

    @property
    def urgency(self) -> tuple[date, int, str]:
        return self.deadline or date.max, -len(self.places), self.name


def things_in(places: Iterable[FlaggedPlace]) -> list[Thing]:
    things = [Thing(name, own) for name, own in grouped(places, lambda each: each.thing).items()]
    return sorted(things, key=lambda thing: thing.urgency)


def as_text(audits: Sequence[Audit], today: date, *, everything: bool) -> str:
    lines: list[str] = []
    surveys = [each for each in audits if not each.is_gate]
    for audit in audits:
        if audit.is_gate or everything:
            lines += _listing(audit, prefix=f"{shown(audit.root)}/" * (len(audits) > 1))
    if len(audits) > 1 and surveys:
        lines += _overview(surveys, today)
    elif surveys:
        lines += _screen(surveys[0], today, everything)
    return "".join(visible(line).replace("\n", " ").rstrip() + "\n" for line in lines)


def _listing(audit: Audit, prefix: str) -> Iterator[str]:
    for rule in audit.rules:
        for each in rule.places:
            why = f"; {each.why}" if each.why else ""
            yield f"{place(prefix + each.path, each.line)}: {each.thing}{why} [{rule.rule}]"
    for each in audit.unknown:
        yield f"{place(prefix + each.path, each.line)}: {each.thing}; {each.why}"
    if audit.is_gate:
        commands = dict.fromkeys(audit.command_of(rule) for rule in audit.rules if rule.command)
        yield from (f"To mend: {command} --write" for command in commands)


def _screen(audit: Audit, today: date, everything: bool) -> list[str]:
    facts = f"by facts of {audit.facts_date}"
    advice = _advice(audit.advice, today, len(audit.advice) if everything else _MOST_ADVICE)
    unknown = _unknown(audit.unknown, audit.root)
    if not audit.due:
        where = " in the files that could be read" if audit.failed else ""
        return [f"Nothing is due{where}, {facts}.", *unknown, *advice]
    total = count(sum(len(rule.places) for rule in audit.due), "place")
    upgrade = command_for(UPGRADE, {}, audit.root)
    if any(rule.needs_releases for rule in audit.due):
        upgrade = with_releases(upgrade, audit.root)
    ending = ["", f"To preview all of it: {upgrade} (--write makes the edits)", *unknown, *advice]
    rules = sorted(
        ((rule, things_in(rule.places)) for rule in audit.due), key=lambda pair: pair[1][0].urgency
    )
    sizes = [len(things) for _, things in rules]
    shares = sizes if everything else _shares(sizes, _SCREEN - 2 - len(ending) - len(rules))
    width = min(max(len(thing.name) for _, things in rules for thing in things), _WIDEST_THING)
    lines = [f"Due in {total}, {facts}:", ""]
    for (rule, things), share in zip(rules, shares, strict=True):
        lines += audit.command_of(rule), *_rows(things, share, width, today)
    return lines + ending


def _unknown(places: Sequence[FlaggedPlace], root: Path) -> list[str]:
    if not places:
        return []
    actions = count(len(things_in(places)), "action")
    return [f"Not checked: {actions} that the facts do not know; ask git with {pins_command(root)}"]


def _shares(sizes: list[int], room: int) -> list[int]:
    """Rows for each rule. The longest lists give way first."""
    shares = list(sizes)
    while sum(shares) > room and max(shares) > 1:
        shares[shares.index(max(shares))] -= 1
    return shares


def _rows(things: list[Thing], share: int, width: int, today: date) -> Iterator[str]:
    named = things if len(things) <= share else things[: share - 1]
    for thing in named:
        yield f"    {thing.name:{width}}  {_size(thing.places)}  {_why(thing, today)}"
    if rest := things[len(named) :]:
        places = [each for thing in rest for each in thing.places]
        name = f"{len(rest)} more" if named else f"{rest[0].name} and {len(rest) - 1} more"
        said = "--all lists them" if named else _why(rest[0], today)
        yield f"    {name:{width}}  {_size(places)}  {said}"


def _size(places: list[FlaggedPlace]) -> str:
    return f"{len(places):>3} {'place ' if len(places) == 1 else 'places'}"


def _why(thing: Thing, today: date) -> str:
    return ", ".join(filter(None, (thing.places[0].why, _when(thing.deadline, today))))


def _when(deadline: date | None, today: date) -> str:
    if deadline is None:
        return ""
    return f"{'ended' if deadline <= today else 'ends'} {deadline}"


def _advice(rules: list[RuleResult], today: date, most: int) -> list[str]:
    if not rules:
        return []
    named = rules if len(rules) <= most else rules[: most - 1]
    lines = ["", "Advice, which fails nothing:"]
    width = max(len(rule.command) for rule in named)
    for rule in named:
        thing = things_in(rule.places)[0]
        said = f"{thing.name}: {_when(thing.deadline, today) or thing.places[0].why}"
        lines.append(f"{rule.command:{width}}  {_size(rule.places)}  {said}")
    if rest := rules[len(named) :]:
        lines.append(f"and {len(rest)} more; --all lists them")
    return lines


def _overview(audits: Sequence[Audit], today: date) -> Iterator[str]:
    """Yield a line for each repository that has something due."""
    behind = [each for each in audits if each.due]
    facts = min(filter(None, (each.facts_date for each in audits)), default=None)
    yield f"Due in {len(behind)} of {count(len(audits), 'repository', 'repositories')}, by facts of {facts}."
    width = max((len(shown(each.root)) for each in behind), default=0)
    for audit in behind:
        places = [each for rule in audit.due for each in rule.places]
        first, *others = things_in(places)
        more = f", and {len(others)} more" if others else ""
        worst = f"{first.name} {_when(first.deadline, today)}".rstrip()
        yield f"    {shown(audit.root):{width}}  {_size(places)}  {worst}{more}"
    yield from _unknown([each for audit in audits for each in audit.unknown], Path.cwd())
    if behind:
        yield f"For each: codemods check FOLDER, then codemods run {UPGRADE} --root FOLDER"
