from itertools import groupby

from codemods import Decline, File, param
from codemods.languages import yaml

from ._base import PathRecipe


class Wrap(PathRecipe):
    """Put entries or list items under a new key, such as `${{ if }}`. Neighbours go under one key."""

    key: str = param("The new key.")

    def edit_all(self, file: File, matches: list[yaml.Match]) -> None:
        bare = [m for m in matches if all(each.name != self.key for each in (m.node, *m.node.ancestors()))]
        bare = [m for m in bare if not (m.node.children and m.node.children[0].name == self.key)]
        runs = groupby(enumerate(bare), lambda pair: (pair[1].node.parent, pair[1].node.index - pair[0]))
        for run in ([match for _, match in group] for _, group in runs):
            with yaml.change(file, f"Wrap in {self.key}", run[0]) as edit:
                if obstacles := [match.obstacle for match in run if match.obstacle]:
                    raise Decline(*obstacles[0])
                edit.wrap([match.node for match in run], self.key)
