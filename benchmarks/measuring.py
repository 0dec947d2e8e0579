"""Running a command, and what it cost."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

BIN = Path(sys.executable).parent
CODEMODS = str(BIN / "codemods")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process
    processor_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"

    def beside(self, other: "Cost") -> str:
        return f"{self} ({self.seconds / other.seconds:.2f} times as long)"


def measure(
    command: Sequence[str | Path], folder: Path, *, allowed: Sequence[int] = (0,), answers: str = ""
) -> Cost:
    # An installed package has its bytecode, and the state folder must not fill with undo records.
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "XDG_STATE_HOME": str(folder.parent / "state")}
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        command, cwd=folder, env=env, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
    )
    assert process.stdin
    with process.stdin:
        process.stdin.write(answers.encode())
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in allowed:
        raise SystemExit(f"{command} exited with {process.returncode}")
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Cost(time.perf_counter() - started, megabytes, usage.ru_utime + usage.ru_stime)


def medians(rounds: int, *runs: Callable[[], Cost]) -> list[Cost]:
    """The runs take turns, so that a busy spell of the machine falls on all of them."""
    costs = [[run() for run in runs] for _ in range(rounds)]
    return [Cost(*map(statistics.median, zip(*own, strict=True))) for own in zip(*costs, strict=True)]
