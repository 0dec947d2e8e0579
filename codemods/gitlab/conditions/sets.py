"""Sets of runs, as binary decision diagrams. Two equal sets of one `Universe` are one object."""

from collections.abc import Iterable

from codemods.model.errors import CodemodsError
from codemods.model.grouping import closure

Question = tuple[int, int]  # what it asks about, and its number; diagrams ask in this order
_LAST: Question = (1 << 30, 0)
_MOST_STEPS = 1_000_000
_MOST_QUESTIONS = 600  # each is a level of recursion


class TooComplex(CodemodsError):
    def __init__(self) -> None:
        super().__init__("its conditions are too many to work out")


class Runs:
    """The runs of `yes` that answer the question with yes, and the runs of `no` that answer it with no."""

    __slots__ = ("no", "question", "universe", "yes")

    def __init__(self, universe: "Universe", question: Question) -> None:
        self.universe, self.question = universe, question
        self.yes = self.no = self

    def __and__(self, other: "Runs") -> "Runs":
        return self.universe.choose(self, other, self.universe.none)

    def __or__(self, other: "Runs") -> "Runs":
        return self.universe.choose(self, self.universe.all, other)

    def __xor__(self, other: "Runs") -> "Runs":
        return self.universe.choose(self, ~other, other)

    def __invert__(self) -> "Runs":
        return self.universe.choose(self, self.universe.none, self.universe.all)

    def __sub__(self, other: "Runs") -> "Runs":
        return self.universe.choose(other, self.universe.none, self)

    def __bool__(self) -> bool:
        """It takes the questions as independent. `examples.possible` knows how they bear on each other."""
        return self is not self.universe.none

    def questions(self) -> list[Question]:
        return sorted({each.question for each in self._parts()} - {_LAST})

    def given(self, answers: dict[Question, bool]) -> "Runs":
        """Return what is left to ask once these questions are answered."""
        results: dict[Runs, Runs] = {}
        for part in sorted(self._parts(), key=lambda each: each.question, reverse=True):
            if part.question == _LAST:
                results[part] = part
            elif part.question in answers:
                results[part] = results[part.yes if answers[part.question] else part.no]
            else:
                results[part] = self.universe.split(part.question, results[part.yes], results[part.no])
        return results[self]

    def _parts(self) -> list["Runs"]:
        return closure(self, lambda part: (part.yes, part.no))


class Universe:
    def __init__(self) -> None:
        self.all, self.none = Runs(self, _LAST), Runs(self, _LAST)
        self._sets: dict[tuple[Question, Runs, Runs], Runs] = {}
        self._chosen: dict[tuple[Runs, Runs, Runs], Runs] = {}

    def where(self, holds: bool) -> Runs:
        return self.all if holds else self.none

    def union(self, sets: Iterable[Runs]) -> Runs:
        result = self.none
        for each in sets:
            result |= each
        return result

    def split(self, question: Question, yes: Runs, no: Runs) -> Runs:
        if yes is no:
            return yes
        if (question, yes, no) not in self._sets:
            runs = self._sets[question, yes, no] = Runs(self, question)
            runs.yes, runs.no = yes, no
        return self._sets[question, yes, no]

    def choose(self, test: Runs, inside: Runs, outside: Runs, depth: int = 0) -> Runs:
        """Return the runs of `inside` that are in `test`, and those of `outside` that are not."""
        if test is self.all or inside is outside:
            return inside
        if test is self.none:
            return outside
        key = test, inside, outside
        if key not in self._chosen:
            if len(self._chosen) > _MOST_STEPS or depth > _MOST_QUESTIONS:
                raise TooComplex
            first = min(test.question, inside.question, outside.question)
            a, b, c = (each.yes if each.question == first else each for each in key)
            yes = self.choose(a, b, c, depth + 1)
            a, b, c = (each.no if each.question == first else each for each in key)
            self._chosen[key] = self.split(first, yes, self.choose(a, b, c, depth + 1))
        return self._chosen[key]
