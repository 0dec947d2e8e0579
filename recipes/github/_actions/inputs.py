"""A step's `with`, as one migration after another leaves it."""

from collections.abc import Iterable, Iterator
from os.path import commonprefix
from typing import NamedTuple

from codemods import Edit, github
from codemods.github.flow import origins_of
from codemods.github.structure import decline_at
from codemods.languages import yaml


class _Input(NamedTuple):
    """`node` is where it is written, if it is. A new one goes `after` or `before` a node, or else last."""

    key: str
    value: object
    node: yaml.Node | None = None
    after: yaml.Node | None = None
    before: yaml.Node | None = None


class Inputs:
    """Names are given in lower case. Nothing is edited until `write`."""

    def __init__(self, user: github.Job | github.Step) -> None:
        self._user = user
        self._written = user.entries("with")
        self._inputs = {key.lower(): _Input(key, node.text, node) for key, node in self._written.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._inputs

    def __iter__(self) -> Iterator[str]:
        return iter(self._inputs)

    def node(self, name: str) -> yaml.Node | None:
        return self._inputs[name].node if name in self else None

    def text(self, name: str) -> str:
        """The text is empty for an input that is not given."""
        value = self._inputs[name].value if name in self else ""
        return str(value).lower() if isinstance(value, bool) else str(value)

    def texts(self, name: str) -> list[str]:
        """Return the input's text, and each text that a matrix, a variable or a caller can put into it."""
        node = self.node(name)
        origins = origins_of(node, self._user)[1:] if node else []
        return [self.text(name), *(origin.node.text for origin in origins)]

    def set(self, name: str, value: object, *, first: bool = False, after: str = "") -> None:
        if name in self:
            self._inputs[name] = self._inputs[name]._replace(value=value)
        elif name in self._written:  # An earlier rule dropped it.
            self._inputs[name] = _Input(name, value, self._written[name])
        else:
            before = next(iter(self._written.values()), None) if first else None
            self._inputs[name] = _Input(name, value, None, self.node(after), before)

    def rename(self, name: str, new: str) -> None:
        if new in self:
            raise decline_at(self._user.node, f"both {name} and {new} are given", f"keep only {new}")
        self._inputs[new] = self._inputs.pop(name)._replace(key=new)

    def drop(self, name: str) -> None:
        self._inputs.pop(name, None)

    def take_all(self) -> dict[str, object]:
        """Drop them all, and give them as data for another step."""
        taken, self._inputs = self._inputs, {}
        return {each.key: _as_written(each) for each in taken.values()}

    def write(self, edit: yaml.Editor) -> None:
        unchanged = {_Input(key, node.text, node) for key, node in self._written.items()}
        if set(self._inputs.values()) == unchanged:
            return
        mapping = self._user.node.get("with")
        if mapping is None and self._written:
            raise decline_at(
                self._user.node, "a merge key gives it inputs that must change", "write them out"
            )
        if mapping is None:
            data = {each.key: each.value for each in self._inputs.values()}
            edit.put(self._user.node, "with", data, after=self._user.node.get("uses"))
            return
        if mapping.text:
            raise decline_at(
                mapping, "only a run knows the inputs, and they must change", "change them by hand"
            )
        _refuse_shared(mapping, unchanged - set(self._inputs.values()))
        if not self._inputs:
            edit.delete(mapping)
            return
        kept = [each.node for each in self._inputs.values()]
        for node in self._written.values():
            if node not in kept:
                edit.delete(node)
        for each in self._inputs.values():
            _write_one(edit, mapping, each)


def _as_written(given: _Input) -> object:
    return given.node if given.node and given.value == given.node.text else given.value


def _refuse_shared(mapping: yaml.Node, changed: Iterable[_Input]) -> None:
    nodes = [mapping, *(each.node for each in changed if each.node)]
    if any(node.anchor or isinstance(node, yaml.Alias) or not mapping.holds(node) for node in nodes):
        raise decline_at(mapping, "an anchor shares inputs that must change", "write them out in each step")


def _write_one(edit: yaml.Editor, mapping: yaml.Node, given: _Input) -> None:
    node = given.node
    if node is None:
        edit.put(mapping, given.key, given.value, after=given.after, before=given.before)
        return
    if node.parent is mapping and given.key != node.name:
        edit.rename(node, given.key)
    if not isinstance(given.value, str):
        edit.set(node, given.value)
    elif given.value != node.text:
        start = len(commonprefix([node.text, given.value]))
        edit.edit_text(node, Edit(start, len(node.text), given.value[start:]))
