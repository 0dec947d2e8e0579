"""What the recipes for steps share."""

import re
from collections.abc import Callable, Iterator

from codemods import CodemodsError, Decline, File, Regex, Workspace, azure, param
from codemods.azure import macros
from codemods.azure.called import with_called_scripts
from codemods.azure.steps import is_step
from codemods.azure.structure import inputs_of, is_directive, job_of, key_of, nodes_in
from codemods.azure.templates import with_templates
from codemods.languages import yaml

# An input such as `cacheHitVar` tells a task which variable to set.
_NAMES_VARIABLE = re.compile(r"(?:var|variable)(?:name)?$|^outputs?(?:name)?$", re.IGNORECASE)
STEP = "by its template's file name, its task, its name or its displayName"


class StepRecipe(azure.AzureRecipe):
    jobs: Regex | None = param(
        "Only in jobs whose id has a match of this, and not in the templates that they call.", default=None
    )

    def step_lists(self, file: File) -> Iterator[list[yaml.Node]]:
        for steps in azure.step_lists(yaml.read(file).root):
            job = job_of(steps[0]) if steps else None
            if not self.jobs or (job and re.search(self.jobs, job.children[0].text)):
                yield steps

    def decline_in_templates(
        self, file: File, steps: list[yaml.Node], name: str, needs_edit: Callable[[list[yaml.Node]], bool]
    ) -> None:
        """`jobs` leaves a chosen job's templates as they are, since other jobs may call them too."""
        if not self.jobs:
            return
        for call in steps:
            for template in with_templates(file.workspace, call)[1:]:
                if any(map(needs_edit, azure.step_lists(template))):
                    reason = f"{name} is in {template.file.path}, which other jobs may call too"
                    file.decline(call.line, reason, "run the recipe on that file without jobs")


class BesideStep(StepRecipe):
    after: str = param(
        f"The step that it follows, {STEP}, or as `checkout`. Of several, the last.", default=""
    )
    before: str = param("The step that it precedes. Of several, the first.", default="")
    required: bool = param("Decline a job that lacks that step.", default=False)

    def validate(self) -> None:
        if bool(self.after) == bool(self.before):
            raise CodemodsError("give one of after and before")

    def looks_for(self) -> str:
        return f"the step {self.after or self.before}"

    def decline_elsewhere(self, file: File, name: str, is_done: Callable[[yaml.Node], bool]) -> None:
        """Report such steps in lists of other names, since the job that runs them is not known."""
        if self.jobs:
            return
        root = yaml.read(file).root
        known = {step for steps in azure.step_lists(root) for step in steps}
        for step in steps_anywhere(root, name):
            is_other = step.get("template") and not key_of(step).lower().endswith("steps")
            if step not in known and not step.key and step.parent and not is_other and not is_done(step):
                file.decline(step.line, f"{name} is not in a job's own steps", "change this list by hand")

    def anchor(self, file: File, steps: list[yaml.Node]) -> yaml.Node | None:
        found = self.candidates(steps)
        if not found and self.required and steps:
            file.decline(steps[0].line, f"these steps lack {self.after or self.before}")
        return found[0] if found else None

    def candidates(self, steps: list[yaml.Node]) -> list[yaml.Node]:
        """List the steps of that name, the best first."""
        name = self.after or self.before
        found = [
            step
            for step in steps
            if is_step(step, name) or (name == "checkout" and step.text_at(name) not in ("", "none"))
        ]
        return found[::-1] if self.after else found


def steps_anywhere(root: yaml.Node | None, name: str) -> Iterator[yaml.Node]:
    """Find the steps of that name in any list, as in a template's argument or a parameter's default."""
    for node in nodes_in(root):
        is_work = any(map(node.get, ("task", "template", "script", "bash", "pwsh", "powershell")))
        if is_work and is_step(node, name):
            yield node


def check_one_step(item: yaml.Node) -> None:
    if len(item.children) > 1 and is_directive(item.children[0]):
        raise Decline("its branches hold different steps", "change them by hand", line=item.line)


def steps_run_by(workspace: Workspace, step: yaml.Node) -> list[yaml.Node]:
    """List the step, and the steps of the templates that it runs."""
    templates = with_templates(workspace, step)[1:]
    return [step, *(inner for each in templates for steps in azure.step_lists(each) for inner in steps)]


def text_run_by(workspace: Workspace, step: yaml.Node) -> str:
    """Give the step and its templates, with the repository's scripts that they call."""
    return with_called_scripts(workspace, "\n".join(part.source for part in with_templates(workspace, step)))


def readers_of(workspace: Workspace, step: yaml.Node) -> re.Pattern[str] | None:
    """Make a pattern for a read of the step's outputs, or of a variable that it sets."""
    steps = steps_run_by(workspace, step)
    names = filter(None, (each.text_at("name") for each in steps))
    reads: list[str] = []
    for name in map(re.escape, names):
        reads += (
            rf"(?:\$\(|variables\.|\['(?:[^']*\.)?){name}\.\w",
            rf"(?:\$\{{?|env:|%)(?-i:{name.upper()}_)",
        )
    variables = macros.SETS_VARIABLE.findall(text_run_by(workspace, step))
    inputs = (each for inner in steps for each in inputs_of(inner))
    variables += (each.text for each in inputs if each.text and _NAMES_VARIABLE.search(each.name))
    # Another step may set the same variable, which is no read.
    reads += (f"(?<!variable=)(?:{macros.readers_of(name).pattern})" for name in variables)
    return re.compile("|".join(reads), re.IGNORECASE) if reads else None
