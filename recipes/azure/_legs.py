"""Finding legs in both forms: a `strategy: matrix`, and the lists of a `jobMatrix` parameter."""

import re
from collections.abc import Iterator

from codemods import Decline, File, Regex, Workspace, azure, param
from codemods.azure.expressions import reads_in
from codemods.azure.reads import related_scalars
from codemods.azure.structure import declaration_of, default_of, is_pipeline
from codemods.languages import yaml


class LegRecipe(azure.AzureRecipe):
    name: str = param("The leg.")
    jobs: Regex | None = param(
        "Only where the job's id, or the list's name, has a match of this.", default=None
    )
    parameter: str = param("The parameter that holds the lists of legs.", default="jobMatrix")

    def matrices(self, file: File) -> Iterator[yaml.Node]:
        root = yaml.read(file).root
        if root is None or not is_pipeline(root):
            return
        named = [
            (job.children[0].text, matrix)
            for job in (root, *azure.jobs(root))
            for strategy in azure.entries(job)
            for matrix in azure.entries(strategy)
            if (strategy.name, matrix.name) == ("strategy", "matrix")
        ]
        lists = default_of(declaration_of(root, self.parameter))
        if isinstance(lists, yaml.Sequence):
            named.append((self.parameter, lists))
        elif lists:
            named += [(each.name, each) for each in lists.children if isinstance(each, yaml.Sequence)]
        yield from (
            node for name, node in named if node and node.children and re.search(self.jobs or "", name)
        )


def legs_named(matrix: yaml.Node, name: str) -> list[yaml.Node]:
    if isinstance(matrix, yaml.Mapping):
        return [leg for leg in azure.entries(matrix) if leg.name.lower() == name.lower()]
    jobs = azure.jobs(matrix.file.root)
    ids = {key for job in jobs for read in reads_in(job.children[0]) for key in read.path[1:]}
    if any(_names_of(leg, ids) for leg in matrix.children):
        return [leg for leg in matrix.children if name in _names_of(leg, ids)]
    values = [each for leg in matrix.children for each in leg.children if each.text == name]
    if len({each.name for each in values}) > 1:
        reason = f"the legs have no names, and {name} stands under several keys"
        raise Decline(reason, "change the list by hand", line=values[0].line)
    return [each.parent for each in values if each.parent]


def _names_of(leg: yaml.Node, keys_in_ids: set[str]) -> list[str]:
    """List what an item of a list goes by: its label, and its name or else its parts of the jobs' ids."""
    if isinstance(leg, yaml.Scalar):
        return [leg.text]
    is_nested = len(leg.children) == 1 and isinstance(leg.children[0], yaml.Mapping)
    labels = [each.name for each in leg.children[:1] if is_nested or not each.source]
    names = [each.text for each in leg.children if each.name.lower() == "name"]
    in_ids = [each.text for each in leg.children if each.name.lower() in keys_in_ids]
    return [*labels, *(names or in_ids)]


def check_leg_unread(workspace: Workspace, leg: yaml.Node) -> None:
    """Decline the removal of a matrix's leg if an expression reads its outputs or tests for its name."""
    name = re.escape(leg.name)
    read = re.compile(
        rf"outputs\[\s*'(?:\w+\.)?{name}\.[^'.]+\.|Job(?:Display)?Name.*[' ]{name}'", re.IGNORECASE
    )
    for scalar in related_scalars(workspace, leg.file.path):
        if read.search(scalar.text):
            reason = f"{scalar.file.path}:{scalar.line} needs the leg {leg.name}, which would go"
            raise Decline(reason, "change that first")
