from typing import Literal

from codemods import CodemodsError, File, azure, param
from codemods.azure.conditions import clauses, extend_condition
from codemods.languages import yaml


class ExtendCondition(azure.AzureRecipe):
    """Join a clause to the condition of stages, jobs or steps. A missing one counts as `succeeded()`."""

    path: yaml.Path = param("The stages, jobs or steps, such as $..[?@.job=='test'].")
    clause: str = param("The expression to add.")
    join: Literal["and", "or"] = param("How it is joined.", default="and")

    def validate(self) -> None:
        call = f"and({self.clause})"
        if not self.clause.strip() or len(clauses(call) or ()) != 1 or call.count("'") % 2:
            raise CodemodsError(f"{self.clause!r} is not one expression: check its brackets and quotes")

    def looks_for(self) -> str:
        return str(self.path)

    def visit(self, file: File) -> None:
        for match in self.path.find(file):
            with yaml.change(file, "Extend the condition", match) as edit:
                extend_condition(edit, match.node, self.clause.strip(), self.join)
