"""tox's INI settings, in which any line may begin with a condition on the environment's factors."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from codemods import Decline, File
from codemods.languages import ini
from codemods.model.change import Change
from codemods.versions.finders import Finder, Spot, ini_spot
from codemods.versions.kinds import Kind, a_set, within
from codemods.versions.moves import Drop, Move, Outcome, unchanged
from codemods.versions.words import edited_words, words_in

from ._markers import requirements
from ._tox_rows import by_python

_CONDITIONAL = re.compile(r"(?P<condition>(?:[\w{}.!-]+,\s*)*[\w{}.!-]+)(?P<colon>:(?:\s+|$))(?P<rest>.*)")
_LISTS = ("envlist", "env_list")
_BY_KEY: dict[str, Kind] = {
    **dict.fromkeys(("depends", "basepython", "base_python"), a_set),
    "deps": requirements,
    "labels": within((r"=\s*(.+)", a_set)),
}


class Tox(Finder):
    def spots(self, file: File) -> Iterator[Spot]:
        return _Settings(ini.read(file)).spots()


def embedded_tox(move: Move, texts: Sequence[str]) -> Outcome:
    """The text is that of a tox.ini, as `legacy_tox_ini` holds it."""
    change = Change("", "", "", 0)
    for spot in _Settings(ini.parse(texts[0])).spots():
        assert spot.kind
        if (outcome := spot.kind(move, spot.texts)) != unchanged(spot.texts):
            spot.write(change, outcome)
    drafts = [draft for draft in change.drafts if isinstance(draft, ini.IniDraft)]
    return [[ini.IniDraft.combine(drafts) if drafts else texts[0]]]


class Environments:
    """These are the environments that some lists and names of sections declare."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._environments = [set(name.split("-")) for text in texts for name in words_in(text)]

    def names(self, move: Move, texts: Sequence[str]) -> Outcome:
        """This is the kind of a section's name, and of a condition."""
        return edited_words(move, texts, partial(self._factors, move))

    def _factors(self, move: Move, words: Sequence[str], beside: Sequence[str]) -> Outcome:
        """Factors follow an environment that moves up, as py39-oldest does. Otherwise they go with it."""
        outcome = move.members(words, beside)
        for index, (word, new) in enumerate(zip(words, outcome, strict=True)):
            if isinstance(move, Drop) and new and new != [word]:
                moves = self._selects(word) and not self._selects(new[0])
                outcome[index] = new if moves else []
        return outcome

    def _selects(self, condition: str) -> bool:
        wanted = [{factor for factor in name.split("-") if factor[:1] != "!"} for name in words_in(condition)]
        return any(factors <= environment for factors in wanted for environment in self._environments)


def refuse_lost_commands(name: str, sections: Mapping[str, Any]) -> None:
    """A section with commands may go only if one for another version has commands too."""
    unnumbered = [re.sub(r"[\d.]", "", each) for each in sections if "commands" in sections[each]]
    if "commands" in sections[name] and unnumbered.count(re.sub(r"[\d.]", "", name)) == 1:
        raise Decline(f"{name} has commands of its own", "give them to another version, or delete it")


class _Settings:
    def __init__(self, document: ini.IniFile) -> None:
        self._document = document
        core = document.data.get("tox") or document.data.get("tox:tox", {})
        lists = [line for key in _LISTS for line in core.get(key, ())]
        sections = [name.partition(":")[2] for name in document.sections if name.startswith("testenv:")]
        self._environments = Environments([*lists, *sections])

    def spots(self) -> Iterator[Spot]:
        for section in self._document.sections.values():
            if section.name.startswith("testenv:"):
                end = section.start + len(section.name)
                write = partial(self._write_name, section.name)
                yield Spot(
                    section.start, end, [section.name.partition(":")[2]], write, self._environments.names
                )
            for option in section.options:
                if kind := self._kind_of(section.name, option.name.lower()):
                    yield ini_spot(self._document, section, option)._replace(kind=kind)

    def _kind_of(self, section: str, key: str) -> Kind | None:
        if section in ("gh", "gh-actions", "travis"):
            return partial(by_python, are_factors=section != "gh") if key == "python" else None
        if section in ("tox", "tox:tox"):
            return a_set if key in _LISTS else _BY_KEY.get(key)
        if section.startswith("testenv") and key == "commands":
            return partial(_continued, self._commands)
        if section.startswith(("testenv", "base", "pkgenv")):
            return partial(_continued, partial(self._lines, _BY_KEY.get(key)))
        return None

    def _write_name(self, old: str, change: Change, outcome: Outcome) -> None:
        if f"{{[{old}]" in self._document.text:
            raise Decline(f"another section refers to [{old}]", "change both by hand")
        if not outcome[0]:
            refuse_lost_commands(old, self._document.data)
        new = f"testenv:{outcome[0][0]}" if outcome[0] else None
        change.drafts.append(ini.IniDraft(self._document, names={old: new}))

    def _commands(self, move: Move, texts: Sequence[str]) -> Outcome:
        """A command for the dropped version goes only if its program still runs, as a variant's does."""
        outcome = self._lines(None, move, texts)
        running = {_program(text) for new in outcome for text in new}
        for text, new in zip(texts, outcome, strict=True):
            if not new and _program(text) not in running:
                reason = f"{_program(text)} runs only on a version that is dropped"
                raise Decline(reason, "give it to another version, or delete it")
        return outcome

    def _lines(self, kind: Kind | None, move: Move, texts: Sequence[str]) -> Outcome:
        """`kind` is that of the values, apart from their conditions."""
        parts = [_CONDITIONAL.fullmatch(text) for text in texts]
        plain = [text for text, found in zip(texts, parts, strict=True) if not found]
        results = iter(kind(move, plain) if kind and any(plain) else unchanged(plain))
        outcome = [self._conditional(kind, move, found) if found else next(results) for found in parts]
        if isinstance(move, Drop):
            return outcome
        # Lines such as `py312: python3.12`, one for each version, are a set too.
        copies = move.members([found[0] if found else "" for found in parts])
        return [copy if len(copy) > 1 else own for own, copy in zip(outcome, copies, strict=True)]

    def _conditional(self, kind: Kind | None, move: Move, line: re.Match[str]) -> list[str]:
        condition = _without_negations(move, line["condition"])
        conditions = self._environments.names(move, [condition])[0]
        if not conditions:
            return []
        rests = kind(move, [line["rest"]])[0] if kind and line["rest"] else [line["rest"]]
        return [conditions[0] + line["colon"] + rest if condition else rest for rest in rests]


def _program(line: str) -> str:
    found = _CONDITIONAL.fullmatch(line)
    command = re.sub(r"^(?:- ?)?(?:\S*python\S* (?:-\w+ )*)?", "", found["rest"] if found else line)
    return command.partition(" ")[0]


def _continued(kind: Kind, move: Move, texts: Sequence[str]) -> Outcome:
    """The lines that a backslash joins to one above them share its fate."""
    starts = [index for index in range(len(texts)) if index == 0 or not texts[index - 1].endswith("\\")]
    results = kind(move, [texts[index] for index in starts])
    outcome = unchanged(texts)
    for start, end, new in zip(starts, [*starts[1:], len(texts)], results, strict=True):
        if new != [texts[start]]:
            rest = texts[start + 1 : end]
            outcome[start:end] = [[line for first in new for line in (first, *rest)], *([] for _ in rest)]
    return outcome


def _without_negations(move: Move, condition: str) -> str:
    """`!py39` holds in every environment that is left. The result is empty if the whole condition does."""
    if not isinstance(move, Drop) or "!" not in condition or "{" in condition:
        return condition
    alternatives = []
    for alternative in condition.split(","):
        factors = [each for each in alternative.split("-") if "!" not in each or not move.taken_in(each)]
        alternatives.append("-".join(factors))
    return ",".join(alternatives) if all(alternatives) else ""
