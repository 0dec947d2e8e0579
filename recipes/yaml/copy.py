import re

from codemods import Decline, Edit, File, param
from codemods.languages import yaml
from codemods.languages.yaml.captures import with_text_replaced
from codemods.languages.yaml.nodes import parts_in

from ._base import holds
from ._placing import PlacingRecipe

_NOT_IN_NUMBER = r"(?!(?<=\d)\d)"


class Copy(PlacingRecipe):
    """Copy an entry or list item, unless the copy is there. By default it goes after the original."""

    replace: dict[str, str] = param(
        "OLD=NEW: text to change in the copy, in its keys too. A number is never split: 3.9 leaves 13.9.",
        default={},
    )
    key: str = param("The copy's key.", default="")

    def edit_all(self, file: File, matches: list[yaml.Match]) -> None:
        for match in matches:
            with self.change(file, self.describe_edit(match.node), match) as edit:
                self._copy(edit, file, match.node)

    def _copy(self, edit: yaml.Editor, file: File, node: yaml.Node) -> None:
        collection, after, before = self.place(node)
        copy = with_text_replaced(yaml.Fragment.entry_of(node), self._edits, keep_aliases=True)
        entry = copy.node.children[0]
        if self.key or (isinstance(collection, yaml.Sequence) and entry.key):
            if isinstance(collection, yaml.Sequence):
                copy = yaml.Fragment.of(entry).item
            else:
                copy = yaml.Fragment.of({self.key: entry})
            entry = copy.node.children[0]
        if not (yaml.has_key(collection, entry.name) if entry.key else holds(collection, entry)):
            self._check_aliases(node)
            edit.insert(collection, copy, after=after, before=before)
        elif (taken := collection.get(entry.name)) and taken is not node and not taken.same_as(entry):
            file.note(taken.line, f"{entry.name} is there already, with another value that stays")

    def _check_aliases(self, node: yaml.Node) -> None:
        """Text that comes through an alias is shared with the original, so it cannot be replaced."""
        waiting, seen = [node], {node}
        while waiting:
            holder = waiting.pop()
            for part in parts_in(holder):
                if part is holder.key:
                    continue
                shared = "" if holder is node else part.text
                if isinstance(part, yaml.Alias) and part.target and not node.holds(part.target):
                    shared = part.label
                    if part.target not in seen:
                        seen.add(part.target)
                        waiting.append(part.target)
                if self._edits(shared):
                    raise Decline("text to replace comes through an alias", "copy it by hand")

    def _edits(self, text: str) -> list[Edit]:
        pattern = "|".join(map(re.escape, sorted(self.replace, key=len, reverse=True)))
        found = re.finditer(rf"{_NOT_IN_NUMBER}(?:{pattern}){_NOT_IN_NUMBER}", text)
        return [Edit(*each.span(), self.replace[each[0]]) for each in found if each[0]]
