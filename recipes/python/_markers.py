"""Dependency markers that are always or never true once a version is dropped."""

import re
from collections.abc import Sequence

from codemods.versions.language import Release, numbers_in
from codemods.versions.moves import Drop, Move, Outcome, unchanged

_OPERAND = r"""[\w.]+|'[^']*'|"[^"]*\""""
_TOKEN = re.compile(
    rf"\s*((?:{_OPERAND})\s*(?:[<>=!~]+|\bnot\s+in\b|\bin\b)\s*(?:{_OPERAND})|[()]|and\b|or\b)"
)
_REQUIREMENT = re.compile(r"(?P<name>[^;#]*[^;#\s])\s*;\s*(?P<marker>[^;#]*[^;#\s])\s*")
_VARIABLE = re.compile(r"\bpython_(?:full_)?version\b")
_LATER_MINORS = 30

Truth = bool | str  # or the source of what is still open


def requirements(move: Move, texts: Sequence[str]) -> Outcome:
    """A requirement that never applies goes, and so does each part of a marker that is settled."""
    outcome = unchanged(texts)
    for index, text in enumerate(texts):
        if found := _REQUIREMENT.fullmatch(text):
            truth = _settled(move, found["marker"])
            if isinstance(truth, bool):
                outcome[index] = [found["name"]] if truth else []
            else:
                outcome[index] = [text[: found.start("marker")] + truth + text[found.end("marker") :]]
    return outcome


def markers(move: Move, texts: Sequence[str]) -> Outcome:
    """These conditions stand alone. One that always holds becomes empty."""
    return [_as_texts(_settled(move, text)) for text in texts]


def poetry_ranges(move: Move, texts: Sequence[str]) -> Outcome:
    """The `python` of one of Poetry's dependencies says when it applies."""
    truths = (_settled(move, _as_marker(text)) for text in texts)
    return [
        _as_texts(truth) if isinstance(truth, bool) else [text]
        for text, truth in zip(texts, truths, strict=True)
    ]


def _as_texts(truth: Truth) -> list[str]:
    if isinstance(truth, str):
        return [truth]
    return [""] if truth else []


def _as_marker(constraint: str) -> str:
    def comparison(operator: str, number: str) -> str:
        if operator in ("", "~"):
            return f"python_version == '{'.'.join(number.split('.')[:2])}'"
        return f"python_full_version {'>=' if operator == '^' else operator} '{number}'"

    alternatives = (re.findall(r"([<>=!~^]*)\s*(\d[\w.*]*)", each) for each in constraint.split("||"))
    return " or ".join(" and ".join(comparison(*clause) for clause in each) for each in alternatives)


def _settled(move: Move, marker: str) -> Truth:
    tokens = _TOKEN.findall(marker)
    if not isinstance(move, Drop) or not _VARIABLE.search(marker) or _TOKEN.sub("", marker).strip():
        return marker
    truths = [_truth_of(token, move.new) for token in tokens]
    if truths == tokens:
        return marker
    try:
        return _joined(truths[::-1], "or")
    except IndexError:
        return marker  # Its brackets or operators do not pair up, which is for an installer to report.


def _joined(stack: list[Truth], word: str) -> Truth:
    """Take from the stack what this word joins."""
    parts = [_joined(stack, "and") if word == "or" else _term(stack)]
    while stack and stack[-1] == word:
        stack.pop()
        parts.append(_joined(stack, "and") if word == "or" else _term(stack))
    decisive = word == "or"
    if decisive in parts:
        return decisive
    return f" {word} ".join(part for part in parts if isinstance(part, str)) or not decisive


def _term(stack: list[Truth]) -> Truth:
    token = stack.pop()
    if token != "(":
        return token
    inner = _joined(stack, "or")
    stack.pop()
    return f"({inner})" if isinstance(inner, str) and " or " in inner else inner


def _truth_of(comparison: str, minimum: Release) -> Truth:
    """A comparison with a later version than the minimum is open, or was settled before."""
    if not _VARIABLE.search(comparison):
        return comparison
    literals = [numbers_in(each) for each in re.findall(r"\d[\d.]*", comparison)]
    if not literals or any(
        each[:2] > minimum or (each[:2] == minimum and any(each[2:3])) for each in literals
    ):
        return comparison
    from packaging.markers import Marker

    minors = [f"3.{minor}" for minor in range(minimum[1], minimum[1] + _LATER_MINORS)]
    versions = [
        {"python_version": each, "python_full_version": f"{each}.{patch}"}
        for each in minors
        for patch in (0, 99)
    ]
    try:
        answers = set(map(Marker(comparison).evaluate, versions))
    except ValueError:
        return comparison
    return answers.pop() if len(answers) == 1 else comparison
