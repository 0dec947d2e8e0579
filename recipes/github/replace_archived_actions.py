from collections.abc import Iterator, Mapping
from typing import Any

from codemods import CodemodsError, Decline, Edit, File, github, param
from codemods.github.actions.manifest import Manifest
from codemods.github.actions.releases import facts_on, known_releases
from codemods.github.actions.uses import use_of, uses_in
from codemods.github.actions.versions import highest, numbers_of
from codemods.languages import yaml
from codemods.model.due import Due

from ._actions import rules
from ._actions.commands import write_script
from ._actions.fit import refuse_misfits
from ._actions.move import Move
from ._actions.newest import PINS_ADVICE, releases_given
from ._actions.refs import set_version
from ._actions.target import Target

_TABLE = "archived-actions"
# What a script takes and gives. A Gradle build writes the address of its scan itself.
_SCRIPT = Manifest("", {}, [], ["build-scan-url"], [])


class ReplaceArchivedActions(github.GitHubRecipe):
    """Replace GitHub actions that are archived with their successors, or with the command that they ran.

    It knows actions-rs, actions/create-release with upload-release-asset, Gradle's former actions and others.
    An input or output that the successor lacks is declined. A pinned step needs `releases` to stay pinned.
    """

    releases: str = param("What `codemods pins --upgrade` prints.", default="")

    def validate(self) -> None:
        self._asked = releases_given(self.releases)

    def looks_for(self) -> str:
        return "an archived action"

    @classmethod
    def due(cls, file: File) -> Iterator[Due]:
        if github.workflow_in(file):
            for use in uses_in(yaml.read(file)):
                if entry := facts_on(file.workspace.facts, _TABLE, use.name):
                    needs_releases = use.is_pinned and "successor" in entry
                    yield Due(use.name, use.node.start, "is archived", needs_releases=needs_releases)

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        for step in {step.node: step for step in workflow.steps}.values():
            use = use_of(step)
            if use and (entry := facts_on(workflow.workspace.facts, _TABLE, use.name)):
                self._replace(file, Move(step, use), entry)

    def _replace(self, file: File, move: Move, entry: Mapping[str, Any]) -> None:
        edit = yaml.Editor(spacing="neighbours")
        try:
            rules.apply_rules(move, entry.get("rules", {}), f"facts.{_TABLE}, {move.use.name}")
            successors = []
            if not move.script or move.keeps_action:
                successors.append(self._use_successor(edit, move, entry))
            if move.script:
                successors.append(_command_in_words(move.script))
                refuse_misfits(move, [], _SCRIPT, "the command")
                write_script(edit, move)
            move.write(edit)
            for step in move.steps_before:
                _insert_before(edit, move, step)
        except Decline as why:
            file.decline(
                why.line or move.use.node.line, f"{move.use.name} is archived: {why.reason}", why.advice
            )
            return
        summary = f"Replace {move.use.name}, which is archived, with {' and '.join(successors)}"
        with file.change("; ".join([summary, *move.reasons]), move.use.node.line) as change:
            change.drafts += edit.drafts.values()
        for message in move.notes:
            file.note(move.use.node.line, message)

    def _use_successor(self, edit: yaml.Editor, move: Move, entry: Mapping[str, Any]) -> str:
        """The entry's rules lead to the version that `successor` names. Its own migrations go on."""
        name, _, version = str(entry.get("successor", "")).partition("@")
        if not name:
            raise Decline("it has no successor", entry.get("advice", "replace it by hand"))
        target = self._target(move, name, entry)
        move.old, move.new = highest(numbers_of(version)), target.numbers
        rules.migrate(move, name)
        if target.manifest:
            outputs = [*target.manifest.outputs, *_SCRIPT.outputs]
            refuse_misfits(move, [], target.manifest._replace(outputs=outputs), name)
        if move.script:
            move.steps_before.append(_setup_step(move, name, target))
        else:
            start = move.use.node.text.index(move.use.name)
            edit.edit_text(move.use.node, Edit(start, start + len(move.use.name), name))
            set_version(edit, move.use, target.ref, target.label)
        return name

    def _target(self, move: Move, name: str, entry: Mapping[str, Any]) -> Target:
        known = known_releases(move.facts, name)
        manifest = known[-1].manifest if known else None
        if move.use.is_pinned:
            if name not in self._asked:
                raise Decline(f"it is pinned to a commit, and only git knows that of {name}", PINS_ADVICE)
            return Target.of(move.use, self._asked[name][-1])._replace(manifest=manifest)
        ref = entry.get("ref") or ("" if known else entry["successor"].partition("@")[2])
        if not known and not ref:
            raise CodemodsError(f"facts.{_TABLE}, {move.use.name}: give the successor as {name}@VERSION")
        return Target(ref, ref, manifest) if ref else Target.of(move.use, known[-1])


def _command_in_words(script: str) -> str:
    """Give its program and subcommand, unless an expression chooses one of them."""
    start = " ".join(script.split()[:2])
    return "the command that it ran" if "${{" in start else start


def _setup_step(move: Move, name: str, target: Target) -> object:
    """Give the step that takes over the inputs, since the old one becomes a script."""
    comment = f"  # {target.label}" if target.label != target.ref else ""
    step: dict[str, object] = {"uses": yaml.Fragment(f"{name}@{target.ref}{comment}")}
    if condition := move.step.get("if"):
        step["if"] = condition
    if inputs := move.inputs.take_all():
        step["with"] = inputs
    return step


def _insert_before(edit: yaml.Editor, move: Move, step: object) -> None:
    node = move.step.node
    if node.anchor or node.parent is None:
        raise move.decline("an anchor shares the step", "write it out in each job")
    edit.append(node.parent, step, before=node)
