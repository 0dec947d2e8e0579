from collections.abc import Iterator, Sequence

from codemods import File, github, param
from codemods.github.actions.releases import numbers_in_use, staleness_of
from codemods.github.actions.uses import ActionRef, use_at, uses_in
from codemods.languages import yaml
from codemods.model.due import Due
from codemods.model.facts import Facts

from ._actions.newest import newer_targets, releases_given
from ._actions.target import Target
from ._actions.upgrading import VersionRecipe


class UpgradeActions(VersionRecipe):
    """Move each known GitHub action to its newest version, with the edits that keep the step working.

    A step goes through the migration of each major on the way, and as far as is safe. `v3` becomes `v5`, and
    `v3.1.2` the newest release. A branch stays. So does a pinned commit or an action that the facts lack,
    unless `releases` has it.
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
        facts = file.workspace.facts
        for use in uses_in(yaml.read(file)):
            stale = staleness_of(facts, use.name, numbers_in_use(use))
            if stale and newer_targets(use._replace(ref=use.version), facts):
                yield Due(f"{use.name}@{use.version}", use.node.start, stale.why, stale.since)

    def targets(self, use: ActionRef, facts: Facts) -> Sequence[Target]:
        return newer_targets(use, facts, self._asked.get(f"{use.name}@{use.ref}", []))

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        super().visit_workflow(file, workflow)
        # An action that retries or wraps another one is given its name as an input.
        for node in (node for step in workflow.steps for node in step.scalars("with")):
            use = use_at(node)
            if use and (stale := staleness_of(workflow.workspace.facts, use.name, numbers_in_use(use))):
                reason = f"{use.name}@{use.version} {stale.why}, and is named outside a `uses`"
                file.decline(node.line, reason, "change it by hand")
