from codemods import File, Retired
from codemods.azure.structure import STEP_SETTINGS, is_directive, scalars
from codemods.languages import yaml

from ._scripts import INPUTS, ScriptRecipe, check_keys, is_bash_task, script_of


class ScriptToBashTask(ScriptRecipe):
    """Write `script:` and `bash:` steps as the task `Bash@3`.

    `bash:` is short for that task, so its meaning stays. `script:` is short for `CmdLine@2`, so `--verify`
    reports another task. It runs bash too, but not on Windows: such a step is declined unless each pool that
    may run it is known to be Linux or macOS.
    """

    def looks_for(self) -> str:
        return "a script: or bash: step"

    def retires(self) -> list[Retired]:
        shortcut = Retired(
            r"\b(?:script|bash)(?=['\"]? *:)",
            "a script: or bash: step",
            regex=True,
            reason="only a plain step in a list named steps is converted",
            unless=r"targetType: inline,?(?:\s+#.*)*\s+script",
        )
        return [] if self.jobs or self.containing else [shortcut]

    def visit(self, file: File) -> None:
        steps = [step for steps in self.step_lists(file) for step in steps if not is_bash_task(step)]
        seen = [script for script in map(script_of, steps) if script]
        for script in filter(self.is_chosen, seen):
            with yaml.change(file, "Use the Bash task", script) as edit:
                self._convert(file, edit, script)
        keys = (
            each for each in scalars(yaml.read(file).root) if each.is_key and each.text in ("script", "bash")
        )
        handled = {script.key for script in seen}
        file.dismiss_all_but((key.start, key.end) for key in keys if _is_a_steps(key) and key not in handled)

    def _convert(self, file: File, edit: yaml.Editor, script: yaml.Node) -> None:
        step = next(script.ancestors())
        check_keys(step, (script.name, *INPUTS, *STEP_SETTINGS), STEP_SETTINGS)
        if script.name == "script":
            self.check_script_is_bash(file, step)
        moving = [script, *(each for each in step.children if each.name in INPUTS)]
        inputs = yaml.Fragment(
            "targetType: inline\n" + "".join(yaml.Fragment.entry_of(e).text for e in moving)
        )
        key = inputs.node.children[1].key or inputs.node
        inputs = yaml.Fragment(inputs.text[: key.start] + "script" + inputs.text[key.end :])
        for each in moving:
            edit.delete(each)
        edit.insert(step, yaml.Fragment("task: Bash@3"), before=step.children[0])
        edit.insert(step, inputs.entry("inputs"))


def _is_a_steps(key: yaml.Node) -> bool:
    """Tell whether the key stands in a list's item, at any depth of `${{ if }}`."""
    return not next(each for each in key.ancestors() if not is_directive(each)).key
