"""A recipe's progress through a workspace, a step at a time."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence

from codemods.engine.choice import Choice
from codemods.engine.fitting import first_round, independent_groups, sound
from codemods.engine.ledger import Ledger
from codemods.engine.plan import Plan, PlannedStep
from codemods.engine.result import Result
from codemods.engine.selection import Selection
from codemods.engine.visiting import Finished, Unsettled, settle, visit
from codemods.engine.waiving import mistyped_waivers
from codemods.loading.catalogue import reporting_faults
from codemods.model.change import Change, Declined, Failed, Findings, Made, Note
from codemods.model.errors import CodemodsError, Decline
from codemods.model.grouping import grouped
from codemods.model.guard import Spread, SpreadingGuard, in_turn
from codemods.model.workspace import FileUpdate, Workspace

Progress = Callable[[str, int, int], None]  # the step's name, files done, files in all


class Run:
    """Call `propose` and `accept`, or `accept_all` for each step in order, then `result`.

    Files in `blocked` are never changed; the mapping gives the reason.
    """

    def __init__(
        self,
        plan: Plan,
        workspace: Workspace,
        selection: Selection,
        blocked: Mapping[str, Declined] | None = None,
    ) -> None:
        self.plan = plan
        self.workspace = workspace
        workspace.facts = plan.catalogue.facts
        workspace.select(selection.__contains__)
        self._selection = selection
        self._blocked = blocked or {}
        self._visited: set[str] = set()
        self._ledger = Ledger(selection.missing)
        self._made: dict[str, tuple[Made, ...]] = {}
        self._preconditions: dict[int, Declined | None] = {}
        self._has_matched = False
        self._idle_steps: tuple[Note, ...] = ()

    def fork(self) -> "Run":
        """A copy to go on with, which leaves this run as a point to go back to."""
        twin = copy.copy(self)
        twin.workspace = self.workspace.copy()
        twin._visited = self._visited.copy()
        twin._ledger = self._ledger.copy()
        twin._made = self._made.copy()
        twin._preconditions = self._preconditions.copy()
        return twin

    def propose(self, step: PlannedStep) -> list[Change]:
        """The step's checked changes, in its own order. All else that it finds is recorded."""
        paths = self.paths(step)
        found = self._visit_all(step, paths or [])
        kept = {change for group in independent_groups(found.changes) for change in sound(group, found)}
        self._record(found)
        self._finish(step, paths, found)
        return [change for change in found.changes if change in kept]

    def accept(self, step: PlannedStep, changes: Sequence[Change], rejected: Sequence[Change] = ()) -> None:
        """Make these of the step's changes, and not the `rejected` ones.

        Changes that reach into each other's files may not fit together, so the later ones are made anew.
        """
        while changes:
            now, later = first_round(changes)
            self._make(now)
            found = self._visit_all(step, sorted({change.path for change in later}))
            self._record(found)
            again = (
                Choice([*later, *rejected], set(later)).among(found.changes) if rejected else found.changes
            )
            if len(again) >= len(changes):
                self._make(again)
                return
            self._decline_lost(later, again, found.changes)
            changes = again

    def _make(self, changes: Sequence[Change]) -> None:
        """One that does not fit with the others is declined."""
        for group in independent_groups(changes):
            outcome = settle(Findings(changes=group))
            self._record(outcome.findings)
            # Each is worked out after the last is laid, since a move depends on the file that it comes from.
            self._apply(map(self.workspace.update_for, outcome.rewrites), outcome.made)

    def _decline_lost(self, later: list[Change], again: list[Change], remade: list[Change]) -> None:
        """Accepted changes that cannot be told from rejected ones any more."""
        unclear = {(each.path, each.description) for each in remade}
        unclear -= {(each.path, each.description) for each in again}
        lost = Findings()
        for change in (each for each in later if (each.path, each.description) in unclear):
            lost.decline(change, Decline("it overlaps another edit", "run the recipe again after this run"))
        self._record(lost)

    def accept_all(
        self,
        step: PlannedStep,
        paths: list[str] | None,
        answers: Iterable[Finished | Unsettled],
        progress: Progress | None,
    ) -> None:
        """Take what was worked out for each of the step's `paths`: see `bulk`."""
        outcomes: dict[str, Finished] = {}
        reaching: list[str] = []
        found = Findings()
        for done, (path, answer) in enumerate(zip(paths or [], answers, strict=True)):
            if answer is Unsettled.REACHES_OTHER_FILES:
                reaching.append(path)
            elif answer is Unsettled.NOTHING_FOUND:
                self._visited.add(path)
            elif isinstance(answer, Finished):
                self._visited.add(path)
                found.matched |= answer.findings.matched
                if answer.updates:
                    outcomes[path] = answer
                else:
                    self._record(answer.findings)
            if progress and paths:
                progress(step.name, done + 1, len(paths))
        found.extend(self._visit_all(step, reaching))
        # A file that another file's change reaches must have all its changes checked together.
        shared = sorted({path for change in found.changes for path in change.paths} & outcomes.keys())
        found.extend(self._visit_all(step, shared))
        self._record(found)
        self._finish(step, paths, found)
        for path in sorted(outcomes.keys() - set(shared)):
            outcome = outcomes[path]
            self._record(outcome.findings)
            if self._may_change(path, step.name):
                self._apply(outcome.updates, outcome.made)
        self.accept(step, found.changes)

    def objections(self, spread: Spread = in_turn) -> dict[str, Declined]:
        """The changed files that the recipes' guards reject, with the reason."""
        changed = [update.path for update in self.workspace.updates()]
        recipes = self.plan.recipes if changed else []
        given = Workspace(self.workspace.source), self.workspace, changed
        return {
            objection.path: objection._replace(recipe=objection.recipe or self.plan.name)
            for guard in dict.fromkeys(filter(None, (recipe.guard() for recipe in recipes)))
            for objection in (
                guard.check(*given, spread) if isinstance(guard, SpreadingGuard) else guard(*given)
            )
        }

    def result(self, *, as_written: bool = False) -> Result:
        """Line numbers refer to the files as they were or, `as_written`, as they will be."""
        updates = self.workspace.updates()
        changed = {update.path for update in updates}
        shown = self.workspace if as_written else Workspace(self.workspace.source)
        result = Result(
            self.plan.name,
            updates,
            declined=self._ledger.declined(self.workspace, shown),
            notes=self._ledger.notes(shown),
            failed=sorted(self._ledger.failed.values()),
            unchanged=len(self._visited - changed - self._ledger.failed.keys()),
            made={path: self._made.get(path, ()) for path in sorted(changed)},
            unmet=[unmet for unmet in self._preconditions.values() if unmet],
        )
        if (
            self._idle_steps
            and not self._has_matched
            and (len(self.plan.steps) == 1 or not self.plan.is_as_shipped)
        ):
            result.notes[:0] = sorted(set(self._idle_steps))
        for update in updates:
            if b"codemods:" in (update.before or b""):
                result.notes += mistyped_waivers(update.path, shown.searchable_text(update.path), self.plan)
        patterns = ", ".join(self.plan.recipe.files)
        for path in sorted(self._selection.named - self._visited - self._ledger.failed.keys()):
            if path not in self._selection.exclude and not result.unmet:
                message = "not a file that this recipe applies to" + (
                    "" if patterns == "*" else f" ({patterns})"
                )
                result.notes.append(Note(path, 0, self.plan.name, message))
        return result

    def paths(self, step: PlannedStep) -> list[str] | None:
        """The files to visit, or None if a precondition of the step fails."""
        with reporting_faults(step.name):
            for recipe in step.involved:
                if id(recipe) not in self._preconditions:
                    self._preconditions[id(recipe)] = None
                    try:
                        recipe.require(self.workspace)
                    except Decline as why:
                        name = recipe.recipe_name or step.name
                        unmet = Declined(why.path or ".", why.line or 0, name, why.reason, why.advice)
                        self._preconditions[id(recipe)] = unmet
                        self._ledger.add(unmet)
                if self._preconditions[id(recipe)]:
                    return None
            created = step.recipe.creates()
        paths = (
            self._created(step, created)
            if created
            else filter(step.takes, self.workspace.cached(self._selection.files))
        )
        return [path for path in paths if path not in self._ledger.failed]

    def _created(self, step: PlannedStep, paths: Sequence[str]) -> list[str]:
        """A step that names its files is not narrowed by the `files` of the recipes around it."""
        taken = set()
        for path in paths:
            real = self.workspace.resolve(path)
            if real is None:
                raise CodemodsError("is outside the root", path)
            if any(real in globs for globs in (self._selection.exclude, *step.exclude)):
                self._ledger.add(Note(real, 0, step.name, "it is excluded, and is left alone"))
                continue
            try:
                self.workspace.check_plain(path)
                if real not in self._selection:
                    raise Decline("it is outside the paths of this run", "add its folder to them")
            except Decline as why:
                self._blocked = {**self._blocked, real: Declined(real, 0, step.name, why.reason, why.advice)}
            taken.add(real)
        return sorted(taken)

    def _visit_all(self, step: PlannedStep, paths: Sequence[str]) -> Findings:
        found = Findings()
        # Callers of one template may each ask for the same change to it.
        asked_by: dict[tuple[str, int, str], str] = {}
        for path in paths:
            findings = visit(step, path, self.workspace, path in self._selection.named)
            if findings is None:
                continue
            self._visited.add(path)
            changes, findings.changes = findings.changes, []
            found.extend(findings)
            for change in changes:
                first = asked_by.setdefault((change.path, change.line, change.description), path) == path
                if first and all(self._may_change(each, change.recipe, change) for each in change.paths):
                    found.changes.append(change)
        return found

    def _may_change(self, path: str, recipe: str, change: Change | None = None) -> bool:
        if path in self._blocked:
            self._ledger.add(self._blocked[path])
            reason = f"it needs a change to {path}, which was declined"
        elif path in self._selection.exclude:
            reason = f"it needs a change to {path}, which is excluded"
        else:
            try:
                self.workspace.source.check_writable(path)
                return True
            except Decline as why:
                self._ledger.add(Declined(path, 0, recipe, why.reason, why.advice))
                reason = f"it needs a change to {path}, which was declined"
            except CodemodsError as error:
                self._ledger.failed.setdefault(path, Failed(path, 0, error.reason))
                reason = f"it needs a change to {path}, which cannot be written"
        if change and change.path != path:
            self._record(Findings(declined=[Declined(change.path, change.line, recipe, reason)]))
        return False

    def _apply(self, updates: Iterable[FileUpdate], changes: Sequence[Made]) -> None:
        made = grouped(changes, lambda each: each.path)
        for update in updates:
            earlier = self._made.get(update.path, ())
            text = self.workspace.text(update.path) if earlier else None
            self.workspace.lay(update)
            self._made[update.path] = (*earlier, *(each._replace(text=text) for each in made[update.path]))

    def _record(self, findings: Findings) -> None:
        self._ledger.record(findings, self.workspace)

    def _finish(self, step: PlannedStep, paths: Sequence[str] | None, found: Findings) -> None:
        if paths is not None and any(each.also_in for each in step.retired):
            from codemods.engine.elsewhere import mentions_elsewhere

            selected = self.workspace.cached(self._selection.files)
            elsewhere = mentions_elsewhere(step, selected, self.workspace)
            self._record(elsewhere)
            found.matched |= elsewhere.matched
        self._remark(step, paths, found)

    def _remark(self, step: PlannedStep, paths: Sequence[str] | None, found: Findings) -> None:
        """Say so when a step had nothing to work on.

        In a larger recipe that is news only if all had none, and the user may have mistyped something.
        """
        self._has_matched |= found.matched
        if paths is None or found.matched:
            return
        read = [path for path in paths if path not in self._ledger.failed]
        if step.expected and not paths:
            # The operation's own globs, such as *.yml, say little beside those that the step was given.
            given = [each for each in step.files if list(each.patterns) != list(step.recipe.files)]
            patterns = " within ".join(", ".join(each.patterns) for each in reversed(given or step.files))
            message = f"no file matches {patterns or 'this step'}"
        elif read and step.recipe.looks_for():
            where = read[0] if len(read) == 1 else f"any of {len(read)} files"
            message = f"nothing matches {step.recipe.looks_for()} in {where}"
        else:
            return
        note = Note("", 0, step.name, message)
        if step.expected:
            self._ledger.add(note)
        else:
            self._idle_steps += (note,)
