"""What one compilation meets on its way, beside the document that it makes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from codemods.azure.compiler.values import Map, Under, Value, all_of, qualified
from codemods.languages.yaml import Node
from codemods.model.errors import CodemodsError
from codemods.pipelines.guard import Fault

MAX_VALUES = 500_000
Place = tuple[str, int, int]  # of a value: its file, start and end


class PastLimit(CodemodsError):
    """It stops the compilation even in an undecided branch."""


@dataclass
class Coverage:
    """What compilations took in. It is plain data, which a worker process can return."""

    files: set[str] = field(default_factory=set)
    taken: set[Place] = field(default_factory=set)  # the branches, sections and defaults that were read
    broken: set[Place] = field(default_factory=set)  # the undecided branches that fail if they are taken

    def update(self, other: "Coverage") -> None:
        self.files |= other.files
        self.taken |= other.taken
        self.broken |= other.broken


def place_of(node: Node) -> Place:
    return node.file.path, node.start, node.end


@dataclass
class Journal:
    coverage: Coverage = field(default_factory=Coverage)
    unread: list[Map] = field(default_factory=list)  # calls of templates in other repositories
    computed: list[tuple[str, Under]] = field(default_factory=list)  # template paths that are not known
    faults: list[Fault] = field(default_factory=list)  # those that did not stop it
    doubts: list[str] = field(default_factory=list)  # checks that depend on an unknown value
    aliases: list[tuple[str, Node, Under]] = field(default_factory=list)  # that calls in `unread` name
    lost: list[tuple[Value, Fault]] = field(default_factory=list)  # see `branch`
    under: Under = ()
    spent: int = 0

    @property
    def remarks(self) -> int:
        """Work that added to these is not cached, since a later use would not add them again."""
        return len(self.unread) + len(self.computed) + len(self.faults) + len(self.doubts)

    def take(self, node: Node) -> None:
        self.coverage.taken.add(place_of(node))

    def spend(self, amount: int, node: Node) -> None:
        self.spent += amount
        if self.spent > MAX_VALUES:
            reason = f"the pipeline expands past the limit of {MAX_VALUES:,} values"
            raise PastLimit(reason, node.file.path, node.line)

    def tolerate(self, *errors: CodemodsError) -> None:
        for error in errors:
            self.faults.append(Fault(error, all_of(self.under)))

    def doubt(self, what: str, under: Under = ()) -> None:
        self.doubts.append(qualified(what, self.under + under))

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
            self.coverage.broken.add(place_of(node))
            self.lost.append((given() if callable(given) else given, self.faults[-1]))
        finally:
            self.under = around
