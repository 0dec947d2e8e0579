import re

from codemods import Decline, Edit, File, param
from codemods.languages import groovy

from ._base import (
    CODE_HELP,
    StageRecipe,
    check_identifier,
    check_value,
    note_if_computed,
    pipelines_of,
    stages_named,
)

_ASSIGNS_ITEM = re.compile(r"\]\s*=(?![=~])")


class SetEnvironment(StageRecipe):
    """Set a value in `environment` blocks: in all that have it, or in one stage's.

    Where `withEnv` or `env.NAME =` sets the variable, that is declined.
    """

    name: str = param("The variable.")
    value: str = param("Its new value.")
    code: bool = param(CODE_HELP, default=False)
    add: bool = param("Add it to the stage, or else to the pipeline, if it is missing.", default=False)

    def validate(self) -> None:
        check_identifier(self.name)
        if self.code:
            check_value(self.value)

    def looks_for(self) -> str:
        return f"{self.name} in an environment block"

    def sought(self) -> list[str]:
        return [f"{re.escape(self.name)}|pipeline|stage"] if self.add else [re.escape(self.name)]

    def visit(self, file: File) -> None:
        script = groovy.read(file)
        named = [each for each in script.assignments if each.name == self.name and self.in_scope(each)]
        found = [each for each in named if each.parent and each.parent.name == "environment"]
        for assignment in found:
            with groovy.change(file, f"Set {self.name}", assignment) as edit:
                old = assignment.value
                if old.string and not self.code:
                    edit.edit_text(old.string, Edit(0, len(old.string.text), self.value))
                else:
                    source = self.value if self.code else groovy.quote(self.value)
                    edit.edit_source(Edit(old.start, old.end, source))
                if not self.code:
                    note_if_computed(file, old)
        self._decline_others(file, named)
        if not self.add:
            return
        blocks = {each.parent for each in found}
        for owner in stages_named(script, self.stage) if self.stage else pipelines_of(file):
            if owner.block("environment") not in blocks:
                with groovy.change(file, f"Add {self.name}", owner.block("environment") or owner) as edit:
                    self._add(edit, owner)

    def _decline_others(self, file: File, assignments: list[groovy.Assignment]) -> None:
        script = groovy.read(file)
        others: list[groovy.Node] = [each for each in assignments if each.receiver == "env"]
        for string in filter(self.in_scope, script.strings):
            is_pair = string.text.startswith(f"{self.name}=") and string.call in ("withEnv", "add", None)
            is_key = string.text == self.name and _ASSIGNS_ITEM.match(file.text, string.end)
            if is_pair or is_key:
                others.append(string)
        for node in others:
            file.decline(
                script.line(node), f"{self.name} is set outside an environment block", "edit it by hand"
            )

    def _add(self, edit: groovy.Editor, owner: groovy.Call) -> None:
        if not groovy.is_declarative(owner):
            raise Decline("the stage is scripted, and has no `environment`", "put `withEnv` around its steps")
        line = f"{self.name} = {self.value if self.code else groovy.quote(self.value)}"
        if block := owner.block("environment"):
            edit.insert(block, line)
        else:
            work = owner.block("steps", "stages", "parallel", "matrix")
            edit.insert(owner, f"environment {{\n\t{line}\n}}", before=work)
