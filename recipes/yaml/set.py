from codemods import File, param
from codemods.languages import yaml

from ._base import EntryRecipe, in_place_of, noted


class Set(EntryRecipe):
    """Set the value at a path, creating the last key if it is missing."""

    value: yaml.Template = param("The new value, as YAML text. Its comments and style are kept.")
    create: bool = param("Create a missing last key.", default=True)
    comment: str | None = param(
        "The comment at the end of its line, without the #. Empty text removes it.", default=None
    )

    def validate(self) -> None:
        self._parent_and_key = self.path.split() if self.create else None
        self._comment = yaml.TextTemplate(self.comment or "")

    def shortest_path(self) -> yaml.Path:
        return self._parent_and_key[0] if self._parent_and_key else self.path

    def visit(self, file: File) -> None:
        parents, key = self._parent_and_key or (None, "")
        lacking = [m for m in self.find(file, parents) if _lacks(m.node, key)] if parents else []
        # Paths start at the new entry, so its mapping is ^ as it is for one that exists.
        places = [(match, yaml.Scalar.absent_from(match.node)) for match in lacking]
        places = [(match, entry) for match, entry in places if self.is_wanted(entry, key)]
        for match, entry in places:
            with self.change(file, f"Add {self.path}", match) as edit:
                if not self.value.is_left_out(entry):
                    edit.put(
                        match.node, key, noted(edit, self.value.at(entry)), comment=self._comment.at(entry)
                    )
        if places:
            self.edit_all(file, self.matches(file))
        else:
            super().visit(file)

    def stays_inside(self) -> bool:
        # A new top-level key is an edit outside every section.
        parents = self._parent_and_key[0] if self._parent_and_key else None
        return not (self.value.has_captures or self._comment.has_captures) and str(parents) != "$"

    def describe_edit(self, node: yaml.Node) -> str:
        return f"Set {self.path}"

    def edit(self, edit: yaml.Editor, node: yaml.Node) -> None:
        if self.value.is_left_out(node):
            return
        edit.set(node, noted(edit, in_place_of(node, self.value.at(node))))
        if self.comment is not None and (comment := self._comment.at(node)) is not None:
            edit.set_line_comment(node, comment)


def _lacks(node: yaml.Node, key: str) -> bool:
    """A key that an alias or a merge key brings is there, and a document that is no mapping takes none."""
    return not yaml.has_key(node, key) and (node.parent is not None or isinstance(node, yaml.Mapping))
