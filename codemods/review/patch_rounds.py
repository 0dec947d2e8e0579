"""A patch as the one round of a review."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from codemods.engine.flow import verified
from codemods.engine.result import Result
from codemods.languages.diff import line_edits
from codemods.model.change import Change, Failed, TextDraft, WholeDraft
from codemods.model.edits import Edit, splice
from codemods.model.errors import CodemodsError
from codemods.model.workspace import FileUpdate, Source, Workspace
from codemods.patches.model import Commit, FilePatch
from codemods.patches.placing import Misfit, edits_of
from codemods.patches.tree import Tree
from codemods.review.first_read import AsFirstRead
from codemods.review.proposal import Proposal
from codemods.storage import writing


class PatchRounds:
    """Each hunk is a proposal. So is a whole file that is created, deleted, renamed or given a mode."""

    def __init__(self, commits: Sequence[Commit], name: str, source: Source) -> None:
        self._name, self._source = name, AsFirstRead(source)
        self._tree = Tree(Workspace(self._source))
        self._parts: dict[Proposal, tuple[FilePatch, list[Edit]]] = {}
        self.stale: list[str] = []
        self.applied = 0  # the hunks and files that were not offered, being applied already
        patches = list(self._pending(_as_one(commits, Path(name).name)))
        self._tree.check(patches)
        for patch in patches:
            self._propose(patch, Path(name).name)

    def __len__(self) -> int:
        return 1

    def open(self, index: int, accepted_before: Sequence[Proposal]) -> list[Proposal]:
        return list(self._parts)

    def finish(self, accepted: Sequence[Sequence[Proposal]]) -> list[FileUpdate]:
        chosen: dict[FilePatch, list[Edit]] = {}
        for proposal in accepted[0]:
            patch, edits = self._parts[proposal]
            if proposal.edited:
                edits = line_edits(proposal.edited[0].before or "", proposal.edited[0].after or "")
            chosen.setdefault(patch, []).extend(edits)
        paths = {path for patch in chosen for path in (patch.source, patch.target) if path}
        self.stale = sorted(filter(self._source.has_changed, paths))
        stale = set(self.stale)
        self._tree.apply([each for each in chosen if stale.isdisjoint((each.source, each.target))], chosen)
        return self._tree.updates()

    def conclude(self, *, verify: bool, write: Path | None) -> Result:
        reason = "it changed on disk during the review, and is left as it is"
        result = Result(f"--patch {self._name}", self._tree.updates())
        result.failed = [Failed(path, 0, reason) for path in self.stale]
        result.verification = verified(Workspace(self._source, result.updates)) if verify else None
        if write and result.may_be_kept:
            writing.write(write, result.updates, f"review {result.recipe}")
        return result

    def _propose(self, patch: FilePatch, name: str) -> None:
        text = self._tree.text(patch.source)
        edits = edits_of(patch, text or "", skip_applied=True)
        self.applied += len(patch.hunks) - len(edits)
        if patch.source == patch.target and patch.is_executable is None:
            parts = [("Apply a hunk", hunk.start + 1, each) for hunk, each in edits.items()]
        else:
            parts = [(_describe(patch), 1, [edit for each in edits.values() for edit in each])]
        for description, line, part in parts:
            draft = TextDraft(patch.path, text, part) if patch.target else WholeDraft(patch.path, text, None)
            self._parts[Proposal(Change(name, description, patch.path, line, [draft]))] = patch, part

    def _pending(self, patches: Commit) -> Iterator[FilePatch]:
        """Leave out what an earlier review has done."""
        for patch in patches:
            if self._is_done(patch):
                self.applied += 1
            elif patch.source == patch.target and self._has_its_mode(patch):
                yield replace(patch, is_executable=None)
            else:
                yield patch

    def _is_done(self, patch: FilePatch) -> bool:
        source, target = self._tree.text(patch.source), self._tree.text(patch.target)
        if patch.source and source is None:
            return patch.target is None or (target is not None and not patch.is_copy)
        if target is None or (patch.source and not patch.is_copy):
            return False
        try:
            edits = edits_of(patch, source or "").values()
        except Misfit:
            return False
        return target == splice(source or "", [edit for each in edits for edit in each])

    def _has_its_mode(self, patch: FilePatch) -> bool:
        exists = self._source.read(patch.path) is not None
        return exists and patch.is_executable == bool(self._source.mode(patch.path) & 0o100)


def _as_one(commits: Sequence[Commit], name: str) -> Commit:
    seen: set[str] = set()
    for commit in commits:
        paths = {path for each in commit for path in (each.source, each.target) if path}
        if again := paths & seen:
            raise CodemodsError(
                f"it changes {min(again)} more than once; review its commits one at a time", name
            )
        seen |= paths
    return [patch for commit in commits for patch in commit]


def _describe(patch: FilePatch) -> str:
    if patch.source is None or patch.target is None:
        return "Create the file" if patch.target else "Delete the file"
    if patch.source != patch.target:
        return f"{'Copy' if patch.is_copy else 'Rename'} {patch.source}"
    return "Make it executable" if patch.is_executable else "Make it not executable"
