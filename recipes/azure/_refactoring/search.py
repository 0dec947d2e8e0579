"""Choosing the runs to extract: the one that saves most first, until none is left that is worth it."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codemods.azure.steps import is_step
from codemods.azure.structure import entries, unwrapped
from codemods.languages import yaml
from codemods.model.grouping import grouped

from .merging import Merger, StepRun, merged
from .options import ExtractOptions
from .steps import MovableStep
from .values import SCRIPTS

MAX_STEPS = 60
_FEWEST_LINES = 5
_FEWEST_LINES_ALONE = 10  # a short step says as much as a call of it would
_MAX_MISFITS = 30  # after this many runs that do not fit a template, no more are tried
_MAX_VARIANTS = 12  # how many different runs are tried as the start of a template


class Search:
    """A step that is extracted is taken, and so are the steps that it holds or stands in."""

    def __init__(self, lists: Sequence[Sequence[MovableStep]], options: ExtractOptions) -> None:
        self._lists = lists
        self._options = options
        self._steps = {item: step for steps in lists for step in steps for item in step.items}
        self._taken: set[MovableStep] = set()

    def mergers(self, *, with_obstacles: bool) -> Iterator[Merger]:
        """No two share a step. It ends only when a fresh look finds none, as the next run's will."""
        groups = list(self._groups(with_obstacles))
        is_fruitful = True
        while is_fruitful:
            is_fruitful = False
            # A group waits under the most that it could save, and is only worked out when that is the best.
            queue = [(-len(runs) * runs[0].lines, number) for number, runs in enumerate(groups)]
            heapq.heapify(queue)
            while queue:
                _, number = heapq.heappop(queue)
                best = self._best(self._free(groups[number]))
                if best is None:
                    continue
                if not queue or best.worth >= -queue[0][0]:
                    self._take(best)
                    is_fruitful = True
                    yield best
                heapq.heappush(queue, (-best.worth, number))

    def left_out(self) -> Iterator[MovableStep]:
        """List the first step of each run that the user chose from end to end, and no merger has taken."""
        first, last = self._options.first, self._options.last
        if not last:
            return
        for steps in self._lists:
            for at, step in enumerate(steps):
                if step not in self._taken and _is(step, first) and any(_is(end, last) for end in steps[at:]):
                    yield step

    def _groups(self, with_obstacles: bool) -> Iterator[list[StepRun]]:
        """List the runs of each shape that recurs."""
        first, last = self._options.first, self._options.last
        usable = self._usable(with_obstacles)
        starts = [(steps, at) for steps in self._lists for at, step in enumerate(steps) if _is(step, first)]
        growing = [starts]
        for length in range(1, MAX_STEPS + 1):
            grown: dict[tuple[int, str], list[tuple[Sequence[MovableStep], int]]] = {}
            for number, group in enumerate(growing):
                for steps, at in group:
                    if at + length <= len(steps) and steps[at + length - 1] in usable:
                        grown.setdefault((number, steps[at + length - 1].shape), []).append((steps, at))
            growing = [group for group in grown.values() if len(group) >= self._fewest_runs]
            for group in growing:
                runs = [StepRun(steps[at : at + length]) for steps, at in group]
                if runs := [run for run in runs if _is(run.steps[-1], last)]:
                    yield runs

    def _usable(self, with_obstacles: bool) -> set[MovableStep]:
        free = (step for step in self._steps.values() if step.lines and step not in self._taken)
        return {step for step in free if with_obstacles or not step.obstacle}

    @property
    def _fewest_runs(self) -> int:
        return 1 if self._options.name and self._options.last else 2

    def _free(self, runs: list[StepRun]) -> list[StepRun]:
        return [run for run in runs if self._taken.isdisjoint(run.steps)]

    def _take(self, merger: Merger) -> None:
        for item in (item for run in merger.runs for item in run.items):
            related = (*item.walk(), *item.ancestors())
            self._taken.update(self._steps[node] for node in related if node in self._steps)

    def _best(self, runs: list[StepRun]) -> Merger | None:
        """Give the template that is worth most, for some of these runs."""
        if len(runs) < self._fewest_runs:
            return None
        variants = grouped(runs, lambda run: run.content)
        ranked = sorted(variants.values(), key=len, reverse=True)
        found = (each for at in range(min(len(ranked), _MAX_VARIANTS)) for each in self._grown(ranked[at:]))
        best = max(filter(self._is_wanted, found), key=self._rank, default=None)
        return merged(best.runs) if best else None

    def _rank(self, merger: Merger) -> tuple[int, int]:
        """A run that the user chose from end to end is taken wherever it can be."""
        return len(merger.runs) if self._options.last else 0, merger.worth

    def _grown(self, variants: list[list[StepRun]]) -> Iterator[Merger]:
        """Merge the first variant with ever more of the others. Only samples of the runs are compared.

        A variant that fits the template as it is adds no sample, or the work would grow with their square.
        """
        samples: list[StepRun] = []
        runs: list[StepRun] = []
        used: set[MovableStep] = set()
        misfits, form = 0, None
        for variant in variants:
            apart = _apart(used, variant)
            merger = merged([*samples, apart[0]], self._options.max_parameters) if apart else None
            if merger and self._is_readable(merger):
                if merger.form != form:
                    samples, form = merger.runs, merger.form
                runs = runs + apart
                used.update(step for run in apart for step in run.steps)
                yield replace(merger, runs=runs)
            else:
                misfits += 1
                if not samples or misfits > _MAX_MISFITS:
                    return

    def _is_readable(self, merger: Merger) -> bool:
        if merger.parameter_count > self._options.max_parameters:
            return False
        if self._options.first:
            return True
        run = merger.runs[0]
        is_alone = len(run.steps) == 1
        only_renames = is_alone and run.items[0].get("template") is not None
        # A template that is mostly parameters says nothing that its calls do not.
        is_hollow = merger.call_lines + len(merger.differences) > run.lines * 0.6
        fewest_lines = _FEWEST_LINES_ALONE if is_alone else _FEWEST_LINES
        return run.lines >= fewest_lines and not only_renames and not is_hollow

    def _is_wanted(self, merger: Merger) -> bool:
        is_worth_it = bool(self._options.first) or merger.worth >= self._options.min_saving
        return len(merger.runs) >= self._fewest_runs and is_worth_it


def _apart(used: set[MovableStep], runs: list[StepRun]) -> list[StepRun]:
    """Keep the runs that overlap neither the used steps nor each other."""
    kept: set[MovableStep] = set()
    apart = []
    for run in runs:
        if used.isdisjoint(run.steps) and kept.isdisjoint(run.steps):
            apart.append(run)
            kept.update(run.steps)
    return apart


def _is(step: MovableStep, name: str) -> bool:
    """Tell whether a user's name for a step means this one. No name means any."""
    return not name or any(is_step(each, name) or _runs(each, name) for each in unwrapped(step.items))


def _runs(step: yaml.Node, command: str) -> bool:
    return any(
        (entry.name in SCRIPTS and entry.text.startswith(command)) or entry.name == command == "checkout"
        for entry in entries(step)
    )
