import re

from codemods import Decline, param
from codemods.languages import yaml
from codemods.languages.yaml.uncommenting import commented_entries

from ._base import PathRecipe

_COMMENTS_BELOW = re.compile(r"[^\n]*(?:\n[ \t]*#[^\n]*)*")


class Uncomment(PathRecipe):
    """Bring back entries or items that stand commented out in the list or mapping at a path.

    A line that may be a sentence, such as `# Note: it is slow`, comes back only if `containing` has its key.
    """

    containing: str = param("Text that the commented entry holds. It keeps prose from being taken for YAML.")

    def edit(self, edit: yaml.Editor, node: yaml.Node) -> None:
        is_empty = not node.children and node.source in ("", "[]", "{}")
        if is_empty and self._is_commented_below(node):
            raise Decline("the list or mapping is empty", "bring its first entry back by hand")
        named = [each for each in commented_entries(node) if self.containing in each.source]
        sure = [each for each in named if not each.may_be_prose or each.entry.name in self.containing]
        if named and not sure and self.containing not in (child.name for child in node.children):
            raise Decline(
                "the comment may be a sentence, and not an entry",
                "if it is one, put its key in `containing`",
                line=node.file.line_at(named[0].start),
            )
        for found in sure:
            edit.uncomment(node, found)

    def _is_commented_below(self, node: yaml.Node) -> bool:
        """`comments_in` has only those that are indented."""
        below = _COMMENTS_BELOW.match(node.file.text, node.end)
        comments = [each.text for each in yaml.comments_in(node)]
        return any(self.containing in text for text in (*comments, below[0] if below else ""))
