from codemods import Decline, File, param
from codemods.languages import yaml
from codemods.languages.python.editor import change_in

from ._assignments import AssignmentRecipe
from ._literals import Keys, Literal
from ._mutations import may_overlap, mutations

_BY_HAND = "edit it by hand"


class SetItem(AssignmentRecipe):
    """Set a value inside the dict or list literal that is assigned to a name. A missing last key is added.

    `dict(key=value)` counts as a literal. A value that a `**` may replace is declined.
    """

    path: yaml.Path = param("The value, as a JSONPath in which $ is the literal.")

    def looks_for(self) -> str:
        return f"{self.path} in {self.name}"

    def edit(self, file: File) -> None:
        source = self.read(file)
        parents, key = self.path.split() or (None, "")
        places: list[Keys] = []
        for literal, _ in self.assigned(file, source):
            tree = Literal(literal)
            found, holders = tree.find(self.path), tree.find(parents) if parents else []
            places += (each.keys for each in found)
            places += ((*each.keys, key) for each in holders)
            for each in found:
                with change_in(file, source, f"Set {self.path} in {self.name}", each.node) as edit:
                    edit.set(each.node, self.value_like(each.node))
                    if not edit.draft.edits:
                        continue
                    if not each.is_final:
                        raise Decline("a `*`, `**` or computed key may put another value here", _BY_HAND)
                    self.note_if_computed(file, source.line(each.node), each.node)
                    self.note_quoted_number(file, source.line(each.node), each.node)
            for each in (each for each in holders if key not in each.children):
                with change_in(file, source, f"Add {self.path} to {self.name}", each.node) as edit:
                    edit.add(each.as_mapping(key), key, self.value_like(None))
                    self.note_quoted_number(file, source.line(each.node), None)
            if not found and not holders and tree.may_hide(self.path):
                file.decline(source.line(literal), "the value may be in a computed part", _BY_HAND)
        for line, keys in mutations(source, self.name, self._root):
            # Without places, the literal is in another file.
            if any(may_overlap(keys, place) for place in places) if places else keys[-1:] == (key,):
                file.decline(line, "a statement may change the item too", _BY_HAND)
