"""Spreading work over processes, when it pays for them.

A pool hands any item to any process. Here an item goes back to the process that had it in the last step,
which has it parsed.
"""

import gc
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from codemods.model.errors import CodemodsError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
_TRIAL_SECONDS = 0.02
# The work that pays for one process. One that is not forked must import everything first.
_FORKED_SECONDS, _SPAWNED_SECONDS = 0.075, 0.3
_MAX_BATCH = 128
_MAX_OWN_BATCH = 8  # a worker that has finished waits for this process to look
_DIED = "a worker process died, so nothing was written; try again with -j 1"


def _processes_worth(seconds: float) -> int:
    if seconds < 2 * _FORKED_SECONDS:
        return 1
    from multiprocessing import get_start_method

    each = _FORKED_SECONDS if get_start_method() == "fork" else _SPAWNED_SECONDS
    return min(int(seconds / each), os.cpu_count() or 1)


class _Job(NamedTuple):
    task: Callable[..., Any]
    arguments: tuple[object, ...]

    def do(self, kept: object, item: str) -> Any:
        return self.task(kept, item, *self.arguments)


class Workers:
    """Each worker is given `kept` once, and all else with each call of `map`.

    With `jobs` unset, the first items are timed to decide, and this process goes on doing its share.
    """

    def __init__(self, kept: object, jobs: int | None) -> None:
        self._kept = kept
        self._jobs = jobs
        self._workers: list[_Worker] = []
        self._owners: dict[str, _Worker | None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        for worker in self._workers:
            worker.stop()
        self._workers, self._owners = [], {}

    def map(
        self, task: Callable[..., T], items: Sequence[str], *arguments: object, alone: bool = False
    ) -> Iterator[T]:
        """`task(kept, item, *arguments)` of each item, in order. `alone` keeps the work in this process."""
        job, pending = _Job(task, arguments), deque(items)
        if not alone and not self._workers:
            processes = self._jobs or (yield from self._trial(job, pending))
            self._start(job, min(processes, len(pending)))
        if self._workers and not alone and len(pending) > 1:
            yield from self._share(job, list(pending))
        else:
            yield from (job.do(self._kept, item) for item in pending)

    def _trial(self, job: _Job, pending: deque[str]) -> Generator[Any, None, int]:
        """Results, until it is clear that the rest are worth sharing. Returns between how many processes."""
        started, timed = 0.0, -1  # the first item pays for the imports
        while pending:
            yield job.do(self._kept, pending.popleft())
            started, timed = started or time.perf_counter(), timed + 1
            elapsed = time.perf_counter() - started
            if timed and elapsed > _TRIAL_SECONDS:
                processes = _processes_worth(elapsed / timed * len(pending))
                if processes > 1:
                    return processes
        return 1

    def _start(self, job: _Job, processes: int) -> None:
        if processes > 1:
            for _ in range(processes if self._jobs else processes - 1):
                self._workers.append(_Worker(self._kept, job, self._workers))

    def _share(self, job: _Job, items: Sequence[str]) -> Iterator[Any]:
        from multiprocessing.connection import wait

        queues: dict[_Worker | None, deque[str]] = {each: deque() for each in (None, *self._workers)}
        for item in items:
            queues[self._owners.get(item)].append(item)

        def take(taker: _Worker | None, most: int) -> list[str]:
            """Batches shrink as the work runs out, so that all finish together."""
            queue = queues[taker] or max(queues.values(), key=len)
            parts = 2 if taker and queue is queues[taker] else 2 * len(queues)
            batch = [queue.popleft() for _ in range(min(-(-len(queue) // parts), most))]
            self._owners |= dict.fromkeys(batch, taker)
            return batch

        results: dict[str, Any] = {}
        for item in items:
            while item not in results:
                for worker in self._workers:
                    if not worker.batch and (batch := take(worker, _MAX_BATCH)):
                        worker.give(batch, job)
                own = [] if self._jobs else take(None, min(1 + len(items) // 500, _MAX_OWN_BATCH))
                results |= {each: job.do(self._kept, each) for each in own}
                ready = wait([worker.pipe for worker in self._workers], 0 if own else None)
                for worker in self._workers:
                    if worker.pipe in ready:
                        results |= worker.collect()
            yield results.pop(item)


class _Worker:
    def __init__(self, kept: object, job: _Job, others: list["_Worker"]) -> None:
        import multiprocessing

        self.batch: list[str] = []
        self._job = job
        self.pipe, far_end = multiprocessing.Pipe()
        near_ends = [self.pipe, *(other.pipe for other in others)]
        self._process = multiprocessing.Process(
            target=_serve, args=(far_end, near_ends, kept, job, gc.get_threshold())
        )
        self._process.start()
        far_end.close()

    def give(self, batch: list[str], job: _Job) -> None:
        self.batch = batch
        try:
            self.pipe.send((batch, None if job is self._job else job))
        except OSError as error:
            raise CodemodsError(_DIED) from error
        self._job = job

    def collect(self) -> dict[str, Any]:
        try:
            answer: dict[str, Any] | Exception = self.pipe.recv()
        except (EOFError, OSError) as error:
            raise CodemodsError(_DIED) from error
        if isinstance(answer, Exception):
            raise answer
        self.batch = []
        return answer

    def stop(self) -> None:
        if self.batch:
            self._process.terminate()
        self.pipe.close()


def _serve(
    pipe: "Connection",
    near_ends: Sequence["Connection"],
    kept: object,
    job: _Job,
    gc_threshold: tuple[int, int, int],
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C
    gc.set_threshold(*gc_threshold)
    for end in near_ends:
        end.close()  # or this process would wait for ever once the main one is killed
    with suppress(EOFError, OSError):
        while True:
            batch, new_job = pipe.recv()
            job = new_job or job
            try:
                answer: object = {item: job.do(kept, item) for item in batch}
            except Exception as error:
                answer = error
            pipe.send(answer)
