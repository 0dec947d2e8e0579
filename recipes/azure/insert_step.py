from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from codemods import CodemodsError, Decline, File, param
from codemods.azure.structure import FIRST_KEYS, is_directive, loop_names
from codemods.languages import yaml
from codemods.languages.yaml.conditionals import chain_of

from ._same_step import does_the_same
from ._steps import BesideStep, steps_run_by


class InsertStep(BesideStep):
    """Insert a step beside another, in each job that does not have it.

    Where the other step stands in several branches of a `${{ if }}`, each branch gets the new one.
    The order of a step's keys and the spelling of a template's path do not count. A job gets the step again,
    with a note, if it has it only inside a template, or without the new one's displayName.
    """

    value: yaml.Template = param(
        "The step, or a list of steps, as YAML text. Captures start at the other step."
    )

    def validate(self) -> None:
        super().validate()
        if not self.value.has_captures and not _holds_steps(self.value.node):
            raise CodemodsError("value is not a step: each needs a key such as script, task or template")

    def visit(self, file: File) -> None:
        for steps in self.step_lists(file):
            if chosen := self.anchor(file, steps):
                with yaml.change(file, "Insert a step", chosen) as edit:
                    anchors = [chosen]
                    for step in self.candidates(steps):
                        if all(_exclude_each_other(step, anchor) for anchor in anchors):
                            anchors.append(step)
                    for anchor in anchors:
                        self._insert(edit, file, anchor, steps)
                    for step in self.candidates(steps):
                        if not any(_runs_whenever(anchor, step) for anchor in anchors):
                            edit.note(f"the step on line {step.line} may run without the new one")
            else:
                self.decline_in_templates(
                    file, steps, self.after or self.before, partial(self._lacks_it, file)
                )
        self.decline_elsewhere(file, self.after or self.before, partial(self._is_in_list_of, file))

    def _lacks_it(self, file: File, steps: list[yaml.Node]) -> bool:
        return any(not self._is_in_list_of(file, anchor) for anchor in self.candidates(steps))

    def _new_steps(self, anchor: yaml.Node) -> yaml.Fragment:
        value = self.value.at(anchor)
        return value if value.is_block_list else value.item

    def _as_part_of(self, file: File, anchor: yaml.Node) -> list[yaml.Node]:
        """List the new steps, read under the file's name, from which a template's path starts."""
        root = yaml.parse(self._new_steps(anchor).text, file.path).root
        return root.children if root else []

    def _is_in_list_of(self, file: File, anchor: yaml.Node) -> bool:
        others = (anchor.parent or anchor).children
        return all(_is_among(file, step, others) for step in self._as_part_of(file, anchor))

    def _insert(self, edit: yaml.Editor, file: File, anchor: yaml.Node, steps: list[yaml.Node]) -> None:
        new = self._new_steps(anchor)
        holder = anchor.parent or anchor
        others = [step for step in steps if not _exclude_each_other(step, anchor)] + holder.children
        coming = self._as_part_of(file, anchor)
        present = [_is_among(file, step, others) for step in coming]
        if all(present):
            return
        if any(present):
            raise Decline("the job has some of the new steps already", "add the others by hand")
        for name in filter(None, (step.text_at("name") for step in new.node.children)):
            if any(step.text_at("name").lower() == name.lower() for step in others):
                raise Decline(f"the job has another step named {name}", "choose another name")
            if "${{" not in name and loop_names(_blocks_around(anchor)):
                raise Decline(f"a loop would make several steps named {name}", "leave the name out")
        for other in dict.fromkeys(each for step in others for each in steps_run_by(file.workspace, step)):
            if any(does_the_same(file.workspace, step, other) for step in coming):
                edit.note(f"{other.file.path}:{other.line} does what the new step does, so it may run twice")
        chain = chain_of(anchor)
        edit.insert(
            holder, new, after=chain[-1] if self.after else None, before=chain[0] if self.before else None
        )


def _is_among(file: File, step: yaml.Node, others: list[yaml.Node]) -> bool:
    """A displayName of its own may mean a second run, as with `df` before and after a build."""
    return any(
        step.text_at("displayName") in ("", other.text_at("displayName"))
        and does_the_same(file.workspace, step, other)
        for other in others
    )


def _holds_steps(node: yaml.Node) -> bool:
    if isinstance(node, yaml.Sequence):
        return all(map(_holds_steps, node.children))
    return node.text.startswith("${{") or any(
        each.name in FIRST_KEYS["steps"] or each.name.startswith("${{") for each in node.children
    )


def _blocks_around(step: yaml.Node) -> Iterator[yaml.Node]:
    return takewhile(lambda each: each.name != "steps", step.ancestors())


def _runs_whenever(step: yaml.Node, other: yaml.Node) -> bool:
    return all(block.holds(other) for block in _blocks_around(step) if is_directive(block))


def _exclude_each_other(step: yaml.Node, other: yaml.Node) -> bool:
    """Tell whether they stand in different branches of one `${{ if }}`."""
    around = set(other.ancestors())
    own = (each for each in step.ancestors() if each not in around)
    return any(not around.isdisjoint(chain_of(each)) for each in own)
