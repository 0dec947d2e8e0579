"""Whether a step, as the migrations leave it, fits the manifest of the version that it goes to."""

from collections.abc import Iterator, Sequence

from codemods.github.actions.manifest import Manifest
from codemods.github.actions.releases import Release, known_releases
from codemods.github.structure import decline_at

from .move import Move, output_reads
from .target import Target

_ADVICE = "see its README for what replaces that"


def check_fit(move: Move, target: Target) -> None:
    """Check the step against another version of its action. One with no manifest at hand passes."""
    known = known_releases(move.facts, move.use.name)
    before = list(_manifests_from(known, move))
    if target.before and target.before.manifest:
        before.insert(0, target.before.manifest)
    of_major = [release.manifest for release in known if release.numbers[:1] == move.new[:1]]
    after = target.manifest or next(iter(of_major), None)
    if after is None:
        return
    refuse_misfits(move, before, after, f"{move.use.name}@{target.label or target.ref}")
    if before:
        move.notes += _ignored_inputs(move, before[0], after)
    if before and not of_major:  # No migration speaks for this version.
        move.notes += _changed_defaults(move, before[-1], after)


def refuse_misfits(move: Move, before: Sequence[Manifest], after: Manifest, called: str) -> None:
    """What none of the versions `before` took or gave has no effect, now as then. With none, all counts."""
    took = {name for manifest in before for name in manifest.inputs}
    gave = {name for manifest in before for name in manifest.outputs}
    for name in move.inputs:
        if name not in after.inputs and (name in took or not before or not move.inputs.node(name)):
            raise move.decline(f"{called} has no input {name}", _ADVICE)
    for node, name, _ in output_reads(move.user):
        if move.outputs.get(name, name) not in [*after.outputs, "*"] and (name in gave or not before):
            raise decline_at(node, f"{called} has no output {name}", _ADVICE)
    _refuse_unmet_needs(move, before[0].required if before else [], after, called)


def _refuse_unmet_needs(move: Move, was_required: Sequence[str], after: Manifest, called: str) -> None:
    secrets = [name.lower() for name in move.user.entries("secrets")]
    if gone := [name for name in secrets if name not in after.secrets]:
        raise move.decline(f"{called} has no secret {gone[0]}", _ADVICE)
    if move.user.text("secrets") == "inherit":
        secrets = after.secrets
    if missing := [name for name in after.required if name not in [*move.inputs, *secrets, *was_required]]:
        raise move.decline(f"{called} needs {missing[0]}", "add it")


def _manifests_from(known: Sequence[Release], move: Move) -> Iterator[Manifest]:
    """Yield the manifest of each major from the old one on, with every input that a release took."""
    for release in known:
        if release.manifest and move.old and release.numbers[0] >= move.old[0]:
            former = dict.fromkeys(release.former_inputs, "")
            yield release.manifest._replace(inputs={**former, **release.manifest.inputs})


def _ignored_inputs(move: Move, before: Manifest, after: Manifest) -> Iterator[str]:
    for name in map(str.lower, move.user.entries("with")):
        if name in move.inputs and name not in before.inputs:
            now = "now takes effect" if name in after.inputs else "the new version does not declare either"
            yield f"{move.use.version or 'the old version'} ignored {name}, which {now}"


def _changed_defaults(move: Move, before: Manifest, after: Manifest) -> Iterator[str]:
    for name, old in before.inputs.items():
        new = after.inputs.get(name, old)
        if name not in move.inputs and (new or "false") != (old or "false"):
            yield f"the default of {name} changes from {old!r} to {new!r}; give it if you rely on it"
