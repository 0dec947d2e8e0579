"""A script's lines, grouped into what must stay together."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from codemods import Decline, Edit
from codemods.languages import shell, yaml
from codemods.languages.holes import HOLE
from codemods.languages.shell.syntax import Span
from codemods.model.edits import splice
from codemods.scripts.shells import dialect_named, likely_dialects

BY_HAND = "remove it by hand"
_GOES_ON = re.compile(r"[ \t]*(?:&&|\|\|?|[\\`^](?=\n))(?:\s|[\\`^]\n)*")
# These two are for text that no shell reads, which is taken line by line.
_CONTINUED = re.compile(r"(?:[\\`^]|&&|\|)[ \t]*\n")
_PART_OF_BLOCK = re.compile(
    r"(?m)(?:^|;)\s*(?:if|then|else|elif|fi|for|while|do|done|case|esac)(?![\w=-])|;;|<<|:\s*$"
)


class ScriptLines:
    """`spans` are each one line, with its break and the lines that continue it."""

    def __init__(self, node: yaml.Node, text: str) -> None:
        self._text = text
        scripts: list[shell.Script] = []
        for dialect in _dialects(node):
            with suppress(shell.Unreadable):
                scripts.append(shell.parse(text, dialect, HOLE))
            if not scripts:
                break
        self._script = scripts[0] if scripts else None
        self.spans = _lines(text, self._script)
        self._other_readings = [set(_lines(text, each)) for each in scripts[1:]]

    def is_doubtful(self, span: Span) -> bool:
        """Whether another shell that may run it would end it elsewhere."""
        return any(span not in reading for reading in self._other_readings)

    def check_removal(self, gone: Sequence[Span]) -> None:
        """Raise Decline unless each of these runs of lines is whole, and leaves no block empty."""
        rest = splice(self._text, [Edit(*span, "") for span in gone])
        is_emptying = _empty_indented_blocks(rest) > _empty_indented_blocks(self._text)
        if self._script:
            blocks = {block for each in self._script.statements for block in each.block.outward()}
            blocks |= {block.owner.chain.block for block in blocks if block.owner}
            going = {
                chain for block in blocks for chain in block.chains if _is_in(chain.start, chain.end, gone)
            }
            is_whole = _covers(self._script, [(chain.start, chain.end) for chain in going], gone)
            is_emptying |= any(
                block.owner
                and block.owner.chain not in going
                and block.kind != "case"
                and going >= {*block.chains}
                for block in blocks
            )
        else:
            is_whole = all(_is_plain(self._text[start:end]) for start, end in gone)
        if not is_whole:
            raise Decline("the line opens or closes a block that would stay", BY_HAND)
        if is_emptying:
            raise Decline("it would leave a block with nothing in it", "remove the whole block by hand")


def _dialects(script: yaml.Node) -> Sequence[shell.Dialect]:
    """Tell the dialects by the script's key, by the `shell` or `task` of its step, or else by its text."""
    around = list(script.ancestors())[:2]
    names = [script.name, *(each.text_at(key) for each in around for key in ("shell", "task"))]
    named = [dialect for name in names if (dialect := dialect_named(re.split("[ @]", name)[0]))]
    likely = named[:1] or likely_dialects(script.text)
    return likely if len(likely) == 1 else ("sh", "pwsh", "cmd")


def _lines(text: str, script: shell.Script | None) -> list[Span]:
    is_joined = bytearray(len(text))
    for start, end in _joined(script) if script else (each.span() for each in _CONTINUED.finditer(text)):
        is_joined[start:end] = b"\1" * (end - start)
    ends = [each.end() for each in re.finditer("\n", text) if not is_joined[each.start()]]
    return list(pairwise(sorted({0, *ends, len(text)})))


def _joined(script: shell.Script) -> list[Span]:
    """The spans in which a line break ends nothing."""
    spans: list[Span] = []
    for statement in script.statements:
        spans += (
            statement.own_spans
            if statement.inner and not statement.is_call
            else [(statement.start, statement.end)]
        )
        spans += ((each.start, each.lines[1] - 1) for each in statement.redirects if each.lines)
        if not statement.in_backticks and (continued := _GOES_ON.match(script.text, statement.end)):
            spans.append(continued.span())
    return spans


def _is_in(start: int, end: int, spans: Sequence[Span]) -> bool:
    return any(first <= start and end <= last for first, last in spans)


def _covers(script: shell.Script, chains: Sequence[Span], gone: Sequence[Span]) -> bool:
    """Whether the spans that go hold nothing but these chains, with their heredocs and comments."""
    heredocs = [each.lines for statement in script.statements for each in statement.redirects if each.lines]
    characters = list(script.text)
    for start, end in (*chains, *heredocs, *script.comments):
        characters[start:end] = " " * (end - start)
    return not any(re.search(r";;|[^\s;&]", "".join(characters[start:end])) for start, end in gone)


def _is_plain(text: str) -> bool:
    is_balanced = all(text.count(opening) == text.count(closing) for opening, closing in ("()", "{}", "[]"))
    return is_balanced and text.count('"') % 2 == 0 and not _PART_OF_BLOCK.search(text)


def _empty_indented_blocks(text: str) -> int:
    """Count them as Python would: the body of a line that ends in a colon is what is indented further."""
    code = re.sub(r"(?m)^[ \t]*(?:#.*)?\n", "", text)
    return len(re.findall(r"(?m)^([ \t]*+)[^#\n]*:[ \t]*$(?!\n\1[ \t])", code))
