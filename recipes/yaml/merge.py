from itertools import pairwise

from codemods import Decline, param
from codemods.languages import yaml
from codemods.languages.yaml.resolving import value_at

from ._base import EntryRecipe, holds, in_place_of, noted

_NULL = ("", "~", "null", "Null", "NULL")


class Merge(EntryRecipe):
    """Merge a fragment into the value at a path: keys into mappings, and items into lists.

    It removes nothing: a list or mapping is never replaced by another kind of value.
    """

    value: yaml.Template = param("The fragment, as YAML text.")
    key: list[str] = param("Keys that tell which item of a list is which.", default=["name"])
    overwrite: bool = param(
        "Replace values that differ. Otherwise only what is missing is added.", default=True
    )

    def edit(self, edit: yaml.Editor, node: yaml.Node) -> None:
        if not self.value.is_left_out(node):
            self._merge(edit, node, self.value.at(node).node)

    def _merge(self, edit: yaml.Editor, node: yaml.Node, new: yaml.Node) -> None:
        old = yaml.followed(node)
        if not new.source or node.same_as(new):
            return  # `key:` only asks for the key to be there
        if old.source in _NULL or not (_is_collection(old) or _is_collection(new)):
            if (self.overwrite or not old.source) and not old.same_as(new):
                edit.set(node, noted(edit, in_place_of(node, yaml.Fragment.of(new))))
        elif type(old) is not type(new):
            if self.overwrite or new.children:
                reason = f"a {_kind(new)} cannot be merged into a {_kind(old)}"
                raise Decline(reason, "write both in one form, or use yaml.set", line=node.line)
        elif old is not node:
            self._require_merged(old, new, node)
        else:
            _refuse_split_option(node, new)
            for child in new.children:
                self._merge_entry(edit, node, child)

    def _merge_entry(self, edit: yaml.Editor, node: yaml.Node, child: yaml.Node) -> None:
        twins = self._twins(node, child)
        inherited = value_at(node, child.name) if child.key else None
        if len(twins) > 1:
            raise Decline(
                "several entries there have the same name", "edit the one by its path", line=twins[1].line
            )
        if twins:
            self._merge(edit, twins[0], child)
        elif inherited and (_is_collection(inherited) or _is_collection(child)):
            self._require_merged(inherited, child, node)
        elif inherited and not (self.overwrite and child.source and not inherited.same_as(child)):
            return
        elif child.key:
            edit.insert(node, noted(edit, yaml.Fragment.entry_of(child)))
        elif not holds(node, child):
            if any(_is_part_of(child, item) for item in node.children):
                edit.note("the new item repeats a part of another; if they are one, name their key with key")
            edit.insert(node, noted(edit, yaml.Fragment.entry_of(child).among(node.children)))

    def _require_merged(self, shared: yaml.Node, new: yaml.Node, user: yaml.Node) -> None:
        """An edit of a shared value would reach its other users, and a key beside it would hide it."""
        trial = yaml.Editor()
        self._merge(trial, shared, new)
        if trial.drafts:
            reason = "the value comes from an alias or a merge key"
            raise Decline(reason, "edit the anchor's definition", line=user.line)

    def _twins(self, node: yaml.Node, child: yaml.Node) -> list[yaml.Node]:
        if child.key:
            return [entry for entry in node.children if entry.name == child.name]
        key = next((key for key in self.key if child.get(key)), "")
        names = {item: value_at(item, key) for item in node.children if key}
        return [item for item, name in names.items() if name and name.text == child.text_at(key)]


def _refuse_split_option(old: yaml.Node, new: yaml.Node) -> None:
    """Adding only the missing half of `--set, b` to a list of arguments would change the command."""
    if not isinstance(new, yaml.Sequence):
        return
    for option, value in pairwise(new.children):
        is_pair = option.text.startswith("-") and value.text and not value.text.startswith("-")
        if is_pair and holds(old, option) != holds(old, value):
            reason = f"the list has only one of {option.text} and {value.text}, which may belong together"
            raise Decline(reason, "use yaml.set", line=old.line)


def _is_part_of(new: yaml.Node, item: yaml.Node) -> bool:
    pairs = [(entry, item.get(entry.name)) for entry in new.children if entry.key]
    return bool(pairs) and all(other and other.same_as(entry) for entry, other in pairs)


def _is_collection(node: yaml.Node) -> bool:
    return isinstance(node, yaml.Mapping | yaml.Sequence)


def _kind(node: yaml.Node) -> str:
    if isinstance(node, yaml.Mapping):
        return "mapping"
    return "list" if isinstance(node, yaml.Sequence) else "single value"
