from codemods import Decline, File, param
from codemods.languages import yaml
from codemods.languages.yaml.paths import matches_under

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
        if self._parent_and_key is None:
            super().visit(file)
            return
        path, key = self._parent_and_key
        parents = self.find(file, path)
        is_adding = False
        for match in self.in_scope(file, parents):
            # Paths start at the new entry, so its mapping is ^ as it is for one that exists.
            entry = yaml.Scalar.absent_from(match.node)
            if _lacks(match.node, key) and self.is_wanted(entry, key):
                is_adding = True
                self._add(file, match, key, entry)
        matches = self.wanted_among(file, matches_under(parents, key))
        if self.required and not (matches or is_adding):
            raise Decline(f"nothing matches {self.path}")
        self.edit_all(file, matches)

    def _add(self, file: File, parent: yaml.Match, key: str, entry: yaml.Node) -> None:
        with self.change(file, f"Add {self.path}", parent) as edit:
            if not self.value.is_left_out(entry):
                edit.put(parent.node, key, noted(edit, self.value.at(entry)), comment=self._comment.at(entry))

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
