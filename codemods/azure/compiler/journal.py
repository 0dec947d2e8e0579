"""What one compilation meets on its way, beside the document that it makes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from codemods.azure.compiler.values import Map, Under, Value, all_of
from codemods.languages.yaml import Node
from codemods.model.errors import CodemodsError
from codemods.pipelines.guard import Fault

MAX_VALUES = 500_000


class PastLimit(CodemodsError):
    """It stops the compilation even in an undecided branch."""


class Lost(NamedTuple):
    """What an undecided branch was working on when a fault ended it."""

    given: Value
    fault: Fault


@dataclass
class Journal:
    taken: set[Node]  # the branches, sections and defaults that were read
    broken: set[Node]  # the undecided branches that fail if they are taken
    unread: list[Map] = field(default_factory=list)  # calls of templates in other repositories
    computed: list[tuple[str, Under]] = field(default_factory=list)  # template paths that are not known
    faults: list[Fault] = field(default_factory=list)  # those that did not stop it
    doubts: list[str] = field(default_factory=list)  # checks that depend on an unknown value
    aliases: list[tuple[str, Node, Under]] = field(default_factory=list)  # that calls in `unread` name
    lost: list[Lost] = field(default_factory=list)
    under: Under = ()
    spent: int = 0

    @property
    def remarks(self) -> int:
        """Work that added to these is not cached, since a later use would not add them again."""
        return len(self.unread) + len(self.computed) + len(self.faults) + len(self.doubts)

    def spend(self, amount: int, node: Node) -> None:
        self.spent += amount
        if self.spent > MAX_VALUES:
            reason = f"the pipeline expands past the limit of {MAX_VALUES:,} values"
            raise PastLimit(reason, node.file.path, node.line)

    def tolerate(self, *errors: CodemodsError) -> None:
        for error in errors:
            self.faults.append(Fault(error, all_of(self.under) if self.under else ""))

    def doubt(self, what: str, under: Under = ()) -> None:
        tests = self.under + under
        self.doubts.append(f"{what} when {all_of(tests)}" if tests else what)

    @contextmanager
    def branch(self, tests: Under, node: Node, given: Value) -> Iterator[None]:
        """A branch with undecided tests may never be taken, so a fault in it ends only the branch.

        This is the one place where work is dropped. So `given`, all that the branch works on, is kept in
        `lost`, where a comparison finds it. If it is costly to gather, it may be a function that does so.
        """
        around = self.under
        self.under += tests
        try:
            yield
        except CodemodsError as error:
            if not tests or isinstance(error, PastLimit):
                raise
            self.tolerate(error)
            self.broken.add(node)
            self.lost.append(Lost(given() if callable(given) else given, self.faults[-1]))
        finally:
            self.under = around
