from codemods import Decline, File, param
from codemods.azure.steps import is_step
from codemods.azure.templates import with_templates
from codemods.languages import yaml
from codemods.languages.yaml.conditionals import chain_of

from ._steps import STEP, BesideStep, check_one_step, readers_of


class MoveStep(BesideStep):
    """Move a step, with its comments, to stand beside another step of its job."""

    step: str = param(f"The step to move, {STEP}.")

    def visit(self, file: File) -> None:
        for steps in self.step_lists(file):
            self.decline_in_templates(file, steps, self.step, self._needs_a_move)
            moving = [step for step in steps if is_step(step, self.step)]
            anchor = self.anchor(file, [step for step in steps if step not in moving]) if moving else None
            if anchor:
                with yaml.change(file, f"Move {self.step}", moving[0], spacing="neighbours") as edit:
                    if len(moving) > 1:
                        raise Decline(f"the job has {len(moving)} such steps", "move them by hand")
                    self._move(edit, file, moving[0], anchor, steps)
        self.decline_elsewhere(file, self.step, self._needs_no_move)

    def _needs_a_move(self, steps: list[yaml.Node]) -> bool:
        return any(is_step(step, self.step) and not self._needs_no_move(step) for step in steps)

    def _needs_no_move(self, step: yaml.Node) -> bool:
        anchors = self.candidates((step.parent or step).children)
        return not anchors or step.index - anchors[0].index == (1 if self.after else -1)

    def _move(
        self, edit: yaml.Editor, file: File, moving: yaml.Node, anchor: yaml.Node, steps: list[yaml.Node]
    ) -> None:
        if steps.index(moving) - steps.index(anchor) == (1 if self.after else -1):
            return
        check_one_step(moving)
        # Each stays under its own conditions: the move is made in the list that holds both.
        step, other = _item_in_common(moving, anchor), _item_in_common(anchor, moving)
        if len(chain_of(step)) > 1 or step.key:
            raise Decline("the move would part an ${{ else }} from its ${{ if }}", "move it by hand")
        if sum(map(step.holds, steps)) > 1:
            raise Decline("it shares a ${{ }} block with other steps", "move it by hand")
        chain = chain_of(other)
        after, before = (chain[-1], None) if self.after else (None, chain[0])
        position = chain[-1].end if self.after else chain[0].start
        low, high = sorted((moving.start, position))
        for passed in (each for each in steps if each is not moving and low <= each.start < high):
            if _feeds(file, moving, passed) or _feeds(file, passed, moving):
                raise Decline("it would pass a step with which it shares a variable", "move it by hand")
        edit.move(step, other.parent or other, after=after, before=before, comments_below=True)


def _feeds(file: File, step: yaml.Node, other: yaml.Node) -> bool:
    pattern, parts = readers_of(file.workspace, step), with_templates(file.workspace, other)
    return pattern is not None and any(pattern.search(part.source) for part in parts)


def _item_in_common(node: yaml.Node, other: yaml.Node) -> yaml.Node:
    around = set(other.ancestors())
    return next(each for each in (node, *node.ancestors()) if each.parent in around)
