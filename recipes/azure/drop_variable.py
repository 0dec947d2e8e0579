from codemods import Decline, File, azure, param
from codemods.azure.blocks import commented_neighbours, delete_all
from codemods.azure.reads import first_reader
from codemods.azure.structure import is_directive, job_of, nodes_in
from codemods.languages import yaml

_SERVICE_PREFIXES = ("system.", "agent.", "build.", "pipeline.", "azp_", "vsts_")


class DropVariable(azure.AzureRecipe):
    """Remove a job's variable, where neither the job nor any template that it reaches reads it.

    A script in the repository that reads the variable from the environment cannot be seen.
    """

    name: str = param("The variable.")
    value: str | None = param("Only where it has this value.", default=None)

    def visit(self, file: File) -> None:
        root = yaml.read(file).root
        for block in (node for node in nodes_in(root) if node.name == "variables"):
            if nodes := self._definitions(block):
                with yaml.change(file, f"Drop the variable {self.name}", nodes[0]) as edit:
                    job = job_of(block)
                    if job is None or block not in azure.entries(job):
                        raise Decline(f"{self.name} is not one job's variable here", "remove it by hand")
                    if self.name.lower().startswith(_SERVICE_PREFIXES):
                        raise Decline(f"Azure itself may read {self.name}", "remove it by hand")
                    if reader := first_reader(file.workspace, job, self.name):
                        node, how = reader
                        raise Decline(f"{self.name} stays, since {node.file.path}:{node.line} {how}")
                    is_emptied = len(nodes) == len([*azure.entries(block), *azure.items(block)])
                    is_inserted = any(is_directive(each) and each.text for each in block.walk())
                    blocks = [block, *filter(is_directive, block.walk())]
                    holds_more = is_inserted or any(map(commented_neighbours, blocks))
                    delete_all(edit, [block] if is_emptied and not holds_more else nodes)

    def _definitions(self, block: yaml.Node) -> list[yaml.Node]:
        defined = [(entry, entry.name, entry.text) for entry in azure.entries(block)]
        defined += [(item, item.text_at("name"), item.text_at("value")) for item in azure.items(block)]
        named = ((node, value) for node, name, value in defined if name.lower() == self.name.lower())
        return [node for node, value in named if self.value in (None, value)]
