"""What the recipes for script steps share."""

import re
from typing import Literal

from codemods import Decline, File, Regex, azure, param
from codemods.azure.scripts import systems_of
from codemods.azure.structure import is_directive, job_of
from codemods.languages import yaml

from ._steps import StepRecipe

# What the shortcuts and the Bash task both take as inputs.
INPUTS = ("workingDirectory", "failOnStderr")


class ScriptRecipe(StepRecipe):
    containing: Regex | None = param("Only steps whose script has a match of this.", default=None)
    assume: Literal["unknown", "linux", "macos", "windows"] = param(
        "The system of a pool whose name does not tell it.", default="unknown"
    )

    def is_chosen(self, script: yaml.Node) -> bool:
        return not self.containing or re.search(self.containing, script.text) is not None

    def check_script_is_bash(self, file: File, step: yaml.Node) -> None:
        """`script:` runs in cmd.exe on Windows, and in bash elsewhere."""
        around = [each.name for each in (job_of(step) or step).ancestors()]
        is_handed_on = "parameters" in around and not job_of(step)
        found = {"unknown"} if is_handed_on else systems_of(file.workspace, step)
        systems = {self.assume if system == "unknown" else system for system in found}
        if "windows" in systems:
            raise Decline("the step may run on Windows, where `script:` means cmd.exe", line=step.line)
        if "unknown" in systems:
            raise Decline("the job's system cannot be told from its pool", "give assume", line=step.line)


def is_bash_task(step: yaml.Node) -> bool:
    return step.text_at("task").lower() == "bash@3"


def script_of(step: yaml.Node) -> yaml.Node | None:
    """Give the text of `script:`, `bash:` or an inline Bash task, unless it stands under a `${{ if }}`."""
    if not is_bash_task(step):
        return step.get("script") or step.get("bash")
    is_inline = step.text_at("inputs", "targetType").lower() == "inline"
    return step.get("inputs", "script") if is_inline else None


def check_keys(mapping: yaml.Node, known: tuple[str, ...], conditional: tuple[str, ...] = ()) -> None:
    """Only the `conditional` keys may stand under a `${{ if }}`."""
    for child in mapping.children:
        if not is_directive(child):
            if child.name not in known:
                raise Decline(f"the step has {child.name}, which is not known to carry over", line=child.line)
        elif child.text or any(each.name not in conditional for each in azure.entries(child)):
            raise Decline("the step's inputs depend on a ${{ }} block", "change it by hand", line=child.line)
