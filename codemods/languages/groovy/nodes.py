"""What a Groovy file is made of. Every node is a span of the file's text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from codemods.languages.groovy.forms import Decoded, Form, decode, free_placeholders

Kind = Literal["name", "number", "operator", "newline", "comment", "group", "string"]


@dataclass(eq=False, repr=False)
class Node:
    """`document[start:end]` is its source."""

    document: str
    start: int
    end: int
    parent: Call | None = field(default=None, init=False)  # the innermost call around it

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.source[:60]!r}>"

    @property
    def source(self) -> str:
        """Return the node's text as it is written."""
        return self.document[self.start : self.end]

    def holds(self, other: Node) -> bool:
        """Say whether the other node lies within this one."""
        return self.start <= other.start and other.end <= self.end

    def ancestors(self) -> Iterator[Call]:
        """Return the calls around it, innermost first."""
        call = self.parent
        while call:
            yield call
            call = call.parent

    @property
    def stages(self) -> list[str]:
        """Return the names of the stages around it, innermost first."""
        return [name for call in self.ancestors() if (name := call.stage_name) is not None]


@dataclass(eq=False, repr=False)
class Token(Node):
    """`word` is the text of a name, number or operator, or the bracket that opens a group."""

    kind: Kind
    word: str


@dataclass(eq=False, repr=False)
class Group(Token):
    """These are brackets and their content. Its `word` is `(`, `[`, `{`, or in a string `${` or `$`."""

    tokens: list[Token]
    statements: list[Code] = field(default_factory=list, init=False)  # of a `{` group
    items: list[Argument] = field(default_factory=list, init=False)  # of a list or map


@dataclass(eq=False, repr=False)
class String(Token):
    """This is a literal. `call`, `argument` and `variable` are the innermost that its value goes to."""

    form: Form
    interpolations: list[Group]
    call: str | None = field(default=None, init=False)
    argument: str | None = field(default=None, init=False)  # a named argument, or a map's key
    variable: str | None = field(default=None, init=False)
    whole: bool = field(default=False, init=False)  # it is all of that value, not a part as in `a + "b"`

    @property
    def quote(self) -> str:
        """Return the opening delimiter, which names the form."""
        return self.form.opening

    @cached_property
    def decoded(self) -> Decoded:
        """Return the value, with the place in the file of each character."""
        start, end = self.start + len(self.form.opening), self.end - len(self.form.closing)
        holes = [(each.start, each.end) for each in self.interpolations]
        return decode(self.document, start, end, self.form, holes)

    @property
    def text(self) -> str:
        """Return the value, with one private-use character in place of each interpolation."""
        return self.decoded.text

    @property
    def placeholders(self) -> dict[str, str]:
        """Return the source of the interpolation that each of those characters stands for."""
        return self.decoded.placeholders

    @property
    def continuations(self) -> list[int]:
        """Return where in `text` the source has a backslash and a line break, which Groovy drops."""
        return self.decoded.continuations

    def show(self, text: str | None = None) -> str:
        """Return the value, or this piece of it, with its interpolations spelled out."""
        return (self.text if text is None else text).translate(str.maketrans(self.placeholders))

    def placeholder_for(self, interpolation: str) -> str:
        """Return the character that stands for this `${...}` in `text`, or in new text for this string."""
        known = (character for character, source in self.placeholders.items() if source == interpolation)
        character = next(known, None) or next(free_placeholders(self.source + "".join(self.placeholders)))
        self.placeholders[character] = interpolation
        return character

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Return where `text[start:end]` is in the file. Continuations at its ends are left out."""
        starts, ends = self.decoded.starts, self.decoded.ends
        if start < end:
            return starts[start], ends[end - 1]
        position = ends[start - 1] if start else self.start + len(self.form.opening)
        return position, position


@dataclass(eq=False, repr=False)
class Code(Node):
    """This is a statement or an expression. `call` or `assignment` is set if that is all it is."""

    tokens: Sequence[Token]
    call: Call | None = field(default=None, init=False)
    assignment: Assignment | None = field(default=None, init=False)

    @property
    def string(self) -> String | None:
        """Return the literal, if that is all it is."""
        first = self.tokens[0]
        return first if len(self.tokens) == 1 and isinstance(first, String) else None


@dataclass(eq=False, repr=False)
class Argument(Node):
    """This is an argument of a call, or an item of a list or map."""

    name: str | None
    value: Code


@dataclass(eq=False, repr=False)
class Assignment(Node):
    """It spans `name = value`, from the name on. In `env.X = 1`, the receiver is `env`."""

    name: str
    receiver: str | None
    value: Code


@dataclass(eq=False, repr=False)
class Call(Node):
    """It spans `name(arguments) { body }`, `name arguments` or `name { body }`, from the name on."""

    name: str
    receiver: str | None  # the word before the dot; empty if that is no name
    parentheses: Group | None = None
    body: Group | None = None
    arguments: list[Argument] = field(default_factory=list)
    statement: Code | None = None  # set if the call is a statement by itself

    def argument(self, name: str) -> Argument | None:
        """Return the named argument, if the call has it."""
        return next((each for each in self.arguments if each.name == name), None)

    @property
    def statements(self) -> list[Code]:
        """Return the statements of its body."""
        return self.body.statements if self.body else []

    @property
    def calls(self) -> list[Call]:
        """Return the statements of its body that are calls."""
        return [statement.call for statement in self.statements if statement.call]

    def block(self, *names: str) -> Call | None:
        """Return the first `name { }` directly in its body."""
        return next((call for call in self.calls if call.name in names and call.body), None)

    @cached_property
    def stage_name(self) -> str | None:
        """Return the name of a stage, or the code that gives it. Any other call has None."""
        if self.name != "stage" or not self.arguments:
            return None
        value = (self.argument("name") or self.arguments[0]).value
        return value.string.show() if value.string else value.source


@dataclass(eq=False, repr=False)
class Function(Node):
    """This is a definition, from its name to the end of its body."""

    name: str
