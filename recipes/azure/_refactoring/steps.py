"""The steps of a file, each with what it would take to move it into a template."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from codemods.azure.expressions import expressions_in, sole_expression
from codemods.azure.structure import (
    FIRST_KEYS,
    UNTYPED,
    argument_of,
    arguments_around,
    declaration_of,
    entries,
    entries_around,
    is_directive,
    items,
    loop_names,
    scalars,
    type_of,
    unwrapped,
)
from codemods.languages import yaml
from codemods.languages.yaml.conditionals import chain_of, is_later_branch
from codemods.model.errors import Decline
from codemods.model.workspace import Workspace

from . import layout, places
from .paths import moved_path
from .values import Slot, slot_of

MARK = "# Steps that several jobs had in common."


class Input(NamedTuple):
    """What a step reads from its file, and a template would have to be given."""

    context: str
    member: str
    type: str

    @property
    def key(self) -> tuple[str, str]:
        return self.context, self.member.lower()


class Field(NamedTuple):
    """A key or value. `text` is how it would read in the template's folder."""

    node: yaml.Scalar
    text: str
    slot: Slot | None  # none if it cannot become a parameter
    inputs: tuple[tuple[tuple[int, int], Input], ...]

    @property
    def value(self) -> tuple[str, bool]:
        """Fields are compared by this. Quotes matter only where a value keeps its type."""
        return self.text, self.node.is_string or (self.slot is not None and self.slot.type == "string")

    @property
    def outline(self) -> object:
        return self.slot.outline if self.slot else (self.text, self.node.is_string)


@dataclass(eq=False)
class MovableStep:
    """One list item, or all those of an `if` with its `else` branches. Steps of one `shape` may be merged."""

    items: list[yaml.Node]
    fields: list[Field] = field(default_factory=list)
    shape: str = ""
    obstacle: Decline | None = None
    lines: int = 0  # none for a step that must stay where it is

    @cached_property
    def content(self) -> str:
        return repr([(each.value, [given for _, given in each.inputs]) for each in self.fields])


def step_lists(workspace: Workspace, root: yaml.Node, folder: str) -> Iterator[list[MovableStep]]:
    """Yield the lists of steps in a document, and those under the directives in them."""
    if MARK in root.file.text:
        return  # or each run would wrap the last run's templates in new ones
    for node in root.walk():
        if _holds_steps(node):
            chains = (chain_of(item) for item in node.children if not (item.index and is_later_branch(item)))
            yield [_step(workspace, chain, folder) for chain in chains]


def _holds_steps(node: yaml.Node) -> bool:
    if not isinstance(node, yaml.Sequence) or node.flow:
        return False
    *_, section, _ = node, node, *node.ancestors()
    if node.parent and node.parent.parent and section.name in ("parameters", "resources", "variables"):
        return False
    owner = next(iter(entries_around(node)), node)
    if owner.name == "steps":
        return True
    kinds = {entry.name for item in items(node) for entry in item.children[:1]} - {"template"}
    is_argument = any(argument is owner for _, argument in arguments_around(node))
    return is_argument and bool(kinds) and kinds <= set(FIRST_KEYS["steps"])


def _step(workspace: Workspace, chain: list[yaml.Node], folder: str) -> MovableStep:
    step = MovableStep(chain)
    source = chain[0].file.text[chain[0].start : chain[-1].end]
    step.lines = sum(line.strip()[:1] not in ("", "#") for line in source.splitlines())
    for node in (scalar for item in chain for scalar in scalars(item)):
        text, inputs = node.text, tuple[tuple[tuple[int, int], Input], ...]()
        try:
            text = _moved_text(workspace, node, chain[0], folder)
            inputs = tuple(_inputs(node, text, chain[0]))
        except Decline as why:
            step.obstacle = why
        step.fields.append(Field(node, text, slot_of(workspace, node, chain[0]), inputs))
    try:
        places.require_unseen(workspace, chain[0])
        for item in chain:
            layout.require_movable(item)
        _require_written_out(workspace, chain)
    except Decline as why:
        step.obstacle = why
    nodes = [(type(node).__name__, len(node.children)) for item in chain for node in item.walk()]
    step.shape = repr((nodes, [each.outline for each in step.fields]))
    if any(_is_extracted(workspace, each) for each in unwrapped(chain)):
        step.lines = 0
    return step


def _is_extracted(workspace: Workspace, step: yaml.Node) -> bool:
    template = places.callee_of(workspace, step)
    return template is not None and MARK in template.file.text


def _require_written_out(workspace: Workspace, chain: list[yaml.Node]) -> None:
    """Steps that come from a value may call templates, whose paths start where the value is spliced in."""
    for step in unwrapped(chain):
        callee = places.callee_of(workspace, step)
        passed = (each for each in entries(step.get("parameters")) if "${{" in each.source)
        if not any(entry.name in FIRST_KEYS["steps"] for entry in entries(step)) or any(
            type_of(callee, each.name) in places.ITEM_TYPES for each in passed
        ):
            raise Decline("some of its steps come from an expression")


def _moved_text(workspace: Workspace, node: yaml.Scalar, item: yaml.Node, folder: str) -> str:
    if node.name != "template" or node.parent is None:
        return node.text
    owner = next(each for each in (node.parent, *node.parent.ancestors()) if not is_directive(each))
    if not isinstance(owner.parent, yaml.Sequence):
        return node.text
    depth = len(list(arguments_around(item)))
    return moved_path(workspace, node.parent, posixpath.dirname(node.file.path), folder, depth)


def _inputs(node: yaml.Scalar, text: str, item: yaml.Node) -> Iterator[tuple[tuple[int, int], Input]]:
    for expression in expressions_in(text):
        for read in expression.reads:
            context, member = read.path[0], read.member
            tree = read.trees[1 if member else 0]
            is_text = tree is expression.tree and not expression.keyword and _becomes_text(node)
            if context in ("parameters", "variables") and not member:
                raise Decline(f"it reads `{context}` as a whole, or by a computed name")
            if context == "parameters":
                kind = _parameter_type(node.file.root, member, is_text)
            elif context == "variables" and not places.is_predefined(member):
                kind = "string"
            elif context in loop_names(item.ancestors()):
                kind = "string" if is_text else "object"
            else:
                continue
            yield (tree.start, tree.end), Input(context, member, kind)


def _parameter_type(root: yaml.Node | None, name: str, is_text: bool) -> str:
    kind = type_of(root, name)
    if not kind and root and isinstance(root.get("parameters"), yaml.Sequence):
        raise Decline("it reads a parameter that its file does not declare")
    if kind not in ("", UNTYPED):
        return kind
    default = declaration_of(root, name)
    return "string" if is_text or (default and default.text) else "object"


def _becomes_text(node: yaml.Scalar) -> bool:
    """Tell whether a value that is filled in here is turned into text, whatever its type."""
    is_text_field = node.name in ("displayName", "workingDirectory", "script", "bash", "pwsh", "powershell")
    is_input = node.parent is not None and node.parent.name in ("inputs", "env") and not is_directive(node)
    return not sole_expression(node) or ((is_text_field or is_input) and not argument_of(node))
