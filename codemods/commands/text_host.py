"""Commands that are written as text: a whole script, or a value of arguments."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from codemods.commands import layout
from codemods.commands.command import Command, Host, NewWord, Wishes
from codemods.languages import shell
from codemods.languages.shell import Dialect, Statement, Word
from codemods.languages.shell.reading import has_new_faults
from codemods.languages.shell.words import quoted, split_flags
from codemods.model.change import Change
from codemods.model.edits import Edit, splice
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.scripts import removal

Write = Callable[[File, Change, list[Edit]], None]
_SOFT_MARKS = str.maketrans({"\udfff": " ", "\ufdd0": None})  # line breaks that only YAML or Groovy sees


@dataclass(eq=False)
class TextHost(Host):
    """Offsets are those of `text`. `write` edits the place that it came from, and `locate` finds one there.

    The first of the `dialects` reads the text, and an edit must mean the same in the others. `filled` matches
    what a service fills in before the shell runs. `remove` deletes the place once no command is left in it.
    """

    text: str
    dialects: Sequence[Dialect]
    write: Write
    locate: Callable[[int], int]
    filled: str = ""
    gap: layout.Gap = lambda start, end: None
    remove: Callable[[File, Change], None] | None = None
    spell: Callable[[str], str] = lambda raw: raw
    result_is_used: bool = False
    is_rule: bool = False

    @cached_property
    def script(self) -> shell.Script:
        """Raises shell.Unreadable."""
        return shell.parse(self.text, self.dialects[0], self.filled)

    def flags(self, path: str, line: int, holder: str) -> Command:
        """Read the text as arguments alone."""
        return Command(split_flags(self.text, self.dialects[0]), path, line, self, holder)

    def spelled(self, raw: str) -> str:
        return self.spell(raw)

    def span_of(self, first: Word, last: Word) -> tuple[int, int]:
        return self.locate(first.start), self.locate(last.end - 1) + 1

    def text_of(self, command: Command) -> str:
        if not command.statement:
            return self.text if command.words else ""
        cuts = [Edit(*span, " " * (span[1] - span[0])) for span in command.scripts]
        text = splice(self.text, cuts) if cuts else self.text
        return " ".join(text[start:end] for start, end in command.statement.own_spans)

    def obstacles(self, gone: Sequence[Command]) -> dict[Command, str]:
        calls = {each.statement: each for each in gone if each.statement and not each.holder}
        if len(calls) < len(gone):
            return super().obstacles(gone)
        if self.result_is_used:
            return dict.fromkeys(gone, "the status or output of its script may be used")
        reasons = removal.obstacles(self.script, calls, is_step=self.remove is not None)
        found = {calls[each]: why for each, why in reasons.items()}
        replacing = (each for each in gone if any(word.text == "exec" for word in each.wrappers))
        searching = (each for each in gone if any(word.text == "find" for word in each.wrappers))
        found |= dict.fromkeys(searching, "find runs it, and would go with it")
        return found | dict.fromkeys(replacing, "it ends the script, through exec")

    def apply(self, file: File, change: Change, wishes: dict[Command, Wishes]) -> None:
        edits: list[Edit] = []
        for command, wish in wishes.items():
            self._check_other_shells(command)
            if not wish.is_removed:
                own = list(dict.fromkeys(self._edits(command, wish)))
                self._read_again(command, wish, own)
                edits += own
        if gone := [command for command, wish in wishes.items() if wish.is_removed]:
            removals, is_empty = self._removals(gone)
            if is_empty and self.remove:
                self.remove(file, change)
                return
            edits += removals
        self.write(file, change, edits)

    def _removals(self, gone: Sequence[Command]) -> tuple[list[Edit], bool]:
        """The edits, and whether they leave nothing to run."""
        if reasons := list(self.obstacles(gone).values()):
            raise Decline(reasons[0], "remove it by hand")
        edits, staying = removal.without(self.script, [each.statement for each in gone if each.statement])
        again = self._parse_result(self.text, splice(self.text, edits))
        if list(map(_outline, again.statements)) != list(map(_outline, staying)):
            raise Decline("the shell would read the result as something else", "remove it by hand")
        return edits, not again.statements

    def _check_other_shells(self, command: Command) -> None:
        if command.statement and any(
            _outline(command.statement) not in each for each in self._other_readings
        ):
            raise Decline("more than one shell may run it, and they read it differently", "edit it by hand")

    @cached_property
    def _other_readings(self) -> list[set[tuple[str, ...]]]:
        readings: list[set[tuple[str, ...]]] = []
        for dialect in self.dialects[1:]:
            try:
                readings.append(set(map(_outline, shell.parse(self.text, dialect, self.filled).statements)))
            except shell.Unreadable:
                continue  # then it is not meant for that shell
        return readings

    def _edits(self, command: Command, wish: Wishes) -> Iterator[Edit]:
        statement, words = command.statement, command.words
        dialect = statement.dialect if statement else self.dialects[0]
        dialect = "other" if len(self.dialects) > 1 and dialect != "split" else dialect
        if wish.prefixes and dialect != "sh":
            raise Decline("only a POSIX shell takes text before a command", "edit it by hand")
        yield from (Edit(word.start, word.start, source) for word, source in wish.prefixes)
        for word, keep, text, raw in wish.tails:
            yield word.with_tail(keep, text, dialect, raw=raw, filled=self.filled)
        yield from (word.with_part(start, end, text) for word, start, end, text in wish.parts)
        usual = ", " if dialect == "json" else " "
        for new in wish.additions:
            source = self._source(new, dialect)
            if (
                new.after
                and new.after is command.program
                and any(each.word is new.after for each in wish.tails)
            ):
                yield Edit(new.after.end, new.after.end, usual + source)  # a name of several words
            else:
                yield layout.addition(self.text, words, new.after, source, self.gap, usual)
        redirects = statement.redirects if statement else ()
        fixed = [Word(each.start, each.target.end, "", "", True) for each in redirects]
        yield from layout.removals(self.text, sorted([*words, *fixed], key=lambda w: w.start), wish.removals)

    def _source(self, new: NewWord, dialect: Dialect) -> str:
        if dialect == "json":
            return quoted(new.prefix + new.text, dialect)
        is_verbatim = new.raw or (new.prefix and not new.text)
        return new.prefix + (new.text if is_verbatim else quoted(new.text, dialect, filled=self.filled))

    def _read_again(self, command: Command, wish: Wishes, edits: Sequence[Edit]) -> None:
        """The edited command, read alone, must have exactly the intended words."""
        statement = command.statement
        start, end = (statement.start, statement.end) if statement else (0, len(self.text))
        if statement:
            self._check_second_reading(statement, " ".join(each.text for each in edits))
        end = max([end, *(edit.end for edit in edits)])
        before = self.text[start:end]
        result = splice(before, [Edit(each.start - start, each.end - start, each.text) for each in edits])
        result = result.translate(_SOFT_MARKS)
        if statement:
            again = self._parse_result(before, result).statements
            words = next((each.words for each in again if each.variable == statement.variable), [])
        else:
            words = split_flags(result, self.dialects[0])
        is_raw = wish.prefixes or any(each.raw for each in wish.tails) or any(e.raw for e in wish.additions)
        if not is_raw and [word.text for word in words] != _intended(command, wish):
            raise Decline("the shell would read the result as something else", "edit it by hand")

    def _check_second_reading(self, statement: Statement, new: str) -> None:
        if statement.in_backticks and re.search(r"[\\`]", new):
            raise Decline("the new text would need escapes between backticks", "use $(...) there first")
        if statement.variable and re.search(r"[;&|<>()#]", new) and "eval " in self.text:
            raise Decline("eval may read the new text as code", "edit it by hand")

    def _parse_result(self, before: str, result: str) -> shell.Script:
        fault = Decline("the script would no longer parse", "edit it by hand")
        if self.dialects[0] == "sh" and has_new_faults(before, result, self.filled):
            raise fault
        try:
            return shell.parse(result, self.dialects[0], self.filled)
        except shell.Unreadable as error:
            raise fault from error


def _outline(statement: Statement) -> tuple[str, ...]:
    """What a statement says, wherever it stands."""
    redirects = (each.operator + each.target.source for each in statement.redirects)
    words = statement.words if statement.is_call or statement.dialect == "sh" else statement.words[:1]
    return (*(word.source for word in words), *redirects)


def _intended(command: Command, wish: Wishes) -> list[str]:
    additions = list(dict.fromkeys(wish.additions))
    texts = [each.prefix + each.text for each in additions if each.after is None]
    for word in command.words:
        if word not in wish.removals:
            tails = (word.text[: each.keep] + each.text for each in wish.tails if each.word is word)
            parts = [Edit(*each[1:]) for each in wish.parts if each.word is word]
            texts.append(splice(next(tails, word.text), parts))
        texts += (each.prefix + each.text for each in additions if each.after is word)
    return texts
