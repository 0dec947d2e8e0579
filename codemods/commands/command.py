"""One model of a command line for every host language."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from codemods.languages.shell import Word
from codemods.model.change import Change
from codemods.model.file import File
from codemods.pipelines.scripts import System
from codemods.scripts.call import Call
from codemods.scripts.code import Code


@dataclass(eq=False)
class Command(Call):
    """A call that can be edited. A named value that holds only arguments has a `holder`, and no program.

    Commands with the same `job` run in order on one machine.
    """

    host: "Host"
    holder: str = ""
    job: object = None
    is_own: bool = True  # False if it was found in a template or script that the file calls
    step: object = None  # in a pipeline, the same for the commands of one step
    stages: Sequence[str] = ()  # in a Jenkinsfile, those around it
    systems: frozenset[System] = frozenset()  # those of its job's that its step's condition leaves, if fewer
    code: Callable[[], Iterable[Code]] | None = None  # for a step that has no words: what it runs elsewhere
    receiver: "Command | None" = None  # for a template's arguments: the command that they become a part of
    is_partial: bool = False  # it is stored or joined to something, so more words may follow
    outer: "Command | None" = field(default=None, kw_only=True)
    scripts: list[tuple[int, int]] = field(default_factory=list)  # the spans that it gives to such a shell
    original: "Command | None" = None  # where several jobs run one script: this command in the first

    @cached_property
    def _indexes(self) -> list[int]:
        return [] if self.holder else super()._indexes

    @property
    def runs_any_time(self) -> bool:
        """Whether its place in the text does not tell when it runs."""
        return bool(self.function) or self.host.is_rule

    @property
    def arguments(self) -> Sequence[Word]:
        """The words after the program, or all those of a holder."""
        return self.words if self.holder else super().arguments

    @property
    def text(self) -> str:
        """What it says, with its heredocs, and without the other commands that stand inside it."""
        return self.host.text_of(self) if self.is_own else super().text

    @property
    def is_message(self) -> bool:
        """Whether all that it does is show text to a person."""
        return super().is_message and not self.host.result_is_used


class Tail(NamedTuple):
    word: Word
    keep: int
    text: str
    raw: bool


class WordPart(NamedTuple):
    word: Word
    start: int
    end: int
    text: str


class NewWord(NamedTuple):
    """`after` is None for the first place. `text` follows `prefix`, which never needs quotes."""

    after: Word | None
    prefix: str
    text: str
    raw: bool


@dataclass
class Wishes:
    """What is to happen to one command."""

    tails: list[Tail] = field(default_factory=list)
    parts: list[WordPart] = field(default_factory=list)
    additions: list[NewWord] = field(default_factory=list)
    prefixes: list[tuple[Word, str]] = field(default_factory=list)  # shell text to write before a word
    removals: list[Word] = field(default_factory=list)
    is_removed: bool = False


class Host(ABC):
    """A script, string or list in a file, which knows how its commands are written."""

    result_is_used = False  # the program around it reads its status or output
    is_rule = False  # it is a line in a Makefile, whose rules run in any order

    @abstractmethod
    def span_of(self, first: Word, last: Word) -> tuple[int, int]:
        """Where these words, and those between them, stand in the file."""

    def text_of(self, command: Command) -> str:
        return " ".join(word.text for word in command.words)

    def obstacles(self, gone: Sequence[Command]) -> dict[Command, str]:
        """Why each of these commands cannot be removed, if it cannot."""
        return dict.fromkeys(gone, "it is not a command of a script")

    @abstractmethod
    def apply(self, file: File, change: Change, wishes: dict[Command, Wishes]) -> None:
        """Add the edits to the change, or raise Decline."""

    def spelled(self, raw: str) -> str:
        """Raw text as the words of this host would hold it."""
        return raw
