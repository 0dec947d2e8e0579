"""What the general YAML recipes share: a path, and conditions on where its matches stand."""

import re
from contextlib import AbstractContextManager

from codemods import CodemodsError, Decline, File, Recipe, Regex, param
from codemods.languages import yaml
from codemods.model.workspace import MAX_FILE_BYTES, rough_text

RELATIVE = "The path starts at the match (@), its parent (^) or the document ($)."


class PathRecipe(Recipe):
    files = yaml.FILES
    path: yaml.Path = param("Where, as a JSONPath.")
    within: yaml.Path | None = param("Only matches at or below a match of this path.", default=None)
    outside: yaml.Path | None = param("Not matches at or below a match of this path.", default=None)
    follows: yaml.RelativePath | None = param(
        f"Only matches directly after a match of this path. {RELATIVE}",
        default=None,
    )
    precedes: yaml.RelativePath | None = param(
        "Only matches directly before a match of this path.", default=None
    )
    having: yaml.RelativePath | None = param(
        "Only matches from which this path finds something.", default=None
    )
    lacking: yaml.RelativePath | None = param(
        "Only matches from which this path finds nothing.", default=None
    )
    key_matches: Regex | None = param("Only entries whose key has a match of this.", default=None)
    equals: str | None = param(
        "Only scalars with exactly this text, or lists and mappings with this data, in brackets.",
        default=None,
    )
    required: bool = param("Decline a file in which the path matches nothing.", default=False)

    def looks_for(self) -> str:
        return str(self.path)

    def may_concern(self, path: str, data: bytes) -> bool:
        return self.required or len(data) > MAX_FILE_BYTES or self.shortest_path().may_match(rough_text(data))

    def shortest_path(self) -> yaml.Path:
        """What a file must hold for the recipe to have work in it."""
        return self.path

    def visit(self, file: File) -> None:
        matches = self.wanted_among(file, self.find(file, self.path))
        if self.required and not matches:
            raise Decline(f"nothing matches {self.path}")
        self.edit_all(file, matches)

    def wanted_among(self, file: File, matches: list[yaml.Match]) -> list[yaml.Match]:
        return [each for each in self.in_scope(file, matches) if self.is_wanted(each.node, each.node.name)]

    def is_wanted(self, node: yaml.Node, key: str) -> bool:
        return (
            (not self.key_matches or bool(key and re.search(self.key_matches, key)))
            and (self.equals is None or _has_text(node, self.equals))
            and (not self.having or bool(self.having.find_from(node)))
            and (not self.lacking or not self.lacking.find_from(node))
            and (not self.follows or _is_beside(node, self.follows, -1))
            and (not self.precedes or _is_beside(node, self.precedes, +1))
        )

    def find(self, file: File, path: yaml.Path) -> list[yaml.Match]:
        looks_around = any(
            (self.within, self.outside, self.follows, self.precedes, self.having, self.lacking)
        )
        return path.find(file, alone=self.stays_inside() and not looks_around)

    def in_scope(self, file: File, matches: list[yaml.Match]) -> list[yaml.Match]:
        for scope, wanted in (self.within, True), (self.outside, False):
            if scope and matches:
                roots = {match.node for match in scope.find(file)}
                matches = [m for m in matches if roots.isdisjoint((m.node, *m.node.ancestors())) != wanted]
        return matches

    def stays_inside(self) -> bool:
        """Whether the recipe reads and edits nothing but what its path matches."""
        return False

    def edit_all(self, file: File, matches: list[yaml.Match]) -> None:
        for match in matches:
            with self.change(file, self.describe_edit(match.node), match) as edit:
                self.edit(edit, match.node)

    def change(self, file: File, description: str, at: yaml.Match) -> AbstractContextManager[yaml.Editor]:
        return yaml.change(file, description, at)

    def describe_edit(self, node: yaml.Node) -> str:
        return f"{self.recipe_name.rpartition('.')[2].replace('-', ' ').capitalize()} at {self.path}"

    def edit(self, edit: yaml.Editor, node: yaml.Node) -> None:
        raise NotImplementedError


class EntryRecipe(PathRecipe):
    """One that adds or removes whole entries."""

    spacing: yaml.Spacing = param("Blank lines around entries that come or go.", default="keep")

    def change(self, file: File, description: str, at: yaml.Match) -> AbstractContextManager[yaml.Editor]:
        return yaml.change(file, description, at, spacing=self.spacing)


def in_place_of(node: yaml.Node, value: yaml.Fragment) -> yaml.Fragment:
    """3.10 keeps the quotes of the '3.9' that it replaces."""
    return value.among(node.children or [node]) if value.misread else value


def noted(edit: yaml.Editor, value: yaml.Fragment) -> yaml.Fragment:
    """The value, after a note on each number in it that will not be read as it is written."""
    for scalar in value.misread:
        edit.note(f"{scalar.text} has no quotes, so it may be read as a number that is written differently")
    return value


def _has_text(node: yaml.Node, text: str) -> bool:
    source = yaml.followed(node)
    if isinstance(source, yaml.Scalar):
        return source.text == text
    try:
        return text.startswith(("[", "{")) and source.same_as(yaml.Fragment(text).node)
    except CodemodsError:  # a script such as `[ -f x ] && make` is text, and equals no list
        return False


def _is_beside(node: yaml.Node, path: yaml.RelativePath, offset: int) -> bool:
    found = (match.node for match in path.find_from(node))
    return any(each.parent is node.parent and each.index == node.index + offset for each in found)


def holds(sequence: yaml.Node, item: yaml.Node) -> bool:
    """`3.10` and `'3.10'` count as the same item."""
    children = [*sequence.children, *map(yaml.followed, sequence.children)]
    return any(child.same_as(item) or (bool(item.text) and child.text == item.text) for child in children)
