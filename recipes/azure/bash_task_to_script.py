from typing import Literal

from codemods import Decline, File, Retired, param
from codemods.azure.structure import STEP_SETTINGS, scalars
from codemods.languages import yaml

from ._scripts import INPUTS, ScriptRecipe, check_keys, is_bash_task, script_of


class BashTaskToScript(ScriptRecipe):
    """Write each `Bash@3` task that has an inline script as a `bash:` or `script:` step.

    `bash:` is short for that task, so the meaning stays. `script:` is another task, which runs cmd.exe on
    Windows: with it, a step is declined unless each pool that may run it is known to be Linux or macOS.
    """

    key: Literal["bash", "script"] = param("The shortcut to write.", default="bash")

    def looks_for(self) -> str:
        return "a Bash@3 task"

    def retires(self) -> list[Retired]:
        task = Retired("Bash@3", ignore_case=True, reason="it is not in a list named steps")
        return [] if self.jobs or self.containing else [task]

    def visit(self, file: File) -> None:
        steps = [step for steps in self.step_lists(file) for step in steps if _is_any_version(step)]
        for step in steps:
            scripts = [each for each in step.walk() if each.name == "script"]
            if any(map(self.is_chosen, scripts)):
                with yaml.change(file, f"Use {self.key}:", step) as edit:
                    self._convert(file, edit, step)
        tasks = (each for each in scalars(yaml.read(file).root) if each.name == "task")
        file.dismiss_all_but((each.start, each.end) for each in tasks if each.parent not in steps)

    def _convert(self, file: File, edit: yaml.Editor, step: yaml.Node) -> None:
        if not is_bash_task(step):
            raise Decline("the task is pinned to one version, which a shortcut cannot say")
        check_keys(step, ("task", "inputs", *STEP_SETTINGS), STEP_SETTINGS)
        script, task, inputs = script_of(step), step.get("task"), step.get("inputs")
        if inputs:
            check_keys(inputs, ("targetType", "script", *INPUTS))
        if not script or not task or not inputs:
            raise Decline("the task may not run its inline script", "see to its targetType and script")
        if self.key == "script":
            self.check_script_is_bash(file, step)
        first = yaml.Fragment.entry_of(script, comments_above=False)
        first = yaml.Fragment(self.key + first.text[(first.node.children[0].key or first.node).end :])
        others = "".join(yaml.Fragment.entry_of(each).text for each in inputs.children if each.name in INPUTS)
        comments = (each.text for node in (task, inputs) for each in yaml.comments_in(node))
        if any(text not in first.text + others for text in comments) or _has_comment_above(inputs):
            raise Decline("a comment in the task would have no place", "move it above the step")
        edit.delete(task)
        edit.delete(inputs)
        edit.insert(step, first, before=step.children[0])
        if others:
            edit.insert(step, yaml.Fragment(others), before=inputs)


def _is_any_version(step: yaml.Node) -> bool:
    return step.text_at("task").lower().partition(".")[0] == "bash@3"


def _has_comment_above(entry: yaml.Node) -> bool:
    return yaml.Fragment.entry_of(entry).text.startswith("#")
