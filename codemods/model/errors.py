"""The ways in which work stops short."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class CodemodsError(Exception):
    """A fault in the user's input, shown as a message and never as a traceback."""

    def __init__(self, reason: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(reason, path, line)
        self.reason = reason
        self.path = path
        self.line = line

    def __str__(self) -> str:
        return f"{place(self.path, self.line)}: {self.reason}" if self.path else self.reason


class Decline(Exception):
    """Raised inside a change to give it up. The place is reported with the reason and the advice."""

    def __init__(
        self, reason: str, advice: str = "", *, path: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(reason)
        self.reason = reason
        self.advice = advice
        self.path = path
        self.line = line


@contextmanager
def placed_at(path: str, line: int | None = None) -> Iterator[None]:
    """Give this place to an error that has none."""
    try:
        yield
    except CodemodsError as error:
        if error.path:
            raise
        raise CodemodsError(error.reason, path, line) from error


def place(path: str, line: int | None) -> str:
    return f"{path}:{line}" if line else path


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to append to an error about `name`, or nothing if no known name is near."""
    from difflib import get_close_matches

    names = sorted(known)
    nearest = get_close_matches(name, names, n=1) or [each for each in names if name and name in each]
    return f" Did you mean {nearest[0]}?" if nearest else ""
