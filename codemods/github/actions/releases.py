"""The releases of an action, as the facts or `codemods pins --upgrade` give them."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple, Self

from codemods.github.actions.manifest import Manifest
from codemods.github.actions.uses import ActionRef
from codemods.github.actions.versions import Numbers, highest, lowest, numbers_of
from codemods.model.errors import CodemodsError, Decline
from codemods.model.facts import Facts


class Release(NamedTuple):
    """`tags` are its names, the shortest first. Only git gives a `commit`.

    The facts have each major's newest release. `former_inputs` are those that only its earlier ones took,
    and `runtimes` has the first release on each runtime, if the major had several.
    """

    tags: Sequence[str]
    manifest: Manifest | None = None
    commit: str = ""
    former_inputs: Sequence[str] = ()
    runtimes: Mapping[str, str] = {}

    @property
    def numbers(self) -> Numbers:
        return numbers_of(self.tags[-1])

    @classmethod
    def from_data(cls, data: Any) -> Self:
        """Raises CodemodsError if the data has another shape."""
        try:
            manifest = Manifest.from_data(data) if "runtime" in data or "inputs" in data else None
            former, runtimes = list(data.get("former-inputs", ())), dict(data.get("runtimes", {}))
            release = cls(data["tags"], manifest, str(data.get("commit", "")), former, runtimes)
            if isinstance(release.tags, list) and release.tags and all(map(numbers_of, release.tags)):
                return release
        except (AttributeError, KeyError, TypeError, ValueError):
            pass
        raise CodemodsError('a release is a table such as {tags = ["v2", "v2.1.0"], inputs = {path = ""}}')


class Staleness(NamedTuple):
    why: str
    since: date | None


def known_releases(facts: Facts, name: str) -> list[Release]:
    """List each major's newest release, the oldest first. An action that we do not know has none."""
    majors = facts_on(facts, "action-releases", name)
    try:
        releases = [Release.from_data(data) for key, data in majors.items() if numbers_of(key)]
    except CodemodsError as error:
        raise CodemodsError(f"facts.action-releases, {name}: {error.reason}") from error
    return sorted(releases, key=lambda each: each.numbers)


def facts_on(facts: Facts, table: str, name: str) -> Mapping[str, Any]:
    """Give what a table of the facts says of an action. GitHub ignores the case of its name."""
    for key, entry in reversed(list(facts.table(table).items())):
        if key.lower() == name.lower():
            if not isinstance(entry, Mapping):
                raise CodemodsError(f"facts.{table}, {key}: it must be a table")
            return entry
    return {}


def numbers_in_use(use: ActionRef, by_git: Release | None = None) -> Numbers:
    """A tag such as v4 follows its newest release, but a commit that a comment calls v4 stays behind."""
    numbers = by_git.numbers if by_git else numbers_of(use.version)
    return lowest(numbers) if use.is_pinned else highest(numbers)


def staleness_of(facts: Facts, name: str, numbers: Numbers) -> Staleness | None:
    """Say why this version is past its end, if the facts say that it is."""
    if not numbers:
        return None
    retired = facts_on(facts, "actions", name).get("retired")
    if retired and numbers < lowest(numbers_of(retired.get("before", ""))):
        return Staleness(retired.get("why", "is retired"), retired.get("date"))
    for release in known_releases(facts, name):
        if release.numbers[0] == numbers[0] and release.manifest:
            begun = [runtime for tag, runtime in release.runtimes.items() if numbers_of(tag) <= numbers]
            runtime = begun[-1] if begun else release.manifest.runtime
            if ended := facts.table("actions")["runtimes"].get(runtime):
                return Staleness(ended.get("why", f"runs on {runtime}"), ended.get("date"))
    return None


def obstacle_to_pin(facts: Facts, use: ActionRef) -> Decline | None:
    """Say why a commit cannot stand for this ref, if the facts say so."""
    rule = facts_on(facts, "actions", use.repository).get("no-pin")
    if rule is None or use.ref in rule.get("except", ()):
        return None
    return Decline(
        f"{use.repository}@{use.ref} {rule.get('why', 'is not to be pinned')}", rule.get("advice", "")
    )
