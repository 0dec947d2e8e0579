"""One command of a script: its words, the program behind its wrappers, and where it runs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

from codemods.languages.shell import Statement, Word
from codemods.languages.shell.words import split_flags
from codemods.scripts.folders import within
from codemods.scripts.wrappers import CONTAINERS, REPEATERS, program_indexes, program_name

_PRINTS = ("echo", "printf", "write-host", "write-output", "write-error", "write-warning")
# A pipeline's agent acts on printed lines such as these.
FOR_AGENT = re.compile(r"##vso\[|\btask\.\w|::(?:set|save|add)-")
# Programs that take names of packages or files, and never run one of their arguments.
_RUNS_NOTHING = re.compile(
    r"apt|apt-get|aptitude|yum|dnf|tdnf|microdnf|apk|zypper|pacman|brew|choco|pip3?|dpkg|rpm|pkg|pkg_add|port"
    r"|cd|pushd|mkdir|rmdir|ls|chmod|shellcheck|flake8|black|ruff|pylint|mypy|shfmt|rubocop"
)


@dataclass(eq=False)
class Call:
    """`words` include any `sudo` and assignments.

    `folder` is where it runs, as far as the text tells. It may hold variables.
    """

    words: Sequence[Word]
    path: str
    line: int
    _: KW_ONLY
    statement: Statement | None = None
    script: str = ""  # the text that the statement was read from
    folder: str = ""
    places: Mapping[str, str] = field(default_factory=dict)  # folders, by the pattern of a service's variable
    outer: "Call | None" = None  # the `bash -c` or the like that runs it
    moves: bool = False  # the trace found that the function or sourced script ends in another folder

    @cached_property
    def _indexes(self) -> list[int]:
        is_call = self.statement is None or self.statement.is_call
        return program_indexes([word.text for word in self.words]) if is_call else []

    @property
    def program(self) -> Word | None:
        """What is run, behind wrappers such as `sudo`, `timeout` and `docker exec`."""
        return self.words[self._indexes[-1]] if self._indexes else None

    @property
    def wrappers(self) -> Sequence[Word]:
        """The programs before `program`, each of which runs the rest of the line."""
        return [self.words[index] for index in self._indexes[:-1]]

    @cached_property
    def name(self) -> str:
        """The program without its folder or `.exe`."""
        return program_name(self.program.text) if self.program else ""

    @property
    def arguments(self) -> Sequence[Word]:
        """The words after the program."""
        return self.words[self._indexes[-1] + 1 :] if self._indexes else ()

    @property
    def function(self) -> str:
        """The name of the shell function that it stands in, if any."""
        return self.statement.function if self.statement else ""

    @cached_property
    def text(self) -> str:
        """What it says, with its heredocs, and without the other commands that stand inside it."""
        if not self.statement:
            return " ".join(word.text for word in self.words)
        return " ".join(self.script[start:end] for start, end in self.statement.own_spans)

    @property
    def is_in_container(self) -> bool:
        return any(word.text in CONTAINERS for word in self.wrappers)

    def among(self, places: Mapping[str, str]) -> "Call":
        """A copy whose folder can be set. It keeps what has been worked out from the words."""
        twin = Call(self.words, self.path, self.line)
        vars(twin).update(vars(self), places=places)
        return twin

    def look_behind(self, values: Iterable[str]) -> None:
        """Take a computed program for a wrapper, if each of its values is empty or a plain wrapper."""
        arguments = [word.text for word in self.arguments]
        places = set()  # where the program stands among the arguments, for each value
        for value in values:
            prefix = [word.text for word in split_flags(value, "sh")]
            indexes = program_indexes(prefix + arguments)
            if not indexes or {*prefix} & {*CONTAINERS, *REPEATERS}:
                return
            places.add(tuple(index - len(prefix) for index in indexes if index >= len(prefix)))
        if len(places) != 1 or () in places:
            return
        self._indexes = self._indexes + [self._indexes[-1] + 1 + index for index in places.pop()]
        self.name = program_name(self.words[self._indexes[-1]].text)

    def path_to(self, text: str, folder: str = "") -> str:
        """What a path among its arguments stands for. A relative one starts at `folder`, or at its own."""
        return within(folder or self.folder, text, self.places)

    @property
    def output_is_read(self) -> bool:
        """Whether what it prints goes into a variable, or to a program that does more than show it."""
        if not self.statement:
            return False
        blocks, pipelines = self.statement.block.outward(), self.statement.pipelines
        later = (call for each in pipelines for call in each.calls if call.start > self.statement.start)
        is_piped = any(
            word.text not in ("tee", "cat", "tail", "ts") for each in later for word in each.words[:1]
        )
        return is_piped or any(block.kind == "substitution" for block in blocks)

    @cached_property
    def is_message(self) -> bool:
        """Whether all that it does is show text to a person."""
        if self.name.lower() not in (*_PRINTS, "cat") or not self.statement or self.statement.keeps_output:
            return False
        if self.name == "cat" and (self.arguments or "$(" in self.text or "`" in self.text):
            return False
        return not FOR_AGENT.search(self.text)

    @cached_property
    def runs_nothing(self) -> bool:
        """Whether none of its arguments is a program that it runs."""
        texts = [word.text for word in self.arguments[:3]]
        is_install = "install" in texts and re.fullmatch(r"python[\d.]*|conda|mamba|npm|gem", self.name)
        return bool(is_install or _RUNS_NOTHING.fullmatch(self.name))
