import re
from collections.abc import Iterator

from codemods import Decline, File, Retired, azure, param
from codemods.azure.blocks import delete_all
from codemods.azure.reads import related_files, related_scalars
from codemods.azure.steps import is_step
from codemods.azure.structure import nodes_in
from codemods.azure.templates import with_templates
from codemods.languages import yaml

from ._steps import STEP, StepRecipe, check_one_step, readers_of, steps_anywhere, text_run_by

_SETS_COMPUTED = re.compile(
    r"task\.setvariable[^\]\n]*?variable=[\w.]*[$%{]|task\W+Azure(?:KeyVault|AppConfiguration(?:Export)?)@",
    re.IGNORECASE,
)


class RemoveStep(StepRecipe):
    """Remove a step with its comments, and a `${{ if }}` that held nothing else.

    A step is declined if the YAML reads its outputs, or a variable that it sets, itself or through a script
    in the repository. A variable that a task sets cannot be seen unless an input names it, as `cacheHitVar`
    does. A download that names the step's artifact gets a note.
    """

    step: str = param(f"The step, {STEP}.")

    def looks_for(self) -> str:
        return f"the step {self.step}"

    def retires(self) -> list[Retired]:
        called, reason = f"the step {self.step}", "it is not in a list named steps"
        retired = Retired(self.step, called, ignore_case=True, reason=reason, advice="remove it by hand")
        return [retired] if self.step and not self.jobs else []

    def visit(self, file: File) -> None:
        for steps in self.step_lists(file):
            self.decline_in_templates(file, steps, self.step, lambda inner: bool(self._going(inner)))
            if going := self._going(steps):
                with yaml.change(file, f"Remove {self.step}", going[0], spacing="neighbours") as edit:
                    for step in going:
                        check_one_step(step)
                        _check_unread(file, step, going)
                        for use in _downloads_from(file, step):
                            edit.note(f"{use.file.path}:{use.line} may need the artifact {use.text}")
                    delete_all(edit, going)
                    if going == steps:
                        edit.note("no step is left here")
                for step in going:
                    file.dismiss(step.start, step.end)  # it is gone, or declined already
        left = steps_anywhere(yaml.read(file).root, self.step)
        file.dismiss_all_but((each.start, each.end) for each in left)

    def _going(self, steps: list[yaml.Node]) -> list[yaml.Node]:
        return [step for step in steps if is_step(step, self.step)]


def _check_unread(file: File, step: yaml.Node, going: list[yaml.Node]) -> None:
    parts = with_templates(file.workspace, step)
    if _SETS_COMPUTED.search(text_run_by(file.workspace, step)):
        raise Decline("the step sets a variable whose name is computed", "remove it by hand", line=step.line)
    pattern = readers_of(file.workspace, step)
    if pattern is None:
        return
    for scalar in related_scalars(file.workspace, file.path):
        if pattern.search(scalar.text) and not any(each.holds(scalar) for each in going + parts):
            reason = f"{scalar.file.path}:{scalar.line} reads what the step sets"
            raise Decline(reason, "change that first", line=step.line)


def _downloads_from(file: File, step: yaml.Node) -> Iterator[yaml.Node]:
    """Find where a step downloads an artifact under a name that this one publishes."""
    parts = with_templates(file.workspace, step)
    names = {each.text.lower() for part in parts for each in _artifacts(part, "publish")}
    if not names:
        return
    for root in related_files(file.workspace, file.path):
        yield from (each for each in _artifacts(root, "download") if each.text.lower() in names)


def _artifacts(root: yaml.Node | None, verb: str) -> Iterator[yaml.Node]:
    """List the artifacts' names in the shortcut of that name, and in the tasks that start with it."""
    for step in nodes_in(root):
        if step.get(verb) or step.text_at("task").lower().startswith(verb):
            fields = azure.entries(step.get("inputs") or step)
            yield from (each for each in fields if each.name.lower() in ("artifact", "artifactname"))
