import re
from itertools import groupby

from codemods import Decline, Edit, File, param
from codemods.azure.called import with_called_scripts
from codemods.azure.structure import STEP_SETTINGS, job_of, variables_by_leg
from codemods.azure.templates import static_variables
from codemods.languages import yaml

from ._one_shell import check_nothing_handed_on, check_one_shell
from ._scripts import INPUTS, ScriptRecipe, check_keys, is_bash_task, script_of

_PER_STEP = ("name", "continueOnError", "retryCountOnTaskFailure", "timeoutInMinutes")


class JoinScripts(ScriptRecipe):
    """Join neighbouring bash steps into the first of them. This changes how a failure stops them.

    A step fails if its last command does, and the steps after it are then skipped. In a joined script, the
    later commands run all the same, and only the last one can fail the step. `--verify` reports a difference.

    Steps with the same condition, environment and folder are joined. One is declined if the script before it
    would reach into it (`cd`, `export`, `exit`), or may set a variable that only later steps see. The
    repository's scripts that it calls are read for such variables too.
    """

    display_name: str = param("The joined step's displayName. Default: that of the first.", default="")

    def looks_for(self) -> str:
        return "neighbouring script steps"

    def visit(self, file: File) -> None:
        for steps in self.step_lists(file):
            for parent in dict.fromkeys(step.parent for step in steps if step.parent):
                for is_chosen, run in groupby(parent.children, self._is_candidate):
                    if not is_chosen:
                        continue
                    for group in self._groups(file, list(run)):
                        with yaml.change(file, f"Join {len(group)} scripts", group[0]) as edit:
                            self._join(edit, group)

    def _is_candidate(self, step: yaml.Node) -> bool:
        script = script_of(step)
        return script is not None and self.is_chosen(script)

    def _groups(self, file: File, run: list[yaml.Node]) -> list[list[yaml.Node]]:
        groups = [run[:1]]
        for step in run[1:]:
            try:
                self._check(file, groups[-1], step)
                groups[-1].append(step)
            except Decline as why:
                file.decline(step.line, f"it stays apart from the step before: {why}")
                groups.append([step])
        return [group for group in groups if len(group) > 1]

    def _check(self, file: File, group: list[yaml.Node], step: yaml.Node) -> None:
        for each in group[-1], step:
            check_keys(each, ("task", "inputs", "script", "bash", *INPUTS, *STEP_SETTINGS))
            if inputs := each.get("inputs"):
                check_keys(inputs, ("targetType", "script", *INPUTS))
            if each.get("script"):
                self.check_script_is_bash(file, each)
            if own := next(filter(each.get, _PER_STEP), None):
                raise Decline(f"one has its own {own}")
        if _settings(group[0]) != _settings(step):
            raise Decline("their conditions, environments or folders differ")
        if "variables" in step.text_at("condition"):
            raise Decline("the script before may set a variable that its condition reads")
        if any("$(" in comment or "${{" in comment for comment in _comments(step)):
            raise Decline("its comments would be expanded as a part of the script")
        between = re.findall(r"\n *(#.*)", file.text[group[-1].end : step.start])
        if any(line.rstrip() + "\n" not in _comments(step) for line in between):
            raise Decline("a comment between them belongs to neither")
        earlier, later = _text(group), _text([step])
        check_one_shell(earlier, later)
        check_nothing_handed_on(with_called_scripts(file.workspace, earlier), later, _variables(file, step))

    def _join(self, edit: yaml.Editor, group: list[yaml.Node]) -> None:
        first, script = group[0], script_of(group[0]) or group[0]
        added = "".join("".join(_comments(step)) + _text([step]) for step in group[1:])
        if isinstance(script, yaml.Scalar) and script.style == "|":
            end = len(script.text.rstrip("\n"))
            edit.edit_text(script, Edit(end, end, "\n" + added.removesuffix("\n")))
        else:
            edit.set(script, _text([first]) + added)
        if self.display_name:
            edit.put(first, "displayName", self.display_name, after=first.children[0])
        for step in group[1:]:
            edit.delete(step)
        edit.note("once joined, an earlier part that fails no longer stops the rest or fails the step")


def _variables(file: File, step: yaml.Node) -> set[str]:
    """List the variables that the YAML sets for the step, in lower case."""
    legs = variables_by_leg(job_of(step) or step.file.root or step)
    return set(static_variables(file.workspace, step)).union(*legs.values())


def _text(steps: list[yaml.Node]) -> str:
    return "".join(script.text.rstrip("\n") + "\n" for script in map(script_of, steps) if script)


def _comments(step: yaml.Node) -> list[str]:
    """List the comments that go when the step does."""
    copy = yaml.Fragment.entry_of(step)
    above = re.findall(r"#.*", copy.text[: copy.node.start])
    return [f"{text.rstrip()}\n" for text in (*above, *(each.text for each in yaml.comments_in(copy.node)))]


def _settings(step: yaml.Node) -> dict[str, object]:
    inputs = step.get("inputs") if is_bash_task(step) else None
    entries = (*step.children, *(inputs.children if inputs else ()))
    names = (*INPUTS, "condition", "enabled", "env", "target")
    return {each.name: each.content() for each in entries if each.name in names}
