from typing import Literal

from codemods import Decline, File, param
from codemods.languages import yaml

from ._base import EntryRecipe, holds, noted


class Insert(EntryRecipe):
    """Insert items or entries beside a match, or first or last in it, unless they are present."""

    value: yaml.Template = param("An item, a block list of several items, or the entries for a mapping.")
    where: Literal["after", "before", "first", "last"] = param(
        "With first and last, the path names the list or mapping itself.", default="after"
    )
    once: bool = param("Only before the first match in a list, or after the last.", default=False)

    def edit_all(self, file: File, matches: list[yaml.Match]) -> None:
        if self.once and self.where in ("after", "before"):
            in_order = sorted(matches, key=lambda match: match.node.start, reverse=self.where == "before")
            chosen = {match.node.parent: match for match in in_order}
            matches = [match for match in matches if chosen[match.node.parent] is match]
        super().edit_all(file, matches)

    def edit(self, edit: yaml.Editor, node: yaml.Node) -> None:
        if self.value.is_left_out(node):
            return
        collection = node if self.where in ("first", "last") else node.parent
        if collection is None:
            raise Decline("nothing can stand beside a whole document", "use where=first or where=last")
        value = self.value.at(node)
        into_mapping = isinstance(collection, yaml.Mapping) or (
            isinstance(collection, yaml.Scalar) and isinstance(value.node, yaml.Mapping)
        )
        if into_mapping:
            entries = value.as_block()
        else:
            entries = (value if value.is_block_list else value.item).among(collection.children)
        missing = [
            entry
            for entry in entries.node.children
            if not (yaml.has_key(collection, entry.name) if into_mapping else holds(collection, entry))
        ]
        if len(missing) < len(entries.node.children):
            entries = yaml.Fragment("".join(yaml.Fragment.entry_of(entry).text for entry in missing))
        elif not missing:
            raise Decline("the value is not a mapping, so it cannot go into one")
        first = next(iter(node.children), None) if self.where == "first" else None
        if missing:
            before = node if self.where == "before" else first
            edit.insert(
                collection, noted(edit, entries), after=node if self.where == "after" else None, before=before
            )
