"""The variables that template expressions see."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from codemods.azure.compiler.undecided import flattened, pending_body
from codemods.azure.compiler.values import Map, Pair, Under, Unknown, Value, as_text, either, literal

_PREDEFINED = ("build.", "system.", "resources.", "pipeline.")


@dataclass
class TemplateVariables:
    """Names are in lower case. `outer` are those of the files that include this one.

    When `cautious`, one that nothing defines is unknown and not empty, and one of `outer` shows its value.
    """

    own: ChainMap[str, Value] = field(default_factory=ChainMap)
    outer: Mapping[str, Value] = field(default_factory=dict)
    asked: set[str] = field(default_factory=set)  # the names that were looked for in `outer`
    cautious: bool = False

    def nested(self) -> "TemplateVariables":
        return TemplateVariables(self.own.new_child(), self.outer, self.asked, self.cautious)

    def get(self, name: str) -> Value:
        key = name.lower()
        for scope in self.own.maps:
            if key in scope:
                return scope[key]
        self.asked.add(key)
        read = f"variables[{literal(name)}]"
        if key in self.outer:
            value = self.outer[key]
            read = f"inherited({literal(name)}, {literal(value)})" if self.cautious else read
            return Unknown(read, likely=value.likely if isinstance(value, Unknown) else value, kind="string")
        if key.startswith(_PREDEFINED):
            return Unknown(read, kind="string")
        return Unknown(read, likely="", kind="string") if self.cautious else None

    def define(self, block: Value, around: Under = ()) -> None:
        if isinstance(block, list) and not around:
            # A file of shared variables is included by every job, so this is the way that most take.
            plain = [item.variable for item in block if isinstance(item, Map) and "group" not in item.index]
            if all(plain):
                self.own.maps[0].update(filter(None, plain))
                return
        for entry, under in entries_of(block, around):
            if isinstance(entry, Map) and (name := entry.text("name")):
                self._set(name, as_text(entry.text("value")), under)

    def adopt(self, branch: "TemplateVariables", under: Under) -> None:
        """Take over what an undecided branch has set."""
        for name, value in branch.own.maps[0].items():
            self._set(name, value, under)

    def _set(self, name: str, value: str, under: Under) -> None:
        self.own[name.lower()] = as_text(either(under, value, self.get(name) or "")) if under else value


def entries_of(block: Value, under: Under = ()) -> Iterator[tuple[Value, Under]]:
    """Yield the items of a block of variables, as the list form has them."""
    if not isinstance(block, Map) or pending_body(block):
        yield from flattened(block, under)
        return
    for (key, value, node), tests in block.branches(under):
        yield Map([Pair("name", key, node), Pair("value", value, node)], node), tests
