import re

from codemods import File, Retired, param
from codemods.languages import yaml
from codemods.languages.text import Replacement

from ._base import PathRecipe


class ReplaceText(PathRecipe):
    """Replace text inside the scalars at or below a path, whatever their style. Keys stay."""

    old: str = param("The text to find.")
    new: str = param("What to put in its place.")
    regex: bool = param("Read `old` as a regular expression, and \\1 in `new` as a group.", default=False)
    words: bool = param("Not inside a longer word or version: v3 then leaves v30 and v3.5.", default=False)
    whole: bool = param(
        "Decline several words that are a part of a longer list: a,b in a,b,c.", default=False
    )
    comments: bool = param("Also in the comments on the lines of the match.", default=False)

    def validate(self) -> None:
        self._old, self._new = yaml.TextTemplate(self.old), yaml.TextTemplate(self.new)
        Replacement(self._old.sample, self._new.sample, self.regex)

    def stays_inside(self) -> bool:
        return not (self._old.has_captures or self._new.has_captures)

    def describe_edit(self, node: yaml.Node) -> str:
        return f"Replace {self.old} with {self.new or 'nothing'}"

    def retires(self) -> list[Retired]:
        if self.regex or self.old in self.new or not self.stays_inside() or not re.match(r"\w", self.old):
            return []
        word = re.escape(self.old)
        return [Retired(self.old, unless=rf"\w\.{word}|{word}\.\w" if self.words else "")]

    def edit_all(self, file: File, matches: list[yaml.Match]) -> None:
        self._dismiss_the_rest(file, [match.node for match in matches if not match.obstacle])
        super().edit_all(file, matches)

    def edit(self, edit: yaml.Editor, node: yaml.Node) -> None:
        old = self._old.at(node, re.escape if self.regex else str)
        scalars = [each for each in yaml.followed(node).walk() if isinstance(each, yaml.Scalar)]
        comments = list(yaml.comments_in(node)) if self.comments else []
        texts = [*(each.text for each in scalars), *(each.text[1:] for each in comments)]
        # A capture in `new` need find something only where there is text to replace.
        if not old or not any(map(Replacement(old, "", self.regex).pattern.search, texts)):
            return
        new = self._new.at(node, _in_replacement if self.regex else str)
        if new is None:
            return
        replacement = Replacement(old, new, self.regex, words=self.words, whole=self.whole)
        for scalar in scalars:
            if edits := replacement.edits(scalar.text):
                edit.edit_text(node if isinstance(node, yaml.Alias) else scalar, *edits)
        for comment in comments:
            text = replacement.applied(comment.text[1:])
            edit.set_comment(node, comment, "#" + " ".join(text.splitlines()))

    def _dismiss_the_rest(self, file: File, nodes: list[yaml.Node]) -> None:
        """Mentions count in the matches' scalars, in what their aliases name, and in `${{ }}` keys."""
        parts = {part for node in nodes for part in node.walk()}
        shared = (yaml.followed(part) for part in parts - set(nodes) if isinstance(part, yaml.Alias))
        parts |= {part for each in shared for part in each.walk()}
        keys = {part.key for part in parts.difference(nodes) if part.key and "${{" in part.name}
        file.dismiss_all_but((each.start, each.end) for each in parts | keys if isinstance(each, yaml.Scalar))


def _in_replacement(text: str) -> str:
    """Octal escapes keep a backslash text, and a digit apart from a `\\1` before it."""
    return re.sub(r"\\|^[0-9]", lambda found: f"\\{ord(found[0]):03o}", text)
