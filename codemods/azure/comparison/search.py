"""Comparing one pipeline under every value of its parameters that matters.

Both versions are compiled with their parameters unknown. If the results are equal, they are equal for all
values. If not, the booleans and listed choices in the parts that differ are given values: first to find a run
that differs, and failing that, case by case until each case is equal.
"""

from collections.abc import Callable, Iterator
from itertools import islice

from codemods.azure.comparison.attempt import Attempt
from codemods.azure.comparison.dialog import Dialog, SideValues
from codemods.azure.comparison.lost import changed_losses
from codemods.azure.compiler.choices import MAX_TRIES, Values, described
from codemods.pipelines.findings import Comparison, Finding
from codemods.pipelines.wording import short

_MOST_CASES_NAMED = 4


class Search:
    """`attempt` compares both versions with one set of values for each.

    `may_change` tells whether a template path with unknown parts may lead to a changed file.
    """

    def __init__(
        self, attempt: Callable[[SideValues], Attempt], dialog: Dialog, may_change: Callable[[str], bool]
    ) -> None:
        self._compare, self._dialog, self._may_change = attempt, dialog, may_change
        self._choices = dialog.choices
        self._result = Comparison(differences=list(dialog.differences()), notes=list(dialog.notes()))
        self._cases = 0
        self._doubts: list[Finding] = []  # they must not end the search for a difference

    def run(self) -> Comparison:
        result = self._result
        usual = self._attempt({}, general=False)
        tried: list[tuple[Values, list[Finding]]] = [(self._choices.defaults, usual.found.differences)]
        # Once it is known to differ, other texts and lists could only add to the details.
        if not self._choices.options and (usual.found.differences or not self._dialog.free):
            result.differences += usual.found.differences
            self._leave_open(usual)
            return self._finished()
        general = self._attempt({}, general=True)
        if not self._is_settled(general):
            for values in islice(self._choices.worth_trying(self._open_parts(general)), MAX_TRIES):
                made = self._attempt(self._choices.unusual(values), general=False)
                tried.append((values, made.found.differences))
        result.differences += self._labelled(tried)
        if not result.differences:
            self._prove({}, general)
        return self._finished()

    def _attempt(self, chosen: Values, *, general: bool) -> Attempt:
        made = self._compare(self._dialog.values(chosen, general=general))
        self._result.warnings += made.found.warnings
        self._doubts += made.found.incomplete
        if made.compiled:
            old, new = made.compiled
            self._doubts += changed_losses(old, new, self._may_change)
        if not general and not chosen:
            self._result.notes += made.found.notes
            self._result.graphs += made.found.graphs
        if not general or not self._result.opaque:
            self._result.opaque += made.found.opaque
        return made

    def _unknown_paths(self, made: Attempt) -> list[str]:
        calls = [call for side in made.compiled for call in side.journal.computed]
        return [" ".join((written, *under)) for written, under in calls if self._may_change(written)]

    def _is_settled(self, made: Attempt) -> bool:
        if not made.compiled or made.found.differences:
            return False
        return not made.changed_questions() and not self._unknown_paths(made)

    def _open_parts(self, made: Attempt) -> list[str]:
        """List the texts that name the parameters on which the outcome depends."""
        if not made.compiled:
            return []
        parts = [*made.changed_questions(), *self._unknown_paths(made)]
        if made.found.differences:
            differing = [each for each in made.differing_parts() if self._choices.named_in(each)]
            # Where those name none, the difference is one of order, or comes through a run-time variable.
            parts += differing or made.all_parts()
        return parts

    def _labelled(self, tried: list[tuple[Values, list[Finding]]]) -> Iterator[Finding]:
        """Yield each difference once, with the values without any one of which it was seen to go."""
        seen = {tuple(values.values()): set(found) for values, found in tried}
        cases: dict[Finding, dict[str, None]] = {}
        for values, found in tried:
            near = {
                name: [
                    seen[key] for other in options if (key := tuple({**values, name: other}.values())) in seen
                ]
                for name, options in self._choices.options.items()
            }
            for finding in found:
                needed = {
                    name: values[name]
                    for name, sets in near.items()
                    if any(finding not in each for each in sets)
                }
                cases.setdefault(finding, {})[described(needed)] = None
        usual = set(tried[0][1])
        for finding, labels in cases.items():
            named = [label for label in labels if label]
            if finding in usual and not next(iter(labels)):
                named = []
            when = ", or ".join(named[:_MOST_CASES_NAMED]) + (
                ", or others" if named[_MOST_CASES_NAMED:] else ""
            )
            yield finding._replace(when=" and ".join(filter(None, (when, finding.when))))

    def _prove(self, chosen: Values, made: Attempt) -> None:
        """Split on one parameter at a time, until a case differs or all are equal."""
        if self._is_settled(made):
            return
        names = [name for part in self._open_parts(made) for name in self._choices.named_in(part)]
        if not names:
            if made.found.differences and not made.failure:
                when = self._case(chosen, made)
                self._result.differences += (
                    each._replace(when=each.when or when) for each in made.found.differences
                )
            self._leave_open(made, described(chosen))
            return
        for value in self._choices.options[names[0]]:
            self._cases += 1
            if self._cases > 2 * MAX_TRIES:
                self._incomplete(
                    f"it would take more than the limit of {MAX_TRIES} combinations of parameter values"
                )
            if self._result.differences or self._result.incomplete:
                return
            case = {**chosen, names[0]: value}
            self._prove(case, self._attempt(case, general=True))

    def _case(self, chosen: Values, made: Attempt) -> str:
        parts = " ".join(made.differing_parts()) if made.compiled else ""
        free = [each.name for each in self._dialog.free.values()]
        varied = [name for name in free if f"parameters.{name}" in parts] or free
        other = f"{' or '.join(varied)} is not its default" if varied else ""
        return " and ".join(filter(None, (described(chosen), other)))

    def _leave_open(self, made: Attempt, when: str = "") -> None:
        """Record what this attempt could not settle."""
        if made.failure:
            self._incomplete(made.failure, when)
        elif made.compiled and not self._result.differences:
            for doubt in made.new_doubts():
                self._incomplete(f"it may no longer compile: {short(doubt)}", when)
            for path in self._unknown_paths(made):
                self._incomplete(f"the template {short(path)} is chosen at the start of a run", when)

    def _incomplete(self, reason: str, when: str = "") -> None:
        self._result.incomplete.append(Finding(reason, when=when))

    def _finished(self) -> Comparison:
        result = self._result
        if not result.differences:
            result.incomplete += self._doubts
        for findings in (result.warnings, result.opaque, result.incomplete):
            findings[:] = dict.fromkeys(findings)
        return result
