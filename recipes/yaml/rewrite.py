from codemods import CodemodsError, param
from codemods.languages import yaml
from codemods.languages.yaml.rewriting import rewrite

from ._base import EntryRecipe


class Rewrite(EntryRecipe):
    """Make all the edits that turn `old` into `new` at each match, or decline it.

    Both hold entries of the match's list or mapping or, if the match is a step or another item, of the
    match itself. What is deleted or overwritten must be as `old` has it. Entries that neither names stay.
    """

    old: yaml.Template = param("The entries or items as they are. <% ... %> stands for any text or value.")
    new: yaml.Template = param("What they become. {} or [] deletes them.")

    def validate(self) -> None:
        old, new = self.old.node, self.new.node
        if type(old) is not type(new) or not isinstance(old, yaml.Mapping | yaml.Sequence):
            raise CodemodsError("old and new must both be mappings, or both be lists")

    def edit(self, edit: yaml.Editor, node: yaml.Node) -> None:
        rewrite(edit, self.old.at(node).node, self.new.node, node)
