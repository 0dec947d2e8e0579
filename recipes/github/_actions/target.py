"""A version that a step is to go to."""

from typing import NamedTuple

from codemods.github.actions.manifest import Manifest
from codemods.github.actions.releases import Release
from codemods.github.actions.uses import ActionRef
from codemods.github.actions.versions import Numbers, as_precise_as, highest, numbers_of


class Target(NamedTuple):
    """`ref` is to follow the `@`, and `label` is what comments are to call it.

    `manifest` is its own, if that is at hand. `before` is the release in use, if git was asked for it.
    """

    ref: str
    label: str
    manifest: Manifest | None = None
    before: Release | None = None

    @classmethod
    def of(cls, use: ActionRef, release: Release) -> "Target":
        """Give the release, named as precisely as the version in use is."""
        if use.is_pinned:
            return cls(release.commit, release.tags[-1], release.manifest)
        tag = as_precise_as(use.ref, release.tags)
        return cls(tag, tag, release.manifest)

    @property
    def numbers(self) -> Numbers:
        return highest(numbers_of(self.label or self.ref))
