"""A Groovy file, read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from codemods.languages.groovy import declarative
from codemods.languages.groovy.nodes import Call, Group, Node, String, Token
from codemods.languages.groovy.scanner import Scanner
from codemods.languages.groovy.structure import Structure
from codemods.languages.limits import refuse_long_code
from codemods.model.edits import line_number
from codemods.model.errors import CodemodsError
from codemods.model.file import File


class Script:
    """Each list is in the order of the file, at every depth, and holds nothing from comments."""

    def __init__(self, text: str, path: str | None = None) -> None:
        scanner = Scanner(text, path)
        self.text = text
        self.root = scanner.scan()
        structure = Structure(self.root)
        self.calls = structure.calls
        self.assignments = structure.assignments
        self.functions = structure.functions
        self.strings = structure.strings
        self.comments = scanner.comments
        self._flaws = scanner.flaws

    @cached_property
    def stages(self) -> list[Call]:
        """Return the `stage` calls, declarative and scripted."""
        return [call for call in self.calls if call.stage_name is not None]

    @cached_property
    def pipelines(self) -> list[Call]:
        """Return the `pipeline { }` blocks. A shared library's file may have several."""
        return [call for call in self.calls if call.name == "pipeline" and call.body and not call.parentheses]

    def line(self, place: Node | int) -> int:
        """Return the line of a node or an offset."""
        return line_number(self.text, place if isinstance(place, int) else place.start)

    def names(self) -> Iterator[tuple[Sequence[Token], int]]:
        """Yield each name in code or in an interpolation, as its neighbours and its index among them."""
        return _names(self.root)

    def faults(self) -> Counter[str]:
        """Return what Groovy or Jenkins would reject, of the little that is checked."""
        broken = (fault for pipeline in self.pipelines for fault in declarative.faults(pipeline))
        return Counter([*self._flaws, *broken])

    def check(self, result: str) -> None:
        """Raise CodemodsError unless this edited text is balanced and has no fault that is new."""
        if new_faults := list(Script(result).faults() - self.faults()):
            raise CodemodsError(new_faults[0])


def _names(group: Group) -> Iterator[tuple[Sequence[Token], int]]:
    for tokens in [statement.tokens for statement in group.statements] or [group.tokens]:
        for index, token in enumerate(tokens):
            if token.kind == "name":
                yield tokens, index
            elif isinstance(token, Group):
                yield from _names(token)
            elif isinstance(token, String):
                for interpolation in token.interpolations:
                    yield from _names(interpolation)


def parse(text: str, path: str | None = None) -> Script:
    """Raises CodemodsError, with the line, if a bracket, string or comment is not closed."""
    refuse_long_code(text, path)
    return Script(text, path)


_parse_once = lru_cache(maxsize=8)(parse)


def read(file: File) -> Script:
    """Return the file, parsed. Asking again gives the same nodes."""
    return _parse_once(file.text, file.path)
