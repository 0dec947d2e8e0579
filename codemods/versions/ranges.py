"""Ranges of versions, as PEP 440, Poetry, conda and npm write them."""

import re
from typing import NamedTuple

from codemods.model.edits import Edit, splice
from codemods.model.errors import Decline
from codemods.versions.language import Release, numbers_in, shown
from codemods.versions.moves import Drop, Move

_CLAUSE = re.compile(r"(?P<operator>[<>=!~^]*)\s*v?(?P<number>\d+(?:\.(?:\d+|[xX*]))*[\w.+-]*)")
_OR = re.compile(r"\s*\|\|?\s*")
_UPPER = ("<", "<=")


class _Clause(NamedTuple):
    """`release` is as long as the language's, and `patch` is what follows it in the number."""

    operator: str
    release: Release
    patch: str
    match: re.Match[str]

    @property
    def is_lower(self) -> bool:
        return self.operator not in (*_UPPER, "!=")

    def allows(self, release: Release) -> bool:
        """This is meant for an upper bound."""
        has_patch = any(numbers_in(self.patch))
        return release <= self.release if self.operator == "<=" or has_patch else release < self.release


def _clauses(text: str, depth: int) -> list[_Clause]:
    clauses = []
    for found in _CLAUSE.finditer(text):
        head = re.match(rf"\d+(?:\.\d+){{0,{depth - 1}}}", found["number"])
        assert head
        release = (*numbers_in(head[0]), *[0] * depth)[:depth]
        # npm writes the upper end of `18 - 22` without an operator.
        operator = "<=" if text[: found.start("number")].rstrip().endswith(" -") else found["operator"]
        clauses.append(_Clause(operator, release, found["number"][head.end() :], found))
    return clauses


def lowest(text: str, depth: int) -> set[Release]:
    """Return the lower bound of each alternative."""
    return {clause.release for clause in _clauses(text, depth) if clause.is_lower}


def moved_range(move: Move, text: str) -> str:
    separator = _OR.search(text)
    old = _OR.split(text)
    new = _after_drop(move, old) if isinstance(move, Drop) else _after_add(move, old)
    return text if new == old else (separator[0] if separator else " || ").join(new)


def _is_open(clauses: list[_Clause], release: Release) -> bool:
    """Say whether the alternative goes on from its lower bound to this release."""
    bounds = [clause for clause in clauses if clause.operator in _UPPER]
    has_floor = any(clause.operator in (">", ">=") for clause in clauses)
    return (has_floor or bool(bounds)) and all(clause.allows(release) for clause in bounds)


def _after_drop(move: Move, alternatives: list[str]) -> list[str]:
    """An alternative goes if it has nothing but what is dropped. The last one that is left moves up."""
    kept: list[str] = []
    for index, text in enumerate(alternatives):
        clauses = _clauses(text, len(move.new))
        lower = [clause for clause in clauses if clause.is_lower and move.takes(clause.release)]
        is_needed = _is_open(clauses, move.new) or (not kept and index == len(alternatives) - 1)
        if not lower:
            kept.append(text)
        elif is_needed:
            kept.append(_raised(move, text, clauses, lower))
    return list(dict.fromkeys(kept))


def _raised(move: Move, text: str, clauses: list[_Clause], lower: list[_Clause]) -> str:
    if not all(clause.allows(move.new) for clause in clauses if clause.operator in _UPPER):
        raise Decline(f"the upper bound of {text.strip()} shuts out {shown(move.new)}", "raise both bounds")
    edits = []
    for clause in clauses:
        found = clause.match
        if clause in lower:
            edits.append(Edit(*found.span("number"), shown(move.new) + _patch(clause)))
            edits.append(Edit(*found.span("operator"), ">=" if clause.operator == ">" else found["operator"]))
        elif clause.operator == "!=" and move.takes(clause.release):
            start = len(text[: found.start()].rstrip(", "))
            end = found.end() if start else len(text) - len(text[found.end() :].lstrip(", "))
            edits.append(Edit(start, end, ""))
    return splice(text, edits)


def _patch(clause: _Clause) -> str:
    """A patch level of the old release means nothing for the new one, but its place may: ~=3.9.2."""
    if not re.search(r"[^.xX*]", clause.patch):
        return clause.patch
    if clause.operator in ("==", "==="):
        return ".*"
    if clause.operator in ("", "="):
        return ""
    keeps_depth = clause.operator == "~=" or len(clause.release) == 1 or not any(numbers_in(clause.patch))
    return ".0" * clause.patch.count(".") if keeps_depth else ""


def _after_add(move: Move, alternatives: list[str]) -> list[str]:
    """An upper bound just below the version moves past it. A list of single releases gains one."""
    parsed = [_clauses(text, len(move.new)) for text in alternatives]
    floors = [clause.release for clauses in parsed for clause in clauses if clause.is_lower]
    if not floors or max(floors) >= move.new or any(_is_open(clauses, move.new) for clauses in parsed):
        return alternatives
    *earlier, last = alternatives
    bounds = [clause for clause in parsed[-1] if clause.operator in _UPPER]
    if bounds:
        return [*earlier, splice(last, [_lifted(move, clause) for clause in bounds])]
    if not earlier or len(parsed[-1]) != 1:
        return alternatives
    model = parsed[-1][0]
    return [*alternatives, splice(last, [Edit(*model.match.span("number"), shown(move.new) + _patch(model))])]


def _lifted(move: Move, bound: _Clause) -> Edit:
    previous = (*bound.release[:-1], bound.release[-1] - 1)
    if not move.takes(bound.release if bound.allows(bound.release) else previous):
        move.notes.append(f"{bound.match[0]} shuts out {shown(move.new)} and versions before it, so it stays")
        return Edit(0, 0, "")
    if bound.operator == "<=" and not bound.match["operator"]:
        return Edit(*bound.match.span("number"), shown(move.new))
    following = shown((*move.new[:-1], move.new[-1] + 1))
    patch = "" if any(numbers_in(bound.patch)) else bound.patch
    return Edit(
        *bound.match.span(),
        bound.match[0].replace("<=", "<").replace(bound.match["number"], following + patch),
    )
