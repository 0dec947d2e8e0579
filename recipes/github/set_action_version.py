import re
from collections.abc import Sequence

from codemods import CodemodsError, Decline, Retired, param
from codemods.github.actions.releases import known_releases
from codemods.github.actions.uses import ActionRef
from codemods.github.actions.versions import is_commit, lowest, numbers_of
from codemods.model.facts import Facts

from ._actions.move import Move
from ._actions.newest import newer_targets
from ._actions.target import Target
from ._actions.upgrading import ONLY_USES, VersionRecipe

_TAG_FOLDER = re.compile(r"(?!releases?/|refs/)(.+)/v?\d[\d.]*$")


class SetActionVersion(VersionRecipe):
    """Change the version of a GitHub action or reusable workflow, wherever it is used.

    An action that the facts know gets the migrations of `github.upgrade-actions`. Artifact steps that must
    leave v3 with it go to their newest versions.

    A comment that names the old version, as after a pinned commit, must be given its new text. It may read
    `# v4`, `# tag=v4` or `# ratchet:owner/repo@v4`, beside the line or above it.
    """

    action: str = param("Its name, such as actions/checkout. Actions in its folders count too.")
    version: str = param("The new tag, branch or commit.")
    comment: str = param(
        "The version as a comment names it, such as v4.2.2. It is added if missing.", default=""
    )
    force: bool = param("Also go to an older version, or from a pinned commit to a tag.", default=False)

    def validate(self) -> None:
        if "@" in self.action:
            raise CodemodsError(f"give the action without a version, as {self.action.partition('@')[0]}")
        if not re.fullmatch(r"[^\s@]\S*", self.version):
            raise CodemodsError(f"{self.version!r} is no tag, branch or commit")

    def looks_for(self) -> str:
        return f"a use of {self.action}"

    def retires(self) -> list[Retired]:
        action, version = re.escape(self.action), re.escape(self.version)
        other = rf"(?<![\w./-]){action}(?:/[\w./-]*)?@(?!{version}(?![\w./-]))"
        called = f"another version of {self.action}"
        return [Retired(other, called, regex=True, ignore_case=True, reason=ONLY_USES)]

    def targets(self, use: ActionRef, facts: Facts) -> Sequence[Target]:
        if not self._is_meant(use):
            return []
        label = " ".join(self.comment.removeprefix("#").split())
        target = Target(self.version, label)
        if use.is_pinned and not is_commit(self.version) and not self.force:
            raise Decline(
                "a tag can move, so this would undo its pin", "give a commit as version, or set force"
            )
        if target.numbers and target.numbers < lowest(numbers_of(use.version)) and not self.force:
            raise Decline(f"{label or self.version} is older", "set force to go back")
        # In some repositories each folder has its own tags, such as scan/v1.
        own, given = (_TAG_FOLDER.match(tag) for tag in (use.version, label or self.version))
        if use.name.lower() != self.action.lower() and given and (not own or own[1] != given[1]):
            raise Decline(f"{given[0]} may be a tag of another folder", f"give {use.name} as action")
        return [target]

    def partner_targets(self, use: ActionRef, facts: Facts) -> Sequence[Target]:
        return self.targets(use, facts) if self._is_meant(use) else newer_targets(use, facts)

    def adjust(self, move: Move) -> None:
        known = known_releases(move.facts, move.use.name)
        if known and move.new[:1] > known[-1].numbers[:1]:
            move.notes.append(f"what changes after {known[-1].tags[-1]} is not known; see its release notes")
        elif known and move.use.ref != self.version and not (move.old and move.new):
            move.notes.append("one of the two versions has no number, so the inputs are not migrated")

    def _is_meant(self, use: ActionRef) -> bool:
        return f"{use.name}/".lower().startswith(f"{self.action}/".lower())
