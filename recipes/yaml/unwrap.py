from codemods import Decline
from codemods.azure.expressions import reads_below
from codemods.azure.structure import loop_names
from codemods.languages import yaml
from codemods.languages.yaml.conditionals import chain_of

from ._base import PathRecipe


class Unwrap(PathRecipe):
    """Take what stands under a key, such as `${{ if }}`, and put it in the key's place."""

    def edit(self, edit: yaml.Editor, node: yaml.Node) -> None:
        holder = node.parent if isinstance(node, yaml.Sequence) and node.parent else node
        if len(chain_of(holder)) > 1:
            raise Decline("it is one branch among several", "delete the other branches first")
        if any(any(reads_below(node, name)) for name in loop_names([node])):
            raise Decline("what stands under it uses the loop's variable", "replace those uses first")
        edit.unwrap(node)
