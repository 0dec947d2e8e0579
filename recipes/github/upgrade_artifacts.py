from collections.abc import Sequence

from codemods import Decline, Retired, param
from codemods.github.actions.releases import known_releases
from codemods.github.actions.uses import ActionRef
from codemods.github.artifacts.transfers import FIRST_NEW, UPLOAD
from codemods.model.facts import Facts

from ._actions.move import Move
from ._actions.target import Target
from ._actions.upgrading import ONLY_USES, VersionRecipe


class UpgradeArtifacts(VersionRecipe):
    """Move actions/upload-artifact and actions/download-artifact to v4, and the Pages actions with them.

    Version 4 takes each name once in a run. Uploads that share one get a suffix, and their downloads a
    pattern that is checked to get the same uploads. Workflows that call each other change together.
    `github.upgrade-actions` does the same, and goes on to the newest versions.
    """

    pins: dict[str, str] = param(
        "For steps that are pinned: actions/upload-artifact@v4.6.2=COMMIT, and the same for the others.",
        default={},
    )
    hidden_files: bool = param("Keep dotfiles in every upload, not only where one is seen.", default=False)

    def looks_for(self) -> str:
        return "an artifact action before v4"

    def retires(self) -> list[Retired]:
        old = r"actions/(?:up|down)load-artifact@v[123]\b"
        return [Retired(old, "an artifact action before v4", regex=True, ignore_case=True, reason=ONLY_USES)]

    def targets(self, use: ActionRef, facts: Facts) -> Sequence[Target]:
        major = FIRST_NEW.get(use.name.lower())
        if major and not use.version:
            raise Decline("no comment says which version this commit is", "add one, as in # v3")
        if major is None or use.major is None or use.major >= major:
            return []
        if not use.is_pinned:
            return [
                Target.of(use, each) for each in known_releases(facts, use.name) if each.numbers[0] == major
            ]
        for key, commit in self.pins.items():
            if key.lower().startswith(f"{use.name.lower()}@v{major}"):
                return [Target(commit, key.partition("@")[2])]
        raise Decline("the action is pinned to a commit", f"give the commit of v{major} in pins")

    def adjust(self, move: Move) -> None:
        is_upload = move.use.name.lower() == UPLOAD
        if self.hidden_files and is_upload and "include-hidden-files" not in move.inputs:
            move.inputs.set("include-hidden-files", True)
