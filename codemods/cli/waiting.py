"""One line on the terminal that says what is going on, whenever a command has been silent for a while.

A timer signal draws it, so that every wait is covered. A thread would not do: workers are forked meanwhile.
"""

import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from codemods.reports.terminal import visible

_AFTER_SECONDS, _EVERY_SECONDS = 0.7, 0.2
_BAR_WIDTH = 20


class _Line:
    def __init__(self) -> None:
        self.is_on = self.is_drawn = False
        self.doing = ""
        self.started = 0.0

    def start(self) -> None:
        if self.is_on:
            signal.setitimer(signal.ITIMER_REAL, _AFTER_SECONDS, _EVERY_SECONDS)

    def draw(self, *_: object) -> None:
        if self.is_on:
            text = f"{visible(self.doing)} ({time.monotonic() - self.started:.0f} s)"
            self.write(text[: shutil.get_terminal_size().columns - 1])

    def write(self, text: str) -> None:
        self.is_drawn = bool(text)
        # The signal may have come in the middle of a write to sys.stderr, which cannot be entered twice.
        with suppress(OSError):
            os.write(2, f"\r{text}\x1b[K".encode())


_LINE = _Line()


@contextmanager
def shown(doing: str) -> Iterator[None]:
    """Show the block's waits, if standard error is a terminal."""
    can_draw = sys.stderr.isatty() and os.environ.get("TERM") != "dumb" and hasattr(signal, "setitimer")
    if not can_draw or threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGALRM, _LINE.draw)
    _LINE.is_on, _LINE.doing, _LINE.started = True, doing, time.monotonic()
    _LINE.start()
    try:
        yield
    finally:
        end()
        signal.signal(signal.SIGALRM, earlier)


def advance(name: str, done: int, total: int) -> None:
    """Say how far the work has come."""
    if _LINE.is_on:
        filled = _BAR_WIDTH * done // total
        _LINE.doing = f"[{'#' * filled:.<{_BAR_WIDTH}}] {done}/{total} {name}"


def end() -> None:
    """Show no more, since another program may write to the terminal."""
    if _LINE.is_on:
        signal.setitimer(signal.ITIMER_REAL, 0)
    _LINE.is_on = False
    if _LINE.is_drawn:
        _LINE.write("")


@contextmanager
def hidden() -> Iterator[None]:
    """Keep the line away while the block prints or asks."""
    was_on = _LINE.is_on
    end()
    try:
        yield
    finally:
        _LINE.is_on = was_on
        _LINE.start()
