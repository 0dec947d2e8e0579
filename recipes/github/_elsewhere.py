"""A decline whose cause lies in a called workflow or a local action."""

from collections.abc import Iterator
from contextlib import contextmanager

from codemods import Decline, File


@contextmanager
def reported_here(file: File, line: int, loss: str) -> Iterator[None]:
    """The cause is reported once in its own file, so each caller that it holds back needs a line too."""
    try:
        yield
    except Decline as why:
        if why.path not in (None, file.path):
            file.decline(line, f"{loss}: in {why.path}, {why.reason}", why.advice)
        raise
