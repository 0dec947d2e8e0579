"""How a script or a value of flags is read from, and written to, a YAML scalar."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from codemods.commands.text_host import TextHost
from codemods.languages import yaml
from codemods.languages.shell import Dialect
from codemods.languages.yaml.scalar_edits import SOFT_BREAK
from codemods.model.change import Change
from codemods.model.edits import Edit
from codemods.model.errors import Decline
from codemods.model.file import File


def host_of(node: yaml.Node, dialects: Sequence[Dialect], filled: str) -> TextHost:
    is_flags = dialects[0] in ("flags", "split")

    def write(file: File, change: Change, edits: list[Edit]) -> None:
        edit = yaml.Editor()
        edit.edit_text(node, *edits)
        change.drafts += edit.drafts.values()

    def gap(start: int, end: int) -> str | None:
        style = node.style if isinstance(node, yaml.Scalar) else ""
        if style == "|":
            return "\n" if is_flags and start == end else None
        lines = node.source.split("\n")[1 if style == ">" else 0 :]
        is_spread = style == ">" or len(lines) > 1
        by_line = is_flags or any(line.strip().startswith("-") for line in lines)
        return SOFT_BREAK if is_spread and by_line and "\n" not in node.text[start:end] else None

    places = cache(lambda: _places(node))
    return TextHost(node.text, dialects, write, lambda offset: places()[offset], filled, gap)


def _places(node: yaml.Node) -> list[int]:
    """The offset in the file of each character of a scalar's text. After an escape it is only near."""
    text = node.file.text
    places: list[int] = []
    is_block = isinstance(node, yaml.Scalar) and node.is_block
    position = text.find("\n", node.start) if is_block else node.start
    for token in re.findall(r"\w+|.", node.text, re.DOTALL):
        found = -1 if token.isspace() else text.find(token, position, node.end)
        places += range(found, found + len(token)) if found >= 0 else [position] * len(token)
        position = found + len(token) if found >= 0 else position
    return [*places, position]


def step_remover(
    step: yaml.Node, going: yaml.Node, removed: set[yaml.Node]
) -> Callable[[File, Change], None]:
    """`going` goes with the step. `removed` gathers those of one file, so that no list ends up empty."""

    def remove(file: File, change: Change) -> None:
        if step.get("id") or (step.get("name") and step.name != "run" and not step.get("run")):
            raise Decline(
                "it is all that its step runs, and others may refer to the step", "remove it by hand"
            )
        siblings = going.parent.children if isinstance(going.parent, yaml.Sequence) else []
        if all(each is going or each in removed for each in siblings):
            raise Decline("it is all that its list of steps runs, which cannot be empty", "remove it by hand")
        edit = yaml.Editor()
        edit.delete(going)
        removed.add(going)
        change.drafts += edit.drafts.values()

    return remove
