"""The values that a script's variables can be seen to have."""

import re
from collections.abc import Callable, Iterable, Iterator

from codemods.scripts.call import Call

_USE = re.compile(
    r"\$(?:[Ee]nv:)?([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)(?:\[[@*]\]|:?[-=]((?:[^{}]|\{\w+\})*))?\}"
)
_ASSIGNMENT = re.compile(r"(?s)([A-Za-z_]\w*)(\+?)=(.*)")
_MOST_VALUES, _LONGEST_VALUE, _DEEPEST = 64, 10_000, 20


class Variables:
    """A variable may hold each value that is given to it anywhere, so no branch or loop can hide one.

    `elsewhere` has the values of a variable that is given none. Those of `outer` count too, and `borrowed`
    keeps what was asked of it.
    """

    def __init__(
        self, elsewhere: Callable[[str], Iterable[str]] = lambda _: (), outer: "Variables | None" = None
    ) -> None:
        self.borrowed: dict[str, list[str]] = {}
        self._elsewhere, self._outer = elsewhere, outer
        self._given: dict[str, dict[str, None]] = {}
        self._known: dict[str, list[str]] = {}

    def add(self, assignments: Iterable[tuple[str, str]]) -> None:
        for name, value in assignments:
            if value not in self._given.setdefault(name, {}):
                self._given[name][value] = None
                self._known.clear()

    def given(self, name: str) -> list[str]:
        """Return the variable's values as they are written."""
        own = self._given.get(name, ())
        if self._outer is None:
            return list(own)
        return list(dict.fromkeys([*self.borrowed.setdefault(name, self._outer.given(name)), *own]))

    def assignments(self) -> Iterator[tuple[str, str]]:
        """All that was added."""
        return ((name, value) for name, values in self._given.items() for value in values)

    def values(self, text: str, depth: int = 0) -> list[str]:
        """Each thing that the text may come to. What is not in sight stays as it is written."""
        if "$" not in text:
            return [text]
        results, position = [""], 0
        for use in _USE.finditer(text):
            values = self._of(use[1] or use[2], depth)
            if use[3] is not None:
                values = [*filter(None, values), *self.values(use[3], depth + 1)]
            between, position = text[position : use.start()], use.end()
            results = [start + between + value for start in results for value in values or [use[0]]]
            if len(results) > _MOST_VALUES or max(map(len, results)) > _LONGEST_VALUE:
                return [text]
        return list(dict.fromkeys(start + text[position:] for start in results))

    def _of(self, name: str, depth: int) -> list[str]:
        if name not in self._known and depth < _DEEPEST:
            self._known[name] = [""]  # In `A="$A more"`, the other values stand for the old one.
            given = self.given(name) or self._elsewhere(name)
            self._known[name] = [value for text in given for value in self.values(text, depth + 1)]
        return self._known.get(name, [])


def _text_read(call: Call) -> str:
    """It is in sight where one array takes all the words of a here-string."""
    redirects = call.statement.redirects if call.statement else []
    given = [each.target.text for each in redirects if each.operator == "<<<"]
    is_split_at_spaces = re.match(r"read (?:-r )?-r?a ", call.text)
    return given[0] if given and is_split_at_spaces else "$?"


def assignments_in(calls: Iterable[Call]) -> Iterator[tuple[str, str]]:
    """Each name with a value that these calls give it."""
    for call in calls:
        texts = [word.text for word in call.words]
        if call.name in ("read", "mapfile", "readarray"):
            yield from ((name, _text_read(call)) for name in texts)
        elif texts[1:2] == ["in"] and not call.program:  # This is the head of a loop.
            yield from ((texts[0], value) for value in texts[2:])
        is_declaration = call.name in ("export", "local", "declare", "readonly", "typeset")
        # A pipeline's later steps are given what is written to its file of variables.
        is_handed_on = call.name == "echo" and re.search(r">>\W*\$\S*_ENV\b", call.text)
        own = texts if is_declaration or is_handed_on else texts[: len(texts) - len(call.arguments)]
        for found in filter(None, map(_ASSIGNMENT.fullmatch, own)):
            name, value = found[1], re.sub(r"(?s)^\((.*)\)$", r"\1", found[3])
            yield name, f"${{{name}}} {value}" if found[2] else value
