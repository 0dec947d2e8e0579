"""What the recipes that change an action's version share."""

from collections.abc import Sequence
from typing import NamedTuple

from codemods import Decline, File, github
from codemods.github.actions.releases import numbers_in_use, staleness_of
from codemods.github.actions.uses import ActionRef, use_of
from codemods.github.artifacts.checks import check_move
from codemods.github.artifacts.transfers import FIRST_NEW, artifact_family, artifact_steps, is_library, is_old
from codemods.github.structure import decline_at, users_in
from codemods.languages import yaml
from codemods.model.facts import Facts

from . import rules
from .fit import check_fit
from .move import Move, User
from .refs import set_version
from .target import Target

ONLY_USES = "this recipe changes only a `uses` that it can move safely"
_NO_VERSION = "no comment says which version this commit is", "add the right one, as in # v3"


class _Choice(NamedTuple):
    """The best target that the users of one `uses` can reach, and what kept them from a better one."""

    target: Target
    moves: list[Move]
    obstacle: Decline | None


class VersionRecipe(github.GitHubRecipe):
    """Moves each use to the first of its `targets` that the migrations reach."""

    def targets(self, use: ActionRef, facts: Facts) -> Sequence[Target]:
        """List the best first, and none if it is to stay. Raises Decline if it should move and cannot."""
        raise NotImplementedError

    def partner_targets(self, use: ActionRef, facts: Facts) -> Sequence[Target]:
        """Return the targets of an artifact step that has to move because another one does."""
        return self.targets(use, facts)

    def adjust(self, move: Move) -> None:
        """Add the recipe's own edits to those of the migrations."""

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        together = self._moving_together(workflow)
        if together:
            self._change(file, workflow, together, is_artifacts=True)
        for use, users in _by_use(users_in(workflow)).items():
            if use not in together:
                self._change(file, workflow, {use: users})

    def _moving_together(self, workflow: github.Workflow) -> dict[ActionRef, list[User]]:
        """Give the old artifact steps of its family, if one of them is to leave the former service."""
        if not any(map(is_old, workflow.steps)):
            return {}
        old = _by_use([step for step in artifact_steps(artifact_family(workflow)) if is_old(step)])
        return old if any(self._leaves_old_service(use, workflow.workspace.facts) for use in old) else {}

    def _leaves_old_service(self, use: ActionRef, facts: Facts) -> bool:
        try:
            return any(_is_on_new_service(use, target) for target in self.targets(use, facts))
        except Decline:
            return True  # The change for the whole family reports it.

    def _change(
        self,
        file: File,
        workflow: github.Workflow,
        uses: dict[ActionRef, list[User]],
        is_artifacts: bool = False,
    ) -> None:
        """Make one change of these uses. Each file of a family asks in the same words, so it is made once."""
        edit = yaml.Editor()
        try:
            choices = [each for use in uses if (each := self._choose(use, uses[use], is_artifacts))]
            for target, moves, _ in choices:
                set_version(edit, moves[0].use, target.ref, target.label)
                for move in moves:
                    move.write(edit)
            if is_artifacts:
                _refuse_unknown_versions(workflow)
                check_move(workflow, edit)
        except Decline as why:
            _report(file, next(use for use in uses if use.node.file.path == file.path), why)
            return
        if choices:
            first = choices[0].moves[0].use.node
            with file.open(first.file.path).change(_description(choices), first.line) as change:
                change.drafts += edit.drafts.values()
        for choice in choices:
            _tell(file, choice)
        if is_artifacts and is_library(workflow):
            file.note(1, "callers in other repositories must move their artifacts to v4 or later too")

    def _choose(self, use: ActionRef, users: Sequence[User], is_artifacts: bool) -> _Choice | None:
        facts, obstacle = users[0].workflow.workspace.facts, None
        try:
            targets = self.partner_targets(use, facts) if is_artifacts else self.targets(use, facts)
        except Decline as why:
            raise decline_at(use.node, why.reason, why.advice) from why
        if is_artifacts:
            targets = [each for each in targets if _is_on_new_service(use, each)]
            obstacle = decline_at(use.node, f"{use.name} is held at a version of the former artifact service")
        for target in targets:
            try:
                moves = [self._planned(user, use, target) for user in users]
            except Decline as why:
                obstacle = why
            else:
                return _Choice(target, moves, None if target is targets[0] else obstacle)
        if obstacle:
            raise obstacle
        return None

    def _planned(self, user: User, use: ActionRef, target: Target) -> Move:
        move = Move(user, use, numbers_in_use(use, target.before), target.numbers)
        if use.name.lower() in FIRST_NEW and use.is_pinned and move.old[:1] != (use.major,):
            raise move.decline(*_NO_VERSION)
        if move.old and move.new > move.old:
            rules.migrate(move, use.name)
        self.adjust(move)
        check_fit(move, target)
        return move


def _is_on_new_service(use: ActionRef, target: Target) -> bool:
    """A branch is taken to be new."""
    return not target.numbers or target.numbers[0] >= FIRST_NEW[use.name.lower()]


def _by_use(users: Sequence[User]) -> dict[ActionRef, list[User]]:
    """Aliases can give several steps one `uses`, and several jobs one step."""
    found: dict[ActionRef, list[User]] = {}
    for user in {user.node: user for user in users}.values():
        if use := use_of(user):
            found.setdefault(use, []).append(user)
    return found


def _refuse_unknown_versions(workflow: github.Workflow) -> None:
    for use in _by_use(artifact_steps(artifact_family(workflow))):
        if not use.version:
            raise decline_at(use.node, *_NO_VERSION)


def _description(choices: Sequence[_Choice]) -> str:
    """Say "Move actions/cache from v2, which runs on Node 12, to v5", and then each other edit and why."""
    versions, reasons = [], []
    for target, moves, _ in choices:
        use = moves[0].use
        stale = staleness_of(moves[0].facts, use.name, moves[0].old)
        old = target.before.tags[-1] if target.before else use.version or use.ref[:7]
        old += f", which {stale.why}," if stale else ""
        versions.append(f"{use.name} from {old} to {target.label or target.ref}")
        reasons += [reason for move in moves for reason in move.reasons]
    return "; ".join([f"Move {' and '.join(dict.fromkeys(versions))}", *dict.fromkeys(reasons)])


def _tell(file: File, choice: _Choice) -> None:
    use = choice.moves[0].use
    if use.node.file.path != file.path:
        return
    file.mark_matched()
    for move in choice.moves:
        for message in move.notes:
            file.note(move.user.node.line, message)
    if choice.obstacle:
        _report(file, use._replace(ref=choice.target.label or choice.target.ref), choice.obstacle)


def _report(file: File, use: ActionRef, why: Decline) -> None:
    """Say why the use stays at its version."""
    is_here = why.path in ("", None, file.path)
    reason = why.reason if is_here else f"{why.reason}, at {why.path}:{why.line}"
    line = why.line if is_here and why.line else use.node.line
    file.decline(line, f"{use.name} stays at {use.version or use.ref[:7]}: {reason}", why.advice)
