import re

from codemods import CodemodsError, Decline, Edit, Regex, param
from codemods.languages import yaml

from ._base import PathRecipe
from ._script_lines import ScriptLines


class AddLines(PathRecipe):
    """Add lines to a script, unless it has them. They go last, or beside a line that matches."""

    lines: str = param("One line or several.")
    after: Regex | None = param("After the last line with a match of this.", default=None)
    before: Regex | None = param(
        "Before the first line with a match of this. ^ is the first line.", default=None
    )

    def validate(self) -> None:
        if self.after and self.before:
            raise CodemodsError("give after or before, not both")
        self._lines = [yaml.TextTemplate(line) for line in self.lines.rstrip("\n").split("\n")]

    def edit(self, edit: yaml.Editor, node: yaml.Node) -> None:
        if not isinstance(yaml.followed(node), yaml.Scalar):
            raise Decline("it is a list or mapping, not a script", "use yaml.append or yaml.insert")
        filled = [text for line in self._lines if (text := line.at(node)) is not None]
        new, old = "\n".join(filled).split("\n"), yaml.followed(node).text.rstrip("\n").split("\n")
        if not filled or "\n".join(["", *map(str.strip, new), ""]) in "\n".join(
            ["", *map(str.strip, old), ""]
        ):
            return
        found = [index for index, line in enumerate(old) if re.search(self.after or self.before or "", line)]
        if not found:
            raise Decline(f"no line matches {self.after or self.before}")
        index = found[0] if self.before else found[-1]
        indent = old[index].removesuffix(old[index].lstrip()) if self.after or self.before else ""
        text = "\n".join(indent + line if line else "" for line in new)
        line_start = sum(len(line) + 1 for line in old[:index])
        if self.before:
            _refuse_inside_statement(node, line_start)
            edit.edit_text(node, Edit(line_start, line_start, text + "\n"))
        else:
            end = line_start + len(old[index])
            _refuse_inside_statement(node, end + 1)
            edit.edit_text(node, Edit(end, end, "\n" + text if node.text else text))


def _refuse_inside_statement(script: yaml.Node, line_start: int) -> None:
    # One more line shows whether the last one is continued.
    lines = ScriptLines(script, script.text.rstrip("\n") + "\n\n")
    if any(start < line_start < end for start, end in lines.spans):
        raise Decline(
            "that place is in the middle of a continued command, a string or a heredoc",
            "match its last line with after, or its first with before",
        )
    if re.match(r"\s*(?:then|do)(?![^\s;])", script.text[line_start:]):
        raise Decline("that place is in the middle of a block's first command")
    if line_start == 0 and script.text.startswith("#!"):
        raise Decline("the script's #! line must stay first", "use after=^#!")
