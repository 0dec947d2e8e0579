"""The edits that a recipe can ask of a command line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from codemods.commands.command import Command, Host, NewWord, Tail, Wishes, WordPart
from codemods.languages.shell import Word
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.model.grouping import grouped


class Editor:
    """New text is quoted for its place. With `raw` it is written as it is, and may hold expansions."""

    def __init__(self) -> None:
        self.wishes: dict[Host, dict[Command, Wishes]] = {}

    def set_word(self, command: Command, word: Word, text: str, *, keep: int = 0, raw: bool = False) -> None:
        """Replace a word's text after its first `keep` characters."""
        text = command.host.spelled(text) if raw else text
        is_there = word.text[keep:] == text if keep or not raw else word.source == text
        if not is_there or not (raw or word.is_literal or "$(" in text or "${{" in text):
            self._for(command).tails.append(Tail(word, keep, text, raw))

    def set_part(self, command: Command, word: Word, start: int, end: int, text: str) -> None:
        """Replace a run of plain characters, such as a flag's name, and leave the rest as it is written."""
        if word.text[start:end] != text:
            self._for(command).parts.append(WordPart(word, start, end, text))

    def add(
        self, command: Command, after: Word | None, text: str, *, prefix: str = "", raw: bool = False
    ) -> None:
        """Add an argument, laid out like its neighbour. Quotes go after `prefix`."""
        text = command.host.spelled(text) if raw else text
        self._for(command).additions.append(NewWord(after, prefix, text, raw))

    def prefix(self, command: Command, word: Word, source: str) -> None:
        """Write shell text, such as an assignment, before a word of a script."""
        self._for(command).prefixes.append((word, command.host.spelled(source)))

    def remove(self, command: Command, *words: Word) -> None:
        """Remove words, with their line if they have one to themselves."""
        self._for(command).removals.extend(words)

    def remove_command(self, command: Command) -> None:
        """Remove a whole command. The change is declined if something uses its status or output."""
        self._for(command).is_removed = True

    def _for(self, command: Command) -> Wishes:
        if not command.is_own:
            raise Decline(
                f"the command at {command.path}:{command.line} is in another file", "edit it by hand"
            )
        return self.wishes.setdefault(command.host, {}).setdefault(command.original or command, Wishes())


@contextmanager
def change(file: File, description: str, at: Command) -> Iterator[Editor]:
    """Gather edits to this file's commands into one change."""
    with file.change(description, at.line) as pending:
        editor = Editor()
        yield editor
        for host, wishes in editor.wishes.items():
            host.apply(file, pending, wishes)


def dismiss(file: File, command: Command, *words: Word) -> None:
    """Record that these words, or else all the command's, hold no mention of what the recipe retires."""
    for word in words or command.words:
        file.dismiss(*command.host.span_of(word, word))


def obstacles(calls: Sequence[Command]) -> dict[Command, str]:
    """Why each of these commands cannot be removed, if it cannot. The others can go together."""
    by_host = grouped(calls, lambda call: call.host)
    return {call: why for host, own in by_host.items() for call, why in host.obstacles(own).items()}
