"""What a run came to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from codemods.model.change import Declined, Failed, Made, Note
from codemods.model.workspace import FileUpdate

if TYPE_CHECKING:
    from codemods.pipelines.verdict import Verdict, Verification


@dataclass
class Result:
    """What a run came to. `declined`, `failed` and `notes` are lists, in path order."""

    recipe: str
    updates: list[FileUpdate] = field(default_factory=list)
    declined: list[Declined] = field(default_factory=list)
    failed: list[Failed] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    unchanged: int = 0
    made: dict[str, Sequence[Made]] = field(default_factory=dict)  # by path
    unmet: list[Declined] = field(default_factory=list)  # the declined places that are preconditions
    written: bool = False
    verification: "Verification | None" = None

    @property
    def verdict(self) -> "Verdict | None":
        """One of "same", "differs" or "unverified". None if the run was not verified."""
        return self.verification.verdict if self.verification else None

    @property
    def may_be_kept(self) -> bool:
        """This is false if the result was verified and the verdict is not "same"."""
        return self.verdict in (None, "same")

    @property
    def changed(self) -> list[str]:
        """The paths of the files that change."""
        return [update.path for update in self.updates]

    @property
    def descriptions(self) -> dict[str, list[str]]:
        """Return the descriptions of the changes that were made, by path."""
        return {path: [each.description for each in own] for path, own in self.made.items()}

    def diff(self) -> bytes:
        """The changes as a patch that `git apply` accepts."""
        from codemods.languages.diff import patch_of

        return patch_of(self.updates)
