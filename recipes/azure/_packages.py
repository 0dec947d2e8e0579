"""What the recipes for lists of packages share."""

import re
from fnmatch import fnmatchcase

from codemods import Decline, File, azure, param
from codemods.azure.expressions import reads_below
from codemods.languages import yaml


class PackageRecipe(azure.AzureRecipe):
    name: str = param("The package.")
    list_: str = param("The parameter. A * stands for any text.", default="aptPackages")

    def looks_for(self) -> str:
        return f"the parameter {self.list_}"

    def applies_to(self, file: File) -> bool:
        """A file that holds nothing but parameters counts too."""
        sections = re.findall(r"^[^\s#-][^:\n]*", file.text, re.MULTILINE)
        return sections == ["parameters"] or super().applies_to(file)

    def is_list(self, name: str) -> bool:
        return fnmatchcase(name.lower(), self.list_.lower())

    def declarations(self, root: yaml.Node | None) -> list[yaml.Node]:
        return [node for name, node in azure.declared_parameters(root).items() if self.is_list(name)]

    def arguments(self, root: yaml.Node | None) -> list[yaml.Node]:
        """Find the lists of that name that the file gives to templates."""
        given = (
            entry for call in azure.template_calls(root) for entry in azure.entries(call.get("parameters"))
        )
        return [entry for entry in given if self.is_list(entry.name)]


def check_not_indexed(declaration: yaml.Node) -> None:
    """Adding or removing an item moves those after it."""
    name = declaration.name or declaration.text_at("name")
    for scalar, read in reads_below(declaration.file.documents[0], "parameters", name):
        if len(read.path) > 2 and read.path[2].isdecimal():
            reason = "the file reads an item of the list by its position"
            raise Decline(reason, "change the list by hand", line=scalar.line)
