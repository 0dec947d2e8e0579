"""What a script is made of: blocks of chains of pipelines of statements."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from codemods.languages.shell.words import Dialect, Word

Span = tuple[int, int]
Kind = Literal["script", "function", "group", "subshell", "branch", "case", "condition", "substitution"]


class Unreadable(Exception):
    """The text is no script of this shell, or has a form that is not read."""

    def __init__(self, reason: str, offset: int) -> None:
        super().__init__(reason)
        self.reason, self.offset = reason, offset


@dataclass(eq=False)
class Redirect:
    """A heredoc has a `body`. Its `lines` are that and the closing marker."""

    start: int
    operator: str
    target: Word
    body: Span | None = None
    lines: Span | None = None

    @property
    def keeps_output(self) -> bool:
        """Whether it sends output to a place where it can be read again."""
        is_lost = self.target.text.lower() in ("/dev/null", "/dev/stderr", "nul", "$null", "1", "2", "-")
        return ">" in self.operator and not is_lost


@dataclass(eq=False)
class Block:
    """`owner` is the pipeline that it is a part of. `function` names the nearest one at or around it."""

    kind: Kind
    start: int
    owner: Pipeline | None
    function: str = ""
    chains: list[Chain] = field(default_factory=list)
    is_captured: bool = False  # it is the body of a function whose output some call keeps

    def outward(self) -> Iterator[Block]:
        """This block and those around it, as far as its function's body."""
        block = self
        yield block
        while block.owner and block.kind != "function":
            block = block.owner.chain.block
            yield block


@dataclass(eq=False)
class Chain:
    """Pipelines that are joined by `&&` and `||`."""

    block: Block
    start: int
    end: int = 0
    pipelines: list[Pipeline] = field(default_factory=list)
    is_background: bool = False
    has_or: bool = False


@dataclass(eq=False)
class Pipeline:
    """`operator` is the `&&` or `||` before it."""

    chain: Chain
    index: int
    operator: str
    start: int
    end: int = 0
    length: int = 0
    is_negated: bool = False
    calls: list[Statement] = field(default_factory=list)  # its simple commands
    redirects: list[Redirect] = field(default_factory=list)  # of all its parts

    @property
    def statement(self) -> Statement | None:
        """Return the simple command, if that is all there is."""
        return self.calls[0] if self.length == len(self.calls) == 1 else None


@dataclass(eq=False)
class Statement:
    """A simple command or, with `variable` set, the words that are assigned to one."""

    pipeline: Pipeline
    dialect: Dialect
    start: int
    end: int = 0
    words: list[Word] = field(default_factory=list)
    redirects: list[Redirect] = field(default_factory=list)
    inner: list[Span] = field(default_factory=list)  # the blocks within its words, such as `$(...)`
    variable: str = ""
    is_call: bool = True  # False for the head of a loop, a `[[ ]]` and the like
    in_backticks: bool = False

    @property
    def block(self) -> Block:
        """The innermost block around it."""
        return self.pipeline.chain.block

    @property
    def function(self) -> str:
        """The name of the function that it stands in, if any."""
        return self.block.function

    @property
    def pipelines(self) -> list[Pipeline]:
        """Its own pipeline, and those of the blocks around it."""
        return [self.pipeline, *(block.owner for block in self.block.outward() if block.owner)]

    @property
    def own_spans(self) -> list[Span]:
        """Return the spans of its text and its heredocs, without the commands inside it."""
        edges = [self.start, *(edge for span in self.inner for edge in span), self.end]
        bodies = [redirect.body for redirect in self.redirects if redirect.body]
        return [*zip(edges[::2], edges[1::2], strict=True), *bodies]

    @property
    def keeps_output(self) -> bool:
        """Whether what it prints goes to a file, a pipe or a variable."""
        if any(block.kind == "substitution" or block.is_captured for block in self.block.outward()):
            return True
        return any(each.length > 1 or any(r.keeps_output for r in each.redirects) for each in self.pipelines)


@dataclass
class Script:
    """`statements` are in the order of the text. `functions` has the name of each definition."""

    text: str
    statements: list[Statement] = field(default_factory=list)
    comments: list[Span] = field(default_factory=list)
    functions: list[Word] = field(default_factory=list)
