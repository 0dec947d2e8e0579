import re
from collections.abc import Iterator
from typing import Literal

from codemods import File, azure, param
from codemods.azure.structure import declaration_of, default_of
from codemods.languages import yaml

_SPECIFIER = re.compile(r"[<>=~!]")


class QuotePipSpecifiers(azure.AzureRecipe):
    """Put quotes around pip requirements that hold a version, such as numpy>=1.21. The data stays equal."""

    list_: str = param(
        "The parameter that lists them, in its default or in a template's argument.", default="pipModules"
    )
    style: Literal["single", "double"] = param("The quotes.", default="double")

    def looks_for(self) -> str:
        return f"a requirement with a version in {self.list_}"

    def visit(self, file: File) -> None:
        if self.list_.lower() not in file.text.lower():
            return
        inside = (
            node for each in self._lists(yaml.read(file).root) for node in each.walk() if node is not each
        )
        for node in dict.fromkeys(inside):
            if isinstance(node, yaml.Scalar) and node.is_string and _SPECIFIER.search(node.text):
                with yaml.change(file, f"Quote {node.text}", node) as edit:
                    edit.requote(node, "'" if self.style == "single" else '"')

    def _lists(self, root: yaml.Node | None) -> Iterator[yaml.Node]:
        name = self.list_.lower()
        if default := default_of(declaration_of(root, name)):
            yield default
        for call in azure.template_calls(root):
            if arguments := call.get("parameters"):
                yield from (node for node in arguments.walk() if node.name.lower() == name)
