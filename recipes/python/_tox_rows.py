"""The rows by which tox-gh and its kin say what to run on each Python, such as `3.9: py39, lint`."""

import re
from collections.abc import Sequence

from codemods import Decline
from codemods.versions.moves import Drop, Move, Outcome
from codemods.versions.words import words_in

Row = tuple[str, list[str]]  # a version, and the environments that run on it
_LINE = re.compile(r"(?P<key>[\w.-]+)\s*[:=]\s*(?P<rest>.*)")


def moved_rows(move: Move, rows: Sequence[Row], *, are_factors: bool = False) -> list[list[Row]]:
    """Return the rows in place of each. If names `are_factors`, py39 also stands for py39-oldest."""
    outcome = [
        [(key, list(names) if key == old else _respelled(move, names)) for key in keys]
        for (old, names), keys in zip(rows, move.members([key for key, _ in rows]), strict=True)
    ]
    for row, new in zip(rows, outcome, strict=True):
        if not new:
            _hand_on(move, row, [each for rows in outcome for each in rows], are_factors)
        elif not isinstance(move, Drop):
            # What ran on one version only need not run on the new one too.
            elsewhere = {name for other in rows if other is not row for name in other[1]}
            for key, names in new:
                if key != row[0]:
                    names[:] = [name for name in names if move.language.mentions(name) or name in elsewhere]
    return outcome


def _respelled(move: Move, names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(move.respelled(name) or name for name in names))


def _hand_on(move: Move, row: Row, staying: list[Row], are_factors: bool) -> None:
    """Give what ran only in a row that goes to the next of its kind."""
    language, running = move.language, {name for _, names in staying for name in names}
    kin = [each for each in staying if language.family(each[0]) == language.family(row[0])]
    if not kin:
        if own := [name for name in row[1] if not language.mentions(name) and name not in running]:
            raise Decline(f"{', '.join(own)} runs only on {row[0]}", "give it to another version")
        return
    key, names = min(kin, key=lambda each: sorted(language.releases(each[0])))
    release = min(language.releases(key))
    for old in row[1]:
        name = language.respelled(old, release, lambda mention: move.takes(mention.release))
        is_selected = are_factors and any(set(each.split("-")) <= set(name.split("-")) for each in names)
        if name not in running and name not in names and not is_selected:
            names.append(name)


def by_python(move: Move, texts: Sequence[str], *, are_factors: bool) -> Outcome:
    """The rows are lines of tox.ini."""
    lines = [_LINE.fullmatch(text) for text in texts]
    rows = [(line["key"], words_in(line["rest"])) if line else ("", []) for line in lines]
    outcome = moved_rows(move, rows, are_factors=are_factors)
    return [
        [_written(move, line, row) for row in new] if line else [text]
        for text, line, new in zip(texts, lines, outcome, strict=True)
    ]


def _written(move: Move, line: re.Match[str], row: Row) -> str:
    """The model's own spelling stays as far as it says the same, braces included."""
    key, names = row
    rest = line["rest"] if key == line["key"] else move.respelled(line["rest"]) or line["rest"]
    comma = re.search(r",\s*", rest)
    kept = words_in(rest)
    parts = [rest, *names[len(kept) :]] if kept and names[: len(kept)] == kept else names
    return key + line.string[line.end("key") : line.start("rest")] + (comma[0] if comma else ", ").join(parts)
