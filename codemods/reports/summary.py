"""A result in a person's words."""

from collections.abc import Iterator
from typing import Literal

from codemods.engine.result import Result
from codemods.model.change import Declined
from codemods.model.errors import place
from codemods.reports.terminal import count, some

Kind = Literal["note", "declined", "failed"]
_FEWEST_FOLDED = 4
_MOST_FILES, _MOST_LINES = 20, 10


def messages(result: Result) -> Iterator[tuple[Kind, str]]:
    """Yield one line for each note, declined place and failure."""
    return ((kind, _at(path, line, text)) for kind, path, line, text in _said(result))


def folded_messages(result: Result) -> Iterator[tuple[Kind, str]]:
    """Yield the `messages`, but say once, with a count, what is said of many places."""
    causes: dict[tuple[Kind, str], list[tuple[str, int]]] = {}
    for kind, path, line, text in _said(result):
        causes.setdefault((kind, text), []).append((path, line))
    for (kind, text), places in causes.items():
        if len(places) < _FEWEST_FOLDED:
            yield from ((kind, _at(path, line, text)) for path, line in places)
            continue
        lines: dict[str, list[str]] = {}
        for path, line in places:
            lines.setdefault(path, []).extend([str(line)] if line else [])
        files = [f"{path}:{', '.join(some(at, _MOST_LINES))}" if at else path for path, at in lines.items()]
        yield kind, "\n    ".join([f"{len(places)} places: {text}", *some(files, _MOST_FILES)])


def _said(result: Result) -> Iterator[tuple[Kind, str, int, str]]:
    # Two steps may miss the same file.
    for note in dict.fromkeys((note.path, note.line, note.message) for note in result.notes):
        yield "note", *note
    for declined in result.declined:
        yield "declined", declined.path, declined.line, f"{_with_advice(declined)} [{declined.recipe}]"
    for failed in result.failed:
        yield "failed", *failed


def _at(path: str, line: int, text: str) -> str:
    return f"{place(path, line)}: {text}" if path else text


def _with_advice(declined: Declined) -> str:
    return f"{declined.reason}; {declined.advice}" if declined.advice else declined.reason


def totals(result: Result) -> str:
    changed = f"{count(len(result.updates), 'file')} {'changed' if result.written else 'would change'}"
    others = f"{len(result.declined)} declined, {len(result.failed)} failed"
    return f"{changed}, {result.unchanged} unchanged, {others}"
