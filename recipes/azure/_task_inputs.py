"""Giving a task's successor the inputs that make it do the same."""

import re
from collections.abc import Iterator

from codemods import Decline, Workspace
from codemods.azure.blocks import delete_all
from codemods.azure.scripts import systems_of
from codemods.azure.structure import entries, has_computed_keys, inputs_of
from codemods.languages import yaml

from ._tasks import Migration, Task

_BY_HAND = "move the step by hand"


class InputMigration:
    """`reasons` gathers what was done to the inputs, and why."""

    def __init__(self, workspace: Workspace, step: yaml.Node, old: Task, new: Task, how: Migration) -> None:
        self._workspace, self._step, self._old, self._new, self._how = workspace, step, old, new, how
        self.reasons: list[str] = []

    def make(self, edit: yaml.Editor) -> None:
        given = inputs_of(self._step)
        missing = dict(self._missing(given))
        if _hides_inputs(self._step) and (missing or self._may_need_edits()):
            raise Decline("its inputs come from an expression", _BY_HAND)
        dropped = [node for node in given if self._is_dropped(node)]
        for node in given:
            if node not in dropped:
                self._carry_over(edit, node)
        delete_all(edit, dropped)
        self.reasons += [f"it needs no {node.name}" for node in dropped]
        self._add(edit, missing)

    def _may_need_edits(self) -> bool:
        is_any_gone = not all(map(self._new.input_named, [*self._old.inputs, *self._old.aliases]))
        return is_any_gone or bool(self._how.rename or self._how.values or self._how.stop)

    def _is_dropped(self, node: yaml.Node) -> bool:
        harmless = self._how.drop.get(self._old.input_named(node.name))
        return harmless is not None and re.fullmatch(harmless, node.text, re.I | re.S) is not None

    def _successor_of(self, name: str) -> str:
        return self._new.input_named(self._how.rename.get(name, name))

    def _carry_over(self, edit: yaml.Editor, node: yaml.Node) -> None:
        name = self._old.input_named(node.name)
        if not name:  # The old task ignored it.
            if self._new.input_named(node.name):
                raise Decline(f"{self._new.name} would start to read {node.name}", "delete that input first")
            return
        successor = self._successor_of(name)
        if not successor or name in self._how.stop:
            raise Decline(f"{self._new.name} has no counterpart of {node.name}", _BY_HAND, line=node.line)
        if self._new.input_named(node.name) != successor:
            key = self._how.rename.get(name, successor)
            edit.rename(node, key)
            self.reasons.append(f"rename {node.name} to {key}")
        if name in self._how.values:
            value = self._how.values[name].get(node.text.lower())
            if value is None:
                raise Decline(f"the values of {node.name} have new names", _BY_HAND, line=node.line)
            edit.set_text(node, value)
            self.reasons.append(f"change the value {node.text} to {value}")

    def _missing(self, given: list[yaml.Node]) -> Iterator[tuple[str, str]]:
        """List the inputs to spell out: those whose default changes, and those that the migration adds."""
        names = {node: self._successor_of(self._old.input_named(node.name)) for node in given}
        certain = {name for node, name in names.items() if node.parent is self._step.get("inputs")}
        wanted = dict(self._changed_defaults()) | dict(self._how.add) | self._for_system()
        for name in self._new.required:
            if (
                name not in wanted
                and name not in names.values()
                and name not in map(self._successor_of, self._old.required)
            ):
                raise Decline(f"{self._new.name} needs {name}", _BY_HAND)
        for name in wanted.keys() - certain:
            if name in names.values():
                raise Decline(f"the default of {name} changes, and only some branches give it", _BY_HAND)
        yield from ((name, value) for name, value in wanted.items() if name not in certain)

    def _changed_defaults(self) -> Iterator[tuple[str, str]]:
        for name, default in self._old.inputs.items():
            value = self._how.values.get(name, {}).get(default, default)
            successor = self._successor_of(name)
            if value and successor and value.lower() != self._new.inputs[successor].lower():
                yield successor, value

    def _for_system(self) -> dict[str, str]:
        if not self._how.add_on:
            return {}
        first, *others = [self._how.add_on.get(each) for each in systems_of(self._workspace, self._step)]
        if first is None or any(each != first for each in others):
            raise Decline(
                f"{self._new.name} must be told the shell, and the job's system is not known", _BY_HAND
            )
        return dict(first)

    def _add(self, edit: yaml.Editor, missing: dict[str, str]) -> None:
        if not missing:
            return
        inputs = self._step.get("inputs")
        if isinstance(inputs, yaml.Mapping):
            for name, value in missing.items():
                edit.put(inputs, name, value)
        elif inputs is None and any(each.name == "inputs" for each in entries(self._step)):
            raise Decline("its inputs stand under a condition", _BY_HAND)
        else:
            edit.put(self._step, "inputs", missing)
        self.reasons += [f"{name}: {value} keeps what it did" for name, value in missing.items()]


def _hides_inputs(step: yaml.Node) -> bool:
    """Tell whether the step may have inputs that are not written out, as with an alias or `${{ insert }}`."""
    blocks = [step, *(each for each in entries(step) if each.name == "inputs" and each.source)]
    is_merged = any(each.name == "<<" for block in blocks for each in entries(block))
    return is_merged or any(
        has_computed_keys(block) or not isinstance(block, yaml.Mapping) for block in blocks
    )
