"""A step of a learned recipe."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from codemods.engine.plan import Plan
from codemods.languages.yaml import Fragment, Node
from codemods.languages.yaml.quoting import quote
from codemods.learning.action import Action, Argument, Value
from codemods.learning.trying import plan_of
from codemods.model.globs import Globs

_PARAMETER = re.compile(r"<%(?= *[A-Za-z][\w-]* *%>)")


@dataclass(frozen=True)
class LearnedStep:
    recipe: str
    arguments: Mapping[str, Argument]
    summary: str
    files: Sequence[str] = ()
    exclude: Sequence[str] = ()
    when: Mapping[str, str] = field(default_factory=dict)
    requires: Mapping[str, str] = field(default_factory=dict)

    # The rest is what the search found out. A step for layout has none of it.
    action: Action | None = None
    reach: frozenset[str] = frozenset()  # the other files that its path finds
    spares: frozenset[str] = frozenset()  # those that only its conditions or `files` keep it from
    shown_by: Sequence[str] = ()  # the examples that have its edit
    lacking_in: Sequence[str] = ()  # those that have the place for it, but not the edit
    disputed_by: Sequence[str] = ()  # those that give the place another value
    doubts: Mapping[str, float] = field(default_factory=dict)  # the other files on which its rivals disagree

    def takes(self, path: str) -> bool:
        """Tell whether `files` and `exclude` let it run on this file."""
        files, exclude = self._scope
        return path not in exclude and (not self.files or path in files)

    @cached_property
    def _scope(self) -> tuple[Globs, Globs]:
        return Globs(self.files), Globs(self.exclude)

    @cached_property
    def value(self) -> Node:
        """Return the `value` argument of a step that has one."""
        return _fragment(self.arguments["value"]).node

    @cached_property
    def plan(self) -> Plan:
        return plan_of(f"description: On trial.\nsteps:\n{self.text}")

    @cached_property
    def text(self) -> str:
        arguments = "".join(_fragment(value).entry(name).text for name, value in self.arguments.items())
        scope = listing("files", self.files) + listing("exclude", self.exclude)
        scope += Fragment.of({"when": self.when}).text if self.when else ""
        scope += Fragment.of({"requires": self.requires}).text if self.requires else ""
        text = f"- {self.recipe}:\n{_indented(arguments, 4)}{_indented(scope, 2)}"
        return _PARAMETER.sub("<%%", text)


def listing(key: str, items: Sequence[str]) -> str:
    """Write an entry with a list, on one line if it is short. An empty list gives nothing."""
    line = f"{key}: [{', '.join(quote(item, flow=True) for item in items)}]\n"
    if len(line) > 100:
        return f"{key}:\n" + "".join(f"- {quote(item)}\n" for item in items)
    return line if items else ""


def _fragment(value: Argument) -> Fragment:
    if isinstance(value, Value):
        return Fragment(value.text)
    if isinstance(value, str) and value.strip() and value.endswith("\n") and value[0] in " \n":
        # Lines that start with space are still easiest to read as a block.
        block = Fragment("key: |2\n" + _indented(value, 2)).node.children[0]
        if block.text == value:
            return Fragment.of(block)
    return Fragment.of(value)


def _indented(text: str, columns: int) -> str:
    return textwrap.indent(text, " " * columns, lambda line: line != "\n")
