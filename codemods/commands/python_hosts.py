"""How a command is read from, and written to, Python's lists and strings."""

import re
import shlex
from collections.abc import Sequence

import libcst as cst

from codemods.commands.command import Command, Host, Wishes
from codemods.commands.joined import StringPart, unknown_piece
from codemods.languages import python
from codemods.languages.python import PythonFile
from codemods.languages.shell import Word
from codemods.languages.shell.words import FILLED
from codemods.model.change import Change
from codemods.model.edits import Edit, splice
from codemods.model.errors import Decline
from codemods.model.file import File

_BRACES = r"\{[^{}]*\}"
_JOINS = re.compile(r"""["'] ["']\.join\(""")
_USES_SHELL = re.compile(r"\bshell *= *(?!False)\w|\b(?:system|popen|get\w*output)\(")
_PERCENT = r"%(?:\(\w+\))?[-\d.]*[a-z]"


def word_of(source: PythonFile, node: cst.CSTNode) -> Word:
    """An item of a list. What is computed in it is shown as a variable."""
    value = node.value if isinstance(node, cst.Element | cst.Arg) else node
    text = python.text_of(value)
    if text is not None:
        return Word(*source.span(value), source.source(value), text, True)
    template = _template_of(value)
    if isinstance(value, cst.FormattedString):
        text = "".join(
            part.value if isinstance(part, cst.FormattedStringText) else "$" + source.source(part)
            for part in value.parts
        )
    elif template and re.match(r"-|[\w:]+=", (left := word_of(source, template)).text):
        text = re.split(r"[%{]|\$\{", left.text)[0] + "${...}"
    else:
        text = "${" + re.sub(r"\W", "_", source.source(value).strip("*, ")) + "}"
    return Word(*source.span(value), source.source(value), text, False)


def _template_of(node: cst.CSTNode) -> cst.BaseExpression | None:
    """The text that `+`, `%` or `.format()` starts from."""
    match node:
        case cst.BinaryOperation(operator=cst.Add() | cst.Modulo()):
            return node.left
        case cst.Call(func=cst.Attribute(attr=cst.Name(value="format"), value=template)):
            return template
    return None


class ListHost(Host):
    """A list or tuple, or the one argument of an `.append()`."""

    def __init__(self, source: PythonFile, node: cst.List | cst.Tuple | cst.Call) -> None:
        self._source, self._node = source, node
        self.items: Sequence[cst.BaseElement | cst.Arg] = (
            node.args if isinstance(node, cst.Call) else node.elements
        )

    def span_of(self, first: Word, last: Word) -> tuple[int, int]:
        return first.start, last.end

    def apply(self, file: File, change: Change, wishes: dict[Command, Wishes]) -> None:
        edit = python.Editor(self._source)
        for command, wish in wishes.items():
            words = list(command.words)
            if wish.is_removed or wish.prefixes:
                raise Decline("the command is a Python list", "edit the call by hand")
            if isinstance(self._node, cst.Call) and (wish.additions or wish.removals):
                raise Decline("the argument is appended by a statement of its own", "edit it by hand")
            if command.is_partial:
                self._check_joining([each.text for each in wish.tails] + [e.text for e in wish.additions])
            for word, keep, text, raw in wish.tails:
                _refuse_expansion(raw, text)
                edit.set(self.items[words.index(word)].value, word.text[:keep] + text)
            for word, start, end, text in wish.parts:
                edit.set(self.items[words.index(word)].value, _with_part(word, start, end, text))
            for after, prefix, text, raw in wish.additions:
                _refuse_expansion(raw, text)
                edit.insert(self._node, words.index(after) + 1 if after else 0, prefix + text)
            for word in wish.removals:
                edit.delete(self._node, words.index(word))
        change.drafts.append(edit.draft)

    def _check_joining(self, texts: Sequence[str]) -> None:
        """A list that is not run where it stands may be made into a line for a shell."""
        needs_quotes = any(text and shlex.quote(text) != text for text in texts)
        if needs_quotes and _JOINS.search(self._source.text) and _USES_SHELL.search(self._source.text):
            raise Decline("the list may be joined for a shell, where the new text needs quotes")


def _with_part(word: Word, start: int, end: int, text: str) -> str | python.Code:
    new = word.text[:start] + text
    if word.is_literal:
        return new + word.text[end:]
    if word.text[:end] not in word.source:
        raise Decline("the argument is computed", "edit it by hand")
    return python.Code(word.source.replace(word.text[:end], new, 1))


def _refuse_expansion(raw: bool, text: str) -> None:
    if raw and re.search(r"""[$`"'\s]""", text):
        raise Decline(
            "no shell reads a Python list, so the new text would not be expanded", "edit it by hand"
        )


def pieces_of(source: PythonFile, node: cst.BaseExpression, fields: str = "") -> list[StringPart]:
    """The parts of a string for a shell. `fields` matches what `%` or `.format()` will fill in."""
    match node:
        case cst.ConcatenatedString() | cst.BinaryOperation(operator=cst.Add()):
            return [*pieces_of(source, node.left, fields), *pieces_of(source, node.right, fields)]
        case cst.SimpleString() | cst.FormattedString():
            return [_literal(source, node, fields)]
    if template := _template_of(node):
        return pieces_of(source, template, _BRACES if isinstance(node, cst.Call) else _PERCENT)
    return [unknown_piece(source.span(node)[0])]


def _literal(source: PythonFile, string: cst.SimpleString | cst.FormattedString, fields: str) -> StringPart:
    """The shell is given the literal's own characters, with each field as unknown text."""
    whole = source.source(string)
    start, end = len(string.prefix) + len(string.quote), len(whole) - len(string.quote)
    pattern = _BRACES if isinstance(string, cst.FormattedString) else fields
    text = re.sub(pattern or "(?!)", lambda found: FILLED * len(found[0]), whole[start:end])
    special = {"\\", string.quote[0], *{_BRACES: "{}", _PERCENT: "%"}.get(pattern, "")}

    def write(file: File, change: Change, edits: list[Edit]) -> None:
        if re.search(r"\\(?!\r?\n)", text) or any(special & set(edit.text) for edit in edits):
            raise Decline("the command's string would need escapes", "edit it by hand")
        if fields and any(FILLED in text[edit.start : edit.end] for edit in edits):
            raise Decline("a value is formatted into the string there", "edit it by hand")
        new = splice(whole, [Edit(start + edit.start, start + edit.end, edit.text) for edit in edits])
        edit = python.Editor(source)
        edit.set(string, python.Code(new))
        change.drafts.append(edit.draft)

    return StringPart(text, lambda offset: source.span(string)[0] + start + offset, write)
