from collections.abc import Iterator, Sequence

from codemods import Decline, File, github, param
from codemods.github.actions.releases import facts_on, known_releases, numbers_in_use, staleness_of
from codemods.github.actions.uses import ActionRef, use_at, uses_in
from codemods.languages import yaml
from codemods.model.due import Due
from codemods.model.facts import Facts

from ._actions.branches import is_adrift, successor_of_branch
from ._actions.newest import newer_targets, releases_given
from ._actions.target import Target
from ._actions.upgrading import VersionRecipe


class UpgradeActions(VersionRecipe):
    """Move each known GitHub action to its newest version, with the edits that keep the step working.

    A step goes through the migration of each major on the way, and as far as is safe. `v3` becomes `v5`, and
    `v3.1.2` the newest release. A branch stays, unless it is sunset. So does a pinned commit or an action
    that the facts lack, unless `releases` has it.
    """

    releases: str = param("What `codemods pins --upgrade` prints.", default="")

    def validate(self) -> None:
        self._asked = releases_given(self.releases)

    def looks_for(self) -> str:
        return "an action of which a newer version is known"

    @classmethod
    def due(cls, file: File) -> Iterator[Due]:
        if not github.workflow_in(file):
            return
        for use in uses_in(yaml.read(file)):
            if due := _due_at(use, file.workspace.facts):
                yield due

    def targets(self, use: ActionRef, facts: Facts) -> Sequence[Target]:
        if ref := successor_of_branch(use, facts):
            return [Target(ref, ref)]
        if is_adrift(use, facts):
            advice = "name the version that the step was written for, and run again"
            raise Decline("that branch may be any version, and some need changes to the step", advice)
        return newer_targets(use, facts, self._asked.get(f"{use.name}@{use.ref}", []))

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        super().visit_workflow(file, workflow)
        # An action that retries or wraps another one is given its name as an input.
        for node in (node for step in workflow.steps for node in step.scalars("with")):
            use = use_at(node)
            if use and (stale := staleness_of(workflow.workspace.facts, use.name, numbers_in_use(use))):
                reason = f"{use.name}@{use.version} {stale.why}, and is named outside a `uses`"
                file.decline(node.line, reason, "change it by hand")


def _due_at(use: ActionRef, facts: Facts) -> Due | None:
    thing, at = f"{use.name}@{use.version}", use.node.start
    if successor_of_branch(use, facts):
        return Due(thing, at, "is a sunset branch")
    if is_adrift(use, facts):
        return Due(thing, at, "is a branch, and its versions need migrations")
    stale = staleness_of(facts, use.name, numbers_in_use(use))
    if stale and newer_targets(use._replace(ref=use.version), facts):
        return Due(thing, at, stale.why, stale.since, needs_releases=use.is_pinned)
    doubt = _doubt_about(use, facts)
    return Due(use.name, at, doubt, is_unknown=True) if doubt else None


def _doubt_about(use: ActionRef, facts: Facts) -> str:
    """Say why one that is not due is not known to be up to date either."""
    entry = facts_on(facts, "actions", use.name)
    if "hold" in entry or facts_on(facts, "archived-actions", use.name):
        return ""
    if not known_releases(facts, use.name):
        return "" if use.ref in entry.get("sunset", {}).values() else "the facts have none of its releases"
    if not use.version:
        return "no comment says which version this commit is"
    stale = staleness_of(facts, use.name, numbers_in_use(use))
    return f"{stale.why}, and the facts have no newer release" if stale else ""
