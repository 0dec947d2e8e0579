"""The grammar that bash, PowerShell and cmd share. Each of them supplies its words and compound commands."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import ClassVar

from codemods.languages.shell.syntax import (
    Block,
    Chain,
    Kind,
    Pipeline,
    Redirect,
    Script,
    Span,
    Statement,
    Unreadable,
)
from codemods.languages.shell.words import FILLED, Dialect, Word
from codemods.model.errors import CodemodsError

MAX_DEPTH = 50
_compiled = cache(re.compile)
_NEWLINE = re.compile(r"\n")
_AND_OR = re.compile(r"&&|\|\|")
_PIPE = re.compile(r"\|&|\|(?!\|)")


class Parser(ABC):
    """`filled` are the spans that something else replaces before the shell reads the text."""

    dialect: ClassVar[Dialect]
    blank: ClassVar[re.Pattern[str]]  # between words, with continued lines
    comment: ClassVar[re.Pattern[str]]
    separator: ClassVar[re.Pattern[str]]
    closer: ClassVar[re.Pattern[str]]  # what ends a block
    redirection: ClassVar[re.Pattern[str]]

    def __init__(self, text: str, filled: Sequence[Span]) -> None:
        self.script = Script(text)
        self.expansions = dict(filled)
        characters = list(text)
        for start, end in filled:
            characters[start:end] = FILLED * (end - start)
        self.text = "".join(characters)
        self.at, self.end = 0, len(text)
        self.depth = 0
        self._functions: dict[str, list[Block]] = {}
        self.pipeline: Pipeline | None = None
        self.statement: Statement | None = None

    def parse(self) -> Script:
        self.block("script")
        if self.at < self.end:
            raise self.unexpected()
        self.script.statements.sort(key=lambda statement: statement.start)
        self._note_captured_functions()
        return self.script

    def _note_captured_functions(self) -> None:
        pending = [each for each in self.script.statements if self._functions and each.keeps_output]
        for statement in pending:
            for body in self._functions.pop(statement.words[0].text if statement.words else "", ()):
                body.is_captured = True
                pending += (call for call in self.script.statements if call.function == body.function)

    @abstractmethod
    def command(self, pipeline: Pipeline) -> None:
        """Read one simple or compound command."""

    @abstractmethod
    def word_part(self, start: int) -> bool:
        """Pass over the next piece of the word that began at `start`, if there is one."""

    def peek(self, pattern: re.Pattern[str] | str) -> str:
        compiled = _compiled(pattern) if isinstance(pattern, str) else pattern
        found = compiled.match(self.text, self.at, self.end)
        return found[0] if found else ""

    def take(self, pattern: re.Pattern[str] | str) -> str:
        found = self.peek(pattern)
        self.at += len(found)
        return found

    def expect(self, pattern: re.Pattern[str] | str) -> str:
        if found := self.take(pattern):
            return found
        raise self.unexpected()

    def unexpected(self) -> Unreadable:
        found = self.peek(r"\w+|\S")
        return Unreadable(f"{found} is not expected" if found else "something is not closed", self.at)

    def skip_blanks(self) -> None:
        self.take(self.blank)
        while comment := self.take(self.comment):
            self.script.comments.append((self.at - len(comment), self.at))
            self.take(self.blank)

    def skip_lines(self) -> None:
        self.skip_blanks()
        while self.take(_NEWLINE):
            self.after_newline()
            self.skip_blanks()

    def after_newline(self) -> None:
        """A shell that has heredocs reads them here."""
        return

    def block(self, kind: Kind, function: str = "") -> Block:
        self.descend()
        owner, statement = self.pipeline, self.statement
        block = Block(kind, self.at, owner, function or (owner.chain.block.function if owner else ""))
        if function:
            self._functions.setdefault(function, []).append(block)
        self.statement = None
        self.skip_lines()
        while self.at < self.end and not self.peek(self.closer):
            chain = self.chain(block)
            separator = self.take(self.separator)
            chain.is_background = separator == "&" and self.dialect != "cmd"
            if not (separator or self.at == self.end or self.peek(_NEWLINE) or self.peek(self.closer)):
                raise self.unexpected()
            self.skip_lines()
        self.pipeline, self.statement = owner, statement
        if statement:
            statement.inner.append((block.start, self.at))
        self.depth -= 1
        return block

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise CodemodsError(f"a script nests deeper than the limit of {MAX_DEPTH} levels")

    def chain(self, block: Block) -> Chain:
        chain, operator = Chain(block, self.at), ""
        block.chains.append(chain)
        while True:
            self.pipeline = pipeline = Pipeline(chain, len(chain.pipelines), operator, self.at)
            chain.pipelines.append(pipeline)
            self._commands(pipeline)
            chain.end = pipeline.end
            if not (operator := self.take(_AND_OR)):
                return chain
            chain.has_or |= operator == "||"
            self.skip_lines()

    def _commands(self, pipeline: Pipeline) -> None:
        while True:
            pipeline.length += 1
            self.command(pipeline)
            self.skip_blanks()
            if not self.take(_PIPE):
                break
            self.skip_lines()

    def simple(self, pipeline: Pipeline) -> Statement:
        """Words and redirects, in any order."""
        self.statement = statement = Statement(pipeline, self.dialect, self.at, self.at)
        self.script.statements.append(statement)
        while True:
            if redirect := self.redirect(pipeline):
                statement.redirects.append(redirect)
            elif word := self.word():
                statement.words.append(word)
            else:
                break
            statement.end = pipeline.end = self.at
            self.skip_blanks()
        if statement.end == statement.start:
            raise self.unexpected()
        self.statement = None
        pipeline.calls.append(statement)
        return statement

    def redirect(self, pipeline: Pipeline) -> Redirect | None:
        start = self.at
        if not (operator := self.take(self.redirection)):
            return None
        self.take(self.blank)
        if not (target := self.word()):
            raise self.unexpected()
        pipeline.redirects.append(Redirect(start, operator, target))
        pipeline.end = self.at
        return pipeline.redirects[-1]

    def word(self) -> Word | None:
        start = self.at
        while self.word_part(start):
            pass
        if self.at == start:
            return None
        return Word.read(self.script.text, start, self.at, self.dialect, self.expansions)

    def enclosed(self, opening: str, kind: Kind, closing: str, function: str = "") -> bool:
        """Read a block in brackets as a part of a word, if one opens here."""
        start = self.at
        if not self.take(opening):
            return False
        self.block(kind, function)
        self.expect(closing)
        self.expansions[start] = self.at
        return True
