"""The releases that are newer than the one in use."""

import json
from collections.abc import Sequence

from codemods import CodemodsError, Decline
from codemods.github.actions.releases import Release, facts_on, known_releases, numbers_in_use
from codemods.github.actions.uses import ActionRef
from codemods.github.actions.versions import COMMIT, lowest, numbers_of
from codemods.model.facts import Facts

from .target import Target

PINS_ADVICE = 'add -p releases="$(codemods pins --upgrade)"'


def releases_given(text: str) -> dict[str, list[Release]]:
    """Give what `codemods pins --upgrade` printed: for each `uses`, its release and then the newer ones."""
    try:
        given = {uses: list(map(Release.from_data, each)) for uses, each in json.loads(text or "{}").items()}
        commits = [release.commit for releases in given.values() for release in releases]
        if all(given.values()) and all(map(COMMIT.fullmatch, commits)):
            return given
    except (AttributeError, CodemodsError, TypeError, ValueError):
        pass
    raise CodemodsError("releases is not what `codemods pins --upgrade` prints")


def newer_targets(use: ActionRef, facts: Facts, asked: Sequence[Release] = ()) -> list[Target]:
    """List the newest first. `asked` is what git said of this use, if asked: its release and newer ones."""
    known = known_releases(facts, use.name)
    if use.is_pinned and known and not use.version and not asked:
        raise Decline("no comment says which version this commit is", PINS_ADVICE)
    before = asked[0] if asked else None
    current = numbers_in_use(use, before)
    held_at = facts_on(facts, "actions", use.name).get("hold")
    newer = [
        release
        for release in reversed(asked[1:] if asked else known)
        if current and lowest(release.numbers) > current and _is_allowed(release, held_at)
    ]
    if use.is_pinned and not asked and newer:
        raise Decline("it is pinned to a commit, and only git knows that of a newer version", PINS_ADVICE)
    return [Target.of(use, release)._replace(before=before) for release in newer]


def _is_allowed(release: Release, held_at: object) -> bool:
    if held_at is not None and not numbers_of(str(held_at)):
        raise CodemodsError(f'facts.actions: hold is a major such as "v4", not {held_at!r}')
    return held_at is None or release.numbers[0] <= numbers_of(str(held_at))[0]
