"""A script that a command gives to another shell: `bash -c '...'`, or a heredoc that bash reads."""

import re
from bisect import bisect_left
from collections.abc import Callable

from codemods.commands.command import Command
from codemods.commands.text_host import TextHost
from codemods.languages.shell import Word
from codemods.languages.shell.syntax import Redirect
from codemods.languages.shell.words import FILLED, inside
from codemods.model.change import Change
from codemods.model.edits import Edit
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.scripts.callees import script_given


def inner_host(command: Command) -> TextHost | None:
    """The script that the command runs, if it is written right there. Its span is noted on the command."""
    host, given = command.host, script_given(command)
    if not given or not isinstance(host, TextHost) or host.dialects[0] not in ("sh", "json"):
        return None
    if isinstance(given, Word):
        return _quoted_script(command, host, given)
    return _heredoc_script(command, host, given)


def _quoted_script(command: Command, host: TextHost, word: Word) -> TextHost | None:
    quote = word.source[0]
    if quote not in "'\"" or not word.text or any(each != quote for _, each in word.ends):
        return None
    ends = [word.start + 1, *(end for end, _ in word.ends)]
    # What the outer shell runs, as in "make -j$(nproc)", is unknown text to the inner one.
    text = word.text
    for start, end in command.statement.inner if command.statement else ():
        if word.start < start < word.end:
            first = bisect_left(ends, start) - (1 if host.text[start - 1] == "`" else 2)
            last = bisect_left(ends, end + 1)
            text = text[:first] + FILLED * (last - first) + text[last:]

    def outer_edit(edit: Edit) -> Edit:
        first_line, *lines = (
            inside(line, quote, host.dialects[0], host.filled) for line in edit.text.split("\n")
        )
        return Edit(ends[edit.start], ends[edit.end], "\n".join([first_line, *lines]))

    command.scripts.append((word.start, word.end))
    return _within(command, host, text, outer_edit, lambda offset: ends[min(offset + 1, len(ends) - 1)] - 1)


def _heredoc_script(command: Command, host: TextHost, heredoc: Redirect) -> TextHost | None:
    (start, end), marker = heredoc.body or (0, 0), heredoc.target
    # Unless its marker is quoted, the outer shell goes through the text first.
    special = "(?!)" if marker.source != marker.text else r"`|\\(?!\r?\n)"
    if re.search(special, host.text[start:end]):
        return None

    def outer_edit(edit: Edit) -> Edit:
        if marker.source == marker.text and re.search(rf"\$|{special}", edit.text):
            raise Decline("the new text would be expanded twice in this heredoc", "edit it by hand")
        return Edit(start + edit.start, start + edit.end, edit.text)

    command.scripts.append((start, end))
    return _within(command, host, host.text[start:end], outer_edit, lambda offset: start + offset)


def _within(
    command: Command,
    host: TextHost,
    text: str,
    outer_edit: Callable[[Edit], Edit],
    outer: Callable[[int], int],
) -> TextHost:
    def write(file: File, change: Change, edits: list[Edit]) -> None:
        host.write(file, change, list(map(outer_edit, edits)))

    def remove(file: File, change: Change) -> None:
        raise Decline(f"it is all that {command.name} is given to run", "remove that call by hand")

    def spell(raw: str) -> str:
        if re.search(rf"[${FILLED}]", re.sub(host.filled, "", raw)):
            raise Decline("two shells read this text, and either could expand the new one", "edit it by hand")
        return raw

    statement = command.statement
    is_used = statement is not None and (
        statement.keeps_output or statement.block.kind == "condition" or statement.pipeline.chain.has_or
    )
    return TextHost(
        text,
        ("sh",),
        write,
        lambda offset: host.locate(outer(offset)),
        host.filled,
        remove=remove,
        spell=spell,
        result_is_used=is_used or host.result_is_used,
        is_rule=host.is_rule,
    )
