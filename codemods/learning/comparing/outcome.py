"""One file, before and after a recipe or an example's edit."""

from dataclasses import dataclass
from functools import cached_property

from codemods.languages import yaml
from codemods.learning.comparing.differences import Difference, differences
from codemods.learning.comparing.words import hunks
from codemods.model.edits import line_number, split_lines


@dataclass(frozen=True)
class Outcome:
    """`old` and `new` raise CodemodsError for a text that is not YAML."""

    path: str
    before: str
    after: str

    @cached_property
    def old(self) -> yaml.YamlFile:
        return yaml.parse(self.before, self.path)

    @cached_property
    def new(self) -> yaml.YamlFile:
        return yaml.parse(self.after, self.path)

    @cached_property
    def differences(self) -> list[Difference]:
        return differences(self.old, self.new) if self.before != self.after else []

    def line_of(self, node: yaml.Node) -> int:
        """Return the line that a node of either text has in the old one, which is what the user can open."""
        line = line_number(node.file.text, (node.key or node).start)
        if node.file is self.old:
            return line
        found = hunks(split_lines(self.before), split_lines(self.after))
        above = [hunk for hunk in found if hunk.new_end < line]
        return line + (above[-1].end - above[-1].new_end if above else 0)
